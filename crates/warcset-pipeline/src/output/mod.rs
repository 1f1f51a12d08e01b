//! An output: table folders, with one file in each for every stem. A stem is one input of a scan,
//! or one shard of a merge.

mod folder;
mod inventory;
mod manifest;
mod memory;
mod overlap;
mod prefix;
mod read;
mod shards;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod upgrade;
mod verify;
mod write;

pub use memory::Memory;
pub use read::Output;
pub use snapshot::Snapshot;
pub use verify::Verification;
pub(crate) use {
    inventory::{Condition, Inventory},
    shards::INCOMPLETE,
    store::{Commit, MOST_COMMITS, Staged},
};
