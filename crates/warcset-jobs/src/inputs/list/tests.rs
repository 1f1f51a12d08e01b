use super::*;

const CAPTURE: &str = "org,example)/ 20040506070809 http://example.org/ text/html 200 AAAA";

fn read(list: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let entries = entries(list.as_ref(), |text| text == "here.warc, there.warc");
    Ok(entries.map_err(|error| error.to_string())?.into_iter().map(|entry| entry.text).collect())
}

#[test]
fn every_kind_of_index_gives_its_files() {
    let spaced = CAPTURE.replace("org/ ", "org/a b ");
    let latin = [CAPTURE.as_bytes(), b"\xE9 - - 300 0 a.warc.gz"].concat();
    assert_eq!(read(latin).unwrap(), ["a.warc.gz"]);
    for index in [
        format!(" CDX N b a m s k r M S V g\n{CAPTURE} - - 300 0 FILE\n{CAPTURE} - - 9 300 FILE"),
        format!("\u{FEFF}CDX N b a m s k r V g \r\n\r\n{CAPTURE} - 0 FILE\r\n"),
        format!(" CDX a b a m s k r M V g u\n{CAPTURE} - - 0 FILE <urn:uuid:1>"),
        format!(" CDX N b a m s k r M S V g\n{spaced} - - 300 0 FILE"),
        format!("{CAPTURE} - - 300 0 FILE\n CDX N b a m s k r V g\n{CAPTURE} - 0 FILE"),
        format!("{CAPTURE} - - 300 0 FILE\n{CAPTURE} - - - - -"),
        format!("{CAPTURE} - - 300 0 FILE - - -"),
        "\tCDX\ta\tg\nhttp://example.org/\tFILE".into(),
        r#"org,example)/ 20040506070809 {"url": "http://example.org/", "filename": "FILE"}"#.into(),
        r#"{"urlkey": "org,example)/", "url": "http://example.org/", "filename": "FILE"}"#.into(),
        "!OpenWayback-CDXJ 1.0\n(org,example,)/ 2004-05-06T07:08:09Z response \
            {\"uri\": \"http://example.org/\", \"ref\": \"warcfile:FILE#0\"}"
            .into(),
    ] {
        for file in ["a.warc.gz", "my crawl/a.arc", "https://store.example/a.warc.gz"] {
            // Nothing tells where such a name starts in the one, or where it ends in the other.
            if !(file.contains(' ') && (index.contains("a b text") || index.ends_with(" - - -"))) {
                assert_eq!(read(index.replace("FILE", file)), Ok(vec![file.into()]), "{index}");
            }
        }
    }
}

#[test]
fn a_bad_line_is_refused_by_its_number() {
    for (list, cause) in [
        (format!("{CAPTURE} 300"), "line 1: not a line of CDX"),
        (format!(" CDX N b a m s k S\n{CAPTURE} 300"), "line 2: this index names no"),
        (format!("{CAPTURE} - - 300 0 a.warc\n{CAPTURE} - - 3"), "line 2: not a line of CDX"),
        (" CDX g b\nhttp://example.org/ 2004".into(), "line 2: the file's URL"),
        (r#"a)/ 20040506070809 {"url": "http://example.org/"}"#.into(), "line 1: this index"),
        (format!("a.warc\nhttp://example.org/ {CAPTURE}"), "line 2: not one path"),
        ("\r\n\r\nhttp://example.org/ 2004 a.warc".into(), "line 3: not one path"),
        ("#\ra.warc\t12".into(), "line 2: not one path"),
        ("a.warc.gz,123".into(), "line 1: not one path"),
        ("\"a\",\"b\"".into(), "line 1: not one path"),
        ("a.warc b.warc".into(), "line 1: not one path"),
        ("1;https://u:SECRET@h/a.warc".into(), "line 1: not one path"),
        (format!("{}  a.warc", "0f".repeat(16)), "line 1: not one path"),
        ("<!doctype html>".into(), "line 1: not one path"),
    ] {
        let error = read(&list).unwrap_err();
        assert!(error.starts_with(cause) && !error.contains("SECRET"), "{list}: {error}");
    }
    assert!(read(b"a.warc\n\xE9.warc").unwrap_err().starts_with("line 2: not a list"));
}

#[test]
fn odd_names_are_still_names() {
    let names = [
        "CDX files/a.warc",
        "crawl 2024, part 2; final.warc",
        "here.warc, there.warc",
        "s3://bucket/a b.warc",
        "https://h/get/http://x/a.warc?files=a.warc,b.warc",
    ];
    for name in names {
        assert_eq!(read(format!("warc_filename\n{name}")).unwrap(), [name]);
        assert_eq!(read(name).unwrap(), [name]);
    }
    assert_eq!(read("Crawls, 26/12\n\nFile name\na.warc\narchive").unwrap(), ["a.warc", "archive"]);
}

#[test]
fn a_damaged_index_never_gives_a_captured_url() {
    let cdxj =
        r#"org,example)/ 20040506070809 {"url": "http://example.org/", "filename": "a.warc"}"#;
    let classic = CAPTURE.replace("org,example)", "http://example.org") + " - - 300 0 a.warc\n";
    let mut random = fastrand::Rng::with_seed(1);
    for index in [format!(" CDX a b a m s k r M S V g\n{classic}"), format!("{cdxj}\n{cdxj}")] {
        for _ in 0..3000 {
            let mut bytes = index.clone().into_bytes();
            for _ in 0..3 {
                // The start is kept: it is what says that this is an index.
                let at = random.usize(40..bytes.len());
                bytes[at] = *random.choice(b" \n\t-1{\"\xC3").unwrap();
            }
            let files = read(&bytes).unwrap_or_default();
            assert!(!files.iter().any(|file| file.starts_with("http://")), "{files:?}");
        }
    }
}

#[test]
fn a_table_gives_its_column_of_inputs_and_hides_no_input_as_a_title() {
    let table =
        "Crawls\r\nsize;Path;url\r\n1;\"a; b.warc\";http://a.example/\r\n;;\r\n2;c.warc;\r\n";
    assert_eq!(read(table).unwrap(), ["a; b.warc", "c.warc"]);
    assert_eq!(read("a.warc\nfiles\nb.warc").unwrap(), ["a.warc", "files", "b.warc"]);
    assert_eq!(read("url,format\na.warc,warc\nb.arc,arc").unwrap(), ["a.warc", "b.arc"]);
    assert!(read("path,size\na.warc,1\n,2").unwrap_err().starts_with("line 3: this row"));
    assert!(
        read("url,charset\nhttp://a.example/,UTF-8").unwrap_err().starts_with("line 2: this row")
    );
    assert_eq!(read("url\nhttp://a.example/get?id=1").unwrap(), ["http://a.example/get?id=1"]);
}

#[test]
fn any_text_gives_entries_or_a_line_number() {
    let pieces =
        ["path", "url", "a.warc", "http://h/", ",", ";", "\t", "\"", "\n", "\r", " ", "#", "é"];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let list =
            String::from_iter((0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()));
        assert!(read(&list).err().is_none_or(|error| error.starts_with("line ")), "{list:?}");
    }
}
