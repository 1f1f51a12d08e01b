//! `-v` and `-vv`. A log line is a message like any other, so it shows no secret and no control.

use crate::terminal;
use log::{LevelFilter, Log, Metadata, Record};
use std::{sync::LazyLock, time::Instant};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

struct Stderr;

impl Log for Stderr {
    /// Other crates' lines may quote headers or archived text.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("warcset")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let seconds = STARTED.elapsed().as_secs_f64();
            terminal::warn(format_args!("[{seconds:.1} s] {}", record.args()));
        }
    }

    fn flush(&self) {}
}

/// Takes the number of `-v`s.
pub fn start(verbosity: u8) {
    if verbosity > 0 && log::set_logger(&Stderr).is_ok() {
        LazyLock::force(&STARTED);
        log::set_max_level(if verbosity == 1 { LevelFilter::Info } else { LevelFilter::Debug });
    }
}

pub fn is_on() -> bool {
    log::max_level() > LevelFilter::Off
}
