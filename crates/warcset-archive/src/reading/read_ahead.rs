//! One file on many cores.
//!
//! Each worker takes a range of the file and guesses where its first record starts. Its work is
//! accepted only if the range before ended exactly there, and is otherwise done again, so the
//! items are those of one reader going from start to end. The thread that asks for them takes
//! tasks like any worker, and waits only for one that another thread is running. So it needs no
//! worker ever to start.

use super::{
    mapper::Mapper,
    ranges::{Guess, Position, RANGE_WEIGHT, Run},
    sequence::Mapped,
    tasks::{Queue, RangeState, Tasks},
};
use crate::framing::layout::Layout;
use std::{
    io, mem, panic,
    sync::{Arc, Weak, atomic::Ordering},
    vec,
};

/// The most that a range takes of the file: how far apart two workers read, which a remote
/// source must cache.
const LONGEST_RANGE: u64 = 1 << 20;
/// The least: about what finding a range's first record reads anyway.
const SHORTEST_RANGE: u64 = 16 << 10;
/// A small file is cut into this many ranges, so that it too keeps a usual machine's cores busy.
const FEWEST_RANGES: u64 = 16;

/// What a pool thread is given to run. One that starts late keeps no file open meanwhile.
pub(crate) struct Worker<T, M>(Weak<Tasks<T, M>>);

impl<T, M: Mapper<Value = T>> Worker<T, M> {
    pub fn run(self) {
        if let Some(tasks) = self.0.upgrade() {
            tasks.work();
        }
    }
}

pub(crate) struct ReadAhead<T, M> {
    tasks: Arc<Tasks<T, M>>,
    threads: usize,
    items: vec::IntoIter<Mapped<T>>,
    /// What follows `items`. `None` while batches are being copied.
    position: Option<Position>,
    /// The offset up to which ranges have been queued, and the end of the one that is being read.
    planned: u64,
    until: u64,
    range_length: u64,
    /// The decompressed bytes that accepted items account for.
    passed: u64,
    reported: u64,
}

impl<T, M> Drop for ReadAhead<T, M> {
    fn drop(&mut self) {
        self.tasks.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl<T, M: Mapper<Value = T>> ReadAhead<T, M> {
    pub fn new(layout: Layout, map: Arc<M>, threads: usize) -> Self {
        // Two ranges for each thread, so that one slow range does not idle the rest.
        let tasks = Arc::new(Tasks::new(layout, map, 2 * threads + 2));
        let mut reader = Self {
            tasks,
            threads,
            items: Vec::new().into_iter(),
            position: Some(Position::At(0)),
            planned: 0,
            until: 0,
            range_length: 0,
            passed: 0,
            reported: 0,
        };
        // Until a range has been read, the file is taken to be pages, which shrink about six times.
        reader.fit_ranges(1, 6);
        reader
    }

    pub fn next(&mut self, spawn: &impl Fn(Worker<T, M>)) -> io::Result<Option<Mapped<T>>> {
        loop {
            if let Some(item) = self.items.next() {
                return Ok(Some(item));
            }
            match self.position.take() {
                Some(Position::At(offset)) if offset < self.tasks.layout.size() => {
                    self.next_range(offset, spawn);
                }
                Some(Position::Inside(framer)) => {
                    self.tasks.lock().batches.framer = Some((framer, self.until));
                }
                None => self.next_batch(spawn),
                Some(last) => {
                    self.position = Some(Position::End);
                    return if let Position::Failed(error) = last { Err(error) } else { Ok(None) };
                }
            }
        }
    }

    /// Sizes the coming ranges, given that `stored` bytes of the file have weighed `weight`.
    fn fit_ranges(&mut self, stored: u64, weight: u64) {
        let fitting = stored.saturating_mul(RANGE_WEIGHT) / weight.max(1);
        let share = self.tasks.layout.size() / FEWEST_RANGES;
        self.range_length = fitting.min(share).clamp(SHORTEST_RANGE, LONGEST_RANGE);
    }

    /// Queues the ranges from `offset` on.
    fn plan(&mut self, offset: u64) {
        let (size, mut queue) = (self.tasks.layout.size(), self.tasks.lock());
        queue.ranges.retain(|_, (end, _)| *end > offset);
        self.planned = self.planned.max(offset);
        // Wrong guesses may cost about as much as the file itself, and no more.
        let pays = queue.guessed <= 2 * (self.passed + queue.budget());
        let depth = if pays { queue.depth } else { 1 };
        while queue.ranges.len() < depth && self.planned < size {
            // The last range has no end, so that its reader reaches the end of the file.
            let end = Some(self.planned + self.range_length).filter(|&end| end < size);
            let end = end.unwrap_or(u64::MAX);
            queue.ranges.insert(mem::replace(&mut self.planned, end), (end, RangeState::Unclaimed));
        }
    }

    fn next_range(&mut self, offset: u64, spawn: &impl Fn(Worker<T, M>)) {
        self.plan(offset);
        let (until, guess) = self.work_until(spawn, |queue| {
            let oldest = queue.ranges.first_entry()?;
            if matches!(oldest.get().1, RangeState::Claimed) {
                return None;
            }
            let (until, state) = oldest.remove();
            Some((until, if let RangeState::Done(guess) = state { guess } else { None }))
        });
        let is_right =
            |guess: &Guess<T>| guess.start == offset && !matches!(guess.end, Position::Failed(_));
        let Guess { mut run, end, .. } = guess.filter(is_right).unwrap_or_else(|| {
            Guess::read_from(&self.tasks.layout, offset..until, &*self.tasks.map, || true)
        });
        if let Position::At(next) = end {
            run.size.offset = next;
        }
        self.fit_ranges(run.size.offset.saturating_sub(offset), run.size.weight);
        (self.until, self.position) = (until, Some(end));
        self.accept(run);
    }

    fn next_batch(&mut self, spawn: &impl Fn(Worker<T, M>)) {
        let next =
            self.work_until(spawn, |Queue { batches, .. }| match batches.runs.first_entry() {
                Some(mut oldest) => {
                    let run = oldest.get_mut().take()?;
                    oldest.remove();
                    batches.weight -= run.size.weight;
                    Some(Ok(run))
                }
                None => batches.end.take().map(Err),
            });
        match next {
            Ok(run) => self.accept(run),
            Err(end) => self.position = Some(end),
        }
    }

    fn accept(&mut self, Run { mut items, size }: Run<Mapped<T>>) {
        self.passed += size.passed;
        if size.offset > self.reported {
            self.reported = size.offset;
            items.push(Mapped::Progress(size.offset));
        }
        self.items = items.into_iter();
    }

    /// Runs tasks until `take` finds what it is looking for.
    fn work_until<R>(
        &self,
        spawn: &impl Fn(Worker<T, M>),
        take: impl Fn(&mut Queue<T>) -> Option<R>,
    ) -> R {
        let recruit = |queue: &mut Queue<T>| {
            for _ in 0..queue.available().min(self.threads - 1 - queue.workers) {
                queue.workers += 1;
                spawn(Worker(Arc::downgrade(&self.tasks)));
            }
        };
        let mut queue = self.tasks.lock();
        loop {
            if let Some(panic) = queue.panic.take() {
                panic::resume_unwind(panic);
            }
            let found = take(&mut queue);
            let task = if found.is_none() { queue.claim() } else { None };
            recruit(&mut queue);
            queue = match (found, task) {
                (Some(found), _) => return found,
                (None, Some(task)) => {
                    drop(queue);
                    self.tasks.run(task, || recruit(&mut self.tasks.lock()));
                    self.tasks.lock()
                }
                (None, None) => self.tasks.wait(queue),
            };
        }
    }
}
