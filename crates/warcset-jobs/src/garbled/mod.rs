//! Which captures replay garbled, what would mend each, and why some are left as they are.

mod inert;
pub(crate) mod remedy;
pub(crate) mod row;
mod script;

pub use remedy::left_out;
pub use row::{Fate, Fault, Policy, Reason, fate};
