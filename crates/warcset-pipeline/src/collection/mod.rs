//! A scan's or merge's tables, as a way into the archives behind them.

mod find;
pub(crate) mod originals;
pub(crate) mod scanned;
mod tables;

pub use tables::Collection;
