//! Reading less than a whole file.

use parquet::file::metadata::RowGroupMetaData;

/// Which columns and row groups to read. The default is all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    columns: Option<&'a [&'a str]>,
    near: Option<(&'a str, &'a str)>,
}

impl<'a> Selection<'a> {
    /// Only these columns. A row's other fields have their defaults.
    pub fn columns(self, names: &'a [&'a str]) -> Self {
        Self { columns: Some(names), ..self }
    }

    /// Only the row groups whose statistics allow `value` in a column of strings. Their other rows
    /// come too.
    pub fn near(self, column: &'a str, value: &'a str) -> Self {
        Self { near: Some((column, value)), ..self }
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.columns.is_none_or(|names| names.contains(&column))
    }

    pub(crate) fn keeps(&self, group: &RowGroupMetaData) -> bool {
        let Some((column, value)) = self.near else { return true };
        let chunk = group.columns().iter().find(|chunk| chunk.column_descr().name() == column);
        chunk.and_then(|chunk| chunk.statistics()).is_none_or(|bounds| {
            bounds.null_count_opt() != Some(group.num_rows() as u64)
                && bounds.min_bytes_opt().is_none_or(|least| least <= value.as_bytes())
                && bounds.max_bytes_opt().is_none_or(|most| value.as_bytes() <= most)
        })
    }
}
