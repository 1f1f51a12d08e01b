//! From a record's block to its payload.

use crate::{
    HttpHead, Oddity, Record, RecordKind, chunked,
    content_coding::{self, Decoded},
    fields::starts_with_ignoring_case,
    limits,
};
use std::borrow::Cow;

/// What a record's block holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Content<'a> {
    /// The head of a request, response or revisit, if the block has one.
    pub http: Option<HttpHead>,
    /// A capture's payload, up to the limit, with chunking and content codings undone.
    pub payload: Option<Cow<'a, [u8]>>,
    /// The payload's whole length. For a coded body past the limit, the length that was seen.
    pub payload_length: u64,
    /// What was unusual about the record.
    pub oddities: Vec<Oddity>,
}

impl Record<'_> {
    /// The HTTP head, if there is one, and the bytes after it. The bytes decide: neither the
    /// URL's scheme nor the record's Content-Type can be trusted to.
    pub(crate) fn split(&self) -> (Option<HttpHead>, &[u8]) {
        let parts = match self.kind() {
            RecordKind::Response | RecordKind::Revisit => HttpHead::of_response(&self.block),
            RecordKind::Request => Some(HttpHead::parse(&self.block)),
            _ => None,
        };
        parts.map_or((None, &self.block), |(head, body)| (Some(head), body))
    }

    /// Parses the block. Where an HTTP field lies about the body, the stored bytes are used.
    pub fn content(&self) -> Content<'_> {
        let (http, body) = self.split();
        let mut oddities = self.oddities.clone();
        if !self.kind().is_capture() || self.kind() == RecordKind::Revisit {
            return Content { http, payload: None, payload_length: 0, oddities };
        }
        let dropped = self.block_length - self.block.len() as u64;
        let mut payload = match &http {
            Some(head) => decode(head, body, dropped, self.payload_limit, &mut oddities),
            None => {
                let is_web = self.url().is_some_and(|url| starts_with_ignoring_case(url, "http"));
                if is_web && self.kind() == RecordKind::Response {
                    oddities.push(Oddity::NoHttpHead);
                }
                Cow::Borrowed(body)
            }
        };
        let is_stored = matches!(payload, Cow::Borrowed(_));
        let payload_length = payload.len() as u64 + if is_stored { dropped } else { 0 };
        if dropped > 0 || payload.len() > self.payload_limit {
            oddities.push(Oddity::PayloadOverLimit);
            match &mut payload {
                Cow::Borrowed(bytes) => *bytes = &bytes[..bytes.len().min(self.payload_limit)],
                Cow::Owned(bytes) => bytes.truncate(self.payload_limit),
            }
        }
        Content { http, payload: Some(payload), payload_length, oddities }
    }
}

fn decode<'a>(
    head: &HttpHead,
    mut stored: &'a [u8],
    dropped: u64,
    limit: usize,
    oddities: &mut Vec<Oddity>,
) -> Cow<'a, [u8]> {
    let mut note = |oddity| {
        if !oddities.contains(&oddity) {
            oddities.push(oddity);
        }
    };
    if !head.terminated {
        note(Oddity::HttpHeadUnterminated);
    }
    let is_chunked =
        head.list("Transfer-Encoding").any(|name| name.eq_ignore_ascii_case(b"chunked"));
    let length = stored.len() as u64 + dropped;
    match head.fields.number("Content-Length") {
        // Many pages begin with a blank line, so only the length can show that this one is stray.
        Some(declared) if stored.starts_with(b"\r\n") && declared == length - 2 => {
            stored = &stored[2..];
            note(Oddity::ExtraCrlf);
        }
        Some(declared) if declared != length && !is_chunked => note(Oddity::HttpLengthMismatch),
        _ => {}
    }
    let mut body = Cow::Borrowed(stored);
    if is_chunked && !stored.is_empty() {
        match chunked::decode(stored) {
            Some((joined, is_whole)) => {
                body = Cow::Owned(joined);
                if !is_whole && dropped == 0 {
                    note(Oddity::ChunksBroken);
                }
            }
            None => note(Oddity::NotChunked),
        }
    }

    let codings = head.list("Content-Encoding").chain(head.list("Transfer-Encoding"));
    let codings: Vec<&[u8]> = codings.filter(|name| !content_coding::is_identity(name)).collect();
    for (depth, name) in codings.iter().rev().enumerate() {
        if body.is_empty() {
            break;
        }
        let decoded = match depth < limits::CONTENT_CODINGS {
            true => content_coding::decode(name, &body, limit),
            false => Decoded::Unsupported,
        };
        match decoded {
            Decoded::Whole(data) => body = Cow::Owned(data),
            Decoded::Partial(data) => {
                body = Cow::Owned(data);
                note(Oddity::ContentCodingBroken);
            }
            Decoded::NotCoded => note(Oddity::NotContentCoded),
            Decoded::Unsupported => {
                note(Oddity::ContentCodingUnsupported);
                break;
            }
        }
    }
    body
}
