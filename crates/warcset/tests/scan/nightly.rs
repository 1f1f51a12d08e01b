//! Running again and again on one output.

mod identity;
mod integrity;
mod losses;
mod memory;
mod text;
mod upgrade;

use crate::*;
use std::fs::{self, File};
use warcset_tables::{InputRow, Row, Writer};

fn scanned() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.warc.gz", archive(2));
    sandbox.write("in/b.warc.gz", archive(3));
    sandbox.run("scan in -o out").exits(0);
    sandbox
}

/// The reason for each input that a run with these flags would do.
fn planned(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let plan = sandbox.run(&format!("scan in -o out --dry-run --json {flags}")).exits(0).json();
    let tasks = plan["would_scan"].as_array().unwrap().iter();
    tasks.map(|task| task["reason"].as_str().unwrap().into()).collect()
}

/// All that a folder of the output holds, sorted.
fn files(sandbox: &Sandbox, table: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(sandbox.path("out").join(table)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn rewrite<R: Row>(path: &std::path::Path, rows: impl IntoIterator<Item = R>) {
    let mut writer = Writer::new(File::create(path).unwrap()).unwrap();
    rows.into_iter().for_each(|row| writer.push(row).unwrap());
    writer.finish().unwrap();
}

#[test]
fn only_what_has_changed_is_done_again() {
    let sandbox = scanned();
    assert!(planned(&sandbox, "--threads 1").is_empty());
    assert_eq!(planned(&sandbox, "--force"), ["forced"; 2]);
    assert_eq!(planned(&sandbox, "--rules 2009"), ["settings"; 2]);

    let before = sandbox.table::<InputRow>("out");
    sandbox.write("in/b.warc.gz", archive(1));
    sandbox.write("in/c.warc.gz", "");
    assert_eq!(planned(&sandbox, ""), ["changed", "new"]);
    assert_eq!(sandbox.table::<InputRow>("out"), before);

    let summary = sandbox.run("scan in -o out --json").exits(3).json();
    for key in ["complete", "failed", "skipped", "captures"] {
        assert_eq!(summary[key], 1, "{key}");
    }
    assert_eq!(summary["charsets"]["IBM866"], 1);
    assert_eq!(summary["troubled"][0]["warc_filename"], "in/c.warc.gz");
    assert_eq!(sandbox.table::<InputRow>("out")[0], before[0]);
    assert_eq!(sandbox.records("out").len(), 3);
    assert_eq!(planned(&sandbox, ""), ["retry"]);
}

#[test]
fn an_older_versions_work_is_redone_only_on_request() {
    let sandbox = scanned();
    let path = &files(&sandbox, "inputs")[0];
    let mut row = read_parquet::<InputRow>(path).remove(0);
    (row.tool_version, row.settings) = ("0.0.9".into(), "{}".into());
    rewrite(path, [row]);
    sandbox.run("scan in -o out").exits(0).prints("An older version did 1");
    assert_eq!(planned(&sandbox, "--upgrade"), ["upgrade"]);
    sandbox.run("scan in -o out --upgrade").exits(0).prints("Scanned 1 input");
    assert!(planned(&sandbox, "--upgrade").is_empty());
}

#[test]
fn what_a_crash_leaves_is_cleared_away_or_redone() {
    let sandbox = scanned();
    let clean = sandbox.records("out");
    let inputs = files(&sandbox, "inputs");
    fs::remove_file(&inputs[0]).unwrap();
    fs::write(&inputs[1], "PAR1").unwrap();
    sandbox.write("out/records/.a.1234.parquet.tmp", "PAR1");
    sandbox.write("out/.staging/.1234.parquet.tmp", "PAR1");
    sandbox.write("out/records/.notes", "someone else's");
    sandbox.run("scan in -o out").exits(0).prints("Scanned 2 inputs");
    assert_eq!(sandbox.records("out"), clean);
    assert!(!sandbox.path("out/records/.a.1234.parquet.tmp").exists());
    assert!(files(&sandbox, ".staging").is_empty());
    assert!(sandbox.path("out/records/.notes").exists());
}

#[test]
fn runs_at_once_give_the_rows_of_one() {
    let sandbox = Sandbox::new();
    (0..20).for_each(|n| sandbox.write(format!("in/{n}.warc.gz"), archive(2)));
    let runs = [(); 3].map(|()| sandbox.command(&["scan", "in", "-o", "out"]).spawn().unwrap());
    for run in runs {
        Run::from(run.wait_with_output().unwrap()).exits(0);
    }
    sandbox.run("scan in -o clean").exits(0);
    assert_eq!(sandbox.records("out"), sandbox.records("clean"));
    assert_eq!(files(&sandbox, "inputs").len(), 20);
}

#[test]
fn a_vanished_input_keeps_its_tables_until_it_is_pruned() {
    let sandbox = scanned();
    fs::remove_file(sandbox.path("in/a.warc.gz")).unwrap();
    sandbox.run("scan in -o out").exits(0);
    sandbox.run("prune out").exits(0).prints("in/a.warc.gz\n");
    assert_eq!(sandbox.records("out").len(), 5);
    sandbox.run("prune out --yes").exits(0);
    assert_eq!(sandbox.records("out").len(), 3);
    assert_eq!(statuses(&sandbox), ["in/b.warc.gz complete"]);
    sandbox.run("prune in").exits(2).warns("not the output of a scan");
}

#[test]
fn a_moved_collection_is_neither_redone_nor_pruned() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.warc.gz", archive(1));
    sandbox.run("scan old --base old -o out").exits(0);
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    sandbox.run("scan new --base new -o out").exits(0).prints("Skipped 1 input");
    sandbox.run("prune out").exits(0).prints("No input has vanished");
}
