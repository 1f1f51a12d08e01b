//! What is read from a decided text: what a reader sees, its links, and what its author could do better.

pub(crate) mod findings;
pub(crate) mod links;
pub(crate) mod visible;
