//! How one run of records is stored: all that a reader needs to start at any offset.

use crate::{
    bytes::source::Source,
    compression::decoder::{Compression, Dictionary},
    limits,
    syntax::boundary::Dialect,
};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Layout {
    pub source: Arc<dyn Source>,
    pub compression: Option<Compression>,
    pub dictionary: Dictionary,
    pub dialect: Dialect,
    pub payload_limit: usize,
}

impl Layout {
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// A block holds a payload and its HTTP head.
    pub fn block_limit(&self) -> u64 {
        (self.payload_limit + limits::HEADER) as u64
    }
}
