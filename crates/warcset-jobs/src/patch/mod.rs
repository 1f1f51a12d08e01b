//! A small WARC that makes a collection replay readably. It changes no original.

mod choice;
mod inert;
mod record;
mod run;
mod script;
#[cfg(test)]
mod tests;

pub use run::{Patch, Summary};
