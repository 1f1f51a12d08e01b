//! End-to-end tests of detect, explain, export, report, eval and diff.

mod collection;
mod detect;
mod diff;
mod eval;
mod explain;
mod export;
mod export_folder;
mod labels;
mod overwriting;
mod report;
mod study;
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

/// Runs the binary with these bytes on stdin.
fn piped(sandbox: &Sandbox, line: &str, bytes: &[u8]) -> support::Run {
    sandbox.write(".stdin", bytes);
    let stdin = std::fs::File::open(sandbox.path(".stdin")).unwrap();
    sandbox.command(&Vec::from_iter(line.split(' '))).stdin(stdin).output().unwrap().into()
}

/// The names in a folder that are not hidden, sorted.
fn listing(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}
