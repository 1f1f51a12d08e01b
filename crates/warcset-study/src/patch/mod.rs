//! A small WARC that makes a collection replay readably. It changes no original.

mod choice;
mod head;
mod record;
mod run;

pub use run::{Patch, Summary};
