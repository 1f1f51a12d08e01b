//! Parquet to rows.

pub(crate) mod reader;
pub(crate) mod selection;
pub(crate) mod source;
