//! Passes over undecoded bytes, and searches in them.

pub(crate) mod reused;
pub(crate) mod search;
pub(crate) mod survey;
pub(crate) mod surveyed;
pub(crate) mod vector;
