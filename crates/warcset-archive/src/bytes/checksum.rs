//! The CRC-32 of a stored ZIP member, gathered from the reads that are made anyway.

use super::source::{Source, Window};
use crc32fast::Hasher;
use std::{
    collections::BTreeMap,
    io,
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// A source that sums what is read from it, in any order and however often.
pub(crate) struct Checksummed {
    source: Arc<dyn Source>,
    summed: Mutex<Stretches>,
}

/// The end and sum of each stretch, by its start. No two touch.
#[derive(Default)]
struct Stretches(BTreeMap<u64, (u64, Hasher)>);

impl Stretches {
    fn first_gap(&self, within: Range<u64>) -> Option<Range<u64>> {
        let before = self.0.range(..=within.start).next_back();
        let start = before.map_or(0, |(_, (end, _))| *end).max(within.start);
        let end =
            self.0.range(start..).next().map_or(within.end, |(&next, _)| next.min(within.end));
        (start < end).then_some(start..end)
    }

    fn insert(&mut self, Range { start, mut end }: Range<u64>, mut sum: Hasher) {
        if let Some((further, following)) = self.0.remove(&end) {
            sum.combine(&following);
            end = further;
        }
        match self.0.range_mut(..start).next_back() {
            Some((_, before)) if before.0 == start => {
                before.0 = end;
                before.1.combine(&sum);
            }
            _ => drop(self.0.insert(start, (end, sum))),
        }
    }
}

impl Checksummed {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source, summed: Mutex::default() }
    }

    fn summed(&self) -> MutexGuard<'_, Stretches> {
        self.summed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn first_gap(&self, within: Range<u64>) -> Option<Range<u64>> {
        self.summed().first_gap(within)
    }

    /// The sum of the whole source. Reads what was passed over, such as a block past the limit.
    pub fn finish(self: &Arc<Self>) -> io::Result<u32> {
        let mut window = Window::new(self.clone());
        while let Some(gap) = self.first_gap(0..self.size()) {
            window.at_least(gap.start, 1)?;
        }
        Ok(self.summed().0.get(&0).map_or(0, |(_, sum)| sum.clone().finalize()))
    }
}

impl Source for Checksummed {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.source.read_exact_at(buffer, offset)?;
        while let Some(gap) = self.first_gap(offset..offset + buffer.len() as u64) {
            // Summed outside the lock, so another thread may get there first.
            let mut sum = Hasher::new();
            sum.update(&buffer[(gap.start - offset) as usize..(gap.end - offset) as usize]);
            let mut summed = self.summed();
            if summed.first_gap(gap.clone()).as_ref() == Some(&gap) {
                summed.insert(gap, sum);
            }
        }
        Ok(())
    }
}
