//! HTTP messages, as servers really sent them.

pub(crate) mod chunked;
pub(crate) mod content_coding;
pub(crate) mod edit;
pub(crate) mod head;
pub(crate) mod undeclared;
