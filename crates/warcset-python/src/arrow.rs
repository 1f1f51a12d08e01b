//! Batches over the Arrow PyCapsule interface, which needs no Arrow library in Python.

use crate::chunks::Entry;
use arrow_array::{
    ArrayRef, RecordBatch, RecordBatchIterator, StringArray, ffi::FFI_ArrowSchema,
    ffi_stream::FFI_ArrowArrayStream,
};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use pyo3::{
    prelude::*,
    types::{PyCapsule, PyIterator},
};
use std::{io, sync::Arc};
use warcset_tables::{RecordRow, record_batch};

fn schema(has_text: bool) -> SchemaRef {
    let mut fields = warcset_tables::schema::<RecordRow>().fields().to_vec();
    fields.extend(has_text.then(|| Field::new("text", DataType::Utf8, true).into()));
    Arc::new(Schema::new(fields))
}

/// Rows of `records`, and perhaps their texts.
#[pyclass(frozen)]
pub struct Batch(RecordBatch);

impl Batch {
    pub fn new(entries: Vec<Entry>, has_text: bool) -> io::Result<Self> {
        let (rows, texts): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|entry| (entry.row, entry.text)).unzip();
        // Arrow panics when a string's offset overflows.
        i32::try_from(texts.iter().flatten().map(String::len).sum::<usize>())
            .map_err(|_| io::Error::other("a text of over 2 GiB; lower payload_limit"))?;
        let mut columns = record_batch(&rows)?.columns().to_vec();
        columns.extend(has_text.then(|| Arc::new(StringArray::from(texts)) as ArrayRef));
        RecordBatch::try_new(schema(has_text), columns).map(Self).map_err(io::Error::other)
    }
}

#[pyfunction]
pub fn arrow_schema_capsule(py: Python<'_>, has_text: bool) -> PyResult<Bound<'_, PyCapsule>> {
    let exported = FFI_ArrowSchema::try_from(&*schema(has_text)).map_err(io::Error::other)?;
    PyCapsule::new_with_value(py, exported, c"arrow_schema")
}

/// A stream of the [`Batch`]es that a Python iterator gives.
#[pyfunction]
pub fn arrow_stream_capsule(
    py: Python<'_>,
    batches: Py<PyIterator>,
    has_text: bool,
) -> PyResult<Bound<'_, PyCapsule>> {
    let next = move || {
        let ending = || Some(Err(ArrowError::CDataInterface("Python is shutting down".into())));
        Python::try_attach(|py| {
            let batch = batches.bind(py).clone().next()?;
            let batch = batch.and_then(|batch| Ok(batch.cast::<Batch>()?.get().0.clone()));
            Some(batch.map_err(stream_error))
        })
        .unwrap_or_else(ending)
    };
    let reader = RecordBatchIterator::new(std::iter::from_fn(next), schema(has_text));
    let stream = FFI_ArrowArrayStream::new(Box::new(reader));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}

/// Only a message crosses the stream.
fn stream_error(error: PyErr) -> ArrowError {
    ArrowError::ExternalError(error.to_string().replace('\0', " ").into())
}
