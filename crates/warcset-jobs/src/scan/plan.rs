//! Which inputs a run has to do.

use super::names;
use crate::inputs::{Input, Inputs, Status};
use rayon::prelude::*;
use std::collections::HashSet;
use warcset_captures::{Settings, VERSION};
use warcset_store::{
    Error, Location, Output, Result, is_archive_name,
    output::{Condition, Inventory},
};
use warcset_tables::SCHEMA_VERSION;

/// So many `inputs` files on a disk are read in a small part of a second.
const FEW_STEMS: usize = 1000;

/// Which finished inputs to do again though nothing about them has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redo {
    /// None of them.
    #[default]
    Nothing,
    /// Those that an older version did.
    Older,
    /// Those with a changed bit in a table, for which all their tables are read.
    Damaged,
    /// Both of those.
    OlderOrDamaged,
    /// All of them.
    Everything,
}

/// Why an input is to be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    /// The output does not have it.
    New,
    /// Its fingerprint has changed.
    Changed,
    /// It was done with other settings.
    Settings,
    /// It failed last time, or a run that was replacing its files was killed.
    Retry,
    /// An older version did it.
    Upgrade,
    /// Everything is to be done.
    Forced,
    /// One of its files is missing or damaged.
    Lost,
}

impl Reason {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::New => "it is new",
            Self::Changed => "it has changed",
            Self::Settings => "it was done with other settings",
            Self::Retry => "it failed or was interrupted last time",
            Self::Upgrade => "an older version did it",
            Self::Forced => "all inputs are forced",
            Self::Lost => "one of its tables is missing or damaged",
        }
    }
}

pub(super) struct Task {
    pub input: Input,
    pub reason: Reason,
    /// `None` for a URL that has not been asked about.
    pub size: Option<u64>,
}

/// The work of one run.
#[derive(Default)]
pub struct Plan {
    pub(super) tasks: Vec<Task>,
    pub(super) skipped: u64,
    pub(super) older: u64,
    /// The stems of finished inputs whose `inputs` file is out of date, each with where the input
    /// is now, which `prune` must learn.
    pub(super) amendments: Vec<(String, String)>,
    /// The stems of folders that failed as inputs, and can be searched now.
    pub(super) cleared: Vec<String>,
}

/// What the output has of an input.
enum State {
    Due(Reason),
    /// It is done, unless its fingerprint is no longer this one.
    Done {
        fingerprint: Option<String>,
        is_older: bool,
        needs_amending: bool,
    },
}

pub(super) fn refuse_merged(output: &Output, stems: &[String]) -> Result<()> {
    match stems.iter().any(|stem| Output::shard_of(stem).is_some()) {
        true => Err(Error::Usage(format!(
            "{}: this is the output of a merge; scan into another folder, and merge again",
            output.location()
        ))),
        false => Ok(()),
    }
}

fn state(
    input: &Input,
    output: &Output,
    inventory: &Inventory,
    settings: &Settings,
    redo: Redo,
) -> Result<State> {
    let stem = Output::stem(&input.name);
    if !inventory.has(&stem) {
        return Ok(State::Due(Reason::New));
    }
    let Some((row, condition)) = inventory.examine(&stem)? else {
        return Ok(State::Due(Reason::Lost));
    };
    let other_place = row.location.as_deref().filter(|place| !input.location.is_at(place));
    let is_confirmed = match other_place.filter(|_| row.captures > 0) {
        Some(place) => names::confirm(input, place, output, settings)?,
        None => true,
    };
    let verifies = matches!(redo, Redo::Damaged | Redo::OlderOrDamaged);
    let is_older = is_older(&row.tool_version) || row.schema_version < SCHEMA_VERSION;
    Ok(State::Due(if redo == Redo::Everything {
        Reason::Forced
    } else if row.status == Status::Failed.name() || condition == Condition::Unfinished {
        Reason::Retry
    } else if condition == Condition::Lost {
        Reason::Lost
    } else if serde_json::from_str(&row.settings).ok().as_ref() != Some(settings) {
        log::debug!("{}: its settings were {}", input.name, &*row.settings);
        Reason::Settings
    } else if matches!(redo, Redo::Older | Redo::OlderOrDamaged) && is_older {
        Reason::Upgrade
    } else if !is_confirmed {
        Reason::Changed
    } else if verifies && !output.verify_stem(&stem)?.faults.is_empty() {
        Reason::Lost
    } else {
        let has_moved = other_place.is_some() || row.location.is_none();
        let needs_amending = has_moved || condition == Condition::Outdated;
        let fingerprint = row.fingerprint.map(String::from);
        return Ok(State::Done { fingerprint, is_older, needs_amending });
    }))
}

/// The stems whose failure only says that a folder could not be searched, where this run has all
/// that the folder holds.
fn cleared_folders(inputs: &[Input], output: &Output, stems: &[String]) -> Result<Vec<String>> {
    if inputs.iter().all(|input| input.location.path().is_none()) {
        return Ok(Vec::new());
    }
    let own: HashSet<String> = inputs.iter().map(|input| Output::stem(&input.name)).collect();
    let mut others: Vec<&String> = stems.iter().filter(|stem| !own.contains(*stem)).collect();
    if others.len() > FEW_STEMS || output.location().path().is_none() {
        // A task of a large job must not read the rows of all other tasks.
        others.retain(|stem| !is_archive_name(stem.rsplit_once('-').map_or(stem, |parts| parts.0)));
    }
    let is_covered = |folder: &str| {
        let inside = format!("{}/", folder.trim_end_matches('/'));
        inputs.iter().any(|input| input.location.absolute().starts_with(&inside))
            || Location::new(folder).and_then(|folder| Inputs::new(None).add(folder)).is_err()
    };
    let mut cleared = Vec::new();
    for stem in others {
        let failure = output.input_row(stem)?.filter(|row| row.status == Status::Failed.name());
        let folder = failure.and_then(|row| row.location);
        if folder.is_some_and(|folder| Location::is_readable_folder(&folder) && is_covered(&folder))
        {
            cleared.push(stem.clone());
        }
    }
    Ok(cleared)
}

impl Plan {
    /// Compares the inputs with what the output has. Nothing is written, and a URL is asked about
    /// only if its fingerprint decides.
    pub fn new(
        mut inputs: Vec<Input>,
        output: &Output,
        settings: &Settings,
        redo: Redo,
    ) -> Result<Self> {
        let inventory = output.inventory(inputs.len())?;
        refuse_merged(output, &inventory.stems)?;
        names::adopt(&mut inputs, output, &inventory)?;
        let cleared = cleared_folders(&inputs, output, &inventory.stems)?;
        let states =
            inputs.par_iter().map(|input| state(input, output, &inventory, settings, redo));
        let mut states: Vec<State> = states.collect::<Result<_>>()?;

        let done = inputs.iter().zip(&states).filter(|pair| matches!(pair.1, State::Done { .. }));
        Location::foresee(done.map(|(input, _)| &input.location));
        let size = |(input, state): (&Input, &mut State)| {
            let State::Done { fingerprint, .. } = state else {
                return input.location.expected_size();
            };
            let (size, now) = input.location.stat().ok().unzip();
            if now != *fingerprint {
                let [old, new] = [&*fingerprint, &now].map(|it| it.as_deref().unwrap_or("unknown"));
                log::debug!("{}: its fingerprint was {old}, and is {new}", input.name);
                *state = State::Due(Reason::Changed);
            }
            size
        };
        let sizes: Vec<_> = inputs.par_iter().zip(&mut states).map(size).collect();

        let mut plan = Self { cleared, ..Self::default() };
        for ((input, state), size) in inputs.into_iter().zip(states).zip(sizes) {
            match state {
                State::Due(reason) => plan.tasks.push(Task { input, reason, size }),
                State::Done { is_older, needs_amending, .. } => {
                    log::debug!("{}: done already", input.name);
                    plan.skipped += 1;
                    plan.older += u64::from(is_older);
                    if needs_amending {
                        plan.amendments
                            .push((Output::stem(&input.name), input.location.recorded()));
                    }
                }
            }
        }
        let overrides = &settings.overrides;
        if !plan.tasks.is_empty() && !overrides.is_empty() && overrides.text().is_empty() {
            let advice = "give the file once more, or --overrides none";
            let cause = "was scanned with --overrides, and does not have the rules";
            return Err(Error::Usage(format!("{} {cause}; {advice}", output.location())));
        }
        Ok(plan)
    }

    /// The inputs to do, each with the reason.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = (&Input, Reason)> {
        self.tasks.iter().map(|task| (&task.input, task.reason))
    }

    /// Their size, as far as it is known.
    pub fn bytes(&self) -> u64 {
        self.tasks.iter().filter_map(|task| task.size).sum()
    }

    /// How many of them have no known size, such as the URLs of a long list.
    pub fn unknown_sizes(&self) -> u64 {
        self.tasks.iter().filter(|task| task.size.is_none()).count() as u64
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
