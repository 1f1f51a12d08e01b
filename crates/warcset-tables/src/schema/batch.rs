//! Rows as Arrow.

use crate::Row;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema, SchemaRef};
use std::{io, sync::Arc};

pub(crate) fn schema_of<R: Row>(arrays: &[ArrayRef]) -> SchemaRef {
    let fields = (R::COLUMNS.iter().zip(arrays))
        .map(|(column, array)| Field::new(column.name, array.data_type().clone(), true));
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
}

/// The Arrow schema that a reader of `R`'s Parquet files gets.
pub fn schema<R: Row>() -> SchemaRef {
    schema_of::<R>(&R::to_arrays(&[]))
}

/// Rows as one batch of [`schema`]. Arrow's offsets limit it to 2 GiB of [`Row::heap_bytes`].
pub fn record_batch<R: Row>(rows: &[R]) -> io::Result<RecordBatch> {
    check_size(rows.iter().map(R::heap_bytes).sum())?;
    let arrays = R::to_arrays(rows);
    RecordBatch::try_new(schema_of::<R>(&arrays), arrays).map_err(io::Error::other)
}

/// Arrow panics when a string's offset overflows.
pub(crate) fn check_size(bytes: usize) -> io::Result<()> {
    let refusal = |_| io::Error::new(io::ErrorKind::InvalidInput, "over 2 GiB of text at once");
    i32::try_from(bytes).map(drop).map_err(refusal)
}
