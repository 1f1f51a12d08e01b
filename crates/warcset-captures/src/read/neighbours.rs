//! Joins a capture to the request and metadata records that stand near it.

use super::header::text;
use compact_str::CompactString;
use smallvec::SmallVec;
use std::collections::VecDeque;
use twox_hash::XxHash3_64;
use warcset_archive::{Fields, Record, RecordKind};
use warcset_tables::Text;

/// How many records before or after its capture a neighbour may stand.
const REACH: usize = 6;

/// What a capture's neighbours say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbours {
    pub accept_charset: Option<CompactString>,
    pub crawler_charset: Option<CompactString>,
}

impl Neighbours {
    pub fn heap_bytes(&self) -> usize {
        self.accept_charset.iter().chain(&self.crawler_charset).map(|value| value.len()).sum()
    }

    /// `accept_charset` and `crawler_charset`.
    pub fn into_columns(self) -> [Option<Text>; 2] {
        [self.accept_charset, self.crawler_charset].map(|value| value.map(Text::from))
    }
}

/// What ties records together, as hashes.
pub(super) struct Ties {
    id: Option<u64>,
    concurrent: SmallVec<[u64; 2]>,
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
    charset: Option<CompactString>,
}

impl Neighbour {
    pub fn of<T>(record: &Record) -> Seen<T> {
        let (kind, value) = (record.kind(), |bytes: &[u8]| CompactString::from(text(bytes)));
        let charset = match kind {
            RecordKind::Request => {
                let head = may_name_charset(record.block()).then(|| record.http_head()).flatten();
                head.and_then(|head| head.fields.get("Accept-Charset").map(value))
            }
            RecordKind::Metadata => {
                let start = &record.block()[..record.block().len().min(16 << 10)];
                // A capture can have several metadata records, and only one with a guess counts.
                let fields = may_name_charset(start).then(|| Fields::parse(start));
                let Some(guess) = fields.and_then(|it| it.get("charset-detected").map(value))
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

/// False for most, whose fields need not then be read.
fn may_name_charset(block: &[u8]) -> bool {
    let is_at = |hyphen: usize, word: &[u8]| {
        block
            .get(hyphen + 1..hyphen + 1 + word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    memchr::memchr_iter(b'-', block).any(|at| is_at(at, b"charset") || is_at(at, b"detected"))
}

pub(super) enum Seen<T> {
    Capture(Ties, T),
    Neighbour(Ties, Neighbour),
    Other,
}

impl<T> Seen<T> {
    pub fn capture(record: &Record, capture: T) -> Self {
        Self::Capture(Ties::of(record), capture)
    }
}

/// The last few records. A capture leaves when it is in the middle.
pub(super) struct Window<T> {
    records: VecDeque<Seen<T>>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self { records: (0..2 * REACH + 1).map(|_| Seen::Other).collect() }
    }
}

impl<T> Window<T> {
    /// Takes a record, and may give an earlier capture whose neighbours are all known.
    pub fn push(&mut self, seen: Seen<T>) -> Option<(T, Neighbours)> {
        self.records.pop_front();
        self.records.push_back(seen);
        if !matches!(self.records[REACH], Seen::Capture(..)) {
            return None;
        }
        let Seen::Capture(ties, capture) = std::mem::replace(&mut self.records[REACH], Seen::Other)
        else {
            return None;
        };
        let accept_charset = self.claim(&ties, RecordKind::Request);
        let crawler_charset = self.claim(&ties, RecordKind::Metadata);
        Some((capture, Neighbours { accept_charset, crawler_charset }))
    }

    /// The next of the captures that are left when the records have ended.
    pub fn drain(&mut self) -> Option<(T, Neighbours)> {
        (0..REACH).find_map(|_| self.push(Seen::Other))
    }

    /// Takes the capture's neighbour of this kind: one tied to it by id, else by URL.
    fn claim(&mut self, capture: &Ties, kind: RecordKind) -> Option<CompactString> {
        let is_later_capture =
            |seen: &Seen<T>| matches!(seen, Seen::Capture(ties, _) if ties.url == capture.url);
        let candidates = self.records.iter().enumerate().filter_map(|(at, seen)| match seen {
            Seen::Neighbour(ties, neighbour) if neighbour.kind == kind => Some((at, ties)),
            _ => None,
        });
        let is_anothers = |ties: &Ties| {
            self.records
                .iter()
                .any(|seen| matches!(seen, Seen::Capture(other, _) if other.are_concurrent(ties)))
        };
        candidates.clone().next()?;
        let by_id = candidates.clone().find(|(_, ties)| ties.are_concurrent(capture));
        let by_url = || {
            // Past the next capture of the same URL, neighbours are that one's.
            let until = self.records.iter().position(is_later_capture).unwrap_or(usize::MAX);
            let same = candidates.filter(|&(at, ties)| {
                at < until && ties.url.is_some() && ties.url == capture.url && !is_anothers(ties)
            });
            same.min_by_key(|&(at, _)| (at > REACH, at.abs_diff(REACH)))
        };
        let (at, _) = by_id.or_else(by_url)?;
        match std::mem::replace(&mut self.records[at], Seen::Other) {
            Seen::Neighbour(_, neighbour) => neighbour.charset,
            _ => None,
        }
    }
}
