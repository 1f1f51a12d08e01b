//! Rows to Parquet, a batch at a time.

use crate::{
    LARGEST_ROW_KEY, Layout, Row, SCHEMA_VERSION, VERSION_KEY,
    checksum::Checksummed,
    io_error,
    schema::batch::{check_size, schema_of},
    write::{
        columns::{Batch, Columns},
        encoder::Encoder,
    },
};
use arrow_array::ArrayRef;
use parquet::file::metadata::KeyValue;
use std::{io, mem};

/// Enough that handing a column to another thread costs little, and few enough that a batch of
/// `records`, about 1 MB, stays in the cache.
const BATCH_ROWS: usize = 2048;
/// As many pieces of text as there may be threads to compress them, against memory for each input.
const BATCH_BYTES: usize = 8 << 20;
/// A file with less than this takes a block or two on disk, compressed or not.
const TINY_BYTES: usize = 4 << 10;

/// Writes one Parquet file in bounded memory. On a thread of a rayon pool it lets idle threads
/// encode too, and the bytes are the same either way.
pub struct Writer<R: Row, W: io::Write + Send> {
    /// The rows that are held: those of `pieces`, and then those of `columns`.
    pieces: Vec<Batch<R>>,
    columns: Columns<R>,
    batch_rows: usize,
    batch_bytes: usize,
    /// The encoded rows of the open row group, and how many it may have.
    group_rows: usize,
    most_group_rows: usize,
    largest_row: usize,
    layout: Layout,
    metadata: Vec<KeyValue>,
    /// Until the first batch shows whether the file is tiny.
    output: Option<W>,
    encoder: Option<Encoder<Checksummed<W>>>,
}

impl<R: Row, W: io::Write + Send> Writer<R, W> {
    /// Starts a file.
    pub fn new(output: W) -> io::Result<Self> {
        Ok(Self::with_layout(output, Layout::default()))
    }

    /// Starts a file for another use than a scan's.
    pub fn with_layout(output: W, layout: Layout) -> Self {
        Self {
            pieces: Vec::new(),
            columns: Columns::default(),
            batch_rows: 0,
            batch_bytes: 0,
            group_rows: 0,
            most_group_rows: layout.group_rows(),
            largest_row: 0,
            layout,
            metadata: vec![KeyValue::new(VERSION_KEY.into(), SCHEMA_VERSION.to_string())],
            output: Some(output),
            encoder: None,
        }
    }

    /// Ends each row group at this many rows, in place of the layout's number.
    pub fn with_group_rows(self, rows: usize) -> Self {
        Self { most_group_rows: rows, ..self }
    }

    /// Puts a pair into the footer, for [`Footer::get`](crate::Footer::get).
    pub fn annotate(&mut self, key: &str, value: String) {
        self.metadata.push(KeyValue::new(key.into(), value));
    }

    /// Adds a row.
    pub fn push(&mut self, row: R) -> io::Result<()> {
        self.append(&row)
    }

    /// Adds a row that the caller keeps.
    pub fn append(&mut self, row: &R) -> io::Result<()> {
        let bytes = self.columns.append(row)?;
        if self.count(bytes)? { self.encode() } else { Ok(()) }
    }

    /// Adds rows that are columns already. The file is the same as if each had been appended.
    pub fn extend(&mut self, batch: &Batch<R>) -> io::Result<()> {
        self.pieces.extend((self.columns.rows() > 0).then(|| self.columns.finish()));
        let mut start = 0;
        for (end, &bytes) in (1..).zip(&batch.sizes) {
            let is_due = self.count(bytes)?;
            if is_due || end == batch.sizes.len() {
                self.pieces.push(batch.slice(mem::replace(&mut start, end)..end));
            }
            if is_due {
                self.encode()?;
            }
        }
        Ok(())
    }

    /// Counts a row in, and says whether it is time to encode.
    fn count(&mut self, bytes: usize) -> io::Result<bool> {
        check_size(self.batch_bytes + bytes)?;
        self.batch_rows += 1;
        self.batch_bytes += bytes;
        self.largest_row = self.largest_row.max(bytes);
        Ok(self.batch_rows >= BATCH_ROWS
            || self.batch_bytes >= BATCH_BYTES
            || self.group_rows + self.batch_rows >= self.most_group_rows)
    }

    /// Takes the rows that are held as one array for each column. Parquet's pages end where its
    /// batches do, so pieces of any size must not reach it.
    fn take_arrays(&mut self) -> io::Result<Vec<ArrayRef>> {
        let mut pieces = mem::take(&mut self.pieces);
        pieces
            .extend((self.columns.rows() > 0 || pieces.is_empty()).then(|| self.columns.finish()));
        if let [piece] = &mut pieces[..] {
            return Ok(mem::take(&mut piece.arrays));
        }
        let join = |column: usize| {
            let arrays = Vec::from_iter(pieces.iter().map(|piece| &*piece.arrays[column]));
            arrow_select::concat::concat(&arrays).map_err(io::Error::other)
        };
        (0..R::COLUMNS.len()).map(join).collect()
    }

    /// Encodes the rows that are held. The writer does so itself when they are many or large.
    pub fn encode(&mut self) -> io::Result<()> {
        if self.batch_rows == 0 { Ok(()) } else { self.encode_batch(false) }
    }

    fn encode_batch(&mut self, is_last: bool) -> io::Result<()> {
        let (rows, bytes) = (mem::take(&mut self.batch_rows), mem::take(&mut self.batch_bytes));
        let arrays = self.take_arrays()?;
        if let Some(output) = self.output.take() {
            let is_tiny = is_last && bytes + rows * R::COLUMNS.len() < TINY_BYTES;
            let schema = schema_of::<R>(&arrays);
            let encoder = Encoder::new(Checksummed::new(output), schema, self.layout, is_tiny);
            self.encoder = Some(encoder.map_err(io_error)?);
        }
        let encoder = self.encoder.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        if rows > 0 {
            encoder.write(arrays).map_err(io_error)?;
        }
        self.group_rows += rows;
        if self.group_rows >= self.most_group_rows || encoder.is_full() {
            self.group_rows = 0;
            encoder.end_group().map_err(io_error)?;
        }
        Ok(())
    }

    /// Writes the footer, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        self.encode_batch(true)?;
        self.annotate(LARGEST_ROW_KEY, self.largest_row.to_string());
        let mut encoder = self.encoder.ok_or(io::ErrorKind::NotConnected)?;
        encoder.end_group().map_err(io_error)?;
        self.metadata.extend(encoder.output().end_blocks());
        encoder.finish(self.metadata).map_err(io_error)?;
        encoder.output().finish()
    }
}
