//! Rows to and from Parquet, a batch at a time.

use crate::{Row, SCHEMA_VERSION};
use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema, SchemaRef};
use parquet::{
    arrow::{
        ArrowWriter, ProjectionMask,
        arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder},
        arrow_writer::ArrowWriterOptions,
    },
    basic::{Compression, ZstdLevel},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        reader::ChunkReader,
    },
};
use std::{fs::File, io, sync::Arc};

const BATCH_ROWS: usize = 512;
const ROW_GROUP_ROWS: usize = 128 << 10;
const ROW_GROUP_BYTES: usize = 32 << 20;
/// A smaller file is read at once, as each page of each column would cost several system calls.
const SMALL_FILE: u64 = 64 << 10;
/// Columns whose values seldom repeat, where a dictionary would only cost time.
const DISTINCT: [&str; 8] = [
    "warc_record_index",
    "warc_record_offset",
    "warc_record_length",
    "warc_record_urn",
    "url",
    "content_digest",
    "text_hash",
    "text",
];

/// Keeps the cause of a full disk in view.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::new(io::ErrorKind::InvalidData, other),
    }
}

/// An output that can be taken back. Parquet's own `into_inner` turns a full disk into a string.
struct Lent<W>(Option<W>);

impl<W: io::Write> io::Write for Lent<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().ok_or(io::ErrorKind::NotConnected)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), W::flush)
    }
}

/// Writes one Parquet file in bounded memory.
pub struct Writer<R, W: io::Write + Send> {
    rows: Vec<R>,
    schema: SchemaRef,
    parquet: ArrowWriter<Lent<W>>,
}

impl<R: Row, W: io::Write + Send> Writer<R, W> {
    /// Starts a file.
    pub fn new(output: W) -> io::Result<Self> {
        let fields = R::COLUMNS.iter().zip(R::to_arrays(&[]));
        let fields =
            fields.map(|(column, array)| Field::new(column.name, array.data_type().clone(), true));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        let version = KeyValue::new("schema_version".into(), SCHEMA_VERSION.to_string());
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_key_value_metadata(Some(vec![version]));
        let properties = DISTINCT.iter().fold(properties, |properties, &name| {
            properties.set_column_dictionary_enabled(name.into(), false)
        });
        let options = ArrowWriterOptions::new()
            .with_properties(properties.build())
            .with_skip_arrow_metadata(true);
        let parquet =
            ArrowWriter::try_new_with_options(Lent(Some(output)), schema.clone(), options)
                .map_err(io_error)?;
        Ok(Self { rows: Vec::new(), schema, parquet })
    }

    /// Adds a row.
    pub fn push(&mut self, row: R) -> io::Result<()> {
        self.rows.push(row);
        if self.rows.len() >= BATCH_ROWS { self.encode() } else { Ok(()) }
    }

    /// Encodes the rows that are held. Call it after each very large row.
    pub fn encode(&mut self) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let batch = RecordBatch::try_new(self.schema.clone(), R::to_arrays(&self.rows))
            .map_err(io::Error::other)?;
        self.rows.clear();
        self.parquet.write(&batch).map_err(io_error)?;
        if self.parquet.in_progress_rows() >= ROW_GROUP_ROWS
            || self.parquet.memory_size() >= ROW_GROUP_BYTES
        {
            self.parquet.flush().map_err(io_error)?;
        }
        Ok(())
    }

    /// Writes the footer, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        self.encode()?;
        self.parquet.finish().map_err(io_error)?;
        self.parquet.inner_mut().0.take().ok_or(io::ErrorKind::NotConnected.into())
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
        match file.metadata()?.len() {
            size @ ..SMALL_FILE => Self::of(file.get_bytes(0, size as usize).map_err(io_error)?),
            _ => Self::of(file),
        }
    }

    fn of(file: impl ChunkReader + 'static) -> io::Result<Self> {
        let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(io_error)?;
        let wanted =
            R::COLUMNS.iter().filter_map(|column| builder.schema().index_of(column.name).ok());
        let mask = ProjectionMask::roots(builder.parquet_schema(), wanted);
        Ok(Self {
            batches: builder.with_projection(mask).build().map_err(io_error)?,
            rows: Vec::new().into_iter(),
        })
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
