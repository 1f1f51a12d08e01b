use crate::{archive, page, support::*};
use serde_json::json;

#[test]
fn it_gives_the_answer_that_scan_gave() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("out", "");
    let rows = sandbox.records("out");
    let is_linked = |row: &&warcset_tables::RecordRow| row.referrer_url.is_some();
    for row in rows.iter().filter(is_linked).step_by(4).chain(rows.iter().step_by(12)) {
        let offset = row.warc_record_offset.unwrap();
        let it = sandbox
            .run(&format!("explain sample.warc.gz --offset {offset} --json"))
            .exits(0)
            .json();
        assert_eq!(it["charset"], json!(row.charset), "{:?}", row.url);
        assert_eq!(it["charset_source"], json!(row.charset_source));
        assert_eq!(it["browser_charset"], json!(row.browser_charset));
        assert_eq!(it["browser_source"], json!(row.browser_source));
        assert_eq!(it["text_hash"], json!(row.text_hash));
        assert_eq!(it["flags"], json!(row.flags));
    }
}

#[test]
fn it_shows_the_evidence_the_steps_and_the_candidates() {
    let head = "<title>a</title><meta charset=latin1>";
    let sandbox = archive(&[page("http://a.ru/", "text/html; charset=nonsense", head, "koi8-r")]);
    let it = sandbox.run("explain a.warc.gz --index 0 --json").exits(0).json();
    let meta =
        json!({"source": "meta", "found": "latin1", "charset": "windows-1252", "offset": 16});
    assert!(it["evidence"].as_array().unwrap().contains(&meta), "{it}");
    assert_eq!(
        it["browser_steps"],
        json!([
            {"step": "bom", "charset": null, "note": null},
            {"step": "http", "charset": null, "note": "a browser does not know the label"},
            {"step": "meta", "charset": "windows-1252", "note": null},
        ])
    );
    assert_eq!(it["candidates"][0]["charset"], "KOI8-R");
    (sandbox.run("explain a.warc.gz --url http://a.ru/").exits(0))
        .prints("latin1, at byte 16")
        .prints("A browser shows mojibake: ó ÐÏÎÅÄÅÌØÎÉËÁ")
        .prints("С понедельника читальный зал")
        .prints("verdict: contradicted");
}

#[test]
fn rivals_are_shown_where_they_part() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", b"first line\nPrix: 5 \xa4");
    let it = sandbox.run("explain a.txt --json").exits(0).json();
    let texts = Vec::from_iter(it["candidates"].as_array().unwrap().iter().map(|one| &one["text"]));
    assert!(texts.contains(&&json!("Prix: 5 €")) && texts.contains(&&json!("Prix: 5 ¤")), "{it}");
}

#[test]
fn a_plain_file_takes_a_url_and_a_type() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.html", encode(&format!("text first <meta charset=koi8-r>{RUSSIAN}"), "koi8-r"));
    sandbox.run("explain a.html").exits(0).prints("browser_charset: KOI8-R, by meta");
    (sandbox
        .run("explain a.html --url http://a.RU/ --content-type text/plain;charset=gbk")
        .exits(0))
    .prints(".ru, Cyrillic mode")
    .prints("browser_charset: GBK, by http")
    .prints("\ncharset: KOI8-R");
    sandbox.write("empty.txt", "");
    sandbox.run("explain empty.txt").exits(0).prints("\ncharset: US-ASCII");
    sandbox.run("explain missing.html --content-type text/html").exits(2).warns("missing.html");
}

#[test]
fn what_is_not_text_is_said_to_be_so() {
    let image = Record::response("http://a.ru/", "text/html", b"GIF89a\0\0");
    let sandbox = archive(&[image, Record::new("revisit", "http://a.ru/", "")]);
    sandbox.run("explain a.warc.gz --index 0").exits(0).prints("is not text");
    sandbox.run("explain a.warc.gz --index 1").exits(0).prints("holds no payload");
    sandbox.run("explain a.warc.gz --index 2").exits(1).warns("no record with index 2");
    sandbox.run("explain a.warc.gz").exits(2).warns("--index");
}

#[test]
fn archived_text_cannot_control_a_terminal() {
    let body = "<meta charset='\u{1b}[2J'><p>é \u{1b}]0;title\u{7} \u{9b}31m \u{202e}x";
    let sandbox = archive(&[Record::response("http://a.example/\u{1b}[1m", "text/html", body)]);
    for flags in ["", "--json"] {
        let run =
            sandbox.run(&format!("explain a.warc.gz --index 0 {flags}")).exits(0).prints("31m");
        assert!(!run.stdout.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{}", run.stdout);
    }
}

#[test]
fn it_has_the_flags_of_the_record_too() {
    let wrong = "sha1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
    let image = Record::response("http://a.ru/a.gif", "image/gif", "GIF89a");
    let records = [page("http://a.ru/", "text/html", "", "koi8-r"), image];
    let sandbox = archive(&records.map(|record| record.with("WARC-Block-Digest", wrong)));
    for index in 0..2 {
        let line = format!("explain a.warc.gz --index {index} --verify-digests");
        sandbox.run(&line).exits(0).prints("digest_mismatch");
    }
}

#[test]
fn each_repaired_span_is_shown_before_and_after() {
    let sandbox = Sandbox::new();
    sandbox.write("a.html", "<p>Le cafÃ© est fermÃ© cet Ã©tÃ©.<p>Sound text");
    let it = sandbox.run("explain a.html --json").exits(0).json();
    let span = &it["repaired_spans"][0];
    assert!(span["before"].as_str().unwrap().contains("Ã©"), "{it}");
    assert!(span["after"].as_str().unwrap().contains('é'));
    assert_eq!(
        [&span["steps"], &it["repair"]],
        [&json!(["encode:windows-1252", "decode:UTF-8"]); 2]
    );
    assert!(it["repair_confidence"].as_f64().unwrap() > 0.99);
    sandbox
        .run("explain a.html")
        .prints("; repair_confidence: ")
        .prints("steps   encode:windows-1252");
}
