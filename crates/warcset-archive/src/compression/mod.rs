//! One gzip member or zstd frame.

pub(crate) mod decoder;
pub(crate) mod gzip;
pub(crate) mod libdeflate;
