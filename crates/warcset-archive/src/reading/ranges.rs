//! The pieces of work that threads share: a range of the file, or a batch of records.

use super::{
    mapper::Mapper,
    sequence::{Mapped, Mapping},
};
use crate::framing::{
    framer::{Framer, Item},
    layout::Layout,
    members::Members,
    search::Search,
    stream::Stream,
};
use std::{io, ops::Range};

/// What a range should hold once decompressed. Weighs the cost of finding its first record
/// against memory: chosen so that the ranges of 32 threads hold 200 MiB if every record is copied.
pub(crate) const RANGE_WEIGHT: u64 = 3 << 20;
/// What a batch holds: chosen to stay in a core's cache between copying and mapping.
const BATCH_WEIGHT: u64 = 512 << 10;
/// What an item is taken to weigh besides its bytes: about the size of a row.
const ITEM_WEIGHT: u64 = 512;
/// A framer that has read further ahead is kept, since a new one would read it all again.
/// Chosen to be well above what one refill leaves over.
const DISPOSABLE_LOOKAHEAD: u64 = 1 << 20;

/// Where reading goes on.
pub(crate) enum Position {
    At(u64),
    /// Where only this framer can go on, such as inside a member.
    Inside(Box<Framer>),
    End,
    Failed(io::Error),
}

/// Consecutive items, and what it took to read them.
pub(crate) struct Run<I> {
    pub items: Vec<I>,
    pub size: RunSize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RunSize {
    /// The memory that the items take if they are copies of their records.
    pub weight: u64,
    /// The decompressed bytes that were passed.
    pub passed: u64,
    /// How far the file has been read.
    pub offset: u64,
}

/// A range that was read from where a record seemed to start.
pub(crate) struct Guess<T> {
    pub start: u64,
    pub run: Run<Mapped<T>>,
    pub end: Position,
    /// The bytes that were decompressed for it, those beyond its end included.
    pub cost: u64,
}

impl<T> Guess<T> {
    /// `None` if no record seems to start in the range.
    pub fn read(
        layout: &Layout,
        range: Range<u64>,
        map: &impl Mapper<Value = T>,
        is_wanted: impl Fn() -> bool,
    ) -> Option<Self> {
        // After an error the range is read again in order, and the error counts then.
        let start = first_record(layout, &range).ok()??;
        Some(Self::read_from(layout, start..range.end, map, is_wanted))
    }

    /// Reads from a record at the range's start to the first that starts at or after its end.
    pub fn read_from(
        layout: &Layout,
        Range { start, end: until }: Range<u64>,
        map: &impl Mapper<Value = T>,
        is_wanted: impl Fn() -> bool,
    ) -> Self {
        let framer = Box::new(Framer::new(layout, start));
        let is_full = |_: &Framer, weight| weight >= 2 * RANGE_WEIGHT || !is_wanted();
        let (run, end, cost) = map_run(framer, until, is_full, map);
        Self { start, run, end, cost }
    }

    /// The memory that it may hold.
    pub fn weight(&self) -> u64 {
        let buffered =
            if let Position::Inside(framer) = &self.end { framer.lookahead() } else { 0 };
        self.run.size.weight + buffered
    }
}

/// Copies the next few items, so that the framer can go on while they are mapped.
pub(crate) fn copy_batch(framer: Box<Framer>, until: u64) -> (Run<Item<'static>>, Position) {
    let (run, end, _) =
        frame(framer, until, |_, weight| weight >= BATCH_WEIGHT, |item| item.into_static());
    (run, end)
}

/// Reads and maps the items before `until`, or fewer. Also gives what that cost.
pub(crate) fn map_run<M: Mapper>(
    framer: Box<Framer>,
    until: u64,
    is_full: impl Fn(&Framer, u64) -> bool,
    mapper: &M,
) -> (Run<Mapped<M::Value>>, Position, u64) {
    let mut mapping = Mapping::new(mapper);
    let (mut run, end, cost) = frame(framer, until, is_full, |item| mapping.map(item));
    mapping.finish(&mut run.items);
    (run, end, cost)
}

fn frame<I>(
    mut framer: Box<Framer>,
    until: u64,
    is_full: impl Fn(&Framer, u64) -> bool,
    mut keep: impl FnMut(Item) -> I,
) -> (Run<I>, Position, u64) {
    let (mut items, mut weight, start) = (Vec::new(), 0, framer.position());
    let end = loop {
        match framer.next() {
            Ok(Some(item)) => {
                weight += item.size() as u64 + ITEM_WEIGHT;
                items.push(keep(item));
            }
            Ok(None) => break Some(Position::End),
            Err(error) => break Some(Position::Failed(error)),
        }
        match framer.resume_offset() {
            Some(offset) if offset >= until && framer.lookahead() <= DISPOSABLE_LOOKAHEAD => {
                break Some(Position::At(offset));
            }
            _ if is_full(&framer, weight) => break None,
            _ => {}
        }
    };
    let size = RunSize { weight, passed: framer.position() - start, offset: framer.offset() };
    let cost = size.passed + framer.lookahead() + framer.wasted();
    (Run { items, size }, end.unwrap_or_else(|| Position::Inside(framer)), cost)
}

/// Where a record seems to start in `range`.
fn first_record(layout: &Layout, range: &Range<u64>) -> io::Result<Option<u64>> {
    let until = range.end.min(layout.size());
    match layout.compression {
        _ if range.start == 0 => Ok(Some(0)),
        Some(compression) => {
            Members::new(layout, compression, range.start).find(range.start, until, true)
        }
        None => {
            // From one byte earlier, to see the line feed before an ARC header.
            let from = range.start - 1;
            let search =
                Stream::new(layout, from).search(from, until, layout.dialect, |_, _| ())?;
            Ok(if let Search::Found(offset) = search { Some(offset) } else { None })
        }
    }
}
