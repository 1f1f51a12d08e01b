//! The tables that warcset writes, as Rust rows and as Parquet. Each column is defined once, as a
//! field with a doc comment; its Arrow type and its documentation derive from that.

mod cell;
mod file;
mod row;
mod tables;

pub use cell::{Candidate, Cell, Text, Timestamp};
pub use file::{Reader, Writer};
pub use row::{Column, Row};
pub use tables::{InputRow, ProblemRow, RecordRow, StatsRow};

#[doc(hidden)]
pub use arrow_array::{ArrayRef, RecordBatch};

/// In `inputs` and in every file's footer. Columns are only ever added, so any version's tables
/// can be read by any later one.
pub const SCHEMA_VERSION: i32 = 1;
