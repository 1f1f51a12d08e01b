//! What the tables say.

use crate::*;
use warcset_tables::{InputRow, RecordRow, StatsRow};

const URL: &str = "http://a.example/";

fn has(row: &RecordRow, flag: &str) -> bool {
    row.flags.iter().any(|own| own == flag)
}

#[test]
fn the_sample_gets_the_text_of_its_labels() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.scan_sample("out", "").prints("contradicted").prints("'out/records/*.parquet'");
    assert_eq!(run.stderr, "");
    let rows = sandbox.records("out");
    let labels = std::fs::read_to_string(repository("datasets/sample-labels.tsv")).unwrap();
    let labels = Vec::from_iter(labels.lines().skip(1).map(|line| line.split_once('\t').unwrap()));
    assert!(labels.len() > 100);
    let text = |url, charset| {
        sandbox.run(&format!("cat sample.warc.gz --url {url} --charset {charset}")).exits(0).stdout
    };
    let decided = labels
        .into_iter()
        .map(|(url, label)| (url, label, row(&rows, url).charset.as_deref().unwrap()));
    let wrong = decided.filter(|&(url, label, charset)| {
        label != charset && text(url, label) != text(url, charset)
    });
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn the_tables_add_up() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("out", "--verify-digests");
    let (rows, stats) = (sandbox.records("out"), sandbox.table::<StatsRow>("out"));
    let input = sandbox.table::<InputRow>("out").remove(0);
    assert_eq!(input.captures, rows.len() as i64);
    assert!(input.records > input.captures);
    assert_eq!(stats.iter().map(|row| row.captures).sum::<i64>(), input.captures);
    let bytes: i64 = rows.iter().filter_map(|row| row.payload_bytes).sum();
    assert_eq!(stats.iter().map(|row| row.payload_bytes).sum::<i64>(), bytes);
    let years = || stats.iter().filter_map(|row| row.fetch_year);
    assert_eq!((years().min(), years().max()), (Some(1998), Some(2024)));
    assert!(!rows.iter().any(|row| has(row, "digest_mismatch")));
}

#[test]
fn hosts_are_as_in_common_crawls_index() {
    let hosts = [
        ("http://WWW.Invented.co.uk.:80/", "www.invented.co.uk uk invented.co.uk"),
        ("http://invented.blogspot.com/", "invented.blogspot.com com blogspot.com"),
        ("http://пример.рф/", "xn--e1afmkfd.xn--p1ai xn--p1ai xn--e1afmkfd.xn--p1ai"),
        ("http://192.0.2.1/", "192.0.2.1 - -"),
        ("no url", "- - -"),
    ];
    let rows = Sandbox::new().scan(&hosts.map(|host| page(host.0, "", "koi8-r")), "");
    for (url, expected) in hosts {
        let row = row(&rows, url);
        let parts = [&row.url_host_name, &row.url_host_tld, &row.url_host_registered_domain];
        assert_eq!(parts.map(|part| part.as_deref().unwrap_or("-")).join(" "), expected);
    }
}

#[test]
fn a_bad_date_label_or_digest_keeps_its_row() {
    let records = [Record::response(URL, "text/html; charset=UTP-8", RUSSIAN)
        .with("WARC-Date", "2009-03-67")
        .with("WARC-Payload-Digest", "sha1:AAAA")];
    let sandbox = Sandbox::new();
    assert!(!has(&sandbox.scan(&records, "")[0], "digest_mismatch"));
    let row = &sandbox.scan(&records, "--verify-digests")[0];
    assert!(has(row, "digest_mismatch") && row.fetch_time.is_none());
    let cells = [&row.unreadable_date, &row.http_charset_label, &row.verdict, &row.content_digest];
    let expected = ["2009-03-67", "UTP-8", "unknown_label", "AAAA"];
    assert_eq!(cells.map(|cell| cell.as_deref().unwrap()), expected);
}

#[test]
fn the_origins_content_type_is_found() {
    for content_type in [
        "text/html; charset=koi8-r\r\nContent-Type: text/html",
        "text/html\r\nContent-Type: text/html; charset=koi8-r",
        "text/html; charset=utf-8\r\nX-Archive-Orig-Content-Type: text/html; charset=koi8-r",
    ] {
        let rows = Sandbox::new().scan(&[Record::response(URL, content_type, "a")], "");
        assert_eq!(rows[0].http_charset.as_deref(), Some("KOI8-R"), "{content_type}");
    }
}

#[test]
fn neighbours_are_tied_by_id_or_url() {
    let request = |url, value: &str| {
        Record::new("request", url, format!("GET / HTTP/1.1\r\nAccept-Charset: {value}\r\n"))
    };
    let capture = |url| page(url, "", "koi8-r");
    let (b, c, d) = ("http://b.example/", "http://c.example/", "http://d.example/");
    let records = [
        request(URL, "before"),
        capture(URL),
        request(URL, "again"),
        capture(URL),
        capture(b).with("WARC-Record-ID", "<b>"),
        Record::new("metadata", b, "outlink: x\r\n"),
        request("http://other.example/", "by-id").with("WARC-Concurrent-To", "<b>"),
        Record::new("metadata", b, "fetchTimeMs: 5\r\ncharset-detected: Big5\r\n"),
        Record::response(c, "text/html\r\nX-Archive-Guessed-Charset: gbk", "a"),
        Record::response(d, "text/html", b"\xD1"),
        request(d, "after"),
    ];
    let rows = Sandbox::new().scan(&records, "");
    let found =
        rows.iter().map(|row| (row.accept_charset.as_deref(), row.crawler_charset.as_deref()));
    let expected = [
        (Some("before"), None),
        (Some("again"), None),
        (Some("by-id"), Some("Big5")),
        (None, Some("gbk")),
        (Some("after"), None),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn captures_without_text_have_a_row_and_no_charset() {
    let records = [
        Record::response(URL, "text/html", b"\xFF\xD8\xFF\xE0\0\x10JFIF"),
        Record::new("revisit", URL, "").with("WARC-Refers-To", "<urn:a>"),
        Record::new("conversion", URL, RUSSIAN).with("Content-Type", "text/plain"),
    ];
    let rows = Sandbox::new().scan(&records, "");
    let found =
        rows.iter().map(|row| (row.content_kind.as_deref().unwrap(), row.charset.as_deref()));
    assert_eq!(Vec::from_iter(found), [("binary", None), ("none", None), ("text", Some("UTF-8"))]);
    assert_eq!(rows[1].warc_refers_to_urn.as_deref(), Some("urn:a"));
}

#[test]
fn a_false_label_makes_the_browser_wrong() {
    let labelled = |label: &str| {
        Record::response(URL, &format!("text/html; charset={label}"), encode(RUSSIAN, "ibm866"))
    };
    let rows = Sandbox::new().scan(&["ibm866", "iso-8859-1"].map(labelled), "");
    let found = rows.iter().map(|row| (row.verdict.as_deref().unwrap(), row.browser_is_right));
    assert_eq!(Vec::from_iter(found), [("consistent", Some(true)), ("contradicted", Some(false))]);
}
