//! From a file's bytes to its records, on one thread.

pub(crate) mod extent;
pub(crate) mod framer;
pub(crate) mod layout;
pub(crate) mod members;
pub(crate) mod overruns;
pub(crate) mod recognise;
pub(crate) mod search;
pub(crate) mod stream;
