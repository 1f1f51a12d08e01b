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
    assert_eq!(row.browser_charset.as_deref(), Some("UTF-8"));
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
