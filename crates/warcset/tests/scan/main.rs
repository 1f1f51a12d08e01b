//! `scan`, `cat` and `prune`, driven as a user drives them.

mod cat;
mod config;
mod inherit;
mod inputs;
mod logging;
mod manual;
mod model;
mod nightly;
mod rows;
#[path = "../support/mod.rs"]
mod support;

use support::*;

/// An undeclared Russian page, after this markup.
fn page(url: &str, markup: &str, encoding: &str) -> Record {
    Record::response(url, "text/html", encode(&format!("{markup}<p>{RUSSIAN}"), encoding))
}

/// An archive of this many pages.
fn archive(pages: usize) -> Vec<u8> {
    warc_gz(&Vec::from_iter(
        (0..pages).map(|n| page(&format!("http://a.example/{n}"), "", "ibm866")),
    ))
}

/// Each input's name and status.
fn statuses(sandbox: &Sandbox) -> Vec<String> {
    let rows = sandbox.table::<warcset_tables::InputRow>("out");
    let mut rows =
        Vec::from_iter(rows.iter().map(|row| format!("{} {}", row.warc_filename, row.status)));
    rows.sort();
    rows
}
