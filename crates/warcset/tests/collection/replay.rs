//! What makes a fix be served, and no other capture be harmed: indexes, WACZs, twins and revisits.

use crate::*;
use flate2::read::MultiGzDecoder;
use std::{fs, io::Read};

const DIGEST: &str = "sha1:AAAQEAYEAUDAOCAJBIFQYDIOB4IBCEQT";

fn unzipped(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    MultiGzDecoder::new(bytes).read_to_end(&mut text).unwrap();
    String::from_utf8_lossy(&text).into()
}

/// The records of a patch, less its warcinfo.
fn records_in(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let patch = unzipped(&fs::read(sandbox.path(name)).unwrap());
    patch.split("WARC/1.1\r\n").skip(2).map(Into::into).collect()
}

fn merged(records: &[Record], flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[records], "");
    sandbox.write("rules.csv", "url,charset\nhttp://a.com/kept,keep\n");
    sandbox.run(&format!("merge out -o merged {flags}")).exits(0);
    sandbox
}

/// The index of a scan, as an indexer would write it.
fn index_of(sandbox: &Sandbox, tables: &str) -> String {
    let line = |row: &RecordRow| {
        let (url, file) =
            (row.url.as_deref().unwrap(), row.warc_filename.rsplit('/').next().unwrap());
        let mime =
            if row.warc_type.as_deref() == Some("revisit") { "warc/revisit" } else { "text/html" };
        let digest = row.content_digest.as_deref().unwrap_or("-");
        let [length, offset] = [row.warc_record_length, row.warc_record_offset].map(Option::unwrap);
        format!("{url} 20100615120000 {url} {mime} 200 {digest} - - {length} {offset} {file}\n")
    };
    let mut lines = Vec::from_iter(sandbox.records(tables).iter().map(line));
    lines.sort();
    format!(" CDX N b a m s k r M S V g\n{}", lines.concat())
}

fn revisit(url: &str, declared: &str) -> Record {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={declared}\r\n\r\n");
    Record::new("revisit", url, head).with("WARC-Payload-Digest", DIGEST)
}

/// A page whose fix has another body.
fn false_meta(url: &str) -> Record {
    let body = encode(&format!("<meta charset=utf-8><p>{RUSSIAN}"), "windows-1251");
    Record::response(url, "text/html; charset=windows-1251", body)
        .with("WARC-Payload-Digest", DIGEST)
}

#[test]
fn what_only_replay_garbles_is_fixed_and_accounted_for() {
    let equiv =
        format!("<meta http-equiv=content-type content='text/html; charset=utf-8'>{RUSSIAN}");
    let records = [
        page("http://a.com/undeclared", "", "windows-1251").with("WARC-Record-ID", "<urn:a>"),
        false_meta("http://a.com/meta"),
        Record::response(
            "http://a.jp/",
            "text/html; charset=iso-2022-jp",
            encode("<p>図書館の社会", "iso-2022-jp"),
        ),
        Record::response(
            "http://a.com/harmless",
            "text/html; charset=koi8-r",
            encode(&equiv, "koi8-r"),
        ),
    ];
    let sandbox = merged(&records, "");
    sandbox
        .run("patch merged -o f.warc.gz")
        .exits(0)
        .prints("1 with a new header, 2 with a new body");
    let fixes = records_in(&sandbox, "f.warc.gz");
    for (fix, parts) in fixes.iter().zip([
        ["Cause: undeclared", "Source-Record-ID: <urn:a>", "Steps: declare windows-1251"],
        ["Cause: false_meta", "<meta charset=windows-1251>", "Steps: relabel; declare"],
        ["Cause: escapes", "図書館の社会", "Steps: decode ISO-2022-JP; declare UTF-8"],
    ]) {
        assert!(parts.iter().all(|part| fix.contains(part)), "{fix}");
    }
}

#[test]
fn a_body_is_stored_once_and_a_kept_revisit_keeps_the_old_one() {
    let mut records =
        vec![false_meta("http://a.com/page"), revisit("http://a.com/kept", "windows-1251")];
    // More than are read at a time.
    records.extend((0..8200).map(|n| revisit(&format!("http://a.com/{n}"), "windows-1251")));
    let sandbox = merged(&records, "--overrides rules.csv");
    sandbox.run("patch merged -o f.warc.gz").exits(0).prints("Wrote 8,202 records");
    let fixes = records_in(&sandbox, "f.warc.gz");
    let count = |part: &str| fixes.iter().filter(|fix| fix.contains(part)).count();
    assert_eq!([count("<meta charset=windows-1251>"), count("<meta charset=utf-8>")], [1, 1]);
    assert_eq!(count("WARC-Refers-To-Target-URI: http://a.com/page"), 8200);
}

#[test]
fn a_post_has_its_request_and_a_hidden_twin_no_fix() {
    let garbled = |url| page(url, "latin1", "koi8-r");
    let post = |url| Record::new("request", url, "POST / HTTP/1.1\r\n\r\nq=books");
    let missing = [
        &b"HTTP/1.1 404 No\r\nContent-Type: text/html; charset=latin1\r\n\r\n"[..],
        &encode(RUSSIAN, "koi8-r"),
    ];
    // So long that the search for a request starts in its midst.
    let noise = Vec::from_iter(
        (0..40_000_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8),
    );
    let records = [
        Record::response("http://a.com/noise", "image/png", noise),
        post("http://a.com/before").with("WARC-Record-ID", "<urn:before>"),
        garbled("http://a.com/before").with("WARC-Concurrent-To", "<urn:before>"),
        page("http://a.com/after", "koi8-r", "koi8-r"),
        garbled("http://a.com/after")
            .with("WARC-Record-ID", "<urn:after>")
            .with("WARC-Payload-Digest", DIGEST),
        post("http://a.com/after").with("WARC-Concurrent-To", "<urn:after>"),
        page("https://www.a.com/flaky/", "koi8-r", "koi8-r"),
        Record::new("response", "http://a.com/flaky", missing.concat()),
        garbled("http://a.com/kept"),
    ];
    let sandbox = merged(&records, "--overrides rules.csv");
    sandbox.run("patch merged -o f.warc.gz --left-out left.csv").exits(0).prints("Wrote 2 records");
    let fixes = records_in(&sandbox, "f.warc.gz");
    assert_eq!(
        Vec::from_iter(fixes.iter().map(|it| it.contains("q=books"))),
        [false, true, false, true]
    );
    let left = sandbox.read("left.csv");
    assert_eq!(left.lines().count(), 3, "{left}");
    assert!(
        left.contains("/flaky,2010-06-15T12:00:00Z,hidden,") && left.contains("Z,kept,"),
        "{left}"
    );
}

#[test]
fn an_index_points_to_fixes_and_back_when_they_go() {
    let records = [
        page("http://a.com/kept", "latin1", "koi8-r"),
        false_meta("http://a.com/page"),
        revisit("http://a.com/again", "windows-1251"),
        page("http://a.com/sound", "koi8-r", "koi8-r"),
        page("http://a.com/unlisted", "latin1", "koi8-r"),
    ];
    let sandbox = merged(&records, "");
    let whole = index_of(&sandbox, "out");
    let old = String::from_iter(whole.split_inclusive('\n').filter(|it| !it.contains("unlisted")));
    sandbox.write("old.cdx", &old);
    let patch = |indexes: &str| sandbox.run(&format!("patch merged -o crawl/f.warc.gz {indexes}"));
    patch("--index old.cdx --index-output old.cdx").exits(2);
    let run = patch("--index old.cdx --index-output new.cdx").exits(0);
    run.prints("Replaced 3 lines").warns("no line of the index is of http://a.com/unlisted");
    sandbox.run("scan crawl/f.warc.gz -o fixed --verify-digests").exits(0);
    let (new, fixes) = (sandbox.read("new.cdx"), index_of(&sandbox, "fixed"));
    assert_eq!(new.lines().count(), old.lines().count());
    assert!(
        new.lines().all(|line| if line.contains("sound") { &old } else { &fixes }.contains(line)),
        "{new}"
    );

    // The next night the patch is among the inputs, and a curator has spoken.
    sandbox.run("scan crawl -o out").exits(0);
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0);
    patch("--index new.cdx --index-output newer.cdx").exits(0).prints("Wrote 3 records");
    let newer = sandbox.read("newer.cdx");
    // Its record has no digest to give back, so the line keeps that of the payload.
    let kept = |index: &str| {
        let mut fields =
            Vec::from_iter(index.lines().find(|line| line.contains("kept"))?.split(' '));
        fields.remove(5);
        Some(fields.join(" "))
    };
    assert_eq!((kept(&newer), newer.lines().count()), (kept(&old), old.lines().count()));
    assert_eq!(newer.matches("f.warc.gz").count(), 2);
    let exported = sandbox.run("export crawl -o -").exits(0).stdout;
    assert!(!exported.contains("f.warc.gz"));
}

#[test]
fn with_a_scans_tables_no_revisit_loses_its_payload() {
    let sandbox =
        merged(&[false_meta("http://a.com/page"), revisit("http://a.com/again", "koi8-r")], "");
    sandbox.write("old.cdx", index_of(&sandbox, "out"));
    let run = sandbox.run("patch out -o f.warc.gz --index old.cdx --index-output new.cdx");
    run.exits(0).warns("whose revisits would lose their payload");
    assert_eq!(sandbox.read("new.cdx"), sandbox.read("old.cdx"));
}

#[test]
fn a_bad_index_is_named_and_nothing_is_written() {
    let sandbox = merged(&[page("http://a.com/", "latin1", "koi8-r")], "");
    sandbox.write("old.cdx", index_of(&sandbox, "out") + "com,a)/ 2010");
    let run = sandbox.run("patch merged -o f.warc.gz --index old.cdx --index-output new.cdx");
    run.exits(2).warns("old.cdx: line 3");
    sandbox
        .run("patch merged -o f.wacz --wacz crawl/000.warc.gz")
        .exits(2)
        .warns("not a whole WACZ");
    assert!(["f.warc.gz", "new.cdx", "f.wacz"].iter().all(|name| !sandbox.path(name).exists()));
}

#[test]
fn an_export_has_the_answers_of_a_merge() {
    let sandbox = merged(
        &[
            Record::response(
                "http://a.com/",
                "text/html; charset=utf-8",
                b"<p>a \xC9<script>b()</script>",
            ),
            Record::response("http://a.com/a.css", "text/css", "p {}"),
        ],
        "",
    );
    sandbox.run("export merged -o texts/ --format jsonl").exits(0).prints("2 text captures");
    sandbox.run("export merged -o texts/ --format jsonl").exits(0).prints("Skipped 1 input");
    sandbox.write("rules.csv", "url,charset\nhttp://a.com/,ISO-8859-5\n");
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0);
    sandbox.run("export merged -o texts/ --format jsonl").exits(0).prints("2 text captures");
    sandbox.run("export merged -o a.wet.gz").exits(0).prints("1 text capture ");
    let [text] = &records_in(&sandbox, "a.wet.gz")[..] else { panic!("not one record") };
    assert!(
        text.contains("Content-Type: text/plain\r\n") && text.trim_end().ends_with("\r\n\r\na Щ"),
        "{text}"
    );
    fs::rename(sandbox.path("crawl"), sandbox.path("away")).unwrap();
    sandbox.run("export merged -o a.wet.gz").exits(3).warns("kept as it was");
}
