//! A scan: which inputs to do, doing them, and what came of it.

mod names;
mod plan;
mod prune;
mod report;
mod run;
mod sink;
mod summary;
mod tables;
mod tabulate;
#[cfg(test)]
mod tests;

pub use plan::{Plan, Reason, Redo};
pub use prune::{Prune, Vanished};
pub use report::{ScanReport, scan};
pub use summary::Summary;
pub use tabulate::problem_kinds;
