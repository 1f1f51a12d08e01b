//! Where the right encodings come from.

pub(super) mod files;
pub(super) mod labels;
pub(super) mod suite;
