//! From a record's block to its payload.

use super::{Record, RecordKind};
use crate::{
    damage::Oddity,
    http::{
        chunked,
        content_coding::{self, Decoded},
        head::HttpHead,
        undeclared::Served,
    },
    limits,
    syntax::fields::starts_with_ignoring_case,
};
use std::borrow::Cow;

/// What a record's block holds.
#[derive(Clone, Debug)]
pub struct Content<'a> {
    /// The head of a request, response or revisit, if the block has one.
    pub http: Option<HttpHead>,
    /// A capture's payload, up to the limit, with chunking and content codings undone, declared or not.
    pub payload: Option<Cow<'a, [u8]>>,
    /// The body with only what its fields declare undone, as a browser has it. `None` if that is
    /// the payload.
    pub as_served: Option<Cow<'a, [u8]>>,
    /// The payload's whole length. For a coded body past the limit, the length that was seen.
    pub payload_length: u64,
    /// What was unusual about the record.
    pub oddities: Vec<Oddity>,
}

impl<'a> Content<'a> {
    /// What a body that is in no archive holds, with a payload of up to `limit` bytes. With a
    /// `content_type` it is a response's body, and loses its undeclared wrappers as a record's does.
    pub fn of_body(
        body: &'a [u8],
        url: Option<&str>,
        content_type: Option<&str>,
        limit: usize,
    ) -> Self {
        let (url, mut oddities) = (url.unwrap_or_default().as_bytes(), Vec::new());
        let unwrapped = content_type.map(str::as_bytes).and_then(|content_type| {
            Served { url, content_type, disposition: b"", body, unmet: &[], codings: 0 }
                .unwrapped(limit, &mut oddities)
        });
        let as_served = unwrapped.is_some().then_some(body.into());
        let payload = unwrapped.map_or(Cow::Borrowed(body), Cow::Owned);
        let payload_length = payload.len() as u64;
        Content { http: None, payload: Some(payload), as_served, payload_length, oddities }
            .cut_to(limit, body.len() > limit)
    }

    fn cut_to(mut self, limit: usize, is_cut: bool) -> Self {
        if is_cut || self.payload.as_ref().is_some_and(|payload| payload.len() > limit) {
            self.oddities.push(Oddity::PayloadOverLimit);
        }
        for body in self.as_served.iter_mut().chain(&mut self.payload) {
            match body {
                Cow::Borrowed(bytes) => *bytes = &bytes[..bytes.len().min(limit)],
                Cow::Owned(bytes) => bytes.truncate(limit),
            }
        }
        self
    }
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

    /// The head of a request, response or revisit. The body is not touched.
    pub fn http_head(&self) -> Option<HttpHead> {
        self.split().0
    }

    /// The bytes of that head as stored, with its blank line and any interim responses before it.
    pub fn http_head_bytes(&self) -> Option<&[u8]> {
        let (head, body) = self.split();
        head.map(|_| &self.block[..self.block.len() - body.len()])
    }

    /// Parses the block. Where an HTTP field lies about the body, the stored bytes are used.
    pub fn content(&self) -> Content<'_> {
        let (http, body) = self.split();
        let mut oddities = self.oddities.clone();
        if !self.kind().is_capture() || self.kind() == RecordKind::Revisit {
            return Content { http, payload: None, as_served: None, payload_length: 0, oddities };
        }
        let dropped = self.block_length - self.block.len() as u64;
        let (payload, as_served) = match &http {
            Some(head) => self.decode(head, body, &mut oddities),
            None => {
                let is_web = self.url().is_some_and(|url| starts_with_ignoring_case(url, "http"));
                if is_web && self.kind() == RecordKind::Response {
                    oddities.push(Oddity::NoHttpHead);
                }
                (Cow::Borrowed(body), None)
            }
        };
        let is_stored = matches!(payload, Cow::Borrowed(_));
        let payload_length = payload.len() as u64 + if is_stored { dropped } else { 0 };
        Content { http, payload: Some(payload), as_served, payload_length, oddities }
            .cut_to(self.payload_limit, dropped > 0)
    }

    /// The payload, and the body as it was served if that differs.
    fn decode<'a>(
        &self,
        head: &HttpHead,
        stored: &'a [u8],
        oddities: &mut Vec<Oddity>,
    ) -> (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>) {
        let dropped = self.block_length - self.block.len() as u64;
        let mut body = unframe(head, stored, dropped, oddities);
        let codings = head.list("Content-Encoding").chain(head.list("Transfer-Encoding"));
        let codings: Vec<_> = codings.filter(|name| !content_coding::is_identity(name)).collect();
        let mut unmet = Vec::new();
        for (depth, &name) in codings.iter().rev().enumerate() {
            if body.is_empty() {
                break;
            }
            let decoded = match depth < limits::CONTENT_CODINGS {
                true => content_coding::decode(name, &body, self.payload_limit),
                false => Decoded::Unsupported,
            };
            match decoded {
                Decoded::Whole(data) => body = Cow::Owned(data),
                Decoded::Partial(data) => {
                    body = Cow::Owned(data);
                    Oddity::ContentCodingBroken.add_to(oddities);
                }
                Decoded::NotCoded => {
                    unmet.push(name);
                    Oddity::NotContentCoded.add_to(oddities);
                }
                Decoded::Unsupported => {
                    Oddity::ContentCodingUnsupported.add_to(oddities);
                    return (body, None);
                }
            }
        }
        let served = Served {
            url: self.url().unwrap_or_default(),
            content_type: head.fields.get("Content-Type").unwrap_or_default(),
            disposition: head.fields.get("Content-Disposition").unwrap_or_default(),
            body: &body,
            unmet: &unmet,
            codings: codings.len() - unmet.len(),
        };
        match served.unwrapped(self.payload_limit, oddities) {
            Some(payload) => (Cow::Owned(payload), Some(body)),
            None => (body, None),
        }
    }
}

/// The body without its declared chunks. `dropped` bytes of it were past the limit.
fn unframe<'a>(
    head: &HttpHead,
    mut stored: &'a [u8],
    dropped: u64,
    oddities: &mut Vec<Oddity>,
) -> Cow<'a, [u8]> {
    if !head.terminated {
        oddities.push(Oddity::HttpHeadUnterminated);
    }
    let is_chunked =
        head.list("Transfer-Encoding").any(|name| name.eq_ignore_ascii_case(b"chunked"));
    let length = stored.len() as u64 + dropped;
    match head.fields.number("Content-Length") {
        // Many pages begin with a blank line, so only the length can show that this one is stray.
        Some(declared) if stored.starts_with(b"\r\n") && declared == length - 2 => {
            stored = &stored[2..];
            oddities.push(Oddity::ExtraCrlf);
        }
        Some(declared) if declared != length && !is_chunked => {
            oddities.push(Oddity::HttpLengthMismatch);
        }
        _ => {}
    }
    if !is_chunked || stored.is_empty() {
        return Cow::Borrowed(stored);
    }
    let Some((joined, is_whole)) = chunked::decode(stored) else {
        oddities.push(Oddity::NotChunked);
        return Cow::Borrowed(stored);
    };
    if !is_whole && dropped == 0 {
        oddities.push(Oddity::ChunksBroken);
    }
    Cow::Owned(joined)
}
