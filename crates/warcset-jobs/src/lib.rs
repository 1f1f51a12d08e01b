//! What warcset does, with a module for each command. A job gives its result as data, and leaves
//! printing to the caller. It uses no other job but [`inputs`] and [`find`].

pub mod diff;
pub mod eval;
pub mod explain;
pub mod export;
pub mod find;
pub mod garbled;
pub mod inputs;
pub mod merge;
pub mod patch;
pub mod report;
pub mod review;
pub mod scan;
