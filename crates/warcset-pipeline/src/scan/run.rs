//! Carries out a plan.

use super::tabulate::tabulate;
use crate::{Outcome, Output, Plan, Result, Settings, Summary};
use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering},
};

/// Hears of a run's progress, on any thread.
pub trait Observer: Sync {
    /// This many more bytes are done. They add up to [`Plan::bytes`].
    fn advance(&self, _bytes: u64) {}
    /// An input's tables are in place.
    fn finish(&self, _outcome: &Outcome) {}
}

/// Scans the plan's inputs into a prepared output, on the current rayon pool.
pub fn run(
    plan: Plan,
    output: &Output,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Summary> {
    for mark in plan.moved {
        output.commit(Vec::new(), mark)?;
    }
    let summary = Mutex::new(Summary {
        skipped: plan.skipped,
        older_version: plan.older,
        ..Summary::default()
    });
    let next = AtomicUsize::new(0);
    // Each thread takes one input at a time, which bounds memory. When none is left, it steals
    // ranges of the inputs that others still have.
    let lanes = rayon::broadcast(|_| {
        while let Some(task) = plan.tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut left = task.size;
            let mut progress = |bytes: u64| {
                observer.advance(bytes.min(left));
                left = left.saturating_sub(bytes);
            };
            let stop = |_: &_| next.store(plan.tasks.len(), Ordering::Relaxed);
            let (outcome, counts) =
                tabulate(&task.input, output, settings, &mut progress).inspect_err(stop)?;
            progress(task.size);
            observer.finish(&outcome);
            summary.lock().unwrap_or_else(PoisonError::into_inner).add(outcome, counts);
        }
        Ok(())
    });
    lanes.into_iter().collect::<Result<()>>()?;
    let mut summary = summary.into_inner().unwrap_or_else(PoisonError::into_inner);
    summary.troubled.sort_by(|a, b| a.warc_filename.cmp(&b.warc_filename));
    Ok(summary)
}
