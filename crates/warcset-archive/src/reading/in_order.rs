//! One file on one core.

use super::{
    mapper::Mapper,
    ranges::{self, Position},
    sequence::Mapped,
};
use crate::framing::{framer::Framer, layout::Layout};
use std::{io, mem, vec};

/// How much is read between two reports of progress: a few milliseconds' work.
const PROGRESS_STEP: u64 = 2 << 20;
/// A run also ends at this weight, which is that of some thousands of small records.
const RUN_WEIGHT: u64 = 12 << 20;

pub(crate) struct InOrder<T> {
    /// What is left of the last run.
    items: vec::IntoIter<Mapped<T>>,
    position: Position,
    /// Without runs, no record is read before it is asked for.
    has_runs: bool,
    reported: u64,
}

impl<T> InOrder<T> {
    pub fn new(layout: &Layout, offset: u64, mapper: &impl Mapper) -> Self {
        let position = Position::Inside(Box::new(Framer::new(layout, offset.min(layout.size()))));
        let has_runs = mapper.start().is_some();
        Self { items: Vec::new().into_iter(), position, has_runs, reported: offset }
    }

    pub fn next(&mut self, mapper: &impl Mapper<Value = T>) -> io::Result<Option<Mapped<T>>> {
        loop {
            if let Some(item) = self.items.next() {
                return Ok(Some(item));
            }
            let due = self.reported.saturating_add(PROGRESS_STEP);
            match &mut self.position {
                Position::Inside(framer) if framer.offset() > due => {
                    self.reported = framer.offset();
                    return Ok(Some(Mapped::Progress(self.reported)));
                }
                Position::Inside(framer) if !self.has_runs => {
                    return Ok(framer.next()?.map(|it| Mapped::new(it, |it| mapper.map(it, None))));
                }
                _ => {}
            }
            let framer = match mem::replace(&mut self.position, Position::End) {
                Position::Inside(framer) => framer,
                Position::Failed(error) => return Err(error),
                Position::At(_) | Position::End => return Ok(None),
            };
            let is_full = |framer: &Framer, weight| framer.offset() > due || weight >= RUN_WEIGHT;
            let (run, end, _) = ranges::map_run(framer, u64::MAX, is_full, mapper);
            (self.items, self.position) = (run.items.into_iter(), end);
        }
    }
}
