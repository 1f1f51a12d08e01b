//! An output: table folders, with one file in each for every stem. A stem is one input of a scan,
//! or one shard of a merge.

mod folder;
mod inventory;
mod manifest;
mod overlap;
#[cfg(feature = "remote")]
mod prefix;
mod read;
mod settings;
mod shards;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod upgrade;
mod verify;
mod write;

pub use read::Output;
pub use settings::SettingsRow;
pub use snapshot::Snapshot;
pub use verify::Verification;
pub use {
    inventory::{Condition, Inventory},
    shards::INCOMPLETE,
    store::{Commit, MOST_COMMITS, Staged},
};
