//! What `patch` writes. tests/replay shows that pywb and a browser agree.

use crate::*;

const DIGEST: &str = "sha1:AAAQEAYEAUDAOCAJBIFQYDIOB4IBCEQT";
const FRENCH: &str = "/* La bibliothèque est fermée à côté de l'école, où les élèves déjeunent. */";
const UNSURE_REPAIR: &str =
    "<p>The cells were treated with an antibody against the TNF-Î± receptor.";

/// The rows of the fixes of these records, when the patch is scanned itself.
fn patched(sandbox: &Sandbox, records: &[Record], flags: &str) -> (Vec<RecordRow>, Run) {
    scan_files(sandbox, &Vec::from_iter(records.chunks(1)), "");
    sandbox.run("merge out -o merged").exits(0);
    let run = sandbox.run(&format!("patch merged -o fixes.warc.gz {flags}")).exits(0);
    sandbox.run("scan fixes.warc.gz -o fixed --verify-digests").exits(0);
    let rows = sandbox.records("fixed");
    assert!(rows.iter().all(|row| row.role.as_deref() == Some("fix")));
    (rows, run)
}

fn labels(rows: &[RecordRow]) -> Vec<String> {
    let label = |row: &RecordRow| {
        format!(
            "{} {}",
            &row.url.as_ref().unwrap()["http://a.com/".len()..],
            row.http_charset.as_deref().unwrap_or("revisit")
        )
    };
    let mut labels = Vec::from_iter(rows.iter().map(label));
    labels.sort();
    labels
}

#[test]
fn the_header_changes_where_that_is_enough_and_the_body_where_not() {
    let (sandbox, russian) = (Sandbox::new(), encode(RUSSIAN, "koi8-r"));
    let moved =
        "HTTP/1.1 301 Moved\r\nLocation: /new\r\nContent-Type: text/html; charset=utf-8\r\n\r\n";
    let records = [
        page("http://a.com/right", "koi8-r", "koi8-r").with("WARC-Payload-Digest", DIGEST),
        Record::new("revisit", "http://a.com/again", moved).with("WARC-Payload-Digest", DIGEST),
        Record::response(
            "http://a.com/zipped",
            "text/html; charset=latin1\r\nContent-Encoding: gzip",
            gzip(&russian),
        ),
        Record::response(
            "http://a.com/undeclared-gzip",
            "text/html; charset=koi8-r",
            gzip(&russian),
        ),
        Record::response(
            "http://a.com/json",
            "application/json",
            [b"\"", &russian[..], b"\""].concat(),
        ),
        Record::response("http://a.com/bom", "text/html", [b"\xEF\xBB\xBF", &russian[..]].concat()),
        Record::new("conversion", "http://a.com/extract", RUSSIAN)
            .with("Content-Type", "text/plain"),
    ];
    let (rows, run) = patched(&sandbox, &records, "");
    run.prints("3 with a new header, 2 with a new body");
    assert_eq!(
        labels(&rows),
        ["again revisit", "bom UTF-8", "json UTF-8", "undeclared-gzip KOI8-R", "zipped KOI8-U"]
    );
    assert_eq!(row(&rows, "http://a.com/again").fetch_status, Some(301));
    let merged = sandbox.records("merged");
    for fix in rows.iter().filter(|fix| fix.charset.is_some()) {
        let original = row(&merged, fix.url.as_ref().unwrap());
        assert_eq!((fix.text_hash, fix.fetch_time), (original.text_hash, original.fetch_time));
    }
}

#[test]
fn what_was_right_only_through_a_fixed_page_is_pinned() {
    let links = "<link rel=stylesheet href=plain.css><script src=a.js></script><script src=plain.js></script>";
    let records = [
        Record::response(
            "http://a.com/page",
            "text/html; charset=latin1",
            encode(&format!("{links}{RUSSIAN}"), "koi8-r"),
        ),
        Record::response("http://a.com/a.js", "text/javascript", encode(FRENCH, "windows-1252")),
        Record::response("http://a.com/plain.js", "text/javascript", "a = 1"),
        Record::response("http://a.com/plain.css", "text/css", "@import 'deep.css';"),
        Record::response("http://a.com/deep.css", "text/css", encode(FRENCH, "windows-1252")),
    ];
    let (rows, _) = patched(&Sandbox::new(), &records, "");
    assert_eq!(labels(&rows), ["a.js windows-1252", "deep.css windows-1252", "page KOI8-U"]);
}

#[test]
fn repair_and_doubt_are_asked_for() {
    let records = [
        Record::response(
            "http://a.com/twice",
            "text/html; charset=utf-8",
            "<p>Un cafÃ© crÃ¨me, trÃ¨s chaud",
        ),
        Record::response("http://b.com/doubt", "text/html; charset=utf-8", b"<p>\xE0\xE1</p>"),
    ];
    let (rows, run) = patched(&Sandbox::new(), &records, "");
    run.warns("1 garbled capture with an unsure charset")
        .warns("1 garbled capture that only --repair");
    assert!(rows.is_empty());
    let sandbox = Sandbox::new();
    assert_eq!(patched(&sandbox, &records, "--repair --min-confidence 0").0.len(), 2);
    sandbox.run("cat fixes.warc.gz --url http://a.com/twice").prints("Un café crème, très chaud");
}

#[test]
fn an_unsure_repair_is_not_made_but_a_false_label_is_still_fixed() {
    let records = [
        Record::response("http://a.com/true", "text/html; charset=utf-8", UNSURE_REPAIR),
        Record::response("http://a.com/false", "text/html; charset=latin1", UNSURE_REPAIR),
    ];
    let sandbox = Sandbox::new();
    let (rows, run) = patched(&sandbox, &records, "--repair");
    run.warns("1 garbled capture with an unsure repair").prints("1 with a new header, 0 with");
    assert_eq!(labels(&rows), ["false UTF-8"]);
    let own = sandbox.records("merged")[0].repair_confidence.unwrap();
    let line = format!("patch merged -o fixes.warc.gz --repair --min-confidence {}", own - 0.01);
    sandbox.run(&line).exits(0).prints("2 with a new body");
}

#[test]
fn no_archive_and_no_good_patch_is_lost() {
    let sandbox = Sandbox::new();
    patched(&sandbox, &[page("http://a.com/", "latin1", "koi8-r")], "");
    sandbox.run("patch merged -o crawl/000.warc.gz").exits(2);
    let good = std::fs::read(sandbox.path("fixes.warc.gz")).unwrap();
    std::fs::rename(sandbox.path("crawl"), sandbox.path("away")).unwrap();
    sandbox
        .run("patch merged -o fixes.warc.gz")
        .exits(3)
        .warns("crawl/000.warc.gz")
        .prints("Kept the earlier");
    assert_eq!(std::fs::read(sandbox.path("fixes.warc.gz")).unwrap(), good);
}

#[test]
fn no_fix_brings_markup_or_script_to_life() {
    let japanese = "<p>図書館は日曜日を除いて毎日開いています。新しい本が入りました。";
    let escaped = [&encode(japanese, "iso-2022-jp")[..], b"<\x1b(Bscript>a()</script>"].concat();
    let script = encode(&format!("/* {japanese} */ a = 'ソ'; b(); //'"), "shift_jis");
    let mistyped =
        "text/plain; charset=latin1\r\nX-Archive-Orig-Content-Type: text/html; charset=latin1";
    let records = [
        Record::response("http://a.com/escaped", "text/html; charset=utf-8", escaped),
        Record::response(
            "http://a.com/zipped",
            "text/html",
            gzip(format!("<img src=a>{RUSSIAN}").as_bytes()),
        ),
        Record::response(
            "http://a.com/mistyped",
            mistyped,
            encode(&format!("<img>{RUSSIAN}"), "koi8-r"),
        ),
        Record::response(
            "http://a.com/page",
            "text/html; charset=latin1",
            encode(&format!("<script src=a.js></script>{japanese}"), "shift_jis"),
        ),
        Record::response("http://a.com/a.js", "text/javascript", script),
    ];
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&records], "");
    let run = sandbox.run("patch out -o fixes.warc.gz").exits(0);
    run.warns("4 garbled captures whose fix would bring markup or script to life");
    sandbox.run("scan fixes.warc.gz -o fixed").exits(0);
    assert_eq!(labels(&sandbox.records("fixed")), ["a.js windows-1252", "page Shift_JIS"]);
}

#[test]
fn a_304_gets_no_body() {
    let unmodified =
        Record::new("revisit", "http://a.com/page", "HTTP/1.1 304 Not Modified\r\n\r\n");
    let records = [page("http://a.com/page", "latin1", "koi8-r"), unmodified];
    let (rows, _) = patched(&Sandbox::new(), &records, "");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.fetch_status)), [Some(200)]);
}
