//! What makes a struct a table.

use arrow_array::{ArrayRef, RecordBatch};

/// A column's definition.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: &'static str,
    /// Its type as DuckDB shows it.
    pub sql_type: &'static str,
    /// What it holds.
    pub meaning: &'static str,
}

impl Column {
    #[doc(hidden)]
    pub const fn new(name: &'static str, sql_type: &'static str, meaning: &'static str) -> Self {
        Self { name, sql_type, meaning: meaning.trim_ascii() }
    }
}

/// A row of a table. [`table!`](crate::table) implements it.
pub trait Row: Sized {
    /// The table's name, which is also that of its folder.
    const TABLE: &'static str;
    /// Its columns, in order.
    const COLUMNS: &'static [Column];
    #[doc(hidden)]
    fn to_arrays(rows: &[Self]) -> Vec<ArrayRef>;
    #[doc(hidden)]
    fn from_batch(batch: &RecordBatch) -> Vec<Self>;
}

/// Defines a struct and its table. Each field is a column, documented by its doc comment.
#[macro_export]
macro_rules! table {
    ($(#[$attribute:meta])* $vis:vis struct $row:ident as $table:literal {
        $($(#[doc = $doc:literal])+ $name:ident: $cell:ty,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        $vis struct $row {
            $($(#[doc = $doc])+ pub $name: $cell,)*
        }

        impl $crate::Row for $row {
            const TABLE: &'static str = $table;
            const COLUMNS: &'static [$crate::Column] = &[$(
                $crate::Column::new(stringify!($name), <$cell as $crate::Cell>::SQL_TYPE, concat!($($doc),+)),
            )*];

            fn to_arrays(rows: &[Self]) -> Vec<$crate::ArrayRef> {
                vec![$(<$cell as $crate::Cell>::array(rows.iter().map(|row| Some(&row.$name))),)*]
            }

            fn from_batch(batch: &$crate::RecordBatch) -> Vec<Self> {
                let mut rows = vec![Self::default(); batch.num_rows()];
                $(if let Some(array) = batch.column_by_name(stringify!($name)) {
                    for (index, row) in rows.iter_mut().enumerate() {
                        row.$name = $crate::Cell::read(array, index).unwrap_or_default();
                    }
                })*
                rows
            }
        }
    };
}
