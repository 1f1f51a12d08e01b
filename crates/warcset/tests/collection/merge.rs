//! Sites and referrers across files, and what a merge does to folders.

use crate::*;
use std::fs;
use warcset_tables::{InputRow, ProblemRow, StatsRow, TextRow};

/// Sites whose answers depend on each other's pages.
fn crawl() -> Vec<Record> {
    let mut records = Vec::new();
    for (site, charset) in
        [("a", "koi8-r"), ("b", "iso-8859-5"), ("c", "windows-1251"), ("d", "ibm866")]
    {
        let url = |path: &str| format!("http://www.{site}.com/{path}");
        let links = "<link rel=stylesheet href=a.css><script src=//static.SITE.com/a.js></script><iframe src=f></iframe>";
        let loader = encode(&format!("{}<p>{RUSSIAN}", links.replace("SITE", site)), charset);
        records.extend([
            Record::response(&url("b.css"), "text/css", encode("/* я */", charset)),
            Record::response(
                &url("a.css"),
                "text/css",
                encode("@import 'b.css'; /* ж */", charset),
            ),
            Record::response(
                &format!("http://static.{site}.com/a.js"),
                "text/javascript",
                encode("a='ю'", charset),
            ),
            Record::response(&url("f"), "text/html", "<p>plain"),
            Record::response(
                &format!("http://old.{site}.com/short"),
                "text/html",
                encode("<p>б", charset),
            ),
            Record::response(&url(""), &format!("text/html; charset={charset}"), loader),
            Record::response(&url("logo"), "image/gif", b"GIF89a"),
        ]);
        records.extend((0..3).map(|n| page(&url(&n.to_string()), "", charset)));
    }
    records
}

/// The rows by URL, less where their records are.
fn answers(sandbox: &Sandbox, tables: &str) -> Vec<RecordRow> {
    let mut rows = sandbox.records(tables);
    rows.sort_by_key(|row| row.url.clone());
    for row in &mut rows {
        (row.warc_filename, row.warc_record_index) = Default::default();
        (row.warc_record_offset, row.warc_record_length) = (None, None);
    }
    rows
}

fn texts(sandbox: &Sandbox, tables: &str) -> Vec<(String, String)> {
    let rows = sandbox.table::<TextRow>(tables).into_iter();
    let mut texts = Vec::from_iter(rows.map(|row| (row.url.unwrap().into(), row.text.into())));
    texts.sort();
    texts
}

#[test]
fn merging_the_parts_equals_scanning_the_whole() {
    let records = crawl();
    for (size, flags) in [(1, ""), (3, "--sort-memory 0"), (7, "--threads 1"), (99, "")] {
        let sandbox = Sandbox::new();
        sandbox.write("whole.warc.gz", warc_gz(&records));
        sandbox.run("scan whole.warc.gz -o whole --text").exits(0);
        scan_files(&sandbox, &Vec::from_iter(records.chunks(size)), "--text");
        let (scanned, whole) = (answers(&sandbox, "out"), answers(&sandbox, "whole"));
        assert_eq!(scanned == whole, size == 99);

        let summary = sandbox.run(&format!("merge out -o merged --json {flags}")).exits(0).json();
        assert_eq!(answers(&sandbox, "merged"), whole, "{size}");
        assert_eq!(texts(&sandbox, "merged"), texts(&sandbox, "whole"));
        assert_eq!(summary["read_again"] == 0, size == 99);
        assert_eq!(answers(&sandbox, "out"), scanned);
        let counted: i64 = sandbox.table::<StatsRow>("merged").iter().map(|row| row.captures).sum();
        assert_eq!(counted, 40);
    }
}

#[test]
fn shards_add_up_and_replace_a_merge_of_another_count() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &Vec::from_iter(crawl().chunks(3)), "--text=visible");
    sandbox.run("merge out -o merged").exits(0);
    let whole = (answers(&sandbox, "merged"), texts(&sandbox, "merged"));
    for shard in 0..3 {
        sandbox.run(&format!("merge out -o merged --shard {shard}/3")).exits(0);
    }
    assert_eq!((answers(&sandbox, "merged"), texts(&sandbox, "merged")), whole);
    assert_eq!(sandbox.table::<InputRow>("merged").len(), 14);
    sandbox.run("merge out -o merged --shard 3/3").exits(2).warns("from 0 to N - 1");
}

#[test]
fn rows_are_sorted_by_site() {
    let sandbox = Sandbox::new();
    let urls = ["http://z.b.com/", "http://c.com/", "http://a.b.com/", "http://z.a.com/"];
    scan_files(&sandbox, &[&urls.map(|url| page(url, "", "koi8-r"))], "");
    sandbox.run("merge out -o merged").exits(0);
    let domains = sandbox
        .table::<RecordRow>("merged")
        .into_iter()
        .map(|row| row.url_host_registered_domain.unwrap());
    assert_eq!(Vec::from_iter(domains), ["a.com", "b.com", "b.com", "c.com"]);
}

#[test]
fn records_that_share_a_member_are_read_again_too() {
    let (sandbox, records) = (Sandbox::new(), crawl());
    sandbox.write("whole.warc.gz", warc_gz(&records));
    sandbox.run("scan whole.warc.gz -o whole").exits(0);
    for (number, records) in records.chunks(4).enumerate() {
        sandbox.write(format!("crawl/{number:02}.warc.gz"), gzip(&warc(records)));
    }
    sandbox.run("scan crawl -o out").exits(0);
    sandbox.run("merge out -o merged").exits(0);
    assert_eq!(answers(&sandbox, "merged"), answers(&sandbox, "whole"));
}

#[test]
fn an_archive_out_of_reach_leaves_flagged_rows_until_it_is_found() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &Vec::from_iter(crawl()[..10].chunks(1)), "--base crawl");
    sandbox.run("merge out -o wanted").exits(0);
    fs::rename(sandbox.path("crawl"), sandbox.path("elsewhere")).unwrap();
    for _ in 0..2 {
        sandbox.run("merge out -o merged").exits(3).warns("005.warc.gz: out of reach");
    }
    let mut rows = answers(&sandbox, "merged");
    assert!(has_flag(row(&rows, "http://www.a.com/a.css"), "archive_unreachable"));
    assert!(!has_flag(row(&rows, "http://www.a.com/"), "archive_unreachable"));
    rows.iter_mut().for_each(|row| row.flags.retain(|flag| flag != "archive_unreachable"));
    assert_eq!(rows, answers(&sandbox, "out"));

    sandbox.run("merge out -o merged --base elsewhere").exits(0);
    assert_eq!(answers(&sandbox, "merged"), answers(&sandbox, "wanted"));
}

#[test]
fn an_archive_that_was_replaced_is_not_believed() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &Vec::from_iter(crawl()[..10].chunks(1)), "");
    sandbox.write("crawl/001.warc.gz", warc_gz(&[page("http://other.com/", "", "koi8-r")]));
    sandbox.run("merge out -o merged").exits(3).warns("has changed");
    assert!(has_flag(
        row(&sandbox.records("merged"), "http://www.a.com/a.css"),
        "archive_unreachable"
    ));
}

#[test]
fn a_moved_archive_counts_once_and_the_later_scan_wins() {
    let sandbox = Sandbox::new();
    let records = [page("http://a.com/", "", "koi8-r")];
    scan_files(&sandbox, &[&records, &records], "");
    sandbox.run("merge out -o merged").exits(0).prints("1 capture");
    fs::remove_file(sandbox.path("crawl/000.warc.gz")).unwrap();
    fs::rename(sandbox.path("crawl/001.warc.gz"), sandbox.path("crawl/new.warc.gz")).unwrap();
    sandbox.run("scan crawl -o out").exits(0);
    sandbox
        .run("merge out -o merged")
        .exits(0)
        .warns("crawl/001.warc.gz counts once, as crawl/new.warc.gz");
    assert_eq!(sandbox.records("merged").len(), 1);

    sandbox.run("scan crawl -o later --no-detect").exits(0);
    for order in ["out later", "later out"] {
        sandbox.run(&format!("merge {order} -o merged --force")).exits(0);
        assert_eq!(sandbox.records("merged")[0].browser_source.as_deref(), Some("default"));
    }
}

#[test]
fn with_nothing_new_nothing_is_done() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&crawl()], "");
    sandbox.run("merge out -o merged").exits(0).prints("Merged 1 input");
    sandbox.run("merge out -o merged").exits(0).prints("up to date");
    sandbox.write("merged/notes.txt", "mine");
    sandbox.write("crawl/cut.warc.gz", &warc_gz(&crawl())[..900]);
    sandbox.run("scan crawl -o out").exits(3);
    sandbox.run("merge out -o merged").exits(0).prints("Merged 2 inputs");
    assert_eq!(sandbox.table::<ProblemRow>("merged"), sandbox.table("out"));
    assert_eq!(sandbox.read("merged/notes.txt"), "mine");

    fs::remove_file(sandbox.path("merged/records/merged-0-of-1.parquet")).unwrap();
    sandbox.run("merge out -o merged").exits(0).prints("Merged 2 inputs");
}

#[test]
fn scans_and_merges_keep_to_their_own_folders() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&crawl()], "");
    sandbox.run("scan crawl -o other").exits(0);
    sandbox.run("merge out -o out").exits(2).warns("holds a scan's tables");
    sandbox.run("merge out -o other").exits(2).warns("holds a scan's tables");
    sandbox.run("merge out -o merged").exits(0);
    sandbox.run("merge merged -o again").exits(2).warns("is a merge");
    sandbox.run("merge crawl -o again").exits(2);
    sandbox.run("scan crawl -o merged").exits(2);
}
