//! Phase two: what the captures of a scope say about each other. Nothing here reads or writes.
//!
//! A caller adds each member to a [`Scope`], reads the links of the pages that it then asks for,
//! and gets a context for each open capture. Deciding a capture in its context gives its final
//! answers. The scope is one file in a scan, and one site in a merge.

mod links;
mod referrers;
mod scope;
mod votes;

pub(crate) use links::{Links, LinksWanted};
pub(crate) use scope::{Resolution, Scope, Ticket};
pub(crate) use votes::Votes;
