//! The table of labels, as people and spreadsheets write it.

use crate::{archive, page, support::*};

fn eval(labels: impl AsRef<[u8]>) -> Run {
    let later =
        page("http://b.ru/", "text/html", "", "ibm866").with("WARC-Date", "2011-01-02T03:04:05.5Z");
    let sandbox = archive(&[
        page("http://a.ru/", "text/html", "", "koi8-r"),
        page("http://c.ru/?a,b", "text/html", "", "windows-1251"),
        page("http://b.ru/", "text/html", "<p>", "koi8-r").with("WARC-Payload-Digest", "sha1:ABC"),
        later,
    ]);
    sandbox.write("labels", labels);
    sandbox.run("eval a.warc.gz --labels labels --json")
}

#[track_caller]
fn check(labels: impl AsRef<[u8]>, captures: u64) {
    let run = eval(labels).exits(0);
    assert_eq!(run.stderr, "");
    let score = &run.json()["detectors"]["warcset"];
    assert_eq!([&score["captures"], &score["right"]], [captures; 2]);
}

#[test]
fn any_saved_form_reads_as_the_clean_one() {
    let clean = "url\tencoding\nhttp://a.ru/\tKOI8-R\nhttp://c.ru/?a,b\twindows-1251\n";
    check(clean, 2);
    check(clean.replace('\n', "\r"), 2);
    check(Vec::from_iter(format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes)), 2);
    check(
        "\u{FEFF}My labels;;\r\n;;\r\nNote; Encoding ;URL\r\n\r\nx;koi8-r ;HTTP://A.RU\r\n;cp1251;http://c.ru/?a,b\r\n;;",
        2,
    );
    check(
        "url, charset\n# a note\nhttp://a.ru/, \"koi8-r\"\n\"http://c.ru/?a,b\",cp1251\nhttp://a.ru/,KOI8-R",
        2,
    );
}

#[test]
fn a_time_or_a_digest_tells_captures_apart() {
    for time in
        ["2011-01-02T03:04:05Z", "20110102030405", "2011-01-02 05:04:05+02", "2011-01-02 03:04:05"]
    {
        check(format!("url,encoding,fetch_time\nhttp://b.ru/,ibm866,{time}"), 1);
    }
    check("url,encoding,content_digest\nhttp://b.ru/,koi8-r,ABC\nhttp://b.ru/,ibm866,", 2);
    eval("url,encoding\nhttp://b.ru/,koi8-r")
        .exits(0)
        .warns("line 2: http://b.ru/ matches captures that differ");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (labels, message) in [
        ("url,encoding\r\n\r\n\r\nhttp://a.ru/,klingon", "line 4: unknown encoding \"klingon\""),
        ("url,encoding\nhttp://a.ru/,", "line 2: no encoding"),
        ("url,encoding\n,koi8-r", "line 2: no url"),
        (
            "url,encoding\nhttp://a.ru/,koi8-r\nhttp://a.ru/,gbk",
            "line 3: http://a.ru/ has another encoding on line 2",
        ),
        ("url,encoding\nhttp://A.ru,koi8-r\nhttp://a.RU,gbk", "another encoding on line 2"),
        ("url,encoding,fetch_time\nhttp://a.ru/,gbk,01/02/2011", "line 2: cannot read the time"),
        (
            "url,encoding,note\nhttp://a.ru/,gbk,\"open\nhttp://b.ru/,gbk,",
            "line 2: a quote is not closed",
        ),
        ("url,encoding,Encoding\nhttp://a.ru/,gbk,big5", "line 1: two columns are named encoding"),
        ("url,encoding\nhttp://nowhere/,gbk", "line 2: http://nowhere/ matches no capture"),
        ("url,encoding", "no labels"),
        ("http://a.ru/,koi8-r", "no header"),
    ] {
        eval(labels).exits(2).warns(message);
    }
}

#[test]
fn a_label_without_a_capture_is_named_and_not_scored() {
    let run = eval("url,encoding\nhttp://a.ru/,koi8-r\nhttp://nowhere/,gbk").exits(0);
    let scores = run.warns("labels: line 3: http://nowhere/ matches no capture").json();
    assert_eq!([&scores["captures"], &scores["unmatched_labels"]], [1, 1]);
}
