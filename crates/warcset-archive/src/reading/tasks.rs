//! The work that lies ahead of a reader, which any thread may take.

use super::{
    mapper::Mapper,
    ranges::{self, Guess, Position, RANGE_WEIGHT, Run},
    sequence::{Mapped, Mapping},
};
use crate::framing::{framer::Framer, layout::Layout};
use std::{
    any::Any,
    collections::BTreeMap,
    ops::Range,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

pub(crate) struct Tasks<T, M> {
    pub layout: Layout,
    pub map: Arc<M>,
    pub is_stopped: AtomicBool,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

pub(crate) enum RangeState<T> {
    Unclaimed,
    Claimed,
    Done(Option<Guess<T>>),
}

/// Where a range's guess cannot be used, one framer copies records out in batches. Whoever has
/// copied a batch hands the framer on, and then maps that batch.
pub(crate) struct Batches<T> {
    /// With the offset that it is to reach. `None` while a thread has it.
    pub framer: Option<(Box<Framer>, u64)>,
    /// By number. `None` until it is mapped.
    pub runs: BTreeMap<u64, Option<Run<Mapped<T>>>>,
    /// Where reading goes on after the last.
    pub end: Option<Position>,
    pub weight: u64,
    count: u64,
}

pub(crate) struct Queue<T> {
    /// With their ends, by their starts.
    pub ranges: BTreeMap<u64, (u64, RangeState<T>)>,
    pub batches: Batches<T>,
    /// How many ranges, or batches, may be ahead of the reader.
    pub depth: usize,
    /// What all guesses have cost, right or wrong.
    pub guessed: u64,
    /// The workers that have been spawned and have not ended.
    pub workers: usize,
    /// What a worker panicked with, for the reader to panic with.
    pub panic: Option<Box<dyn Any + Send>>,
}

pub(crate) enum Task {
    Range(Range<u64>),
    Batch(u64, Box<Framer>, u64),
}

impl<T> Queue<T> {
    /// The memory that finished work may hold before no more is started.
    pub fn budget(&self) -> u64 {
        self.depth as u64 * RANGE_WEIGHT
    }

    fn may_copy(&self) -> bool {
        let Batches { framer, runs, weight, .. } = &self.batches;
        framer.is_some() && runs.len() < self.depth && *weight < self.budget()
    }

    /// The ranges that may be started now, oldest first.
    fn claimable(&self) -> impl Iterator<Item = Range<u64>> {
        let weight = |(_, state): &(u64, RangeState<T>)| match state {
            RangeState::Done(Some(guess)) => guess.weight(),
            _ => 0,
        };
        let has_room = self.ranges.values().map(weight).sum::<u64>() < self.budget();
        let unclaimed =
            self.ranges.iter().filter(|(_, (_, state))| matches!(state, RangeState::Unclaimed));
        unclaimed.map(|(&start, &(end, _))| start..end).take_while(move |_| has_room)
    }

    pub fn available(&self) -> usize {
        usize::from(self.may_copy()) + self.claimable().count()
    }

    pub fn claim(&mut self) -> Option<Task> {
        if self.may_copy() {
            let (framer, until) = self.batches.framer.take()?;
            self.batches.count += 1;
            self.batches.runs.insert(self.batches.count, None);
            return Some(Task::Batch(self.batches.count, framer, until));
        }
        let range = self.claimable().next()?;
        self.ranges.insert(range.start, (range.end, RangeState::Claimed));
        Some(Task::Range(range))
    }
}

impl<T, M> Tasks<T, M> {
    pub fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task that another thread is running.
    pub fn wait<'a>(&self, queue: MutexGuard<'a, Queue<T>>) -> MutexGuard<'a, Queue<T>> {
        self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut Queue<T>)) {
        change(&mut self.lock());
        self.changed.notify_one();
    }

    pub fn is_wanted(&self) -> bool {
        !self.is_stopped.load(Ordering::Relaxed)
    }
}

impl<T, M: Mapper<Value = T>> Tasks<T, M> {
    pub fn new(layout: Layout, map: Arc<M>, depth: usize) -> Self {
        let batches =
            Batches { framer: None, runs: BTreeMap::new(), end: None, weight: 0, count: 0 };
        let queue =
            Queue { ranges: BTreeMap::new(), batches, depth, guessed: 0, workers: 0, panic: None };
        let (is_stopped, changed) = (AtomicBool::new(false), Condvar::new());
        Self { layout, map, is_stopped, queue: Mutex::new(queue), changed }
    }

    /// A worker's life: runs tasks until there is none to start. It never waits.
    pub fn work(&self) {
        loop {
            let mut queue = self.lock();
            let Some(task) = self.is_wanted().then(|| queue.claim()).flatten() else {
                queue.workers -= 1;
                return;
            };
            drop(queue);
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| self.run(task, || ()))) {
                self.update(|queue| queue.panic = Some(panic));
            }
        }
    }

    /// Runs a task, and calls `handed_on` if it has made another available.
    pub fn run(&self, task: Task, handed_on: impl FnOnce()) {
        match task {
            Task::Range(range) => {
                let guess =
                    Guess::read(&self.layout, range.clone(), &*self.map, || self.is_wanted());
                self.update(|queue| {
                    queue.guessed += guess.as_ref().map_or(0, |guess| guess.cost);
                    if let Some((_, state)) = queue.ranges.get_mut(&range.start) {
                        *state = RangeState::Done(guess);
                    }
                });
            }
            Task::Batch(number, framer, until) => {
                let (Run { items, size }, end) = ranges::copy_batch(framer, until);
                self.update(|Queue { batches, .. }| {
                    batches.weight += size.weight;
                    match end {
                        Position::Inside(framer) => batches.framer = Some((framer, until)),
                        end => batches.end = Some(end),
                    }
                });
                handed_on();
                let mut mapping = Mapping::new(&*self.map);
                let mut items = Vec::from_iter(items.into_iter().map(|item| mapping.map(item)));
                mapping.finish(&mut items);
                self.update(|queue| {
                    drop(queue.batches.runs.insert(number, Some(Run { items, size })))
                });
            }
        }
    }
}
