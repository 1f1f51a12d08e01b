//! Turns an archive's records into decided captures, in two phases.
//!
//! [`read::Captures`] gives the captures in file order, each decided alone. Its
//! [`in_context`](read::Captures::in_context) gives them with what the rest of the file says.

pub mod address;
pub mod context;
pub mod declarations;
mod flags;
pub mod overrides;
pub mod profile;
pub mod read;
mod settings;

pub use flags::{
    ARCHIVE_UNREACHABLE, KEPT, LINKS_OVER_LIMIT, LOADED_AS_MODULE, REVISIT_UNRESOLVED, SCOPE_FLAGS,
    flag_meaning,
};
pub use overrides::Overrides;
pub use profile::Position;
pub use settings::{Settings, TextForm};

/// The version that `inputs.tool_version` records.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The least confidence at which a job changes what a reader gets, unless it is told another.
pub const MIN_CONFIDENCE: f32 = 0.95;
