//! The tables that warcset writes, as Rust rows, as Arrow and as Parquet. Each column is defined
//! once, as a field with a doc comment; its Arrow type and its documentation derive from that.

mod checksum;
mod counter;
mod read;
mod schema;
mod stats;
mod tables;
mod write;

pub use arrow_array::RecordBatch;
pub use arrow_schema::SchemaRef;
pub use counter::Counter;
pub use read::reader::{Footer, Reader};
pub use read::selection::Selection;
pub use schema::batch::{record_batch, schema};
pub use schema::cell::{Candidate, Cell, Text, Timestamp};
pub use schema::row::{Column, Row};
pub use stats::{Count, Keys, Stats};
pub use tables::{InputRow, ProblemRow, RecordRow, RecordView, StatsRow, TextRow};
pub use write::columns::{Batch, Columns};
pub use write::layout::Layout;
pub use write::writer::Writer;

#[doc(hidden)]
pub use {arrow_array::ArrayRef, schema::buffer::Buffer, schema::cell::fill};

/// In `inputs` and in every file's footer. Columns are only ever added, so any version's tables
/// can be read by any later one.
pub const SCHEMA_VERSION: i32 = 3;

/// The footer's keys.
const VERSION_KEY: &str = "schema_version";
const LARGEST_ROW_KEY: &str = "largest_row_bytes";

/// Keeps the cause of a full or failing disk in view.
fn io_error(error: parquet::errors::ParquetError) -> std::io::Error {
    use std::io::{Error, ErrorKind};
    match error {
        parquet::errors::ParquetError::External(cause) => {
            cause.downcast().map_or_else(Error::other, |cause| *cause)
        }
        other => Error::new(ErrorKind::InvalidData, other),
    }
}
