//! What a reader's threads make of each record.

use super::{
    capture::{Capture, CaptureView, Keep},
    context::Context,
    neighbours::{Neighbour, Seen},
    settled::{Gathering, Run},
};
use crate::Settings;
use std::sync::Arc;
use warcset_archive::{Mapper, Oddity, Record};

pub(super) struct Worker {
    pub filename: Arc<str>,
    pub settings: Arc<Settings>,
    pub output: Output,
}

/// The form in which captures are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Captures(Keep),
    /// The same, but one that may have to be decided again takes its record along.
    OpenRecords(Keep),
    /// A capture that nothing can change is a row at once, and never an owned value.
    Columns,
}

impl Output {
    pub fn keep(self) -> Keep {
        match self {
            Self::Captures(keep) | Self::OpenRecords(keep) => keep,
            Self::Columns => Keep::Nothing,
        }
    }
}

pub(super) enum Found {
    Capture(Box<Capture>),
    /// The next row of its run, with its index once that is known.
    Row(u64),
}

impl Mapper for Worker {
    /// The first record of a run brings that run's rows.
    type Value = (Seen<Found>, Option<Box<Run>>);
    type Run = Gathering;

    fn start(&self) -> Option<Gathering> {
        (self.output == Output::Columns).then(|| Gathering::new(&self.filename))
    }

    fn map(&self, record: &Record, run: Option<&mut Gathering>) -> Self::Value {
        if !record.kind().is_capture() {
            return (Neighbour::of(record), None);
        }
        let filename = run.as_ref().map_or(&self.filename, |run| &run.filename).clone();
        let found =
            CaptureView::with(record, filename, &Context::default(), &self.settings, |it| {
                let is_open = it.capture.profile.is_some_and(|profile| profile.is_open());
                // A wrong digest is damage too, which is told beside an owned capture.
                let is_settled = !is_open && !it.capture.has(Oddity::DigestMismatch);
                if let Some(run) = run.filter(|_| is_settled) {
                    run.add(it.capture);
                    return Found::Row(0);
                }
                Found::Capture(Box::new(it.into_kept(match self.output {
                    Output::OpenRecords(_) if is_open => Keep::Records,
                    output => output.keep(),
                })))
            });
        (Seen::capture(record, found), None)
    }

    fn finish(&self, run: Gathering, first: &mut Self::Value) {
        first.1 = run.finish().map(Box::new);
    }
}
