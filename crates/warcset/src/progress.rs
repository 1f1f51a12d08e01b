//! A bar on a terminal, and plain lines in a log.

use crate::{logging, terminal};
use indicatif::{HumanBytes, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};
use warcset_jobs::inputs::{Observer, Outcome};

const TEMPLATE: &str = "{wide_bar} {bytes}/{total_bytes}  {bytes_per_sec}  ETA {eta}";
const SECONDS_BETWEEN_LOG_LINES: u64 = 60;

pub struct Progress {
    bar: ProgressBar,
    logged: AtomicU64,
}

impl Progress {
    pub fn new(bytes: u64) -> Self {
        let style =
            ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(bytes)
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        // Log lines would tear it.
        if logging::is_on() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        } else if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { bar, logged: AtomicU64::new(0) }
    }

    pub fn warn(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| terminal::warn(message));
    }
}

impl Observer for Progress {
    fn estimate(&self, bytes: u64) {
        self.bar.set_length(bytes);
    }

    fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
        let due = self.bar.elapsed().as_secs() / SECONDS_BETWEEN_LOG_LINES;
        if self.bar.is_hidden() && self.logged.fetch_max(due, Ordering::Relaxed) < due {
            let (done, all) =
                (HumanBytes(self.bar.position()), HumanBytes(self.bar.length().unwrap_or(0)));
            self.warn(format_args!(
                "{done} of {all}, about {} left",
                HumanDuration(self.bar.eta())
            ));
        }
    }

    fn finish(&self, outcome: &Outcome) {
        if outcome.message.is_some() {
            let more = match outcome.problems.saturating_sub(1) {
                0 => String::new(),
                more => format!(" (and {})", terminal::count(more, "more problem")),
            };
            self.warn(format_args!("{outcome}{more}"));
        }
    }
}
