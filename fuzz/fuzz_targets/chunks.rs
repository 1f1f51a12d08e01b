//! Any bytes as a body that claims to be chunked, and then really chunked.
#![no_main]

use warcset_archive::Oddity;
use warcset_fuzz::{PAYLOAD_LIMIT, served};

const HEAD: &[u8] = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let body = &body[..body.len().min(PAYLOAD_LIMIT)];
    let (joined, oddities) = served(&[HEAD, body].concat());
    assert!(joined.len() <= body.len());
    assert!(joined == body || !oddities.contains(&Oddity::NotChunked));

    let mut block = HEAD.to_vec();
    for chunk in body.split_inclusive(|&byte| byte == b';').chain([&[][..]]) {
        block.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    let (joined, oddities) = served(&block);
    assert_eq!(joined, body);
    assert!(!oddities.contains(&Oddity::NotChunked));
});
