//! Carries out a plan. The pool's threads read inputs, and one more thread commits them in
//! batches, so that no reader waits for a disk's sync or an upload.

use super::{
    plan::{Plan, Reason, Task},
    sink::Lane,
    summary::Summary,
    tabulate::{Scanned, tabulate},
};
use crate::inputs::Observer;
use rayon::prelude::*;
use std::{
    panic::resume_unwind,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};
use warcset_captures::Settings;
use warcset_store::{Output, Result, output::MOST_COMMITS};

/// Scans the plan's inputs into a prepared output, on the current rayon pool.
pub(super) fn run(
    plan: Plan,
    output: &Output,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Summary> {
    for batch in plan.amendments.chunks(MOST_COMMITS).take_while(|_| !observer.should_stop()) {
        let amend =
            |(stem, location): &(String, String)| output.amend(stem, Some(location)).transpose();
        output.commit(batch.par_iter().filter_map(amend).collect::<Result<_>>()?)?;
    }
    plan.cleared.iter().try_for_each(|stem| output.remove(stem))?;
    observer.estimate(plan.bytes());

    let known = plan.tasks.len() as u64 - plan.unknown_sizes();
    let run = Run {
        tasks: &plan.tasks,
        output,
        settings,
        observer,
        next: AtomicUsize::new(0),
        finished_lanes: AtomicUsize::new(0),
        has_failed: AtomicBool::new(false),
        sizes: Mutex::new((known, plan.bytes())),
    };
    let (sender, receiver) = sync_channel(MOST_COMMITS);
    let mut summary = thread::scope(|scope| {
        let committer =
            thread::Builder::new().spawn_scoped(scope, || run.or_stop(run.commit(receiver)));
        let committer = committer.map_err(output.error())?;
        // Each thread takes one input at a time, which bounds memory. When none is left, it steals
        // ranges of the inputs that others still have.
        let lanes = rayon::broadcast(|_| run.or_stop(run.read(&sender)));
        drop(sender);
        let summary = committer.join().unwrap_or_else(|panic| resume_unwind(panic));
        lanes.into_iter().collect::<Result<()>>().and(summary)
    })?;
    (summary.skipped, summary.older_version) = (plan.skipped, plan.older);
    summary.stopped = summary.complete + summary.damaged + summary.failed < plan.tasks.len() as u64;
    summary.troubled.sort_by(|a, b| a.warc_filename.cmp(&b.warc_filename));
    Ok(summary)
}

struct Run<'a> {
    tasks: &'a [Task],
    output: &'a Output,
    settings: &'a Settings,
    observer: &'a dyn Observer,
    next: AtomicUsize,
    /// The threads that have found no input left.
    finished_lanes: AtomicUsize,
    /// The output cannot be written.
    has_failed: AtomicBool,
    /// How many tasks have a known size, and the sum of those.
    sizes: Mutex<(u64, u64)>,
}

/// One input's part of a run.
struct Turn<'a> {
    run: &'a Run<'a>,
    /// The bytes that the observer has yet to hear of.
    left: u64,
}

impl Lane for Turn<'_> {
    fn go_on(&mut self, bytes: u64) -> bool {
        let bytes = bytes.min(self.left);
        if bytes > 0 {
            self.left -= bytes;
            self.run.observer.advance(bytes);
        }
        !self.run.should_stop()
    }

    /// At least one for each thread that still has an input.
    fn has_idle_threads(&self) -> bool {
        let busy = rayon::current_num_threads() - self.run.finished_lanes.load(Relaxed);
        2 * busy.min(self.run.tasks.len()) <= rayon::current_num_threads()
    }
}

impl Run<'_> {
    fn or_stop<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|_| self.has_failed.store(true, Relaxed))
    }

    fn should_stop(&self) -> bool {
        self.has_failed.load(Relaxed) || self.observer.should_stop()
    }

    /// Inputs of unknown size are taken to be as large as the others.
    fn learn_size(&self, size: u64) {
        let (count, sum) = &mut *self.sizes.lock().unwrap_or_else(PoisonError::into_inner);
        (*count, *sum) = (*count + 1, sum.saturating_add(size));
        let unknown = self.tasks.len() as u64 - *count;
        self.observer.estimate(sum.saturating_add(unknown.saturating_mul(*sum / *count)));
    }

    fn read(&self, committer: &SyncSender<Scanned>) -> Result<()> {
        while !self.should_stop()
            && let Some(task) = self.tasks.get(self.next.fetch_add(1, Relaxed))
        {
            log::info!("{}: scanning, as {}", task.input.name, task.reason.in_words());
            // Taken first, so that a file which grows meanwhile is done again by the next run.
            let stat = task.input.location.stat();
            let left = task.size.unwrap_or_else(|| {
                let size = stat.as_ref().map_or(0, |stat| stat.0);
                self.learn_size(size);
                size
            });
            let mut turn = Turn { run: self, left };
            let scanned = tabulate(task, stat, self.output, self.settings, &mut turn)?;
            let Some(scanned) = scanned else { break };
            turn.go_on(u64::MAX);
            // Any other reason will hold for the next run too.
            if scanned.commit.is_none() && task.reason == Reason::Forced {
                self.output.ask_for_retry(&Output::stem(&task.input.name))?;
            }
            if committer.send(scanned).is_err() {
                break;
            }
        }
        self.finished_lanes.fetch_add(1, Relaxed);
        Ok(())
    }

    /// A batch is whatever has come in during the one before.
    fn commit(&self, readers: Receiver<Scanned>) -> Result<Summary> {
        let mut summary = Summary::default();
        while let Ok(first) = readers.recv() {
            let mut batch = vec![first];
            batch.extend(readers.try_iter().take(MOST_COMMITS - 1));
            self.output.commit(batch.iter_mut().filter_map(|one| one.commit.take()).collect())?;
            for Scanned { outcome, counts, .. } in batch {
                log::debug!(
                    "{}: {}, {} captures",
                    outcome.warc_filename,
                    outcome.status.name(),
                    counts.captures
                );
                self.observer.finish(&outcome);
                summary.add(outcome, counts);
            }
        }
        Ok(summary)
    }
}
