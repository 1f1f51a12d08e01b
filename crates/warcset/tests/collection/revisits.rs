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
