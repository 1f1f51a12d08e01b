//! Tools over warcset's decisions: explaining one, exporting the text, scoring detectors, comparing
//! two runs and drawing a report. Each gives its result as data; printing is the caller's job.

mod counter;
mod declarations;
pub mod diff;
pub mod eval;
pub mod explain;
pub mod export;
mod file;
mod loose;
mod place;
mod reading;
pub mod report;

pub use reading::Trouble;
