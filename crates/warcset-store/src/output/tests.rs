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

fn publish(output: &Output, stem: &str, label: &str) -> bool {
    let files = files(output, 1).into_iter().chain([file::<InputRow>(output, 2)]).collect();
    output.publish_shard(stem, files, label).unwrap()
}

#[test]
fn a_whole_merge_stays_until_all_shards_of_another_number_are_there() {
    let folder = tempfile::tempdir().unwrap();
    let (root, output) = (folder.path(), prepared(folder.path()));
    let mut whole = files(&output, 1);
    whole.extend([file::<TextRow>(&output, 1), file::<InputRow>(&output, 2)]);
    assert!(output.publish_shard("merged-0-of-1", whole, "old").unwrap());

    for (stem, label) in [("merged-0-of-2", "stale"), ("merged-1-of-2", "new")] {
        assert!(!publish(&output, stem, label));
        assert_eq!(output.stems().unwrap(), ["merged-0-of-1"]);
    }
    assert!(publish(&output, "merged-0-of-2", "new"));
    assert_eq!(output.stems().unwrap(), ["merged-0-of-2", "merged-1-of-2"]);
    assert_eq!(output.verify().unwrap().faults, [""; 0]);
    assert!(!root.join("text").exists() && !root.join(".next").exists());
    assert_eq!(root.join(".staging").read_dir().unwrap().count(), 0);

    assert!(publish(&output, "merged-1-of-2", "newer"));
    assert!(output.check_whole().unwrap_err().to_string().contains("other inputs or rules"));
    assert_eq!(output.label("merged-0-of-2").as_deref(), Some("new"));
    fs::remove_file(root.join("stats/merged-0-of-2.parquet")).unwrap();
    assert_eq!(output.label("merged-0-of-2"), None);
}

#[test]
fn a_merge_keeps_its_folder_with_its_attributes_and_the_users_files() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    use std::os::unix::fs::MetadataExt;
    let folder = tempfile::tempdir().unwrap();
    let (root, output) = (folder.path(), prepared(folder.path()));
    (0..2).for_each(|shard| assert!(publish(&output, &format!("merged-{shard}-of-2"), "old")));
    let (records, inode) = (root.join("records"), root.metadata().unwrap().ino());
    fs::write(records.join(".notes"), "mine").unwrap();
    let has_attributes = setxattr(&records, "user.note", b"kept", XattrFlags::empty()).is_ok();

    assert!(publish(&output, "merged-0-of-1", "new"));
    assert_eq!((root.metadata().unwrap().ino(), records.read_dir().unwrap().count()), (inode, 2));
    assert_eq!(getxattr(&records, "user.note", &mut [0; 9][..]).is_ok(), has_attributes);
}
