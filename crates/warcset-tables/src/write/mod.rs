//! Rows to Parquet.

pub(crate) mod columns;
pub(crate) mod encoder;
pub(crate) mod layout;
pub(crate) mod pages;
pub(crate) mod writer;
