//! A merge: the outputs of scans as one collection, in a few large files.
//!
//! Each step sorts on disk what the next must meet in order, so memory does not grow with the
//! collection, and each archive is read from its start to its end. `run` has the order.

mod archives;
mod catalog;
mod choice;
mod filter;
mod losses;
mod redecide;
mod revisits;
mod rows;
mod run;
mod settings;
mod sites;
mod tables;
mod texts;
mod work;

pub use catalog::Moved;
pub use losses::Loss;
pub use settings::{Merge, MergeSummary, Shard};
