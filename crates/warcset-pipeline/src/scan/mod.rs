//! A scan: which inputs to do, doing them, and what came of it.

mod plan;
mod prune;
mod run;
mod summary;
mod tabulate;

pub use plan::{Plan, Reason, Redo};
pub use prune::vanished;
pub use run::{Observer, run};
pub use summary::{Outcome, Status, Summary};
pub use tabulate::problem_kinds;
