//! A collection, as its archivist uses it: `merge`, revisits, overrides and `patch`.

mod limits;
mod merge;
mod messages;
mod overrides;
mod patch;
mod replay;
mod revisits;
#[path = "../support/mod.rs"]
mod support;

use support::*;
use warcset_tables::RecordRow;

/// A Russian page in `charset`, under a header that says `declared`, or nothing.
fn page(url: &str, declared: &str, charset: &str) -> Record {
    let parameter = if declared.is_empty() { "".into() } else { format!("; charset={declared}") };
    Record::response(
        url,
        &format!("text/html{parameter}"),
        encode(&format!("<p>{RUSSIAN}"), charset),
    )
}

/// Writes an archive for each group of records into `crawl`, and scans that into `out`.
fn scan_files(sandbox: &Sandbox, files: &[&[Record]], flags: &str) {
    for (number, records) in files.iter().enumerate() {
        sandbox.write(format!("crawl/{number:03}.warc.gz"), warc_gz(records));
    }
    sandbox.run(&format!("scan crawl -o out {flags}")).exits(0);
}

fn has_flag(row: &RecordRow, flag: &str) -> bool {
    row.flags.iter().any(|own| own == flag)
}
