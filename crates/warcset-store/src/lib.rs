//! Where bytes live: a path, HTTP or S3; files that appear whole; a folder of tables and its commit.
//!
//! HTTP and S3 are the feature `remote`, which is on by default.

mod access;
mod error;
pub mod file;
pub mod identity;
pub mod location;
pub mod output;
#[cfg_attr(not(feature = "remote"), path = "no_remote.rs")]
mod remote;
pub mod sorter;
pub mod spreadsheet;

pub use access::{Logins, Options as StorageOptions};
pub use error::{Error, Result};
pub use location::{Location, is_archive_name, is_lookalike};
pub use output::{Output, SettingsRow, Snapshot, Verification};
pub use remote::Storage;
pub use spreadsheet::{TableRow, read_table};
