//! Which inputs a run has to do.

use crate::{Input, Output, Result, Settings, Status, VERSION};
use rayon::prelude::*;
use warcset_tables::InputRow;

/// Which finished inputs to do again though nothing about them has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Redo {
    /// None of them.
    #[default]
    Nothing,
    /// Those that an older version did.
    Older,
    /// All of them.
    Everything,
}

/// Why an input is to be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The output does not have it.
    New,
    /// Its fingerprint has changed.
    Changed,
    /// It was done with other settings.
    Settings,
    /// It failed last time.
    Retry,
    /// An older version did it.
    Upgrade,
    /// Everything is to be done.
    Forced,
}

impl Reason {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

pub(crate) struct Task {
    pub input: Input,
    pub reason: Reason,
    pub size: u64,
}

/// The work of one run.
#[derive(Default)]
pub struct Plan {
    pub(crate) tasks: Vec<Task>,
    pub(crate) skipped: u64,
    pub(crate) older: u64,
    /// The marks of finished inputs that are now somewhere else, which `prune` must learn.
    pub(crate) moved: Vec<InputRow>,
}

enum Verdict {
    Do(Task),
    Skip { is_older: bool, moved: Option<Box<InputRow>> },
}

impl Plan {
    /// Compares the inputs with what the output has. Nothing is written.
    pub fn new(
        inputs: Vec<Input>,
        output: &Output,
        settings: &Settings,
        redo: Redo,
    ) -> Result<Self> {
        let done = output.stems()?;
        let judge = |input: Input| {
            let stem = Output::stem(&input.name);
            let mark = done.binary_search(&stem).ok().and_then(|_| output.mark(&stem));
            let (size, fingerprint) = input.location.stat().ok().unzip();
            let reason = match mark {
                None => Reason::New,
                Some(_) if redo == Redo::Everything => Reason::Forced,
                Some(mark) if mark.status == Status::Failed.name() => Reason::Retry,
                Some(mark) if mark.fingerprint.as_deref() != fingerprint.as_deref() => {
                    Reason::Changed
                }
                Some(mark)
                    if serde_json::from_str(&mark.settings).ok().as_ref() != Some(settings) =>
                {
                    Reason::Settings
                }
                Some(mark) if redo == Redo::Older && is_older(&mark.tool_version) => {
                    Reason::Upgrade
                }
                Some(mut mark) => {
                    let (is_older, location) =
                        (is_older(&mark.tool_version), input.location.absolute());
                    let has_moved = mark
                        .location
                        .replace(location.clone().into())
                        .is_none_or(|old| old != location);
                    return Verdict::Skip { is_older, moved: has_moved.then(|| mark.into()) };
                }
            };
            Verdict::Do(Task { input, reason, size: size.unwrap_or(0) })
        };
        let mut plan = Self::default();
        for verdict in inputs.into_par_iter().map(judge).collect::<Vec<_>>() {
            match verdict {
                Verdict::Do(task) => plan.tasks.push(task),
                Verdict::Skip { is_older, moved } => {
                    plan.skipped += 1;
                    plan.older += u64::from(is_older);
                    plan.moved.extend(moved.map(|mark| *mark));
                }
            }
        }
        Ok(plan)
    }

    /// The inputs to do, each with the reason.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = (&Input, Reason)> {
        self.tasks.iter().map(|task| (&task.input, task.reason))
    }

    /// Their size.
    pub fn bytes(&self) -> u64 {
        self.tasks.iter().map(|task| task.size).sum()
    }

    /// How many inputs are done already.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }
}

fn is_older(version: &str) -> bool {
    let numbers = |version: &str| {
        version.split('.').map(|number| number.parse().unwrap_or(0)).collect::<Vec<u64>>()
    };
    numbers(version) < numbers(VERSION)
}
