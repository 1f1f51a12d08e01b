//! Both phases over one file, for a caller that wants nothing but rows.

use super::InContext;
use crate::read::{Captures, Item, Mapped, Output, Settled, SettledRows, Step};
use warcset_store::{Error, Result};
use warcset_tables::RecordRow;

impl Captures {
    /// The rows of [`in_context`](Self::in_context)'s captures, in the same order. Workers put most
    /// of them straight into columns.
    pub fn in_columns(mut self) -> InColumns {
        self.output = Output::Columns;
        InColumns { steps: self.in_context(), settled: Settled::default(), queued: None }
    }
}

/// The next rows of `records`.
pub enum Rows {
    /// Of captures that were final once they were read.
    Settled(Box<SettledRows>),
    /// Of one that was not.
    One(Box<RecordRow>),
}

/// See [`Captures::in_columns`].
pub struct InColumns {
    steps: InContext,
    settled: Settled,
    /// What comes after the rows that were just given.
    queued: Option<Rows>,
}

impl InColumns {
    /// How many records have been read so far.
    pub fn records(&self) -> u64 {
        self.steps.records()
    }

    fn take_settled(&mut self) -> Option<Rows> {
        self.settled.take().map(|rows| Rows::Settled(Box::new(rows)))
    }

    fn try_next(&mut self) -> Result<Option<Mapped<Rows>>> {
        while self.queued.is_none() {
            let Some(step) = self.steps.step()? else { return Ok(None) };
            let name = &self.steps.captures.name;
            match step {
                Step::Run(run) => self.settled.add_run(*run).map_err(Error::read(name))?,
                Step::Row(index, neighbours) => {
                    let note =
                        self.settled.complete(index, &neighbours).map_err(Error::read(name))?;
                    self.steps.captures.settings.overrides.note_match(note.rule, note.is_revisit);
                    if let Some(profile) = &note.profile {
                        self.steps.add_profile(profile, note.position);
                    }
                    if self.settled.is_due() {
                        self.queued = self.take_settled();
                    }
                }
                Step::Item(Item::Capture(capture)) => {
                    self.queued = Some(Rows::One(Box::new(capture.into_row())));
                    if let Some(earlier) = self.take_settled() {
                        return Ok(Some(Mapped::Capture(earlier)));
                    }
                }
                Step::Item(Item::Damage(name, damage)) => {
                    return Ok(Some(Mapped::Damage(name, damage)));
                }
                Step::Item(Item::Progress(bytes)) => return Ok(Some(Mapped::Progress(bytes))),
                Step::EndOf(..) => {}
            }
        }
        Ok(self.queued.take().map(Mapped::Capture))
    }
}

impl Iterator for InColumns {
    type Item = Result<Mapped<Rows>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.try_next().inspect_err(|_| self.steps.stop()).transpose()
    }
}
