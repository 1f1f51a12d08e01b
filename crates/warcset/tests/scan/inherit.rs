//! What the rest of an input says of a capture: its referrer and its site.

use crate::*;
use warcset_tables::RecordRow;

const SHEET: &str = "<link rel=stylesheet href=a.css>";

fn url(path: &str) -> String {
    if path.contains("://") { path.into() } else { format!("http://a.example/{path}") }
}

/// A page that declares its encoding.
fn lender(path: &str, charset: &str, markup: &str) -> Record {
    let body = encode(&format!("{markup}<p>{RUSSIAN}"), charset);
    Record::response(&url(path), &format!("text/html; charset={charset}"), body)
}

/// An undeclared resource with one byte that many encodings read as a letter.
fn borrower(path: &str, start: &str) -> Record {
    let content_type = match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        _ => "text/html",
    };
    Record::response(&url(path), content_type, [start.as_bytes(), b"/* \xD1 */"].concat())
}

/// The referrer's path and the browser's encoding.
#[track_caller]
fn lent(rows: &[RecordRow], path: &str) -> Option<String> {
    let row = row(rows, &url(path));
    let referrer = row.referrer_url.as_ref()?.replace("http://a.example/", "");
    assert_eq!(row.browser_source.as_deref(), Some("referrer"));
    assert_eq!(row.referrer_charset, row.browser_charset);
    Some(format!("{referrer} {}", row.browser_charset.as_ref()?))
}

#[track_caller]
fn check(records: &[Record], expected: &[(&str, Option<&str>)]) {
    for records in [records.to_vec(), records.iter().rev().cloned().collect()] {
        let rows = Sandbox::new().scan(&records, "");
        assert_eq!(rows.len(), records.len());
        for (path, expected) in expected {
            assert_eq!(lent(&rows, path).as_deref(), *expected, "{path}");
        }
    }
}

#[test]
fn sheets_scripts_and_frames_inherit_in_either_order() {
    let links = "<link rel=stylesheet href='a.css#top'><script src=/a.js></script><iframe src=f.html>\
        </iframe><iframe src=http://b.example/f.html></iframe><a href=other.css></a>";
    let paths = ["a.css", "a.js", "f.html", "http://b.example/f.html", "other.css"];
    let mut records = Vec::from(paths.map(|path| borrower(path, "")));
    records.push(lender("p", "koi8-r", links));
    let takes = Some("p KOI8-R");
    check(&records, &Vec::from_iter(paths.into_iter().zip([takes, takes, takes, None, None])));
}

#[test]
fn base_href_is_honoured() {
    let page = lender("p", "koi8-r", &format!("<base href=/x/><base href=/y/>{SHEET}"));
    let records = [page, borrower("a.css", ""), borrower("x/a.css", "")];
    check(&records, &[("a.css", None), ("x/a.css", Some("p KOI8-R"))]);
}

#[test]
fn a_links_charset_beats_the_page_and_a_sheets_own_beats_both() {
    let links =
        "<script src=a.js charset=ibm866></script><link rel=stylesheet href=a.css charset=gbk>";
    let own = borrower("a.css", "@charset \"iso-8859-5\";");
    let records = [lender("p", "koi8-r", links), borrower("a.js", ""), own];
    check(&records, &[("a.js", Some("p IBM866")), ("a.css", None)]);
}

#[test]
fn a_module_is_utf8() {
    let page = lender("p", "koi8-r", "<script type=module src=a.js charset=gbk></script>");
    let rows = Sandbox::new().scan(&[page, borrower("a.js", "")], "");
    assert_eq!(rows[1].browser_charset.as_deref(), Some("UTF-8"));
}

#[test]
fn imports_pass_it_on_and_cycles_end() {
    let records = [
        lender("p", "koi8-r", SHEET),
        borrower("a.css", "@import 'b.css';"),
        borrower("b.css", "@import url(a.css); @import 'b.css';"),
        borrower("x.css", "@import 'y.css';"),
        borrower("y.css", "@import 'x.css';"),
    ];
    check(&records, &[("a.css", Some("p KOI8-R")), ("b.css", Some("a.css KOI8-R"))]);
}

#[test]
fn of_several_referrers_the_first_of_the_same_origin_lends() {
    let records = [
        lender("http://b.example/", "ibm866", "<link rel=stylesheet href=//a.example/a.css>"),
        borrower("a.css", ""),
        lender("first", "koi8-r", SHEET),
        lender("second", "windows-1251", SHEET),
    ];
    assert_eq!(lent(&Sandbox::new().scan(&records, ""), "a.css").unwrap(), "first KOI8-R");
}

#[test]
fn a_link_is_found_after_thousands_of_others() {
    let links: String = (0..3000).map(|n| format!("<script src={n}.js></script>")).collect();
    let records = [lender("p", "koi8-r", &links), borrower("2999.js", "")];
    check(&records, &[("2999.js", Some("p KOI8-R"))]);
}

#[test]
fn cat_gives_the_scans_answer_unless_alone() {
    let sandbox = Sandbox::new();
    for (charset, text) in [("koi8-r", "/* я */"), ("windows-1251", "/* С */")] {
        let records = [borrower("a.css", ""), lender("p", charset, SHEET)];
        let rows = sandbox.scan(&records, "");
        assert!(rows[0].charset.as_ref().unwrap().eq_ignore_ascii_case(charset));
        sandbox.write("whole.warc.gz", gzip(&warc(&records)));
        for record in ["a.warc.gz --index 0", "a.warc.gz --offset 0", "whole.warc.gz --index 0"] {
            assert_eq!(sandbox.run(&format!("cat {record}")).exits(0).stdout, text);
        }
        sandbox.write("alone.warc", warc(&records[..1]));
        let alone = sandbox.run("cat a.warc.gz --index 0 --alone").exits(0).stdout;
        assert_eq!(alone, sandbox.run("cat alone.warc --index 0").stdout);
    }
}

#[test]
fn a_doubtful_page_follows_its_own_site() {
    let doubtful =
        |host: &str| Record::response(&format!("http://{host}/d"), "text/html", b"<p>\xD1");
    let mut records = vec![doubtful("www.a.example"), doubtful("b.example"), doubtful("c.example")];
    for n in 0..5 {
        records.push(page(&format!("http://a.example/{n}"), "", "iso-8859-5"));
        records.push(page(&format!("http://b.example/{n}"), "", "windows-1251"));
    }
    let sandbox = Sandbox::new();
    let rows = sandbox.scan(&records, "");
    let charsets = [0, 1].map(|at| rows[at].charset.as_deref().unwrap());
    assert_eq!(charsets, ["ISO-8859-5", "windows-1251"]);
    let by_site = [0, 2].map(|at| rows[at].charset_source.as_deref() == Some("site"));
    assert_eq!(by_site, [true, false]);
    assert_eq!(sandbox.run("cat a.warc.gz --index 0").stdout, "<p>б");
}

#[test]
fn neither_threads_nor_compression_change_a_row() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("one", "--threads 1");
    sandbox.scan_sample("many", "--threads 7");
    let mut expected = sandbox.records("one");
    assert!(expected.iter().any(|row| row.referrer_url.is_some()));
    assert_eq!(sandbox.records("many"), expected);

    let mut plain = Vec::new();
    let file = std::fs::File::open(sandbox.path("sample.warc.gz")).unwrap();
    std::io::copy(&mut flate2::read::MultiGzDecoder::new(file), &mut plain).unwrap();
    sandbox.write("sample.warc.gz", gzip(&plain));
    sandbox.run("scan sample.warc.gz -o whole --threads 3").exits(0);
    for row in &mut expected {
        (row.warc_record_offset, row.warc_record_length) = (None, None);
    }
    assert_eq!(sandbox.records("whole"), expected);
}
