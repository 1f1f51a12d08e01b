//! `warcset cat`.

use crate::*;

const URL: &str = "http://a.example/";

#[test]
fn a_record_is_found_by_index_offset_or_url_in_any_format() {
    let sandbox = Sandbox::new();
    let records =
        [Record::response("http://b.example/", "text/plain", "b"), page(URL, "", "ibm866")];
    let block = [&b"HTTP/1.0 200 OK\n\n"[..], &encode(&format!("<p>{RUSSIAN}"), "ibm866")].concat();
    let line = format!("{URL} 192.0.2.1 19990102030405 text/html {}\n", block.len());
    let arc = [b"filedesc://a 0.0.0.0 19990102030405 text/plain 0\n\n", line.as_bytes(), &block];
    for file in [warc(&records), warc_gz(&records), gzip(&warc(&records)), arc.concat()] {
        sandbox.write("a", file);
        sandbox.run("scan a -o out --force").exits(0);
        let offset = row(&sandbox.records("out"), URL).warc_record_offset;
        let by_offset = offset.map(|offset| format!("--offset {offset}"));
        for selector in
            ["--index 1", "--url HTTP://A.example"].into_iter().chain(by_offset.as_deref())
        {
            let run = sandbox.run(&format!("cat a {selector}")).exits(0);
            assert_eq!(run.stdout, format!("<p>{RUSSIAN}"));
        }
    }
}

#[test]
fn raw_undoes_codings_and_charset_overrules() {
    let sandbox = Sandbox::new();
    let body = encode("Привет", "koi8-r");
    let record = Record::response(URL, "text/html\r\nContent-Encoding: gzip", gzip(&body));
    sandbox.write("a", warc(&[record]));
    assert_eq!(sandbox.run("cat a --index 0 --raw").exits(0).bytes, body);
    assert_eq!(sandbox.run("cat a --index 0 --charset cp1251").exits(0).stdout, "рТЙЧЕФ");
    sandbox.run("cat a --index 0 --charset nonesuch").exits(2).warns("unknown encoding");
}

#[test]
fn at_picks_the_nearest_capture_and_the_default_is_the_latest() {
    let sandbox = Sandbox::new();
    let dated = |date| Record::response(URL, "text/plain", date).with("WARC-Date", date);
    sandbox.write("a", warc(&["2004-12-30", "2020-01-01", "2003-12-31", "2010-06-01"].map(dated)));
    for (flag, date) in [
        ("", "2020-01-01"),
        ("--at 2004", "2004-12-30"),
        ("--at 200401", "2003-12-31"),
        ("--at 20110101000000", "2010-06-01"),
        ("--at 2004-01-06", "2003-12-31"),
        ("--at 2011-01-01T00:00:00Z", "2010-06-01"),
        ("--at 19", "2003-12-31"),
    ] {
        assert_eq!(sandbox.run(&format!("cat a --url {URL} {flag}")).exits(0).stdout, date);
    }
    sandbox.run(&format!("cat a --url {URL} --at 200413")).exits(2).warns("YYYYMMDD");
    sandbox.run(&format!("cat a --url {URL} --at 01/02/2004")).exits(2).warns("2004-12-31");
}

#[test]
fn what_cannot_be_printed_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a",
        warc(&[Record::response(URL, "image/gif", "GIF89a"), Record::new("revisit", URL, "")]),
    );
    sandbox.write("b", "no archive");
    for (arguments, code, cause) in [
        ("a --index 0", 1, "image/gif"),
        ("a --index 1", 1, "revisit"),
        ("a --index 2", 1, "no record with index 2"),
        ("a --offset 3", 1, "no record at offset 3"),
        ("a --offset 18446744073709551615", 1, "no record at offset"),
        ("a --url http://b.example/", 1, "no capture of"),
        ("a", 2, "--index"),
        ("missing --index 0", 2, "missing"),
        ("b --index 0", 3, "not a WARC"),
    ] {
        assert_eq!(sandbox.run(&format!("cat {arguments}")).exits(code).warns(cause).stdout, "");
    }
}

#[test]
fn a_partial_payload_is_printed_with_a_warning() {
    let sandbox = Sandbox::new();
    let file = warc(&[Record::response(URL, "text/plain", "x".repeat((1 << 20) + 1))]);
    sandbox.write("cut", &file[..1000]);
    sandbox.write("whole", file);
    sandbox.run("cat cut --index 0").exits(3).prints("xxx").warns("damaged");
    let run = sandbox.run("cat whole --index 0 --payload-limit 1").exits(3);
    assert_eq!(run.warns("--payload-limit").bytes.len(), 1 << 20);
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_hide_a_scans_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write("a", archive(1));
    sandbox.write("empty", "");
    let closed = |line: &str| {
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
        Run::from(command.stdout(std::io::pipe().unwrap().1).output().unwrap())
    };
    for line in ["cat a --index 0", "columns", "encodings", "man", "completions bash"] {
        assert_eq!(closed(line).exits(0).stderr, "");
    }
    closed("scan empty -o out").exits(3);
}

#[test]
fn repair_mends_double_and_mixed_text_and_leaves_sound_text() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("out", "");
    let cat = |page: &str, flag: &str| {
        let line = format!("cat sample.warc.gz --url http://oddities.example/{page}.html {flag}");
        sandbox.run(&line).exits(0).stdout
    };
    let mended = [("double", ["Bäckerei", "größere"]), ("mixed", ["читальный зал", "паспорт"])];
    for (page, words) in mended {
        let has_all = |text: String| words.iter().all(|word| text.contains(word));
        assert!(has_all(cat(page, "--repair")) && !has_all(cat(page, "")), "{page}");
    }
    assert_eq!(cat("bom", "--repair"), cat("bom", ""));
}
