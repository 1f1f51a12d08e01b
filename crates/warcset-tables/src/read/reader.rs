//! Parquet to rows, a batch at a time.

use crate::{
    LARGEST_ROW_KEY, Row, Selection, VERSION_KEY,
    checksum::{self, BLOCKS_KEY},
    io_error,
    read::source::Source,
};
use parquet::{
    arrow::{
        ProjectionMask,
        arrow_reader::{
            ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
            ParquetRecordBatchReaderBuilder,
        },
    },
    file::{metadata::ParquetStatisticsPolicy, reader::Length},
};
use std::{fs::File, io};

/// Files of earlier versions have no checksums.
const FIRST_CHECKSUMMED: i32 = 3;
/// A batch costs a call for each column, against 1.3 KB for each row of `records` that is held.
const BATCH_ROWS: usize = 256;
/// What a batch's strings may take, unless one row has more.
const BATCH_BYTES: usize = 1 << 20;

/// An open file whose footer has been read.
#[derive(Clone)]
pub struct Footer {
    source: Source,
    metadata: ArrowReaderMetadata,
}

impl Footer {
    /// Fails with [`io::ErrorKind::InvalidData`] if the file is cut or is not Parquet, or its
    /// footer has changed. A change elsewhere is an error when that part is read.
    pub fn read(file: File) -> io::Result<Self> {
        let source = Source::open(file)?;
        let blocks = source.check_tail()?;
        let options = ArrowReaderOptions::new()
            .with_skip_arrow_metadata(true)
            .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
        let metadata = ArrowReaderMetadata::load(&source, options).map_err(io_error)?;
        let footer = Self { source, metadata };
        match (blocks, footer.get(BLOCKS_KEY)) {
            (Some(count), checksums) => {
                let source =
                    footer.source.clone().with_blocks(count, checksums.unwrap_or_default());
                Ok(Self { source, ..footer })
            }
            (None, None) if !footer.has_checksums() => Ok(footer),
            (None, _) => Err(checksum::mismatch()),
        }
    }

    /// Whether a changed bit would be noticed.
    pub fn has_checksums(&self) -> bool {
        self.schema_version() >= Some(FIRST_CHECKSUMMED)
    }

    /// Checks every byte or, in a file without checksums, that every row can be read.
    pub fn verify<R: Row>(&self) -> io::Result<()> {
        match self.has_checksums() {
            true => self.source.check(0, self.bytes()),
            false => self.rows::<R>()?.try_for_each(|row| row.map(drop)),
        }
    }

    /// The file's size.
    pub fn bytes(&self) -> u64 {
        self.source.len()
    }

    /// How many rows it has.
    pub fn count(&self) -> u64 {
        self.metadata.metadata().file_metadata().num_rows().unsigned_abs()
    }

    /// The value of one of the footer's keys.
    pub fn get(&self, key: &str) -> Option<&str> {
        let pairs = self.metadata.metadata().file_metadata().key_value_metadata()?;
        pairs.iter().find(|pair| pair.key == key)?.value.as_deref()
    }

    /// The [`SCHEMA_VERSION`](crate::SCHEMA_VERSION) that it was written with.
    pub fn schema_version(&self) -> Option<i32> {
        self.get(VERSION_KEY)?.parse().ok()
    }

    /// Whether `R` has a column that the file lacks.
    pub fn lacks_columns<R: Row>(&self) -> bool {
        R::COLUMNS.iter().any(|column| self.metadata.schema().index_of(column.name).is_err())
    }

    /// Whether the file has a column that would be lost if its rows were written again as `R`.
    pub fn has_unknown_columns<R: Row>(&self) -> bool {
        let known = crate::schema::<R>();
        self.metadata.schema().fields().iter().any(|field| {
            let same = known.field_with_name(field.name());
            !same.is_ok_and(|same| same.data_type().equals_datatype(field.data_type()))
        })
    }

    /// Reads the rows from the start. To read only some columns, give `R` only those.
    pub fn rows<R: Row>(&self) -> io::Result<Reader<R>> {
        self.select(&Selection::default())
    }

    /// The same, for some columns or row groups.
    pub fn select<R: Row>(&self, selection: &Selection) -> io::Result<Reader<R>> {
        let groups = self.metadata.metadata().row_groups();
        let kept = (0..groups.len()).filter(|&group| selection.keeps(&groups[group])).collect();
        let (source, metadata) = (self.source.clone(), self.metadata.clone());
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(source, metadata);
        let wanted = R::COLUMNS
            .iter()
            .filter(|column| selection.has(column.name))
            .filter_map(|column| builder.schema().index_of(column.name).ok());
        let mask = ProjectionMask::roots(builder.parquet_schema(), wanted);
        let rows = (BATCH_BYTES / self.row_bytes().max(1)).clamp(1, BATCH_ROWS);
        let batches =
            builder.with_row_groups(kept).with_projection(mask).with_batch_size(rows).build();
        Ok(Reader { batches: batches.map_err(io_error)?, rows: Vec::new().into_iter() })
    }

    /// The size of the largest row or, where the writer did not say, the largest average.
    fn row_bytes(&self) -> usize {
        let averages = (self.metadata.metadata().row_groups().iter())
            .map(|group| (group.total_byte_size() / group.num_rows().max(1)) as usize);
        let stated = self.get(LARGEST_ROW_KEY).and_then(|bytes| bytes.parse().ok());
        stated.or_else(|| averages.max()).unwrap_or(0)
    }
}

/// Reads one Parquet file in bounded memory. A column that the file lacks is null, and one that
/// `R` lacks is passed over.
pub struct Reader<R> {
    batches: ParquetRecordBatchReader,
    rows: std::vec::IntoIter<R>,
}

impl<R: Row> Reader<R> {
    /// Opens a file. To read only some columns, give `R` only those.
    pub fn new(file: File) -> io::Result<Self> {
        Footer::read(file)?.rows()
    }
}

impl<R: Row> Iterator for Reader<R> {
    type Item = io::Result<R>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.rows.len() == 0 {
            match self.batches.next()? {
                Ok(batch) => self.rows = R::from_batch(&batch).into_iter(),
                Err(error) => return Some(Err(io::Error::new(io::ErrorKind::InvalidData, error))),
            }
        }
        self.rows.next().map(Ok)
    }
}
