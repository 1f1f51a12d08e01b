use crate::{archive, page, support::*};
use flate2::read::MultiGzDecoder;
use std::{fs, io::read_to_string};
use warcset_tables::{Text, table};

table! {
    /// Some columns of an export.
    struct Exported as "texts" {
        /// Part of the key.
        warc_record_index: i64,
        /// The URL.
        url: Text,
        /// What the text was in.
        charset: Text,
        /// The text.
        text: Text,
    }
}

fn unzipped(sandbox: &Sandbox, name: &str) -> String {
    read_to_string(MultiGzDecoder::new(fs::File::open(sandbox.path(name)).unwrap())).unwrap()
}

#[test]
fn a_conversion_refers_to_its_original_and_does_not_lie() {
    let original =
        page("http://a.ru/", "text/html; charset=latin1", "<meta charset=koi8-r>", "koi8-r");
    let image = Record::response("http://a.ru/a.gif", "image/gif", b"GIF89a\0\0");
    let sandbox = archive(&[image, original.with("WARC-Record-ID", "<urn:test:original>")]);
    sandbox.run("export a.warc.gz -o b.warc.gz").exits(0).prints("1 text capture ");
    let warc = unzipped(&sandbox, "b.warc.gz");
    assert!(warc.ends_with(&format!("\r\n\r\n<meta charset=utf-8><p>{RUSSIAN}\r\n\r\n")), "{warc}");
    assert!(warc.contains("Warcset-Source-Index: 1\r\n") && warc.contains("Charset: KOI8-R\r\n"));

    sandbox.run("scan b.warc.gz -o out --verify-digests").exits(0);
    let [row] = &sandbox.records("out")[..] else { panic!("not one record") };
    assert_eq!(row.warc_type.as_deref(), Some("conversion"));
    assert_eq!(row.warc_refers_to_urn.as_deref(), Some("urn:test:original"));
    assert_eq!(row.http_charset.as_deref(), Some("UTF-8"));
    assert_eq!(row.warc_record_offset, Some(0));
    assert!(row.flags.is_empty(), "{:?}", row.flags);
}

#[test]
fn the_bytes_do_not_depend_on_the_run_and_ids_are_distinct() {
    let twin = page("http://a.ru/", "text/html", "", "koi8-r");
    let sandbox = archive(&[twin.clone(), twin]);
    sandbox.scan_sample("out", "");
    sandbox.run("export a.warc.gz sample.warc.gz -o x/1.warc.gz -j1").exits(0);
    sandbox.run("export a.warc.gz sample.warc.gz -o x/2.warc.gz -j3").exits(0);
    let [one, two] =
        ["x/1.warc.gz", "x/2.warc.gz"].map(|name| fs::read(sandbox.path(name)).unwrap());
    assert!(one == two);
    let warc = unzipped(&sandbox, "x/1.warc.gz");
    let ids = warc.lines().filter(|line| line.starts_with("WARC-Record-ID"));
    let texts = sandbox.records("out").iter().filter(|row| row.charset.is_some()).count();
    assert_eq!(std::collections::HashSet::<_>::from_iter(ids).len(), texts + 2);
}

#[test]
fn parquet_has_the_text_that_cat_prints() {
    let double = Record::response("http://a.fr/", "text/plain", "Le cafÃ© est fermÃ© cet Ã©tÃ©.");
    let sandbox =
        archive(&[page("http://a.ru/", "text/html", "<meta charset=koi8-r>", "koi8-r"), double]);
    for flags in ["", "--repair"] {
        sandbox.run(&format!("export a.warc.gz -o a.parquet {flags}")).exits(0);
        let mut rows: Vec<Exported> = read_parquet(sandbox.path("a.parquet"));
        rows.sort_by_key(|row| row.warc_record_index);
        for (index, row) in rows.iter().enumerate() {
            assert_eq!(
                row.text,
                sandbox.run(&format!("cat a.warc.gz --index {index} {flags}")).stdout
            );
        }
        assert_eq!((&*rows[0].url, &*rows[0].charset), ("http://a.ru/", "KOI8-R"));
        assert_eq!(rows[1].text == "Le café est fermé cet été.", flags == "--repair");
    }
}

#[test]
fn damage_is_named_and_the_rest_exported() {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
    let whole = fs::read(sandbox.path("a.warc.gz")).unwrap();
    sandbox.write("cut.warc.gz", [&whole, &whole[..20]].concat());
    sandbox.write("junk.warc.gz", "no archive");
    let run = sandbox.run("export a.warc.gz cut.warc.gz junk.warc.gz -o b.warc.gz --json").exits(3);
    assert_eq!(
        run.warns("cut.warc.gz: damaged").warns("junk.warc.gz: failed").json()["exported"],
        2
    );
}

#[test]
fn a_cut_payload_says_so() {
    let sandbox =
        archive(&[Record::response("http://a.example/", "text/plain", "text ".repeat(300_000))]);
    sandbox
        .run("export a.warc.gz -o b.warc.gz --payload-limit 1")
        .exits(0)
        .warns("1 text capture cut");
    assert!(unzipped(&sandbox, "b.warc.gz").contains("WARC-Truncated: length\r\n"));
}

#[test]
fn an_input_is_never_written_over() {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "", "koi8-r")]);
    sandbox.run("export . -o ./a.warc.gz").exits(2).warns("one of the inputs");
    sandbox.run("export a.warc.gz -o a.csv").exits(2).warns(".warc.gz or .parquet");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn an_id_is_the_one_that_the_first_release_gave() {
    let sandbox = Sandbox::new();
    sandbox
        .write("datasets/sample.warc.gz", fs::read(repository("datasets/sample.warc.gz")).unwrap());
    sandbox.run("export datasets -o b.warc.gz").exits(0);
    let id = "WARC-Record-ID: <urn:uuid:99c0554c-5c8c-5298-99f8-42a9eeb3d070>\r\n";
    assert!(unzipped(&sandbox, "b.warc.gz").contains(id));
}

#[test]
fn a_target_uri_is_percent_encoded() {
    let sandbox = archive(&[page("http://a.ru/a b%20я", "text/html", "", "koi8-r")]);
    sandbox.run("export a.warc.gz -o b.warc.gz").exits(0);
    assert!(unzipped(&sandbox, "b.warc.gz").contains("URI: http://a.ru/a%20b%20%D1%8F\r\n"));
}

/// The rows that go to stdout.
fn lines(sandbox: &Sandbox, flags: &str) -> Vec<serde_json::Value> {
    let run = sandbox.run(&format!("export a.warc.gz -o - {flags}")).exits(0).warns("to stdout");
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn filters_take_kinds_statuses_roles_and_confidence() {
    let sandbox = archive(&[
        page("http://a.ru/page", "text/html", "", "koi8-r"),
        Record::new("response", "http://a.ru/lost", "HTTP/1.1 404 No\r\n\r\n<p>lost"),
        Record::response("http://b.com/unsure", "text/plain", b"Prix: 5 \xa4 \xbd"),
        Record::new("conversion", "http://a.ru/extract", RUSSIAN),
    ]);
    for (flags, expected) in [
        ("", "extract lost page unsure"),
        ("--kind HTML,css", "lost page"),
        ("--status 2xx", "page unsure"),
        ("--status 301,400-404", "lost"),
        ("--role extract", "extract"),
        ("--min-confidence 0.9992", "extract lost page"),
        ("--kind html --status 200", "page"),
    ] {
        let rows = lines(&sandbox, flags);
        let mut names: Vec<_> =
            rows.iter().filter_map(|row| row["url"].as_str()?.rsplit('/').next()).collect();
        names.sort();
        assert_eq!(names.join(" "), expected, "{flags}");
    }
    for flags in ["--status 20", "--status 404-200", "--kind binary", "--min-confidence 90"] {
        sandbox.run(&format!("export a.warc.gz -o - {flags}")).exits(2);
    }
}

#[test]
fn every_format_is_the_same_on_stdout_and_json_is_inert() {
    let text = "\u{1b}[2J é\u{9b}\u{202e}\u{2028}\n\"é\"";
    let sandbox = archive(&[Record::response("http://a.fr/", "text/html; charset=utf-8", text)]);
    for (format, name) in [
        ("warc", "b.warc.gz"),
        ("parquet", "b.parquet"),
        ("jsonl", "b.jsonl"),
        ("jsonl.gz", "b.jsonl.gz"),
    ] {
        sandbox.run(&format!("export a.warc.gz -o {name}")).exits(0);
        let run = sandbox.run(&format!("export a.warc.gz -o - --format {format}")).exits(0);
        assert!(run.bytes == fs::read(sandbox.path(name)).unwrap(), "{format}");
    }
    let json = sandbox.read("b.jsonl");
    assert_eq!(unzipped(&sandbox, "b.jsonl.gz"), json);
    assert!(!json.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2028}']));
    let row = &lines(&sandbox, "")[0];
    assert_eq!([&row["text"], &row["fetch_time"]], [text, "2010-06-15T12:00:00Z"]);
    sandbox.run("export a.warc.gz -o b.jsonl --format warc").exits(2).warns("the name says");
}

#[test]
fn overrides_hold_everywhere_and_idle_rules_are_named() {
    let sandbox =
        archive(&[Record::response("http://a.ru/", "text/plain", encode("Привет", "koi8-r"))]);
    sandbox.write("rules.csv", "url;charset\nhttp://a.ru/*;cp1251\nhttp://b.ru/;gbk");
    let run = |line: &str| sandbox.run(&format!("{line} --overrides rules.csv")).exits(0);
    run("export a.warc.gz -o -").prints("рТЙЧЕФ").warns("line 3: http://b.ru/ matched no capture");
    run("cat a.warc.gz --index 0").prints("рТЙЧЕФ");
    run("explain a.warc.gz --index 0").prints("charset: windows-1251, by override");
}
