//! Scans one input into staged files, or finds that its earlier ones should stay.

use super::{
    plan::{Reason, Task},
    sink::{Lane, Sink},
    summary::Summary,
    tables::Tables,
};
use crate::inputs::{Outcome, Status};
use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};
use warcset_archive::DamageKind;
use warcset_captures::{
    Settings, VERSION,
    read::{Captures, Keep},
};
use warcset_store::{
    Error, Output, Result,
    output::{Commit, Staged},
};
use warcset_tables::{InputRow, SCHEMA_VERSION, Timestamp};

const NOT_AN_ARCHIVE: &str = "not_an_archive";
const UNREADABLE: &str = "unreadable";

/// Each value of `problems.kind`, with its meaning.
pub fn problem_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    DamageKind::ALL.iter().map(|kind| (kind.name(), kind.description())).chain([
        (NOT_AN_ARCHIVE, "The file is empty or holds no record. The input is `failed`."),
        (UNREADABLE, "The file could not be opened or read to its end. The input is `failed`."),
    ])
}

/// An input that has been read.
pub(super) struct Scanned {
    /// `None` if its earlier tables stay.
    pub commit: Option<Commit>,
    pub outcome: Outcome,
    pub counts: Summary,
}

/// Gives `None` if it was stopped. Only a fault of the output is an error: one of the input is
/// written down.
pub(super) fn tabulate(
    task: &Task,
    stat: io::Result<(u64, String)>,
    output: &Output,
    settings: &Settings,
    lane: &mut dyn Lane,
) -> Result<Option<Scanned>> {
    let input = &task.input;
    let (started, stem) = (Instant::now(), Output::stem(&input.name));
    let mut row = InputRow {
        warc_filename: input.name.clone(),
        location: Some(input.location.recorded().into()),
        settings: serde_json::to_string(settings).unwrap_or_default().into(),
        ..Default::default()
    };
    (row.tool_version, row.schema_version) = (VERSION.into(), SCHEMA_VERSION);

    let mut tables = Tables::new(output, &input.name, settings)?;
    let attempt = AssertUnwindSafe(|| {
        let (size, fingerprint) = stat.map_err(Error::read(&input.name))?;
        (row.size_bytes, row.fingerprint) = (Some(size as i64), Some(fingerprint.into()));
        tables.counts.bytes = size;
        let archive = input.open(settings).map_err(Error::read(&input.name))?;
        row.format = Some(archive.format().into());
        let captures = |keep| Captures::new(&archive, &input.name, settings, keep);
        let mut sink = Sink { tables: &mut tables, output, lane };
        match settings.text {
            Some(_) => sink.read_with_text(captures(Keep::Texts), settings),
            None => sink.read(captures(Keep::Nothing)),
        }
    });
    let bug =
        |_| Err(Error::read(&input.name)(io::Error::other("an internal error; please report it")));
    let mut seen = None;
    match catch_unwind(attempt).unwrap_or_else(bug) {
        Ok(true) => {}
        Ok(false) => return Ok(None),
        Err(Error::Read(_, error)) => {
            seen = output.version(&stem)?;
            let was_done =
                output.input_row(&stem)?.is_some_and(|old| old.status != Status::Failed.name());
            if was_done || output.has_captures(&stem)? {
                return Ok(Some(kept(tables.outcome, &error.to_string())));
            }
            // The rows so far would pass for the whole input's, so they go.
            tables = Tables::new(output, &input.name, settings)?;
            let is_other_data = error.kind() == io::ErrorKind::InvalidData;
            let kind = if is_other_data { NOT_AN_ARCHIVE } else { UNREADABLE };
            let whole = (0, row.size_bytes.unwrap_or(0) as u64);
            tables
                .problem(input.name.clone(), kind, error.to_string(), whole)
                .map_err(output.error())?;
            tables.outcome.status = Status::Failed;
        }
        Err(error) => return Err(error),
    }

    row.digest = tables.digest.finish().map(Into::into);
    let (files, outcome, counts) = tables.finish(output)?;
    if outcome.status == Status::Damaged && counts.captures == 0 && output.has_captures(&stem)? {
        let cause =
            format!("no capture could be read: {}", outcome.message.as_deref().unwrap_or_default());
        return Ok(Some(kept(outcome, &cause)));
    }
    if let Some(cause) = loss(task, &row, &files, output)? {
        return Ok(Some(kept(outcome, cause)));
    }
    row.status = outcome.status.name().into();
    (row.records, row.captures) = (counts.records as i64, counts.captures as i64);
    row.finished_at = Timestamp(jiff::Timestamp::now().as_microsecond());
    row.seconds = started.elapsed().as_secs_f64();
    let commit = match outcome.status {
        Status::Failed => output.failure(files, row, seen)?,
        _ => output.results(files, row)?,
    };
    Ok(Some(Scanned { commit: Some(commit), outcome, counts }))
}

/// Why these files must not replace the input's earlier ones. A file may give way to another in its
/// place, but not to a part of itself, and from elsewhere only to one that has all its captures.
fn loss(
    task: &Task,
    new: &InputRow,
    files: &[Staged],
    output: &Output,
) -> Result<Option<&'static str>> {
    if matches!(task.reason, Reason::New | Reason::Forced) {
        return Ok(None);
    }
    let stem = Output::stem(&new.warc_filename);
    let Some(old) = output.input_row(&stem)?.filter(|old| old.captures > 0) else {
        return Ok(None);
    };
    let is_in_place = old.location.as_deref().is_none_or(|place| task.input.location.is_at(place));
    if old.digest == new.digest || (is_in_place && old.fingerprint == new.fingerprint) {
        return Ok(None);
    }
    let Some(old) = output.holdings(&stem)? else { return Ok(None) };
    let new = output.staged_holdings(files)?;
    let is_loss = !new.cover(&old) && (!is_in_place || old.cover(&new));
    Ok(is_loss.then_some("it lacks captures that it had, and only --force takes it so"))
}

/// A disk that is away for a night must not cost the tables that were made from it.
fn kept(outcome: Outcome, cause: &str) -> Scanned {
    let message = Some(format!("{cause}; its earlier tables are kept"));
    let outcome = Outcome { status: Status::Failed, problems: 0, message, ..outcome };
    Scanned { commit: None, outcome, counts: Summary::default() }
}
