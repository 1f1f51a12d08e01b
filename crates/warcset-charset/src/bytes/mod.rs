//! Passes over undecoded bytes, and searches in them.

pub(crate) mod search;
pub(crate) mod vector;
