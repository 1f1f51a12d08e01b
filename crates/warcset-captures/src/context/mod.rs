//! Phase two: what the captures of a scope say about each other. Nothing here reads or writes.
//!
//! A caller adds each profile to a [`Scope`], reads the links of the pages that it then asks for,
//! and gets a context for each open capture. Deciding a capture in its context gives its final
//! answers. The scope is one file in a scan, and one site in a merge.

mod file_scope;
mod in_columns;
mod in_context;
mod links;
pub mod originals;
mod referrers;
mod scope;
mod votes;

pub use file_scope::Contexts;
pub use in_columns::{InColumns, Rows};
pub use in_context::{InContext, InContextInOrder};
pub use links::{Links, LinksWanted};
pub use scope::{ClosedScope, Scope, Ticket};
pub use votes::Votes;
