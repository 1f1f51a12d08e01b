//! Rows that workers put straight into columns.

mod crawls;

use flate2::{Compression, write::GzEncoder};
use std::{io::Write, sync::Arc};
use warcset_archive::Archive;
use warcset_captures::{
    Settings,
    context::Rows,
    read::{Captures, Item, Keep, Mapped},
};
use warcset_store::identity::Digest;
use warcset_tables::{RecordRow, Stats, StatsRow, Writer};

fn record(fields: &str, block: &[u8]) -> Vec<u8> {
    let header = format!("WARC/1.1\r\n{fields}\r\nContent-Length: {}\r\n\r\n", block.len());
    [header.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// Settled and open captures, neighbours on either side, segments, wrong digests and damage.
fn records() -> impl Iterator<Item = Vec<u8>> {
    (0..1500).flat_map(|number| {
        let about =
            |kind: &str| format!("WARC-Type: {kind}\r\nWARC-Target-URI: http://a.example/{number}");
        let response = |fields: &str, http: &str| {
            let block = format!("HTTP/1.1 200 OK\r\nContent-Type: {http}\r\n\r\ncafé {number}");
            record(&format!("{}{fields}", about("response")), block.as_bytes())
        };
        let settled = "text/html; charset=utf-8";
        let request = format!("GET / HTTP/1.1\r\naccept-CHARSET: x-{number}\r\n\r\n");
        let request = record(&about("request"), request.as_bytes());
        let guess =
            record(&about("metadata"), format!("Charset-Detected: y-{number}\r\n").as_bytes());
        let guessed = format!("{settled}\r\nX-Archive-Guessed-Charset: z");
        match number % 50 {
            0 => vec![response("", "text/javascript"), guess],
            1 => vec![response(
                "\r\nWARC-Segment-Number: 1\r\nWARC-Segment-Total-Length: 9",
                settled,
            )],
            2 => vec![response(
                &format!("\r\nWARC-Payload-Digest: sha1:{}", "A".repeat(32)),
                settled,
            )],
            3 => vec![b"no record\r\n".into(), record(&about("revisit"), b"")],
            4..20 => vec![request, response("", &guessed), guess],
            20..30 => vec![response("", &guessed), request],
            _ => vec![response("", settled)],
        }
    })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut member = GzEncoder::new(Vec::new(), Compression::fast());
    member.write_all(bytes).unwrap();
    member.finish().unwrap()
}

/// The file of `records`, `stats`, the digest and the number of problems.
fn tables(captures: Captures, in_columns: bool) -> (Vec<u8>, Vec<StatsRow>, Option<String>, usize) {
    let mut writer = Writer::<RecordRow, _>::new(Vec::new()).unwrap();
    let (mut stats, mut digest, mut problems, mut settled) =
        (Stats::default(), Digest::default(), 0, 0);
    let owned = |item| match item {
        Item::Capture(capture) => Mapped::Capture(Rows::One(Box::new(capture.into_row()))),
        Item::Damage(name, damage) => Mapped::Damage(name, damage),
        Item::Progress(bytes) => Mapped::Progress(bytes),
    };
    let items: Vec<_> = match in_columns {
        true => captures.in_columns().map(Result::unwrap).collect(),
        false => captures.in_context().map(Result::unwrap).map(owned).collect(),
    };
    for item in items {
        match item {
            Mapped::Capture(Rows::Settled(rows)) => {
                writer.extend(&rows.batch).unwrap();
                rows.counts.iter().for_each(|count| stats.add_count(count));
                digest.merge(rows.digest);
                settled += 1;
            }
            Mapped::Capture(Rows::One(row)) => {
                writer.append(&row).unwrap();
                stats.add(&row);
                digest.add(&row);
            }
            Mapped::Damage(..) => problems += 1,
            Mapped::Progress(_) => {}
        }
    }
    assert_eq!(settled > 0, in_columns);
    (writer.finish().unwrap(), stats.drain(), digest.finish(), problems)
}

#[test]
fn they_are_the_rows_of_the_owned_captures_on_any_number_of_threads() {
    let (plain, members) =
        (Vec::from_iter(records().flatten()), records().flat_map(|it| gzip(&it)));
    let settings = Settings { verify_digests: true, ..Settings::default() };
    for file in [gzip(&plain), plain, members.collect()] {
        let archive = Archive::open(Arc::new(file)).unwrap();
        let captures = || Captures::new(&archive, "a.warc", &settings, Keep::Nothing);
        let expected = tables(captures(), false);
        assert_eq!(expected.3, 60);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| tables(captures(), true)) == expected, "{threads} threads");
        }
    }
}

/// A settled record takes none of its own. What is left is the growth of its run's columns.
#[test]
fn one_more_capture_takes_few_allocations() {
    for (page, pages, most) in [(1, 40, 15), (2, 400, 1)] {
        let page = &crawls::PAGES[page];
        let allocations = |pages| crawls::scan(page.crawl(pages).unwrap()).unwrap();
        // The first run also builds the tables that all share.
        let [_, few, more] = [2 * pages, pages, 2 * pages].map(allocations);
        assert!(more - few < most * pages as u64, "{}: {few}, then {more}", page.name);
    }
}
