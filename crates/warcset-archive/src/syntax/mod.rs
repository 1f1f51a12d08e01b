//! Fields, header lines and dates.

pub(crate) mod arc;
pub(crate) mod boundary;
pub mod date;
pub(crate) mod fields;
pub(crate) mod header;
