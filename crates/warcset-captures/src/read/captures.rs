//! The iterator of phase one.

use super::{
    capture::{Capture, Keep},
    context::Context,
    neighbours::{Neighbour, Neighbours, Seen, Window},
};
use crate::{Position, Settings};
use std::{collections::VecDeque, sync::Arc};
use warcset_archive::{Archive, Damage, Event, Events, Oddity, Part, Record, RecordKind};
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
    pub(crate) keep: Keep,
    /// Whether a capture that may have to be decided again takes its record along.
    pub(crate) keeps_open_records: bool,
    name: Arc<str>,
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
    events: Option<Events<Seen<Box<Capture>>>>,
    window: Window<Box<Capture>>,
    offset: u64,
}

/// An item, or the end of the part that the items before it were in.
pub(crate) enum Step {
    Item(Item),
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
            keep,
            keeps_open_records: false,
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
            Ok(Some(item)) => {
                if let Item::Capture(capture) = &item {
                    let is_revisit = capture.record_kind() == Some(RecordKind::Revisit);
                    self.settings.overrides.note_match(capture.rule, is_revisit);
                    if capture.has(Oddity::DigestMismatch) {
                        let Position { index, offset } = capture.position();
                        let damage = Damage::of_wrong_digest(index, offset.unwrap_or(0));
                        self.damage.push_back((capture.filename.clone(), damage));
                    }
                }
                Ok(Step::Item(item))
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
        let (filename, settings, keep) = (name.clone(), self.settings.clone(), self.keep);
        let (alone, keeps_open_records) = (Context::default(), self.keeps_open_records);
        let events = part.events(move |record: &Record| match record.kind().is_capture() {
            true => {
                let mut capture =
                    Capture::of_record(record, filename.clone(), &alone, &settings, keep);
                if keeps_open_records && capture.profile.is_some_and(|profile| profile.is_open()) {
                    capture.restore_bytes(record, &settings, Keep::Records);
                }
                Seen::capture(record, Box::new(capture))
            }
            false => Neighbour::of(record),
        });
        OpenPart { part, name, events: Some(events), window: Window::default(), offset: 0 }
    }
}

impl OpenPart {
    fn next(&mut self, records: &mut u64) -> Result<Option<Item>> {
        let joined = |(mut capture, neighbours): (Box<Capture>, Neighbours)| {
            capture.neighbours = neighbours;
            Item::Capture(capture)
        };
        while let Some(event) = self.events.as_mut().and_then(Iterator::next) {
            let item = match event.map_err(Error::read(&self.name))? {
                Event::Record { index, mut value, .. } => {
                    *records += 1;
                    if let Seen::Capture(_, capture) = &mut value {
                        capture.index = index;
                    }
                    self.window.push(value).map(joined)
                }
                Event::Damage(damage) => Some(Item::Damage(self.name.clone(), damage)),
                Event::Progress(offset) if offset > self.offset => {
                    Some(Item::Progress(offset - std::mem::replace(&mut self.offset, offset)))
                }
                _ => None,
            };
            if item.is_some() {
                return Ok(item);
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
                Ok(Step::EndOf(..)) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
