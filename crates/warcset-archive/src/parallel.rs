//! One file on many cores.
//!
//! Each worker takes a range of the file and guesses where its first record starts. Its work is
//! accepted only if the range before ended exactly there, and is otherwise done again, so the
//! events are those of one reader going from start to end. No worker waits for another: whoever
//! finishes the oldest range merges it and starts new ones.

use crate::{
    Event, Part, Record,
    boundary::Search,
    framer::{Framer, Item},
    members::Members,
    merge::{Mapped, Merger},
    stream::Stream,
};
use rayon::{ScopeFifo, prelude::*};
use std::{
    collections::BTreeMap,
    io,
    ops::ControlFlow,
    sync::{Mutex, MutexGuard, PoisonError},
};

const RANGE: u64 = 1 << 20;
/// A worker that cannot reach its range's end within these hands its framer to the merger.
const RANGE_ITEMS: usize = 32 << 10;
const RANGE_OVERSHOOT: u64 = RANGE;
/// What is copied out of a member that holds many records, to be shared among workers.
const COPIED_BYTES: usize = 4 << 20;
const COPIED_ITEMS: usize = 4 << 10;

/// Why reading stops: the end of the file or the sink's wish, or else an error.
type Stop = io::Result<()>;

enum Position<'a> {
    At(u64),
    /// Inside a member, where only this framer can go on.
    Inside(Box<Framer<'a>>),
    End,
}

struct Guess<'a, T> {
    start: u64,
    items: Vec<Mapped<T>>,
    end: Position<'a>,
}

struct Queue<'a, T> {
    done: BTreeMap<u64, Option<Guess<'a, T>>>,
    /// The range to merge next, and the first that has not been started.
    oldest: u64,
    unstarted: u64,
    merging: bool,
    stop: Option<Stop>,
}

struct Job<'a, T, M, S> {
    part: &'a Part,
    map: &'a M,
    range: u64,
    queue: Mutex<Queue<'a, T>>,
    /// With the offset up to which it has merged. Only the merging worker locks it.
    merger: Mutex<(Merger<'a, M, S>, u64)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Part {
    /// Reads every record, on the current rayon pool.
    ///
    /// `map` runs on any thread, and may see records that turn out to be part of a payload.
    /// `sink` gets the values of the real ones in file order, and can stop the reading.
    pub fn read<T: Send>(
        &self,
        map: impl Fn(&Record) -> T + Sync,
        sink: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        if rayon::current_num_threads() == 1 {
            return self.read_from(0, map, sink);
        }
        // Smaller files are cut finer, so that they too keep every core busy.
        let range = (self.size() / 16).clamp(RANGE / 64, RANGE);
        let queue =
            Queue { done: BTreeMap::new(), oldest: 0, unstarted: 0, merging: false, stop: None };
        let merger = Mutex::new((Merger::new(&map, sink), 0));
        let job = Job { part: self, map: &map, range, queue: Mutex::new(queue), merger };
        rayon::in_place_scope_fifo(|scope| job.start_ranges(scope, &mut lock(&job.queue)));
        lock(&job.queue).stop.take().unwrap_or(Ok(()))
    }

    /// Reads on this thread, from the record or member at `offset`. Indexes count from there.
    pub fn read_from<T>(
        &self,
        offset: u64,
        map: impl Fn(&Record) -> T,
        sink: impl FnMut(Event<T>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut framer = Framer::new(self, offset.min(self.size()));
        let mut merger = Merger::new(&map, sink);
        let mut reported = offset;
        while let Some(item) = framer.next()? {
            if merger.push(Mapped::new(item, &map)).is_break() {
                return Ok(());
            }
            if framer.offset() > reported + RANGE {
                reported = framer.offset();
                if merger.progress(reported).is_break() {
                    return Ok(());
                }
            }
        }
        let _ = merger.finish();
        Ok(())
    }

    /// Where a record seems to start in `from..until`.
    fn guess_start(&self, from: u64, until: u64) -> io::Result<Option<u64>> {
        match self.compression {
            _ if from == 0 => Ok(Some(0)),
            Some(compression) => Members::new(self, compression, from).find(from, until, true),
            // From one byte earlier, to see the line feed before an ARC header.
            None => match Stream::new(self, from - 1).search(
                from - 1,
                until,
                self.dialect,
                |_, _| (),
            )? {
                Search::Found(offset) => Ok(Some(offset)),
                _ => Ok(None),
            },
        }
    }
}

impl<'a, T, M, S> Job<'a, T, M, S>
where
    T: Send,
    M: Fn(&Record) -> T + Sync,
    S: FnMut(Event<T>) -> ControlFlow<()> + Send,
{
    /// The last range has no end, so that its reader reaches the end of the file.
    fn end_of(&self, range: u64) -> u64 {
        Some((range + 1) * self.range).filter(|&end| end < self.part.size()).unwrap_or(u64::MAX)
    }

    fn last_range(&self) -> u64 {
        self.part.size().saturating_sub(1) / self.range
    }

    fn start_ranges<'s>(&'s self, scope: &ScopeFifo<'s>, queue: &mut Queue<'a, T>) {
        let ahead = 2 * rayon::current_num_threads() as u64 + 2;
        let until = (queue.oldest + ahead).min(self.last_range() + 1);
        for range in queue.unstarted.max(queue.oldest)..until {
            scope.spawn_fifo(move |scope| self.work(scope, range));
            queue.unstarted = range + 1;
        }
    }

    fn work<'s>(&'s self, scope: &ScopeFifo<'s>, range: u64) {
        let is_wanted = |queue: &Queue<T>| queue.stop.is_none() && range >= queue.oldest;
        if !is_wanted(&lock(&self.queue)) {
            return;
        }
        // After an error the range is read again in order, and the error counts then.
        let guess = self.guess(range).ok().flatten();
        let mut queue = lock(&self.queue);
        if !is_wanted(&queue) {
            return;
        }
        queue.done.insert(range, guess);
        if std::mem::replace(&mut queue.merging, true) {
            return;
        }
        loop {
            let oldest = queue.oldest;
            let Some(guess) = queue.done.remove(&oldest) else { break };
            drop(queue);
            let merged = self.merge(oldest, guess);
            queue = lock(&self.queue);
            match merged {
                ControlFlow::Continue(offset) => {
                    queue.oldest = (offset / self.range).min(self.last_range());
                    let oldest = queue.oldest;
                    queue.done.retain(|&range, _| range >= oldest);
                    self.start_ranges(scope, &mut queue);
                }
                ControlFlow::Break(stop) => return queue.stop = Some(stop),
            }
        }
        queue.merging = false;
    }

    fn guess(&self, range: u64) -> io::Result<Option<Guess<'a, T>>> {
        let until = self.end_of(range);
        let Some(start) = self.part.guess_start(range * self.range, until.min(self.part.size()))?
        else {
            return Ok(None);
        };
        let mut framer = Framer::new(self.part, start);
        let mut items = Vec::new();
        let end = loop {
            let Some(item) = framer.next()? else { break Position::End };
            items.push(Mapped::new(item, self.map));
            let is_far = framer.offset() > until.saturating_add(RANGE_OVERSHOOT);
            // Segments keep their blocks, so they must not pile up.
            let is_heavy =
                items.len() >= RANGE_ITEMS || matches!(items.last(), Some(Mapped::Segment(_)));
            match framer.resume_offset() {
                Some(offset) if offset >= until => break Position::At(offset),
                _ if is_far || is_heavy => break Position::Inside(Box::new(framer)),
                _ => {}
            }
        };
        Ok(Some(Guess { start, items, end }))
    }

    /// Hands over one range, and gives the offset at which the next starts.
    fn merge(&self, range: u64, guess: Option<Guess<'a, T>>) -> ControlFlow<Stop, u64> {
        let (merger, merged) = &mut *lock(&self.merger);
        let mut position = match guess.filter(|guess| guess.start == *merged) {
            Some(Guess { items, end, .. }) => {
                items.into_iter().try_for_each(|item| merger.push(item)).map_break(Ok)?;
                end
            }
            None => Position::Inside(Box::new(Framer::new(self.part, *merged))),
        };
        // This thread decompresses the next records while the others map these.
        let mut copied: Vec<Item<'static>> = Vec::new();
        while !copied.is_empty() || matches!(position, Position::Inside(_)) {
            let (next, flow) = rayon::join(
                || copy_records(position, self.end_of(range)),
                || {
                    let mapped: Vec<_> =
                        copied.into_par_iter().map(|item| Mapped::new(item, self.map)).collect();
                    mapped.into_iter().try_for_each(|item| merger.push(item))
                },
            );
            flow.map_break(Ok)?;
            (copied, position) = match next {
                Ok(next) => next,
                Err(error) => return ControlFlow::Break(Err(error)),
            };
            if let Position::Inside(framer) = &position {
                merger.progress(framer.offset()).map_break(Ok)?;
            }
        }
        let Position::At(offset) = position else {
            let _ = merger.finish();
            return ControlFlow::Break(Ok(()));
        };
        *merged = offset;
        merger.progress(offset).map_break(Ok)?;
        if offset >= self.part.size() {
            let _ = merger.finish();
            return ControlFlow::Break(Ok(()));
        }
        ControlFlow::Continue(offset)
    }
}

/// The next few items before `until`, if `position` is inside a member.
fn copy_records(position: Position, until: u64) -> io::Result<(Vec<Item<'static>>, Position)> {
    let mut items = Vec::new();
    let Position::Inside(mut framer) = position else { return Ok((items, position)) };
    let mut bytes = 0;
    while bytes < COPIED_BYTES && items.len() < COPIED_ITEMS {
        items.push(match framer.next()? {
            Some(Item::Record(record)) => {
                bytes += record.block.len() + record.fields.size();
                Item::Record(record.to_static())
            }
            Some(Item::Damage(damage)) => Item::Damage(damage),
            None => return Ok((items, Position::End)),
        });
        if let Some(offset) = framer.resume_offset().filter(|&offset| offset >= until) {
            return Ok((items, Position::At(offset)));
        }
    }
    Ok((items, Position::Inside(framer)))
}
