//! A file, and the runs of records that it holds.

pub(crate) mod archive;
mod blocks;
pub(crate) mod repack;
pub(crate) mod wacz;
pub(crate) mod zip_file;
pub(crate) mod zip_twins;
