//! Adds trials up.

mod notes;
pub(super) mod results;
pub(super) mod row;
mod tally;
