//! Tools over warcset's decisions: explaining one, exporting the text, patching a replay,
//! scoring detectors, comparing two runs and drawing a report. Each gives its result as data;
//! printing is the caller's job.

mod counter;
mod declarations;
pub mod diff;
pub mod eval;
pub mod explain;
pub mod export;
mod file;
mod inputs;
pub mod patch;
mod plain_file;
pub mod report;

pub use inputs::Trouble;
pub use plain_file::PlainFile;
