//! A column of whole documents. It is nearly all of its table, so threads share it out by pages.
//! Without a dictionary, a column chunk is just its pages one after another.

use arrow_array::{Array, StringArray};
use bytes::Bytes;
use parquet::{
    column::writer::{ColumnCloseResult, get_column_writer, get_typed_column_writer},
    data_type::{ByteArray, ByteArrayType},
    errors::Result,
    file::{
        properties::WriterPropertiesPtr,
        writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite},
    },
    schema::types::ColumnDescPtr,
};
use std::io::Write;

/// Twice zstd's window at level 1, so that starting afresh costs little.
const PIECE_BYTES: i32 = 1 << 20;

/// Cuts an array into pieces to be compressed apart.
pub(crate) fn pieces(array: &StringArray) -> Vec<StringArray> {
    let (offsets, mut pieces, mut start) = (array.value_offsets(), Vec::new(), 0);
    for end in 1..=array.len() {
        if offsets[end] - offsets[start] >= PIECE_BYTES || end == array.len() {
            pieces.push(array.slice(start, end - start));
            start = end;
        }
    }
    pieces
}

/// Encoded pages, with what the footer says of them.
pub(crate) struct Pages {
    bytes: Vec<u8>,
    facts: ColumnCloseResult,
}

impl Pages {
    pub fn encode(
        array: &StringArray,
        column: ColumnDescPtr,
        properties: WriterPropertiesPtr,
    ) -> Result<Self> {
        let all = Bytes::from(array.values().clone());
        let value = |text: &str| ByteArray::from(all.slice_ref(text.as_bytes()));
        let values: Vec<_> = array.iter().flatten().map(value).collect();
        let levels: Vec<_> = array.iter().map(|text| i16::from(text.is_some())).collect();
        let mut output = TrackedWrite::new(Vec::new());
        let pages = Box::new(SerializedPageWriter::new(&mut output));
        let mut writer =
            get_typed_column_writer::<ByteArrayType>(get_column_writer(column, properties, pages));
        writer.write_batch(&values, Some(&levels), None)?;
        let facts = writer.close()?;
        Ok(Self { bytes: output.into_inner()?, facts })
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Writes `all` as the row group's next column.
    pub fn write<W: Write + Send>(
        all: Vec<Self>,
        group: &mut SerializedRowGroupWriter<W>,
    ) -> Result<()> {
        let Some(first) = all.first() else { return Ok(()) };
        let sum = |of: fn(&ColumnCloseResult) -> i64| all.iter().map(|one| of(&one.facts)).sum();
        let metadata = (first.facts.metadata.clone().into_builder().clear_page_encoding_stats())
            .set_num_values(sum(|facts| facts.metadata.num_values()))
            .set_total_compressed_size(sum(|facts| facts.metadata.compressed_size()))
            .set_total_uncompressed_size(sum(|facts| facts.metadata.uncompressed_size()))
            .set_unencoded_byte_array_data_bytes(None)
            .build()?;
        let facts = ColumnCloseResult {
            bytes_written: metadata.compressed_size() as u64,
            rows_written: metadata.num_values() as u64,
            metadata,
            ..first.facts.clone()
        };
        let mut bytes = Vec::with_capacity(facts.bytes_written as usize);
        all.into_iter().for_each(|one| bytes.extend_from_slice(&one.bytes));
        group.append_column(&Bytes::from(bytes), facts)
    }
}
