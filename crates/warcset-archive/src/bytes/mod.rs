//! Where bytes come from.

pub(crate) mod buffer;
pub(crate) mod checksum;
pub(crate) mod source;
