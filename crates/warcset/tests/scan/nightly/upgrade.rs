//! Tables that other releases wrote.

use super::*;
use std::time::{Duration, UNIX_EPOCH};
use warcset_tables::{Footer, ProblemRow, RecordRow, StatsRow, Text, table};

/// Copies one folder of the first release's files into the sandbox.
fn copy(sandbox: &Sandbox, folder: &str) {
    for entry in
        fs::read_dir(repository(&format!("crates/warcset/tests/released/0.1.0/{folder}"))).unwrap()
    {
        let entry = entry.unwrap();
        let path = sandbox.path(folder).join(entry.file_name());
        sandbox.write(&path, fs::read(entry.path()).unwrap());
        let file = File::options().append(true).open(path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_600_000_000)).unwrap();
    }
}

fn copy_tables(sandbox: &Sandbox) {
    ["records", "stats", "problems", "inputs"]
        .iter()
        .for_each(|table| copy(sandbox, &format!("out/{table}")));
}

fn older<R: Row>(sandbox: &Sandbox) -> usize {
    let footers =
        files(sandbox, R::TABLE).into_iter().map(|path| Footer::read(File::open(path).unwrap()));
    footers.filter(|footer| footer.as_ref().unwrap().lacks_columns::<R>()).count()
}

type Rows = (Vec<RecordRow>, Vec<StatsRow>, Vec<ProblemRow>, Vec<InputRow>);

fn rows(sandbox: &Sandbox) -> Rows {
    (sandbox.table("out"), sandbox.table("out"), sandbox.table("out"), sandbox.table("out"))
}

#[test]
fn a_scan_gives_old_files_todays_columns_without_their_archives() {
    let sandbox = Sandbox::new();
    copy_tables(&sandbox);
    let before = rows(&sandbox);
    assert_eq!((before.0.len(), before.2.len()), (4, 1));
    sandbox.write("new.warc.gz", archive(1));
    sandbox.run("report out -o old.html").exits(0);
    sandbox.run("scan new.warc.gz -o out --dry-run").exits(0);
    assert_eq!(older::<RecordRow>(&sandbox), 2);

    // The second time, old files come into a folder that has been upgraded.
    for _ in 0..2 {
        assert_eq!(sandbox.run("scan new.warc.gz -o out --json").exits(0).json()["upgraded"], 2);
        assert_eq!((older::<RecordRow>(&sandbox), older::<StatsRow>(&sandbox)), (0, 0));
        let mut after = rows(&sandbox);
        after.0.retain(|row| &*row.warc_filename != "new.warc.gz");
        after.1.retain(|row| &*row.warc_filename != "new.warc.gz");
        after.3.retain(|row| &*row.warc_filename != "new.warc.gz");
        assert!(after.3.iter_mut().all(|row| row.digest.take().is_some()));
        assert_eq!(after, before);
        assert_eq!(sandbox.run("verify out --json").exits(0).json()["without_checksums"], 0);
        assert_eq!(sandbox.run("scan new.warc.gz -o out --json").exits(0).json()["upgraded"], 0);
        copy_tables(&sandbox);
        sandbox.run("report out -o mixed.html").exits(0);
    }
}

#[test]
fn old_inputs_stay_done_unless_a_table_is_lost_or_they_are_asked_for() {
    let sandbox = Sandbox::new();
    copy_tables(&sandbox);
    copy(&sandbox, "in");
    assert!(planned(&sandbox, "--base in").is_empty());
    fs::write(&files(&sandbox, "stats")[1], "PAR1").unwrap();
    let run = sandbox.run("scan in --base in -o out").exits(0);
    run.prints("Scanned 1 input").prints("An older version did 1");
    assert_eq!((older::<RecordRow>(&sandbox), older::<StatsRow>(&sandbox)), (0, 0));
    assert_eq!(planned(&sandbox, "--base in --upgrade"), ["upgrade"]);
}

#[test]
fn a_later_releases_columns_are_never_stripped() {
    table! {
        struct Later as "records" {
            /// Known.
            url: Option<Text>,
            /// Not known.
            novel: Option<i64>,
        }
    }
    let sandbox = scanned();
    let path = &files(&sandbox, "records")[0];
    let later = vec![Later { url: None, novel: Some(7) }; 2];
    rewrite(path, later.clone());
    sandbox.run("scan in -o out").exits(0).prints("Skipped 2");
    assert_eq!(read_parquet::<Later>(path), later);
}
