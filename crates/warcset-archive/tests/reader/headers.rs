use crate::support::*;
use warcset_archive::{Oddity, RecordKind};

#[test]
fn any_version_line_end_and_trailer() {
    for version in ["WARC/0.17", "WARC/0.18", "WARC/1.0", "WARC/1.1", "warc/1.0"] {
        for end in ["\r\n", "\n", "\r\r\n"] {
            for trailer in ["", "\n", "\r\n\r\n", "\n\n\n\n\n"] {
                let head = [version, "WARC-Type: resource", "Content-Length: 2", "", ""].join(end);
                let one = format!("{head}hi{trailer}");
                assert_eq!(sound(one.repeat(2)).payloads(), ["hi", "hi"], "{one:?}");
                assert_eq!(sound(gzip(&one).repeat(2)).payloads(), ["hi", "hi"], "{one:?}");
            }
        }
    }
}

#[test]
fn names_ignore_case_and_values_fold_and_repeat() {
    let record = first(
        "WARC/1.0\r\nwarc-type: Resource\r\nX-Note: =?utf-8?q?a?=\r\n\tb\r\n\
         WARC-Concurrent-To: <a>\r\nWARC-Concurrent-To: <b>\r\ncontent-length:\r\n 2\r\n\r\nhi",
    );
    assert_eq!((record.kind(), record.block()), (RecordKind::Resource, &b"hi"[..]));
    assert_eq!(record.fields().get("x-note").unwrap(), b"=?utf-8?q?a?= b");
    assert_eq!(Vec::from_iter(record.uris("WARC-Concurrent-To")), [b"a", b"b"]);
}

#[test]
fn only_captures_have_payloads() {
    let kinds = ["warcinfo", "metadata", "request", "novel", "revisit", "resource", "conversion"];
    let file = kinds.map(|kind| record(&format!("WARC-Type: {kind}\r\n"), kind)).concat();
    assert_eq!(sound(&file).records.len(), kinds.len());
    assert_eq!(sound(&file).payloads(), ["resource", "conversion"]);
}

#[test]
fn a_length_may_swallow_the_trailer() {
    let block = "HTTP/1.1 200 OK\nContent-Length: 2\n\nhi\n\n";
    let one = format!("WARC/0.18\nWARC-Type: response\nContent-Length: {}\n\n{block}", block.len());
    assert_eq!(sound(one.repeat(2)).payloads(), ["hi\n\n", "hi\n\n"]);
}

#[test]
fn a_record_inside_a_payload_is_payload() {
    let inner = resource("inner").repeat(1000);
    assert_eq!(only(resource(&inner)).payload, Some(inner));
    let inner = gzip(resource("inner")).repeat(1000);
    assert_eq!(only(gzip_at(0, resource(&inner))).payload, Some(inner));
}

#[test]
fn urls_lose_brackets_and_keep_their_bytes() {
    for (written, url) in [
        (&b"<http://a.example/>"[..], &b"http://a.example/"[..]),
        (b"http://a.example/a b", b"http://a.example/a b"),
        (b"http://a.example/\xE9", b"http://a.example/\xE9"),
        (b"http://a.example/WARC/1.0", b"http://a.example/WARC/1.0"),
    ] {
        let rest = b"\r\nWARC-Type: resource\r\nContent-Length: 0\r\n\r\n";
        assert_eq!(only([b"WARC/1.0\r\nWARC-Target-URI: ", written, rest].concat()).url, url);
    }
}

#[test]
fn dates_have_any_precision_and_a_bad_one_keeps_its_record() {
    const NEW_YEAR: i64 = 1_388_534_400_000_000;
    for (date, micros) in [
        ("2014", Some(0)),
        ("2014-01", Some(0)),
        ("2014-01-02", Some(86_400_000_000)),
        ("2014-01-01T00:01Z", Some(60_000_000)),
        ("2014-01-01T00:00:01", Some(1_000_000)),
        ("2014-01-01T02:00:00+02:00", Some(0)),
        ("2014-01-01T00:00:00.123456789Z", Some(123_456)),
        ("2014-02-32T00:00:00-0100", Some((31 * 24 + 1) * 3_600_000_000)),
        ("2014-04-101T00:00:00Z", Some(100 * 86_400_000_000)),
        ("2014-01-67T00:00:00Z", None),
        ("5088968-01-01T00:00:00Z", None),
        ("", None),
    ] {
        let seen = only(record(&format!("{RESOURCE}WARC-Date: {date}\r\n"), "a"));
        assert_eq!(seen.timestamp.map(|time| time - NEW_YEAR), micros, "{date}");
    }
}

#[test]
fn digests_come_in_many_forms_and_cover_either_body() {
    let is_wrong = |field: &str, digest: &str| {
        let block = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n";
        first(record(&format!("{RESPONSE}WARC-{field}-Digest: {digest}\r\n"), block))
            .has_wrong_digest()
    };
    let stored = <sha1::Sha1 as sha1::Digest>::digest("3\r\nabc\r\n0\r\n\r\n");
    for of_payload in [
        "sha1:VGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5",
        "SHA-1:a9993e364706816aba3e25717850c26c9cd0d89d",
        "md5:900150983cd24fb0d6963f7d28e17f72",
        "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        &format!("sha1:{}", data_encoding::BASE32.encode(&stored)),
    ] {
        assert!(!is_wrong("Payload", of_payload), "{of_payload}");
        assert!(is_wrong("Block", of_payload), "{of_payload}");
    }
    assert!(is_wrong("Payload", "sha1:AGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5"));
    assert!(!is_wrong("Payload", "novel:abc"));
}

#[test]
fn segments_are_joined_across_other_records() {
    let start = "WARC-Record-ID: <a>\r\nWARC-Segment-Number: 1\r\n";
    let start = record(&format!("{RESPONSE}{start}"), "HTTP/1.1 200 OK\r\n\r\none ");
    let next = |more: &str, block| {
        record(&format!("WARC-Type: continuation\r\nWARC-Segment-Origin-ID: <a>\r\n{more}"), block)
    };
    let second = next("WARC-Segment-Number: 2\r\n", "two ");
    let last = next("WARC-Segment-Number: 3\r\nWARC-Segment-Total-Length: 32\r\n", "three");

    let whole = sound([&*start, &resource("x"), &second, &last].concat());
    assert_eq!(whole.payloads(), ["x", "one two three"]);
    assert_eq!(whole.records[3].oddities, [Oddity::Segmented]);
    let partial = sound([start, last].concat());
    assert_eq!(partial.payloads(), ["one "]);
    assert_eq!(partial.records[1].oddities, [Oddity::Segmented, Oddity::SegmentsMissing]);
}

#[test]
fn the_warc_crate_reads_the_sample_the_same() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/sample.warc.gz");
    let file = std::fs::read(path).unwrap();
    let plain = std::io::BufReader::new(flate2::read::MultiGzDecoder::new(&*file));
    let theirs = warc::WarcReader::new(plain).iter_records().map(Result::unwrap).map(|record| {
        let url =
            record.header(warc::WarcHeader::TargetURI).unwrap_or_default().as_bytes().to_vec();
        let time = record.date().timestamp_micros();
        (record.warc_type().to_string(), url, Some(time), record.body().to_vec())
    });
    let ours = sound(&file).records.into_iter();
    let ours = ours.map(|seen| (seen.kind.name().to_owned(), seen.url, seen.timestamp, seen.block));
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
}

#[test]
fn a_record_without_a_type_is_kept_and_reported() {
    use warcset_archive::{DamageKind::NoType, RecordKind};
    let (url, http) =
        ("WARC-Target-URI: http://a.example/\r\n", "Content-Type: application/http\r\n");
    for (fields, block, kind) in [
        (url.to_owned(), "HTTP/1.1 200 OK\r\n\r\na", RecordKind::Response),
        (
            format!("WARC-Type: rgsponse\r\n{http}"),
            "HTTP/1.1 200 OK\r\n\r\na",
            RecordKind::Response,
        ),
        (format!("{url}{http}"), "GET / HTTP/1.1\r\n\r\n", RecordKind::Request),
        (url.to_owned(), "a", RecordKind::Resource),
    ] {
        let contents = read(record(&fields, block));
        assert_eq!((contents.records[0].kind, contents.kinds()), (kind, vec![NoType]));
    }
    assert_eq!(only(record(&format!("WARC-Type: novel\r\n{url}"), "a")).kind, RecordKind::Unknown);
}
