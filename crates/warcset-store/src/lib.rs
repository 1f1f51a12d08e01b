//! Where bytes live: a path, HTTP or S3; files that appear whole; a folder of tables and its commit.
#![allow(missing_docs)]

mod error;
pub mod file;
pub mod identity;
pub mod location;
pub mod output;
pub mod remote;
pub mod sorter;
pub mod spreadsheet;

pub use error::{Error, Result};
pub use location::{Location, is_archive_name, is_lookalike};
pub use output::{Output, SettingsRow, Snapshot, Verification};
pub use remote::{Logins, Options as StorageOptions, Storage};
pub use spreadsheet::{TableRow, read_table};
