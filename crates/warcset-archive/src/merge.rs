//! Hands records over in file order: numbers them, and joins segments.

use crate::{Damage, Oddity, Record, RecordKind, framer::Item};
use std::ops::ControlFlow;

/// How many segmented records may be open at once.
const OPEN_SEGMENTED: usize = 64;

/// What a reader reports, in file order.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<T> {
    /// A record. A segmented one is reported, whole, when its last segment has been read.
    #[non_exhaustive]
    Record {
        /// Its position among all records read, from 0.
        index: u64,
        /// What the caller made of it.
        value: T,
    },
    /// A stretch that was lost or is suspect.
    Damage(Damage),
    /// The file has been read up to this offset.
    Progress(u64),
}

/// An item that a worker has done all it can with.
pub(crate) enum Mapped<T> {
    Value(T),
    Segment(Box<Record<'static>>),
    Damage(Damage),
}

impl<T> Mapped<T> {
    pub fn new(item: Item, map: impl Fn(&Record) -> T) -> Self {
        match item {
            Item::Record(record) if record.fields.get("WARC-Segment-Number").is_some() => {
                Self::Segment(Box::new(record.to_static()))
            }
            Item::Record(record) => Self::Value(map(&record)),
            Item::Damage(damage) => Self::Damage(damage),
        }
    }
}

struct Open {
    index: u64,
    record: Record<'static>,
    segments: u64,
}

pub(crate) struct Merger<'a, M, S> {
    map: &'a M,
    sink: S,
    index: u64,
    open: Vec<Open>,
}

impl<'a, T, M, S> Merger<'a, M, S>
where
    M: Fn(&Record) -> T,
    S: FnMut(Event<T>) -> ControlFlow<()>,
{
    pub fn new(map: &'a M, sink: S) -> Self {
        Self { map, sink, index: 0, open: Vec::new() }
    }

    pub fn progress(&mut self, offset: u64) -> ControlFlow<()> {
        (self.sink)(Event::Progress(offset))
    }

    pub fn push(&mut self, item: Mapped<T>) -> ControlFlow<()> {
        let index = self.index;
        self.index += u64::from(!matches!(item, Mapped::Damage(_)));
        match item {
            Mapped::Value(value) => (self.sink)(Event::Record { index, value }),
            Mapped::Damage(damage) => (self.sink)(Event::Damage(damage)),
            Mapped::Segment(record) => self.segment(index, *record),
        }
    }

    /// Reports the records whose last segments never came.
    pub fn finish(&mut self) -> ControlFlow<()> {
        (0..self.open.len()).try_for_each(|_| self.close(0, false))
    }

    fn segment(&mut self, index: u64, record: Record<'static>) -> ControlFlow<()> {
        let is_last = record.fields.get("WARC-Segment-Total-Length").is_some();
        let limit = record.payload_limit;
        if record.kind() != RecordKind::Continuation {
            self.open.push(Open { index, record, segments: 1 });
            if is_last {
                self.close(self.open.len() - 1, true)?;
            }
        } else {
            (self.sink)(Event::Record { index, value: (self.map)(&record) })?;
            let continues = |open: &Open| {
                open.record.uri("WARC-Record-ID") == record.uri("WARC-Segment-Origin-ID")
                    && record.fields.number("WARC-Segment-Number") == Some(open.segments + 1)
            };
            if let Some(at) = self.open.iter().position(continues) {
                let Open { record: whole, segments, .. } = &mut self.open[at];
                let room = limit.saturating_sub(whole.block.len()).min(record.block.len());
                whole.block.to_mut().extend_from_slice(&record.block[..room]);
                whole.block_length += record.block_length;
                *segments += 1;
                if whole.oddities.is_empty() {
                    whole.oddities = record.oddities;
                }
                if is_last {
                    self.close(at, true)?;
                }
            }
        }
        let held = |open: &[Open]| open.iter().map(|open| open.record.block.len()).sum::<usize>();
        while self.open.len() > OPEN_SEGMENTED || (self.open.len() > 1 && held(&self.open) > limit)
        {
            self.close(0, false)?;
        }
        ControlFlow::Continue(())
    }

    fn close(&mut self, at: usize, is_whole: bool) -> ControlFlow<()> {
        let Open { index, mut record, .. } = self.open.remove(at);
        record.oddities.push(Oddity::Segmented);
        if !is_whole {
            record.oddities.push(Oddity::SegmentsMissing);
        }
        (self.sink)(Event::Record { index, value: (self.map)(&record) })
    }
}
