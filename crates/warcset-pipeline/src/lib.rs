//! Turns web archives into warcset's tables: finds inputs, decides their captures on a rayon pool,
//! links records to each other, and commits each input's tables at once.

mod decide;
mod error;
mod input;
mod list;
mod location;
mod lookup;
mod output;
mod plan;
mod prune;
mod remote;
mod run;
mod settings;
mod summary;
mod tabulate;

pub use decide::{Capture, Decided, Found, LINKS_OVER_LIMIT, decide};
pub use error::{Error, Result};
pub use input::{Input, Inputs};
pub use location::Location;
pub use lookup::{Lookup, Selector, lookup};
pub use output::Output;
pub use plan::{Plan, Reason, Redo};
pub use prune::vanished;
pub use remote::Access;
pub use run::{Observer, run};
pub use settings::Settings;
pub use summary::{Outcome, Status, Summary};
pub use tabulate::problem_kinds;

/// The version that `inputs.tool_version` records.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
