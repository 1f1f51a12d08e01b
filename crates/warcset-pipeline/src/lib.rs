//! Turns web archives into warcset's tables, in two phases.
//!
//! [`read::Captures`] gives an archive's captures in file order, each decided alone. Its
//! [`resolved`](read::Captures::resolved) gives them with what the rest of the file says. [`run`]
//! writes those as tables, and a [`Merge`] resolves the tables of many files as one collection.

mod address;
mod collection;
mod error;
mod file_scope;
mod flags;
mod identity;
mod input;
mod list;
mod location;
mod lookup;
mod member;
mod merge;
mod output;
mod overrides;
pub mod read;
mod remote;
mod reread;
mod resolve;
mod resolved;
mod scan;
mod settings;
mod spreadsheet;
mod wanted;

pub use collection::Collection;
pub use error::{Error, Result};
pub use flags::{
    ARCHIVE_UNREACHABLE, KEPT, LINKS_OVER_LIMIT, LOADED_AS_MODULE, REVISIT_UNRESOLVED, SCOPE_FLAGS,
};
pub use identity::Origin;
pub use input::*;
pub use location::Location;
pub use lookup::{Lookup, Selector, lookup_in};
pub use member::Position;
pub use merge::{Loss, Merge, MergeSummary, Moved, Shard};
pub use output::*;
pub use overrides::Overrides;
pub use remote::*;
pub use resolved::{Resolved, ResolvedInOrder};
pub use scan::*;
pub use settings::{Settings, TextForm};
pub use spreadsheet::{TableRow, read_table};

/// The version that `inputs.tool_version` records.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
