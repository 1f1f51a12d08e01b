//! Finds a record: in an archive, or by way of a scan's or merge's tables.

mod by_url;
mod collection;
mod lookup;
pub(crate) mod scanned;
mod wanted;

pub use collection::Collection;
pub use lookup::{Lookup, Selector, lookup_in};
