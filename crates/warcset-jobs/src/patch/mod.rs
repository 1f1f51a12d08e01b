//! A small WARC that makes a collection replay readably, and the index or WACZ that serves it. It
//! changes no original.
//!
//! `survey` finds in the tables the captures that may need a record, and `twins` those that must not
//! have one. `fixes` reads them, each original with its revisits, and `family` makes their records.
//! `index` points lines to those, once `stale` has pointed an earlier patch's back.

mod family;
mod fixes;
mod heritage;
mod index;
mod ledger;
mod lines;
mod record;
mod request;
mod run;
mod stale;
mod survey;
mod twins;

pub use ledger::Summary;
pub use run::{Patch, Serve};
