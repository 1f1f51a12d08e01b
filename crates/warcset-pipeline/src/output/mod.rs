//! An output: table folders, with one file in each for every stem. A stem is one input of a scan,
//! or one shard of a merge.

mod folder;
mod inventory;
mod manifest;
mod overlap;
mod prefix;
mod read;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod upgrade;
mod write;

pub use read::Output;
pub use snapshot::Snapshot;
pub(crate) use {
    inventory::{Condition, Inventory},
    store::{Commit, MOST_COMMITS, Staged},
};
