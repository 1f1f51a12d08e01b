//! One test in a process of its own, since it counts the process's threads.
#![cfg(all(target_os = "linux", feature = "remote"))]

use std::fs;
use warcset_store::{Location, Storage};

fn threads() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

#[test]
fn threads_start_at_the_first_wait_and_can_be_dropped_from_one_of_them() {
    let before = threads();
    let storage = Storage::default();
    let object = Location::with_storage("http://127.0.0.1/a", &storage).unwrap();
    assert_eq!(object.expected_size(), None);
    drop(object);
    assert_eq!(threads(), before);

    let (release, released) = tokio::sync::oneshot::channel();
    let (report, reported) = std::sync::mpsc::channel();
    let last = storage.clone();
    let hold = async move {
        released.await.unwrap();
        drop(last);
        report.send(()).unwrap();
    };
    storage.wait(async { Ok(tokio::spawn(hold)) }).unwrap();
    assert!(threads() > before);
    drop(storage);
    release.send(()).unwrap();
    reported.recv().unwrap();
}
