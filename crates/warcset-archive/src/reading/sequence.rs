//! Hands records over in file order: numbers them, and joins segments.

use super::mapper::Mapper;
use crate::{
    damage::{Damage, Oddity},
    framing::framer::Item,
    record::{Record, RecordKind},
};
use std::collections::VecDeque;

/// How many segmented records may be open at once. Each segment is compared with all of them, and
/// writers that follow the standard have only one.
const OPEN_SEGMENTED: usize = 64;

/// What a reader reports, in file order.
#[derive(Debug)]
pub enum Event<T> {
    /// A record. A segmented one is reported, whole, when its last segment has been read.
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
    Progress(u64),
}

impl<T> Mapped<T> {
    pub fn new(item: Item, map: impl FnOnce(&Record) -> T) -> Self {
        match item {
            Item::Record(record) if record.fields.get("WARC-Segment-Number").is_some() => {
                Self::Segment(Box::new(record.into_static()))
            }
            Item::Record(record) => Self::Value(map(&record)),
            Item::Damage(damage) => Self::Damage(damage),
        }
    }
}

/// Maps the items of one run.
pub(crate) struct Mapping<'a, M: Mapper> {
    mapper: &'a M,
    run: Option<M::Run>,
}

impl<'a, M: Mapper> Mapping<'a, M> {
    pub fn new(mapper: &'a M) -> Self {
        Self { mapper, run: mapper.start() }
    }

    pub fn map(&mut self, item: Item) -> Mapped<M::Value> {
        Mapped::new(item, |record| self.mapper.map(record, self.run.as_mut()))
    }

    pub fn finish(self, items: &mut [Mapped<M::Value>]) {
        let first = items.iter_mut().find(|item| matches!(item, Mapped::Value(_)));
        if let (Some(run), Some(Mapped::Value(first))) = (self.run, first) {
            self.mapper.finish(run, first);
        }
    }
}

struct Open {
    index: u64,
    record: Record<'static>,
    segments: u64,
}

/// Turns items into events. After each `push`, `pop` gives the records that it closed.
#[derive(Default)]
pub(crate) struct Sequencer {
    index: u64,
    /// Segmented records that wait for more, and those that are ready, oldest first.
    open: Vec<Open>,
    closed: VecDeque<Open>,
}

impl Sequencer {
    pub fn push<T>(&mut self, item: Mapped<T>, map: impl Fn(&Record) -> T) -> Option<Event<T>> {
        let index = self.index;
        self.index += u64::from(matches!(item, Mapped::Value(_) | Mapped::Segment(_)));
        match item {
            Mapped::Value(value) => Some(Event::Record { index, value }),
            Mapped::Damage(damage) => Some(Event::Damage(damage)),
            Mapped::Progress(offset) => Some(Event::Progress(offset)),
            Mapped::Segment(record) => {
                let is_continuation = record.kind() == RecordKind::Continuation;
                let event = is_continuation.then(|| Event::Record { index, value: map(&record) });
                self.add_segment(index, *record);
                event
            }
        }
    }

    pub fn pop<T>(&mut self, map: impl Fn(&Record) -> T) -> Option<Event<T>> {
        let Open { index, record, .. } = self.closed.pop_front()?;
        Some(Event::Record { index, value: map(&record) })
    }

    /// Closes the records whose last segments never came.
    pub fn finish(&mut self) {
        (0..self.open.len()).for_each(|_| self.close(0, false));
    }

    fn add_segment(&mut self, index: u64, record: Record<'static>) {
        let is_last = record.fields.get("WARC-Segment-Total-Length").is_some();
        let limit = record.payload_limit;
        let continues = |open: &Open| {
            open.record.uri("WARC-Record-ID") == record.uri("WARC-Segment-Origin-ID")
                && record.fields.number("WARC-Segment-Number") == Some(open.segments + 1)
        };
        if record.kind() != RecordKind::Continuation {
            self.open.push(Open { index, record, segments: 1 });
            if is_last {
                self.close(self.open.len() - 1, true);
            }
        } else if let Some(at) = self.open.iter().position(continues) {
            let Open { record: whole, segments, .. } = &mut self.open[at];
            let room = limit.saturating_sub(whole.block.len()).min(record.block.len());
            whole.block.to_mut().extend_from_slice(&record.block[..room]);
            whole.block_length += record.block_length;
            *segments += 1;
            if whole.oddities.is_empty() {
                whole.oddities = record.oddities;
            }
            if is_last {
                self.close(at, true);
            }
        }
        let held = |open: &[Open]| open.iter().map(|open| open.record.block.len()).sum::<usize>();
        while self.open.len() > OPEN_SEGMENTED || (self.open.len() > 1 && held(&self.open) > limit)
        {
            self.close(0, false);
        }
    }

    fn close(&mut self, at: usize, is_whole: bool) {
        let mut closed = self.open.remove(at);
        closed.record.oddities.push(Oddity::Segmented);
        if !is_whole {
            closed.record.oddities.push(Oddity::SegmentsMissing);
        }
        self.closed.push_back(closed);
    }
}
