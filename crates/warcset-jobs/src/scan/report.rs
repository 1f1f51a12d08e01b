//! A whole scan in one call.

use super::{
    plan::{Plan, Redo, refuse_merged},
    run::run,
    summary::Summary,
};
use crate::inputs::{Inputs, Memory, Observer};
use serde::Serialize;
use std::{collections::HashSet, time::Instant};
use warcset_captures::Settings;
use warcset_store::{Location, Output, Result};
use warcset_tables::{Row, TextRow};

/// What `scan --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct ScanReport {
    /// The run's counts.
    #[serde(flatten)]
    pub summary: Summary,
    /// The `.open` files that the search passed over.
    pub skipped_open: u64,
    /// A message for each file that the search passed over, though it may be an archive.
    pub passed_over: Vec<String>,
    /// The flags that this run was not given, and took from the folder.
    pub kept_settings: Vec<String>,
    /// Inputs whose files, written by an earlier release, were given today's columns.
    pub upgraded: u64,
    /// Inputs in the output that have no `text` file, though others have one.
    pub without_text: u64,
    /// A message for each overrides rule that matched no capture in the inputs that were read.
    pub unmatched_overrides: Vec<String>,
    /// How long the scan took.
    pub seconds: f64,
    /// Where the tables are.
    pub output: String,
}

/// Prepares the output, plans and runs, on the current rayon pool. The output keeps the settings
/// and the inputs' base, for [`Memory::recall`].
pub fn scan(
    inputs: Inputs,
    output: Location,
    settings: &Settings,
    redo: Redo,
    observer: &dyn Observer,
) -> Result<ScanReport> {
    let (started, skipped_open) = (Instant::now(), inputs.still_open());
    let passed_over = inputs.passed_over().to_vec();
    let memory = Memory { base: inputs.base().cloned(), settings: settings.clone() };
    let mut output = Output::new(output)?;
    // The plan refuses it too, which on S3 spares a listing.
    if output.location().path().is_some() {
        refuse_merged(&output, &output.stems()?)?;
    }
    let upgraded = output.prepare_unless(&|| observer.should_stop())?;
    let summary = match observer.should_stop() {
        true => Summary { stopped: true, ..Summary::default() },
        false => {
            let plan = Plan::new(inputs.into_vec(), &output, settings, redo)?;
            memory.keep_in(&output)?;
            run(plan, &output, settings, observer)?
        }
    };
    let has_read = summary.complete + summary.damaged > 0 && !summary.stopped;
    Ok(ScanReport {
        summary,
        skipped_open,
        passed_over,
        kept_settings: Vec::new(),
        upgraded,
        without_text: without_text(&output)?,
        unmatched_overrides: if has_read { settings.overrides.unmatched() } else { Vec::new() },
        seconds: started.elapsed().as_secs_f64(),
        output: output.location().to_string(),
    })
}

fn without_text(output: &Output) -> Result<u64> {
    if output.list(TextRow::TABLE)?.is_empty() {
        return Ok(0);
    }
    // In this order, lest an input that another run commits meanwhile should seem to lack it.
    let stems = output.stems()?;
    let texts: HashSet<String> = HashSet::from_iter(output.list(TextRow::TABLE)?);
    Ok(stems.iter().filter(|stem| !texts.contains(*stem)).count() as u64)
}
