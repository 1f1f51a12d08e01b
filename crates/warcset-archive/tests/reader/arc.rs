use crate::support::*;
use warcset_archive::{DamageKind, RecordKind};

const BLOCK: &str = "HTTP/1.0 200 OK\n\nhi";
const LINE: &str = "http://a.example/ 192.0.2.1 19990102030405 text/html";
const VERSION_1: &str = "1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n";
const VERSION_2: &str = "2 0 Test\nURL IP-address Archive-date Content-type Result-code Checksum \
    Location Offset Filename Archive-length\n";

fn document(line: &str) -> String {
    format!("{line} {}\n{BLOCK}\n", BLOCK.len())
}

fn description(block: &str, length: usize) -> String {
    format!("filedesc://a.arc 0.0.0.0 19990102030405 text/plain {length}\n{block}\n")
}

#[test]
fn plain_gzip_and_concatenated() {
    let records = [description(VERSION_1, VERSION_1.len()), document(LINE)];
    let packed = records.each_ref().map(gzip).concat();
    for (format, file) in [("arc", records.concat().into_bytes()), ("arc.gz", packed)] {
        assert_eq!(open(&file).format(), format);
        let reading = sound(file.repeat(2));
        assert_eq!(reading.payloads(), ["hi", "hi"]);
        let (about, page) = (&reading.records[0], &reading.records[1]);
        assert_eq!((about.kind, page.kind), (RecordKind::Warcinfo, RecordKind::Response));
        assert_eq!((page.status, page.timestamp), (Some(200), Some(915_246_245_000_000)));
    }
}

#[test]
fn any_description_heads_either_version() {
    let xml = format!("{VERSION_1}<?xml version=\"1.0\"?>\n<arcmetadata/>\n");
    let second = format!("{LINE} 200 fac069150613fe55599cc7fa88aa089d - 209 a.arc");
    for block in [VERSION_1, VERSION_2, &xml] {
        for length in [block.len(), block.len() + 1] {
            let file = description(block, length) + &document(LINE) + &document(&second);
            assert_eq!(sound(file).payloads(), ["hi", "hi"]);
        }
    }
    assert_eq!(first(document(&second)).fields().get("Content-Type").unwrap(), b"text/html");
}

#[test]
fn records_are_separated_by_up_to_two_newlines_and_need_no_description() {
    for separator in ["", "\n", "\n\n"] {
        let one = document(LINE).trim_end().to_owned() + separator;
        assert_eq!(sound(one.repeat(3)).payloads(), ["hi"; 3]);
    }
}

#[test]
fn real_header_lines() {
    let plain = "http://a.example/";
    for (url, middle, content_type, has_date) in [
        ("http://a.example/a b c", "192.0.2.1 19990102030405", "text/html", true),
        (plain, "192.0.2.1 19990102030405", "text/html; Charset=iso-8859-1", true),
        (plain, "192.0.2.1 19990102030405", "", true),
        (plain, "None 19990102030405", "text/html", true),
        (plain, "19990102030405 192.0.2.1", "text/html", true),
        (plain, "192.0.2.1 1999010203", "text/html", true),
        (plain, "192.0.2.1 199901020304050607", "text/html", true),
        (plain, "192.0.2.1 36a1f0c2", "text/html", false),
    ] {
        let file = document(&format!("{url} {middle} {content_type}"));
        let (seen, record) = (only(&file), first(&file));
        assert_eq!((&*seen.url, seen.timestamp.is_some()), (url.as_bytes(), has_date), "{file}");
        assert_eq!(record.fields().get("Content-Type").unwrap(), content_type.as_bytes());
    }
}

#[test]
fn a_wrong_length_keeps_its_record() {
    for length in [-1, 17, 25, 100_000] {
        let reading = read(format!("{LINE} {length}\n{BLOCK}\n{}", document(LINE)));
        assert_eq!(reading.payloads(), ["hi", "hi"], "{length}");
        assert_eq!(reading.kinds(), [DamageKind::WrongLength]);
    }
}
