use super::*;
use crate::Location;
use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};
use warcset_tables::{InputRow, Layout, ProblemRow, RecordRow, Row, StatsRow, TextRow};

fn prepared(path: &Path) -> Output {
    let mut output = Output::new(Location::new(path).unwrap()).unwrap();
    output.prepare().unwrap();
    output
}

fn file<R: Row + Default>(output: &Output, rows: usize) -> Staged {
    let mut writer = output.writer(Layout::Scan).unwrap();
    (0..rows).for_each(|_| writer.push(R::default()).unwrap());
    output.finish(writer).unwrap()
}

fn files(output: &Output, rows: usize) -> Vec<Staged> {
    vec![
        file::<RecordRow>(output, rows),
        file::<StatsRow>(output, rows),
        file::<ProblemRow>(output, rows),
    ]
}

fn results(output: &Output, rows: usize) -> Vec<Commit> {
    let mut row = InputRow::default();
    (row.warc_filename, row.captures) = ("a".into(), rows as i64);
    vec![output.results(files(output, rows), row).unwrap()]
}

/// How many rows every table of the input `a` has.
fn rows(output: &Output) -> u64 {
    let snapshot = output.snapshot(&output.stems().unwrap()[0]).unwrap();
    let rows = snapshot.rows::<InputRow>().unwrap().next().unwrap().unwrap().captures as u64;
    assert_eq!(
        [snapshot.count::<RecordRow>().unwrap(), snapshot.count::<StatsRow>().unwrap()],
        [rows; 2]
    );
    rows
}

#[test]
fn a_reader_always_finds_an_input_that_is_being_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (output, is_done) = (prepared(folder.path()), AtomicBool::new(false));
    output.commit(results(&output, 1)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let written = (2..12).try_for_each(|rows| output.commit(results(&output, rows)));
            is_done.store(true, Relaxed);
            written.unwrap();
        });
        while !is_done.load(Relaxed) {
            rows(&output);
        }
    });
    assert_eq!(rows(&output), 11);
}

#[test]
fn a_commit_that_breaks_off_is_seen_whole_and_finished_by_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let output = prepared(folder.path());
    output.commit(results(&output, 1)).unwrap();
    // No file can be renamed over a folder, so the commit ends after `records`.
    let obstacle = folder.path().join(format!("stats/{}.parquet", Output::stem("a")));
    fs::remove_file(&obstacle).and_then(|()| fs::create_dir(&obstacle)).unwrap();
    output.commit(results(&output, 2)).unwrap_err();
    assert_eq!(rows(&output), 2);
    drop(output);
    fs::remove_dir(&obstacle).unwrap();
    assert_eq!(rows(&prepared(folder.path())), 2);
    assert!(obstacle.is_file() && !folder.path().join(".journal").exists());
}

#[test]
fn an_amendment_gives_way_to_newer_results() {
    let folder = tempfile::tempdir().unwrap();
    let output = prepared(folder.path());
    output.commit(results(&output, 1)).unwrap();
    let amendment = output.amend(&Output::stem("a"), Some("/moved")).unwrap().unwrap();
    output.commit(results(&output, 2)).unwrap();
    output.commit(vec![amendment]).unwrap();
    assert_eq!(rows(&output), 2);
}

#[test]
fn publishing_keeps_other_shards_and_users_files_with_or_without_an_exchange() {
    use std::os::unix::fs::MetadataExt;
    for (own, is_exchanged) in [("report.html", true), ("notes/a.txt", false)] {
        let parent = tempfile::tempdir().unwrap();
        let (root, inode) =
            (parent.path().join("merged"), |path: &Path| path.metadata().unwrap().ino());
        let output = prepared(&root);
        fs::create_dir_all(root.join(own).parent().unwrap()).unwrap();
        fs::write(root.join(own), "mine").unwrap();
        let shard = || {
            files(&output, 1).into_iter().chain([file::<InputRow>(&output, 2)]).collect::<Vec<_>>()
        };
        let is_stale = |stem: &str| !stem.ends_with("of-2");
        let mut whole = shard();
        whole.push(file::<TextRow>(&output, 1));
        output.publish("merged-0-of-1", whole, "old", is_stale).unwrap();
        assert!(output.snapshot("merged-0-of-1").unwrap().has::<TextRow>());

        let (first, second, before) = (shard(), shard(), inode(&root));
        output.publish("merged-0-of-2", first, "one", is_stale).unwrap();
        assert_eq!(inode(&root) != before, is_exchanged);
        output.publish("merged-1-of-2", second, "two", is_stale).unwrap();
        assert_eq!(output.stems().unwrap(), ["merged-0-of-2", "merged-1-of-2"]);
        assert!(output.is_merged().unwrap() && !root.join("text").exists());
        assert_eq!(output.snapshot("merged-1-of-2").unwrap().count::<InputRow>().unwrap(), 2);
        assert_eq!(fs::read_to_string(root.join(own)).unwrap(), "mine");
        assert_eq!(
            [parent.path(), &root.join(".staging")].map(|it| it.read_dir().unwrap().count()),
            [1, 0]
        );

        assert_eq!(output.label("merged-0-of-2").as_deref(), Some("one"));
        fs::remove_file(root.join("stats/merged-0-of-2.parquet")).unwrap();
        assert_eq!(output.label("merged-0-of-2"), None);
    }
}
