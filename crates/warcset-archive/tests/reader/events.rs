//! A part as an iterator, on any pool, and what its records can be asked.

use crate::support::*;
use std::{
    io::ErrorKind,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Barrier,
        atomic::{AtomicUsize, Ordering},
    },
};
use warcset_archive::{Archive, Event, Events};

const COUNT: usize = 3000;

/// Numbered records: plain, a member each, and all in one member.
fn files(padding: usize) -> [Vec<u8>; 3] {
    let records = Vec::from_iter((0..COUNT).map(|n| resource(format!("{n:padding$}"))));
    [records.concat(), records.iter().flat_map(gzip).collect(), gzip(records.concat())]
}

fn numbers(file: &[u8]) -> Events<usize> {
    open(file).parts()[0]
        .events(|record| str::from_utf8(record.block()).unwrap().trim().parse().unwrap())
}

fn values<T>(events: Events<T>) -> impl Iterator<Item = T> {
    events.filter_map(|event| match event.unwrap() {
        Event::Record { value, .. } => Some(value),
        Event::Progress(_) => None,
        _ => panic!("damage"),
    })
}

#[test]
fn records_come_in_order_on_any_thread() {
    for file in files(4000) {
        for threads in [1, 2, 5] {
            assert!(pool(threads).install(|| values(numbers(&file)).eq(0..COUNT)));
        }
        let events = pool(3).install(|| numbers(&file));
        assert!(std::thread::spawn(|| values(events).eq(0..COUNT)).join().unwrap());
    }
}

#[test]
fn no_thread_of_the_pool_need_be_free() {
    for file in files(4000) {
        let all_done = Barrier::new(3);
        let results =
            pool(3).broadcast(|_| (values(numbers(&file)).eq(0..COUNT), all_done.wait()).0);
        assert_eq!(results, [true; 3]);
    }
}

#[test]
fn a_reader_that_pauses_has_little_read_ahead() {
    let record = resource(vec![b'x'; 100_000]);
    for file in [gzip(&record).repeat(COUNT), gzip(record.repeat(300)).repeat(COUNT / 300)] {
        let (pool, mapped) = (pool(2), Arc::new(AtomicUsize::new(0)));
        let counter = mapped.clone();
        let mut events = pool.install(|| {
            open(file).parts()[0].events(move |_| counter.fetch_add(1, Ordering::Relaxed))
        });
        pool.install(|| events.next()).unwrap().unwrap();
        // A thread takes this once its worker has found nothing more to start.
        pool.broadcast(|_| while rayon::yield_now() == Some(rayon::Yield::Executed) {});
        assert!(mapped.load(Ordering::Relaxed) * record.len() < 40 << 20);
    }
}

#[test]
fn a_failing_source_ends_the_events_after_the_records_before_it() {
    let file = gzip(resource(noise(1, 5000))).repeat(400);
    for threads in [1, 3] {
        let archive = Archive::open(Arc::new(Metered::new(file.clone(), 1 << 20))).unwrap();
        let mut events =
            pool(threads).install(|| Vec::from_iter(archive.parts()[0].events(|_| ())));
        assert_eq!(events.pop().unwrap().unwrap_err().kind(), ErrorKind::TimedOut);
        assert!(events.len() > 150 && events.iter().all(Result::is_ok));
    }
}

#[test]
fn a_panic_in_map_reaches_the_reader() {
    for file in files(400) {
        let events =
            || open(&file).parts()[0].events(|record| assert!(!record.block().ends_with(b"2000")));
        assert!(catch_unwind(AssertUnwindSafe(|| pool(3).install(|| events().count()))).is_err());
    }
}

#[test]
fn a_record_gives_its_head_and_digest() {
    let record = first(response("A: b\r\n", "abc"));
    assert_eq!(record.http_head_bytes().unwrap(), b"HTTP/1.1 200 OK\r\nA: b\r\n\r\n");
    assert_eq!(record.http_head().unwrap().status, Some(200));
    // The SHA-1 of "abc", from FIPS 180.
    assert_eq!(record.computed_payload_digest().unwrap(), "VGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5");
    assert_eq!((record.is_arc(), first(resource("abc")).http_head_bytes()), (false, None));
    assert!(first("http://a.example/ 192.0.2.1 20010101000000 text/html 1\na\n").is_arc());
}

#[test]
fn a_revisit_has_the_date_of_its_original_and_no_digest_of_its_own() {
    let revisit =
        first(record("WARC-Type: revisit\r\nWARC-Refers-To-Date: 1970-01-01T00:00:02Z\r\n", ""));
    assert_eq!(
        (revisit.refers_to_date(), revisit.computed_payload_digest()),
        (Some(2_000_000), None)
    );
}
