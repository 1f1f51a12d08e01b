//! Turns web archives into warcset's tables: finds inputs, decides their captures on a rayon pool,
//! links records to each other, and commits each input's tables at once.

mod decide;
mod error;
mod input;
mod list;
mod location;
mod lookup;
mod output;
mod remote;
mod scan;
mod settings;

pub use decide::{Capture, Decided, Found, LINKS_OVER_LIMIT, decide};
pub use error::{Error, Result};
pub use input::*;
pub use location::Location;
pub use lookup::{Lookup, Selector, lookup};
pub use output::*;
pub use remote::*;
pub use scan::*;
pub use settings::Settings;

/// The version that `inputs.tool_version` records.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
