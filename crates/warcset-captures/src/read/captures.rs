//! The iterator of phase one.

use super::{
    capture::{Capture, Keep},
    neighbours::{Neighbours, Seen, Window},
    settled::Run,
    worker::{Found, Output, Worker},
};
use crate::{Position, Settings};
use std::{collections::VecDeque, sync::Arc};
use warcset_archive::{Archive, Damage, Event, Events, Mapper, Oddity, Part, RecordKind};
use warcset_store::{Error, Result};

/// What reading an archive gives.
#[derive(Debug)]
pub enum Item {
    /// A capture.
    Capture(Box<Capture>),
    /// Damage, with the `warc_filename` that it is in.
    Damage(Arc<str>, Damage),
    /// This many more bytes of the input have been read.
    Progress(u64),
}

/// The `warc_filename` of a part of an input.
pub fn part_name(input: &str, part: &Part) -> Arc<str> {
    part.name().map_or_else(|| input.into(), |member| format!("{input}#{member}").into())
}

/// An archive's captures in file order, each with its neighbours joined and its lone decision.
///
/// Records are read ahead on the current rayon pool. The items do not depend on its size. After an
/// error there are no more.
pub struct Captures {
    pub(crate) settings: Arc<Settings>,
    pub(crate) output: Output,
    pub(crate) name: Arc<str>,
    /// What is still to be told, with the `warc_filename` that it is in.
    damage: VecDeque<(Arc<str>, Damage)>,
    parts: VecDeque<Part>,
    current: Option<OpenPart>,
    records: u64,
}

struct OpenPart {
    part: Part,
    name: Arc<str>,
    /// `None` once the records have ended.
    events: Option<Events<<Worker as Mapper>::Value>>,
    window: Window<Found>,
    /// What comes after the run that was just given.
    queued: Option<Step>,
    offset: u64,
}

pub(crate) enum Step {
    Item(Item),
    /// With [`Output::Columns`]: the rows that some later steps stand for.
    Run(Box<Run>),
    /// The next of those rows, with its index.
    Row(u64, Neighbours),
    /// The end of the part that the steps before it were in.
    EndOf(Part, Arc<str>),
}

impl Captures {
    /// `name` is the archive's `warc_filename`.
    pub fn new(archive: &Archive, name: &str, settings: &Settings, keep: Keep) -> Self {
        Self {
            damage: archive.damage().iter().map(|damage| (name.into(), damage.clone())).collect(),
            ..Self::of_parts(archive.parts(), name, settings, keep)
        }
    }

    pub(crate) fn of_parts(parts: &[Part], input: &str, settings: &Settings, keep: Keep) -> Self {
        Self {
            settings: Arc::new(settings.clone()),
            output: Output::Captures(keep),
            name: input.into(),
            damage: VecDeque::new(),
            parts: parts.iter().cloned().collect(),
            current: None,
            records: 0,
        }
    }

    /// How many records have been read so far, with requests, metadata and the like.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// The part that the last capture was in, and the input's name.
    pub(crate) fn current_part(&self) -> Option<(&Part, &str)> {
        Some((&self.current.as_ref()?.part, &self.name))
    }

    /// Makes this the last item.
    pub fn stop(&mut self) {
        self.parts.clear();
        self.current = None;
    }

    pub(crate) fn step(&mut self) -> Option<Result<Step>> {
        if let Some((name, damage)) = self.damage.pop_front() {
            return Some(Ok(Step::Item(Item::Damage(name, damage))));
        }
        if self.current.is_none() {
            let part = self.parts.pop_front()?;
            self.current = Some(self.open(part));
        }
        Some(match self.current.as_mut()?.next(&mut self.records) {
            Ok(Some(step)) => {
                if let Step::Item(Item::Capture(capture)) = &step {
                    let is_revisit = capture.record_kind() == Some(RecordKind::Revisit);
                    self.settings.overrides.note_match(capture.rule, is_revisit);
                    if capture.has(Oddity::DigestMismatch) {
                        let Position { index, offset } = capture.position();
                        let damage = Damage::of_wrong_digest(index, offset.unwrap_or(0));
                        self.damage.push_back((capture.filename.clone(), damage));
                    }
                }
                Ok(step)
            }
            Ok(None) => self.current.take().map(|open| Ok(Step::EndOf(open.part, open.name)))?,
            Err(error) => {
                self.stop();
                Err(error)
            }
        })
    }

    fn open(&self, part: Part) -> OpenPart {
        let name = part_name(&self.name, &part);
        let (filename, settings) = (name.clone(), self.settings.clone());
        let events = Some(part.events_by(Worker { filename, settings, output: self.output }));
        OpenPart { part, name, events, window: Window::default(), queued: None, offset: 0 }
    }
}

impl OpenPart {
    fn next(&mut self, records: &mut u64) -> Result<Option<Step>> {
        let joined = |(found, neighbours): (Found, Neighbours)| match found {
            Found::Capture(mut capture) => {
                capture.neighbours = neighbours;
                Step::Item(Item::Capture(capture))
            }
            Found::Row(index) => Step::Row(index, neighbours),
        };
        if self.queued.is_some() {
            return Ok(self.queued.take());
        }
        while let Some(event) = self.events.as_mut().and_then(Iterator::next) {
            let step = match event.map_err(Error::read(&self.name))? {
                Event::Record { index, value: (mut seen, run) } => {
                    *records += 1;
                    match &mut seen {
                        Seen::Capture(_, Found::Capture(capture)) => capture.index = index,
                        Seen::Capture(_, Found::Row(own)) => *own = index,
                        _ => {}
                    }
                    let step = self.window.push(seen).map(joined);
                    if let Some(run) = run {
                        self.queued = step;
                        return Ok(Some(Step::Run(run)));
                    }
                    step
                }
                Event::Damage(damage) => Some(Step::Item(Item::Damage(self.name.clone(), damage))),
                Event::Progress(offset) if offset > self.offset => {
                    let more = offset - std::mem::replace(&mut self.offset, offset);
                    Some(Step::Item(Item::Progress(more)))
                }
                _ => None,
            };
            if step.is_some() {
                return Ok(step);
            }
        }
        self.events = None;
        Ok(self.window.drain().map(joined))
    }
}

impl Iterator for Captures {
    type Item = Result<Item>;

    fn next(&mut self) -> Option<Result<Item>> {
        loop {
            match self.step()? {
                Ok(Step::Item(item)) => return Some(Ok(item)),
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
