//! A revisit has its original's payload and its own head.

use crate::*;
use warcset_tables::TextRow;

const DIGEST: &str = "sha1:AAAQEAYEAUDAOCAJBIFQYDIOB4IBCEQT";
const SAME_IN_HEX: &str = "sha1:000102030405060708090a0b0c0d0e0f10111213";

fn original(url: &str, charset: &str) -> Record {
    page(url, charset, charset).with("WARC-Payload-Digest", DIGEST)
}

fn revisit(url: &str, head: &str) -> Record {
    Record::new("revisit", url, head).with("WARC-Date", "2020-01-01T00:00:00Z")
}

fn head(charset: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={charset}\r\n\r\n")
}

fn merged(sandbox: &Sandbox, files: &[&[Record]]) -> Vec<RecordRow> {
    scan_files(sandbox, files, "--text");
    sandbox.run("merge out -o merged").exits(0);
    let mut rows = sandbox.records("merged");
    rows.retain(|row| row.warc_type.as_deref() == Some("revisit"));
    rows
}

#[test]
fn each_way_of_naming_an_original_is_followed() {
    let originals = [
        original("http://a.com/", "koi8-r").with("WARC-Record-ID", "<urn:first>"),
        page("http://a.com/", "ibm866", "ibm866").with("WARC-Date", "2011-01-01T00:00:00.25Z"),
        page("http://a.com/", "iso-8859-5", "iso-8859-5").with("WARC-Date", "2012-01-01T00:00:00Z"),
        page("http://a.com/", "utf-8", "utf-8").with("WARC-Date", "2021-01-01T00:00:00Z"),
    ];
    let revisits = [
        revisit("http://b.com/", "").with("WARC-Refers-To", "<urn:first>"),
        revisit("http://b.com/", "")
            .with("WARC-Refers-To-Target-URI", "https://a.com/")
            .with("WARC-Refers-To-Date", "2011-01-01T00:00:00Z"),
        revisit("http://b.com/", "").with("WARC-Payload-Digest", SAME_IN_HEX),
        revisit("http://b.com/", "")
            .with("WARC-Payload-Digest", DIGEST)
            .with("WARC-Refers-To", "<urn:elsewhere>"),
        revisit("http://a.com/", "HTTP/1.1 304 Not Modified\r\n\r\n"),
        revisit("http://a.com/", "").with("WARC-Payload-Digest", "sha1:OTHER"),
    ];
    let rows = merged(&Sandbox::new(), &[&revisits, &originals]);
    let found = Vec::from_iter(rows.iter().map(|row| row.original_record_index));
    assert_eq!(found, [Some(0), Some(1), Some(0), Some(0), Some(2), None]);
    assert_eq!(rows[0].original_filename.as_deref(), Some("crawl/001.warc.gz"));
    assert_eq!(rows[4].browser_charset.as_deref(), Some("ISO-8859-5"));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| has_flag(row, "revisit_unresolved"))),
        found.iter().map(Option::is_none).collect::<Vec<_>>()
    );
}

#[test]
fn the_browsers_answer_follows_the_revisits_own_head() {
    let sandbox = Sandbox::new();
    let heads = [head("koi8-r"), head("utf-8"), "".into()];
    let revisits = [0, 1, 2].map(|n| {
        revisit(&format!("http://b.com/{n}"), &heads[n]).with("WARC-Payload-Digest", DIGEST)
    });
    let rows = merged(&sandbox, &[&[original("http://a.com/", "koi8-r")], &revisits]);
    let hash = sandbox.records("out")[0].text_hash;
    for (row, (browser, verdict)) in rows.iter().zip([
        ("KOI8-R", "consistent"),
        ("UTF-8", "contradicted"),
        ("KOI8-R", "consistent"),
    ]) {
        assert_eq!(
            (row.charset.as_deref(), row.charset_source.as_deref(), row.text_hash),
            (Some("KOI8-R"), Some("http"), hash)
        );
        assert_eq!(
            (row.browser_charset.as_deref(), row.verdict.as_deref()),
            (Some(browser), Some(verdict))
        );
        assert_eq!(
            (row.role.as_deref(), row.browser_is_right),
            (Some("page"), Some(browser == "KOI8-R"))
        );
    }
    let texts = sandbox.table::<TextRow>("merged");
    assert_eq!(
        Vec::from_iter(texts.iter().map(|row| row.text.to_string())),
        vec![format!("<p>{RUSSIAN}"); 4]
    );
    for tables in ["out", "merged"] {
        sandbox.run(&format!("cat {tables} --url http://b.com/1")).exits(0).prints(RUSSIAN);
    }
}

#[test]
fn an_arc_document_is_found_by_its_computed_digest() {
    let sandbox = Sandbox::new();
    let block = "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nabc";
    let line = format!("http://a.com/ 1.2.3.4 20010101000000 text/plain {}", block.len());
    sandbox.write("crawl/old.arc", format!("{line}\n{block}\n"));
    // The SHA-1 of "abc", from FIPS 180.
    let digest = "sha1:a9993e364706816aba3e25717850c26c9cd0d89d";
    let rows =
        merged(&sandbox, &[&[revisit("http://a.com/", "").with("WARC-Payload-Digest", digest)]]);
    assert_eq!(rows[0].original_filename.as_deref(), Some("crawl/old.arc"));
}

#[test]
fn one_original_may_have_more_revisits_than_a_batch() {
    let sandbox = Sandbox::new();
    let revisits = Vec::from_iter((0..4200).map(|n| {
        revisit(&format!("http://{}.com/", n % 9), "").with("WARC-Payload-Digest", DIGEST)
    }));
    scan_files(&sandbox, &[&[original("http://a.com/", "koi8-r")], &revisits], "");
    for shard in 0..2 {
        sandbox.run(&format!("merge out -o merged --shard {shard}/2 --sort-memory 1")).exits(0);
    }
    let rows = sandbox.records("merged");
    assert_eq!(rows.len(), 4201);
    assert!(rows.iter().all(|row| row.charset.as_deref() == Some("KOI8-R")));
}

const NOT_MODIFIED: &str = "HTTP/1.1 304 Not Modified\r\n\r\n";

fn at(year: u32) -> String {
    format!("{year}-05-06T07:08:09Z")
}

/// Its body is its year.
fn capture(url: &str, year: u32, status: u32) -> Record {
    let block = format!("HTTP/1.1 {status} X\r\nContent-Type: text/plain\r\n\r\n{year}");
    Record::new("response", url, block).with("WARC-Date", &at(year))
}

/// The last record is a revisit from 2020. `cat` finds in a scan what a merge finds.
#[track_caller]
fn check_original(records: &[Record], year: Option<&str>) {
    let sandbox = Sandbox::new();
    let last = merged(&sandbox, &[records]).pop().unwrap();
    let found = last.original_record_index.map(|index| {
        sandbox.run(&format!("cat crawl/000.warc.gz --index {index}")).exits(0).stdout
    });
    assert_eq!(found.as_deref(), year);
    let run = sandbox.run(&format!("cat out --at 2020 --url {}", last.url.unwrap()));
    assert_eq!(Some(&*run.stdout).filter(|_| run.code == Some(0)), year);
}

#[test]
fn a_304_has_the_last_whole_page_unless_a_later_one_is_missing() {
    let url = "http://a.com/";
    let first = capture(url, 2016, 200);
    // As Common Crawl writes it.
    let crawled = revisit(url, NOT_MODIFIED).with("WARC-Refers-To", "<urn:its-request>");
    let since = |date: &str| crawled.clone().with("WARC-Refers-To-Date", date);
    let earlier = revisit(url, NOT_MODIFIED).with("WARC-Date", &at(2018));
    let as_response = earlier.clone().with("WARC-Type", "response");
    // As Heritrix does.
    let headless =
        revisit(url, "").with("WARC-Payload-Digest", "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ");
    for (later, year) in [
        (vec![crawled.clone()], Some("2016")),
        (vec![headless], Some("2016")),
        (vec![since("2016-05-06T07:08:11Z")], Some("2016")),
        (vec![since(&at(2010))], Some("2016")),
        (vec![earlier, since(&at(2018))], Some("2016")),
        (vec![as_response, since(&at(2018))], Some("2016")),
        (vec![capture(url, 2017, 206), capture(url, 2018, 404), crawled.clone()], Some("2016")),
        (vec![since(&at(2018))], None),
    ] {
        check_original(&[vec![first.clone()], later].concat(), year);
    }
    check_original(&[capture(url, 2023, 200), crawled], None);
}

#[test]
fn the_scheme_the_status_and_the_date_tell_captures_apart() {
    let (plain, secure) = ("http://a.com/", "https://a.com/");
    let named = |date: &str| revisit(secure, "").with("WARC-Refers-To-Date", date);
    let both = [capture(secure, 2016, 200), capture(plain, 2017, 200)];
    check_original(&[&both[..], &[revisit(secure, NOT_MODIFIED)]].concat(), Some("2016"));
    check_original(&[capture(plain, 2016, 301), named(&at(2016))], None);
    let twice = [capture(secure, 2016, 200), capture(secure, 2017, 200)];
    check_original(&[&twice[..], &[named("2016-05-06T07:08:07Z")]].concat(), Some("2016"));
    let gone = revisit(plain, "HTTP/1.1 404 Not Found\r\n\r\n");
    check_original(&[capture(plain, 2016, 404), capture(plain, 2017, 200), gone], Some("2016"));
}

#[test]
fn a_digest_is_one_in_any_spelling() {
    let hex = format!("sha256:{}", "fb".repeat(32));
    let first = capture("http://a.com/", 2016, 200).with("WARC-Payload-Digest", &hex);
    for written in [
        format!("SHA-256:{}7P5Q====", "7P57X673".repeat(6)),
        format!("sha256:{}+/s=", "+/v7".repeat(10)),
    ] {
        let later = revisit("http://b.com/", "").with("WARC-Payload-Digest", &written);
        check_original(&[first.clone(), later], Some("2016"));
    }
}

#[test]
fn a_304_or_a_range_is_not_a_urls_latest_text() {
    let (sandbox, url) = (Sandbox::new(), "http://a.com/");
    let unmodified = |url| Record::new("response", url, NOT_MODIFIED).with("WARC-Date", &at(2018));
    let records = [
        capture(url, 2016, 200),
        capture(url, 2017, 206),
        unmodified(url),
        unmodified("http://b.com/"),
    ];
    scan_files(&sandbox, &[&records], "");
    for source in ["crawl/000.warc.gz", "out"] {
        assert_eq!(sandbox.run(&format!("cat {source} --url {url}")).exits(0).stdout, "2016");
        sandbox
            .run(&format!("cat {source} --url http://b.com/"))
            .exits(1)
            .warns("304 Not Modified");
    }
}

#[test]
fn a_revisited_module_is_still_read_as_utf8() {
    for (kind, shown) in [("module", "UTF-8"), ("text/javascript", "KOI8-R")] {
        let tag = format!("<script type={kind} src=a.js></script>");
        let script =
            Record::response("http://a.com/a.js", "text/javascript", format!("a = '{RUSSIAN}'"));
        let records = [
            Record::response("http://a.com/", "text/html; charset=utf-8", tag),
            script.with("WARC-Payload-Digest", DIGEST),
            revisit("http://a.com/a.js", &head("koi8-r").replace("html", "javascript"))
                .with("WARC-Payload-Digest", DIGEST),
        ];
        for files in [vec![&records[..]], records.chunks(1).collect()] {
            assert_eq!(merged(&Sandbox::new(), &files)[0].browser_charset.as_deref(), Some(shown));
        }
    }
}
