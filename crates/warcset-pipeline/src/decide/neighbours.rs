//! Joins a capture to the request and metadata records that stand near it.

use super::{Capture, aside::Standing, row};
use std::collections::VecDeque;
use twox_hash::XxHash3_64;
use warcset_archive::{Fields, Record, RecordKind};
use warcset_tables::Text;

/// How many records before or after its capture a neighbour may stand.
const REACH: usize = 6;

type Read<T> = (Box<Capture<T>>, Option<Standing>);

/// What ties records together, as hashes.
pub(super) struct Ties {
    id: Option<u64>,
    concurrent: Vec<u64>,
    url: Option<u64>,
}

impl Ties {
    fn of(record: &Record) -> Self {
        let concurrent = record
            .uris("WARC-Concurrent-To")
            .chain(record.uris("WARC-Refers-To").filter(|_| record.kind() == RecordKind::Metadata));
        Self {
            id: record.uri("WARC-Record-ID").map(XxHash3_64::oneshot),
            concurrent: concurrent.take(REACH).map(XxHash3_64::oneshot).collect(),
            url: record.url().map(XxHash3_64::oneshot),
        }
    }

    fn are_concurrent(&self, other: &Self) -> bool {
        let names = |a: &Self, b: &Self| b.id.is_some_and(|id| a.concurrent.contains(&id));
        names(self, other) || names(other, self)
    }
}

pub(super) struct Neighbour {
    kind: RecordKind,
    charset: Option<Text>,
}

impl Neighbour {
    pub fn of<T>(record: &Record) -> Seen<T> {
        let kind = record.kind();
        let charset = match kind {
            RecordKind::Request => record
                .content()
                .http
                .and_then(|head| head.fields.get("Accept-Charset").map(row::text)),
            RecordKind::Metadata => {
                let start = &record.block()[..record.block().len().min(16 << 10)];
                // A capture can have several metadata records, and only one with a guess counts.
                let Some(guess) = Fields::parse(start).get("charset-detected").map(row::text)
                else {
                    return Seen::Other;
                };
                Some(guess)
            }
            _ => return Seen::Other,
        };
        Seen::Neighbour(Ties::of(record), Self { kind, charset })
    }
}

pub(super) enum Seen<T> {
    Capture(Ties, Read<T>),
    Neighbour(Ties, Neighbour),
    Other,
}

impl<T> Seen<T> {
    pub fn capture(record: &Record, read: Read<T>) -> Self {
        Self::Capture(Ties::of(record), read)
    }
}

/// The last few records. A capture leaves when it is in the middle.
pub(super) struct Neighbours<T> {
    window: VecDeque<Seen<T>>,
}

impl<T> Default for Neighbours<T> {
    fn default() -> Self {
        Self { window: (0..2 * REACH + 1).map(|_| Seen::Other).collect() }
    }
}

impl<T> Neighbours<T> {
    /// Takes a record, and may give an earlier capture whose neighbours are all known.
    pub fn push(&mut self, index: u64, mut seen: Seen<T>) -> Option<Read<T>> {
        if let Seen::Capture(_, (capture, _)) = &mut seen {
            capture.row.warc_record_index = index as i64;
        }
        self.window.pop_front();
        self.window.push_back(seen);
        if !matches!(self.window[REACH], Seen::Capture(..)) {
            return None;
        }
        let Seen::Capture(ties, mut read) = std::mem::replace(&mut self.window[REACH], Seen::Other)
        else {
            return None;
        };
        let row = &mut read.0.row;
        row.accept_charset = self.claim(&ties, RecordKind::Request);
        row.crawler_charset =
            self.claim(&ties, RecordKind::Metadata).or(row.crawler_charset.take());
        Some(read)
    }

    pub fn finish(mut self) -> impl Iterator<Item = Read<T>> {
        (0..REACH).filter_map(move |_| self.push(0, Seen::Other))
    }

    /// Takes the capture's neighbour of this kind: one tied to it by id, else by URL.
    fn claim(&mut self, capture: &Ties, kind: RecordKind) -> Option<Text> {
        let is_later_capture =
            |seen: &Seen<T>| matches!(seen, Seen::Capture(ties, _) if ties.url == capture.url);
        // Past the next capture of the same URL, neighbours are that one's.
        let until = self.window.iter().position(is_later_capture).unwrap_or(self.window.len());
        let candidates = self.window.iter().enumerate().filter_map(|(at, seen)| match seen {
            Seen::Neighbour(ties, neighbour) if neighbour.kind == kind => Some((at, ties)),
            _ => None,
        });
        let is_anothers = |ties: &Ties| {
            self.window
                .iter()
                .any(|seen| matches!(seen, Seen::Capture(other, _) if other.are_concurrent(ties)))
        };
        let by_id = candidates.clone().find(|(_, ties)| ties.are_concurrent(capture));
        let by_url = || {
            let same = candidates.filter(|&(at, ties)| {
                at < until && ties.url.is_some() && ties.url == capture.url && !is_anothers(ties)
            });
            same.min_by_key(|&(at, _)| (at > REACH, at.abs_diff(REACH)))
        };
        let (at, _) = by_id.or_else(by_url)?;
        match std::mem::replace(&mut self.window[at], Seen::Other) {
            Seen::Neighbour(_, neighbour) => neighbour.charset,
            _ => None,
        }
    }
}
