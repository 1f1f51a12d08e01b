//! How a struct's fields become columns.

pub(crate) mod batch;
pub(crate) mod buffer;
pub(crate) mod cell;
pub(crate) mod row;
