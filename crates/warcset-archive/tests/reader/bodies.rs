use crate::support::*;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use std::io::Read;
use warcset_archive::Oddity::{self, *};

const TEXT: &str = "<p>The same words, the same words, the same words, the same words.</p>";
const CHUNKED: &str = "Transfer-Encoding: chunked\r\n";

#[track_caller]
fn check(fields: &str, body: impl AsRef<[u8]>, payload: &str, oddities: &[Oddity]) {
    let seen = only(response(fields, body));
    let found = String::from_utf8_lossy(seen.payload.as_ref().unwrap());
    assert_eq!((&*found, &*seen.oddities), (payload, oddities));
}

fn coded(coding: &str) -> String {
    format!("Content-Encoding: {coding}\r\n")
}

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn the_bytes_say_whether_there_is_an_http_head() {
    for (block, status, payload, oddities) in [
        ("SSH-2.0-Server\r\n", None, "SSH-2.0-Server\r\n", &[NoHttpHead][..]),
        ("HTTP is a protocol\n\nhi", None, "HTTP is a protocol\n\nhi", &[NoHttpHead]),
        ("HTTP 502\r\n\r\nhi", Some(502), "hi", &[]),
        ("HTTPS/1.1 200 OK\r\n\r\nhi", Some(200), "hi", &[]),
        ("HTTP/1.1 0\r\n\r\nhi", Some(0), "hi", &[]),
        ("HTTP/1.1 200 OK\nA: b\n\nhi", Some(200), "hi", &[]),
        ("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 404 No\r\n\r\nhi", Some(404), "hi", &[]),
        ("HTTP/1.1 200 OK\r\nA: b\r\n", Some(200), "", &[HttpHeadUnterminated]),
        ("HTTP/1.1 200 OK\r\nA: b\r\n<p>hi", Some(200), "<p>hi", &[HttpHeadUnterminated]),
    ] {
        let seen = only(record(RESPONSE, block));
        assert_eq!((seen.status, &*seen.oddities), (status, oddities), "{block}");
        assert_eq!(seen.payload.unwrap(), payload.as_bytes());
    }
}

#[test]
fn neither_the_scheme_nor_the_type_says_so() {
    let block = "HTTP/1.1 200 OK\r\n\r\nhi";
    let file = "WARC-Type: response\r\nWARC-Target-URI: file:///a\r\nContent-Type: text/html\r\n";
    assert_eq!(sound(record(file, block)).payloads(), ["hi"]);
    assert_eq!(sound(resource(block)).payloads(), [block]);
    let dns = only(record("WARC-Type: response\r\nWARC-Target-URI: dns:a.example\r\n", "1999\na"));
    assert_eq!((dns.payload.unwrap(), dns.oddities), (b"1999\na".into(), vec![]));
}

#[test]
fn a_request_needs_no_version_or_blank_line() {
    let request = first(record("WARC-Type: request\r\n", "GET /\r\nAccept-Charset : koi8-r"));
    assert_eq!(request.content().http.unwrap().fields.get("accept-charset").unwrap(), b"koi8-r");
}

#[test]
fn a_revisit_has_a_head_or_none_and_no_payload() {
    let fields = "WARC-Type: revisit\r\nWARC-Truncated: length\r\n";
    for (block, status) in [("", None), ("HTTP/1.1 304 Not Modified\r\n\r\n", Some(304))] {
        let seen = only(record(fields, block));
        assert_eq!((seen.status, seen.payload), (status, None));
    }
}

#[test]
fn chunks_are_joined() {
    check(CHUNKED, "2;a=b\r\nab\r\nA \r\n0123456789\r\n0\r\nA: b\r\n\r\n", "ab0123456789", &[]);
    check(CHUNKED, "2\r\nab\r\n00000000\r\n\r", "ab", &[]);
    check("Transfer-Encoding : Chunked\r\n", "2\nab\n0\n\n", "ab", &[]);
    check(CHUNKED, "0\r\n\r\n", "", &[]);
    check(CHUNKED, "2\r\nab\r\n9\r\ncd", "abcd", &[ChunksBroken]);
}

#[test]
fn stored_bytes_are_used_where_a_field_lies() {
    for body in [TEXT, "face\nto face", "0\nis a number", "2\r\n3 go"] {
        check(CHUNKED, body, body, &[NotChunked]);
    }
    for coding in ["gzip", "deflate", "br", "zstd", "utf-8"] {
        check(&coded(coding), TEXT, TEXT, &[NotContentCoded]);
    }
    for stale in ["X-Crawler-Content-Encoding: gzip\r\n", "x-orig-content-encoding: br\r\n"] {
        check(stale, TEXT, TEXT, &[]);
    }
}

#[test]
fn content_codings_are_undone() {
    let level = flate2::Compression::default();
    check(&coded("gzip"), gzip(TEXT), TEXT, &[]);
    check(&coded("X-GZIP"), [gzip("a"), gzip("b")].concat(), "ab", &[]);
    check(&coded("deflate"), all(ZlibEncoder::new(TEXT.as_bytes(), level)), TEXT, &[]);
    check(&coded("deflate"), all(DeflateEncoder::new(TEXT.as_bytes(), level)), TEXT, &[]);
    check(&coded("br"), b"\x0B\x02\x80hello\x03", "hello", &[]);
    check(&coded("zstd"), zstd(TEXT), TEXT, &[]);
    check(&coded("gzip, zstd"), zstd(gzip(TEXT)), TEXT, &[]);
    check(&coded("identity, none"), TEXT, TEXT, &[]);
    check(&coded("sdch"), TEXT, TEXT, &[ContentCodingUnsupported]);
    let body = gzip(TEXT);
    let chunks = [format!("{:x}\r\n", body.len()).as_bytes(), &body, b"\r\n0\r\n\r\n"].concat();
    check(&(coded("gzip") + CHUNKED), chunks, TEXT, &[]);
}

#[test]
fn a_cut_gzip_body_gives_its_start() {
    check(&coded("gzip"), &gzip_at(0, TEXT)[..25], &TEXT[..10], &[ContentCodingBroken]);
}

#[test]
fn only_four_codings_are_undone() {
    let seen = only(response(&coded("gzip").repeat(5), gzip(gzip(gzip(gzip(gzip(TEXT)))))));
    assert_eq!((seen.payload, seen.oddities), (Some(gzip(TEXT)), vec![ContentCodingUnsupported]));
}

#[test]
fn the_http_length_never_frames() {
    check("Content-Length: 1\r\n", "abc", "abc", &[HttpLengthMismatch]);
    check("Content-Length: 9\r\n", "abc", "abc", &[HttpLengthMismatch]);
    check("Content-Length: -1\r\n", "abc", "abc", &[]);
}

#[test]
fn a_leading_crlf_is_dropped_only_when_the_length_shows_it_to_be_stray() {
    check("Content-Length: 3\r\n", "\r\nabc", "abc", &[ExtraCrlf]);
    check("Content-Length: 5\r\n", "\r\nabc", "\r\nabc", &[]);
    check("", "\r\nabc", "\r\nabc", &[]);
}
