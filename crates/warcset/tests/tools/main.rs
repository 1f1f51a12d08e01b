//! End-to-end tests of explain, export, report, eval and diff.

mod diff;
mod eval;
mod explain;
mod export;
mod labels;
mod report;
#[path = "../support/mod.rs"]
mod support;

use support::{RUSSIAN, Record, Sandbox, encode, warc_gz};

/// A page of Russian, with `head` before its text.
fn page(url: &str, content_type: &str, head: &str, encoding: &str) -> Record {
    Record::response(url, content_type, encode(&format!("{head}<p>{RUSSIAN}"), encoding))
}

/// A sandbox with these records in `a.warc.gz`.
fn archive(records: &[Record]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.warc.gz", warc_gz(records));
    sandbox
}
