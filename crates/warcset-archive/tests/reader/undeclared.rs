//! Bodies that are wrapped otherwise than their fields say.

use crate::support::*;
use std::io::Write;
use warcset_archive::Oddity::{self, *};

const TEXT: &str = "<html><p>The same words, the same words, the same words, the same words.</p>";
const GZIP: &str = "Content-Encoding: gzip\r\n";
const CHUNKED: &str = "Transfer-Encoding: chunked\r\n";

fn chunks(body: impl AsRef<[u8]>) -> Vec<u8> {
    let chunk = |data: &[u8]| [format!("{:x}\r\n", data.len()).as_bytes(), data, b"\r\n"].concat();
    body.as_ref().chunks(30).chain([&[][..]]).flat_map(chunk).collect()
}

fn zlib(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn check(fields: &str, body: &[u8], served: &[u8], payload: &str, oddities: &[Oddity]) {
    let record = first(response(fields, body));
    let content = record.content();
    let found = String::from_utf8_lossy(content.payload.as_ref().unwrap());
    assert_eq!((&*found, &*content.oddities), (payload, oddities));
    assert_eq!(content.as_served.as_deref(), Some(served));
}

#[track_caller]
fn left_alone(url: &str, fields: &str, body: &[u8]) {
    let block = [b"HTTP/1.1 200 OK\r\n", fields.as_bytes(), b"\r\n", body].concat();
    let record =
        first(record(&format!("WARC-Type: response\r\nWARC-Target-URI: {url}\r\n"), block));
    let content = record.content();
    let found = (content.payload.as_deref(), content.as_served.as_deref(), &*content.oddities);
    assert_eq!(found, (Some(body), None, &[][..]), "{url} {fields}");
}

#[test]
fn compression_needs_no_field() {
    for body in [gzip(TEXT), zstd(TEXT), zlib(TEXT), gzip(gzip(TEXT))] {
        check("", &body, &body, TEXT, &[UndeclaredContentCoding]);
        check(CHUNKED, &chunks(&body), &body, TEXT, &[UndeclaredContentCoding]);
        check(GZIP, &gzip(&body), &body, TEXT, &[UndeclaredContentCoding]);
    }
    check(GZIP, &zlib(TEXT), &zlib(TEXT), TEXT, &[UndeclaredContentCoding]);
    let cut = &gzip_at(0, TEXT)[..25];
    check("", cut, cut, &TEXT[..10], &[UndeclaredContentCoding, ContentCodingBroken]);
}

#[test]
fn chunks_need_no_field() {
    let body = chunks(TEXT);
    check("", &body, &body, TEXT, &[UndeclaredChunks]);
    check(CHUNKED, &chunks(&body), &body, TEXT, &[UndeclaredChunks]);
    check(GZIP, &gzip(&body), &body, TEXT, &[UndeclaredChunks]);
    for (cut, kept) in [(14, 10), (35, 30), (38, 30), (45, 35)] {
        check("", &body[..cut], &body[..cut], &TEXT[..kept], &[UndeclaredChunks, ChunksBroken]);
    }
}

#[test]
fn a_coding_may_lie_under_undeclared_chunks() {
    let body = chunks(gzip(TEXT));
    check(GZIP, &body, &body, TEXT, &[UndeclaredChunks]);
    check("", &body, &body, TEXT, &[UndeclaredChunks, UndeclaredContentCoding]);
    let body = chunks(b"\x0B\x02\x80hello\x03");
    check("Content-Encoding: br\r\n", &body, &body, "hello", &[UndeclaredChunks]);
}

#[test]
fn a_script_may_print_before_it_compresses() {
    for prefix in ["\n", "\u{FEFF}", "<b>Warning</b>: no such key\n"] {
        let body = [prefix.as_bytes(), &gzip(TEXT)].concat();
        check(GZIP, &body, &body, &format!("{prefix}{TEXT}"), &[TextBeforeContentCoding]);
    }
}

#[test]
fn a_compressed_download_stays_as_it_is() {
    for url in
        ["http://a.example/map.xml.GZ", "http://a.example/a.tgz?v=1", "http://a.example/?f=a.gz&v"]
    {
        left_alone(url, "Content-Type: text/plain\r\n", &gzip(TEXT));
    }
    for fields in [
        "Content-Type: application/x-gzip\r\n",
        "Content-Type: Application/GZIP; charset=binary\r\n",
        "Content-Type: application/tar+gzip\r\n",
        "Content-Disposition: attachment; filename=\"log.gz\"\r\n",
    ] {
        left_alone("http://a.example/get", fields, &gzip(TEXT));
    }
    left_alone("http://a.example/", "", &gzip(noise(1, 2000)));
    left_alone("http://a.example/", "", &gzip(vec![0; 1 << 20]));
}

#[test]
fn a_host_named_like_a_download_is_none() {
    let block = [&b"HTTP/1.1 200 OK\r\n\r\n"[..], &gzip(TEXT)].concat();
    let seen = only(record("WARC-Type: response\r\nWARC-Target-URI: http://www.gz.cn/\r\n", block));
    assert_eq!(seen.payload.unwrap(), TEXT.as_bytes());
}

#[test]
fn text_that_starts_like_a_wrapper_is_text() {
    for text in [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\nHello\r\n\r\n",
        "1\r\n2\r\n3\r\n4\r\n5\r\n",
        "1\n2\n0\n",
        "0\r\n\r\n",
        "2004\r\n<b>A year</b>",
        "face\r\nto face",
        "10\r\nsixteen letters.\r\nand then more",
        "x^2 + y^2 = z^2",
    ] {
        left_alone("http://a.example/", "", text.as_bytes());
    }
}

#[test]
fn wrappers_are_bounded_in_number_and_size() {
    let seen = only(response("", (0..6).fold(TEXT.into(), |body: Vec<u8>, _| gzip(body))));
    assert_eq!(seen.payload.unwrap(), gzip(gzip(TEXT)));
    let bomb = open(response("", gzip(gzip(vec![b'x'; 8 << 20])))).with_payload_limit(100_000);
    let seen = &read_archive(&bomb).records[0];
    assert_eq!(seen.payload.as_ref().unwrap().len(), 100_000);
    assert_eq!(seen.oddities, [UndeclaredContentCoding, PayloadOverLimit]);
}
