//! The request that gives a POST's capture a key of its own.

use super::ledger::hash;
use serde::{Deserialize, Serialize};
use std::{io, ops::ControlFlow};
use warcset_archive::{Event, Part, Record, RecordKind};

/// How far before a capture its request is sought, in turn. No row says where that starts.
const LOOK_BACK: [u64; 3] = [4 << 10, 256 << 10, 16 << 20];

/// A request of another method than GET.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub block: Vec<u8>,
    /// A hash of its method and body.
    pub form: u64,
}

impl Request {
    /// That of the capture at an offset.
    pub fn at(part: &Part, offset: u64) -> io::Result<Option<Self>> {
        first(part, offset, offset)?.map_or(Ok(None), |capture| Self::of(part, &capture))
    }

    /// As indexers pair them: the two records lie side by side, and the second names the first.
    pub fn of(part: &Part, capture: &Record) -> io::Result<Option<Self>> {
        let Some(span) = capture.span().filter(|_| !capture.is_arc()) else { return Ok(None) };
        let names = |second: &Record, first: &Record| {
            second.uris("WARC-Concurrent-To").any(|id| Some(id) == first.uri("WARC-Record-ID"))
        };
        let is_request =
            |it: &Record| it.kind() == RecordKind::Request && it.url() == capture.url();
        let end = span.offset + span.length;
        let mut request =
            first(part, end, end + 1)?.filter(|it| is_request(it) && names(it, capture));
        if request.is_none() && capture.uri("WARC-Concurrent-To").is_some() {
            request = before(part, span.offset)?.filter(|it| is_request(it) && names(capture, it));
        }
        let request = request.filter(|it| !it.block().trim_ascii_start().starts_with(b"GET "));
        Ok(request.map(|request| {
            let (block, head) = (request.block(), request.http_head_bytes().unwrap_or_default());
            let method = block.split(u8::is_ascii_whitespace).next();
            Self { block: block.to_vec(), form: hash((method, &block[head.len()..])) }
        }))
    }
}

/// Reading from `start`, the first record that ends at `end` or later.
fn first(part: &Part, start: u64, end: u64) -> io::Result<Option<Record<'static>>> {
    let (mut found, mut is_over) = (None, false);
    let take = |record: &Record| {
        let is_it = record.span().is_none_or(|span| span.offset + span.length >= end);
        is_it.then(|| record.to_static())
    };
    part.read_from(start, take, |event| {
        if let Event::Record { value, .. } = event {
            (is_over, found) = (value.is_some(), value);
        }
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(found)
}

/// The record before an offset. From the midst of another, the reader finds the next one's start.
fn before(part: &Part, offset: u64) -> io::Result<Option<Record<'static>>> {
    for distance in LOOK_BACK {
        let found = first(part, offset.saturating_sub(distance), offset)?;
        let found = found.filter(|it| it.span().is_some_and(|span| span.offset < offset));
        if found.is_some() || distance >= offset {
            return Ok(found);
        }
    }
    Ok(None)
}
