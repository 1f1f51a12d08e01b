//! One run of records, in order, on many threads.

pub(crate) mod in_order;
pub(crate) mod mapper;
pub(crate) mod part;
pub(crate) mod ranges;
pub(crate) mod read_ahead;
pub(crate) mod sequence;
pub(crate) mod tasks;
