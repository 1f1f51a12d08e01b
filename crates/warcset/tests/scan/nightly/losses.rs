//! Lost tables are written again, and good ones are kept.

use super::*;
use std::{os::unix::fs::symlink, path::Path};

#[test]
fn a_missing_or_cut_file_is_named_and_written_again() {
    let harms: [fn(&Path); 3] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::write(path, &fs::read(path).unwrap()[..100]).unwrap(),
        |path| fs::write(path, vec![0; fs::read(path).unwrap().len()]).unwrap(),
    ];
    let sandbox = scanned();
    sandbox.run("scan in -o out --text").exits(0);
    let clean = sandbox.records("out");
    for (table, harm) in
        ["records", "stats", "problems", "text"].into_iter().zip(harms.iter().cycle())
    {
        let path = &files(&sandbox, table)[0];
        harm(path);
        if table == "records" || table == "stats" {
            let name = format!("{table}/{}", path.file_name().unwrap().display());
            sandbox.run("report out -o r.html").exits(1).warns(&name).warns("the next scan");
        }
        assert_eq!(planned(&sandbox, "--text"), ["lost"], "{table}");
        sandbox.run("scan in -o out --text").exits(0).prints("Scanned 1 input");
        assert!(planned(&sandbox, "--text").is_empty(), "{table}");
    }
    assert_eq!(sandbox.records("out"), clean);
}

#[test]
fn a_whole_file_is_lost_only_if_rows_are() {
    let sandbox = scanned();
    let path = &files(&sandbox, "records")[0];
    let mut rows = read_parquet::<warcset_tables::RecordRow>(path);
    rows[0].language = Some("a-curators-own-note".into());
    rewrite(path, rows.clone());
    assert!(planned(&sandbox, "").is_empty());
    rewrite(path, rows.into_iter().take(1));
    assert_eq!(planned(&sandbox, ""), ["lost"]);
}

#[test]
fn a_read_that_gives_nothing_keeps_the_earlier_rows_and_is_tried_again() {
    let sandbox = scanned();
    let clean = sandbox.records("out");
    let only_damage = [gzip(&Record::new("warcinfo", "", "").bytes()), archive(1)[..30].to_vec()];
    for content in [b"<Error>SlowDown</Error>".to_vec(), Vec::new(), only_damage.concat()] {
        sandbox.write("in/a.warc.gz", content);
        for flags in ["", "--rules 2009"] {
            let run = sandbox.run(&format!("scan in/a.warc.gz -o out {flags}"));
            run.exits(3).warns("in/a.warc.gz: failed").warns("earlier tables are kept");
            assert_eq!(sandbox.records("out"), clean);
        }
    }
    fs::remove_file(sandbox.path("in/a.warc.gz")).unwrap();
    fs::remove_file(&files(&sandbox, "inputs")[0]).unwrap();
    sandbox.write("list", "in/a.warc.gz");
    sandbox.run("scan --inputs-from list -o out").exits(3).warns("No such file");
    assert_eq!(sandbox.records("out"), clean);
    sandbox.write("in/a.warc.gz", archive(4));
    sandbox.run("scan in -o out").exits(0);
    assert_eq!(sandbox.records("out").len(), 7);
}

#[test]
fn a_forced_read_that_fails_is_tried_again_without_force() {
    let sandbox = scanned();
    sandbox.write("list", "in/a.warc.gz");
    for (flags, due) in [("", [].as_slice()), ("--force", &["retry"])] {
        fs::rename(sandbox.path("in"), sandbox.path("away")).unwrap();
        sandbox.run(&format!("scan --inputs-from list -o out {flags}")).exits(3);
        fs::rename(sandbox.path("away"), sandbox.path("in")).unwrap();
        assert_eq!(planned(&sandbox, ""), due);
    }
    sandbox.run("scan in -o out").exits(0);
    assert!(planned(&sandbox, "").is_empty());
}

#[test]
fn a_folders_failure_goes_once_a_scan_has_searched_it() {
    let sandbox = scanned();
    for disk in ["full", "empty"] {
        symlink(sandbox.path(disk), sandbox.path("in").join(disk)).unwrap();
    }
    sandbox.run("scan in -o out").exits(3);
    sandbox.write("full/c.warc.gz", archive(1));
    sandbox.write("empty/notes", "");
    sandbox.run("scan in/a.warc.gz -o out").exits(0);
    assert_eq!(statuses(&sandbox)[2..], ["in/full failed"]);
    sandbox.run("scan in -o out").exits(0);
    assert_eq!(statuses(&sandbox)[2..], ["in/full/c.warc.gz complete"]);
}

#[test]
fn json_holds_no_raw_controls() {
    let sandbox = Sandbox::new();
    let name = "in/a\u{9B}\u{202E}.warc.gz";
    sandbox.write(name, "");
    let plan = sandbox.run("scan in -o out --json --dry-run").exits(0);
    assert_eq!(plan.json()["would_scan"][0]["warc_filename"], name);
    let summary = sandbox.run("scan in -o out --json").exits(3);
    fs::remove_file(sandbox.path(name)).unwrap();
    for run in [plan, summary, sandbox.run("prune out").exits(0).prints("1 vanished")] {
        assert!(!(run.stdout + &run.stderr).contains(['\u{9B}', '\u{202E}']));
    }
}

#[test]
fn the_summarys_shares_count_pages_alone() {
    let sandbox = Sandbox::new();
    let extract =
        Record::new("conversion", "http://a.example/", RUSSIAN).with("Content-Type", "text/plain");
    sandbox.write("a.warc", warc(&[page("http://a.example/", "", "ibm866"), extract]));
    let summary = sandbox.run("scan a.warc -o out --json").exits(0).json();
    assert_eq!(
        (&summary["captures"], &summary["charsets"]),
        (&2.into(), &serde_json::json!({"IBM866": 1}))
    );
    let stats = sandbox.table::<warcset_tables::StatsRow>("out");
    let keys =
        Vec::from_iter(stats.iter().map(|row| (row.role.as_deref(), row.warc_type.as_deref())));
    assert_eq!(keys, [(Some("page"), Some("response")), (Some("extract"), Some("conversion"))]);
}
