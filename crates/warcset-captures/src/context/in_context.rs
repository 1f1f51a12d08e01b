//! Both phases over one file: its captures with the answers that a scan gives them.

use crate::{
    Position, Settings,
    context::{ClosedScope, Contexts, Ticket, file_scope::FileScope},
    profile::Profile,
    read::{Capture, Captures, Context, Item, Keep, Neighbours, Output, Reread, Step},
};
use std::{collections::VecDeque, io, sync::Arc};
use warcset_archive::{Part, Record};
use warcset_store::{Error, Result};

/// Open captures are held whole up to this. Of later ones only a note is held, and they are
/// decided again at the end.
const MOST_HELD_BYTES: usize = 24 << 20;
/// Past this many bytes of notes, which is half a million captures, one is decided alone.
const MOST_NOTED_BYTES: usize = 64 << 20;

impl Captures {
    /// The same items with the file's final decisions. The captures that a link or their site could
    /// change come at the end of their part.
    pub fn in_context(self) -> InContext {
        InContext { captures: self, waiting: Waiting::default(), ending: None }
    }

    /// The final decisions in file order. A part that has an open capture is read twice.
    pub fn in_context_in_order(mut self) -> InContextInOrder {
        self.output = Output::OpenRecords(self.output.keep());
        InContextInOrder { captures: self, contexts: None }
    }
}

/// A capture whose answers the rest of its part could change.
struct Open {
    position: Position,
    profile: Profile,
    ticket: Option<Ticket>,
    neighbours: Neighbours,
    /// Without its bytes.
    whole: Option<Box<Capture>>,
}

#[derive(Default)]
struct Waiting {
    scope: FileScope,
    open: Vec<Open>,
    held_bytes: usize,
    noted_bytes: usize,
}

impl Waiting {
    /// Notes what a capture says of others, and gives it back if it is final.
    fn take(&mut self, mut capture: Box<Capture>) -> Option<Box<Capture>> {
        let ticket = self.scope.add(&capture);
        let Some(profile) = capture.profile.filter(Profile::is_open) else { return Some(capture) };
        if self.noted_bytes > MOST_NOTED_BYTES {
            capture.settle_in(Context { is_over_limit: true, ..Context::default() });
            return Some(capture);
        }
        capture.drop_bytes();
        self.held_bytes += capture.heap_bytes();
        self.noted_bytes += size_of::<Open>() + capture.neighbours.heap_bytes();
        let (position, neighbours) = (capture.position(), capture.neighbours.clone());
        let whole = (self.held_bytes <= MOST_HELD_BYTES).then_some(capture);
        self.open.push(Open { position, profile, ticket, neighbours, whole });
        None
    }
}

/// The open captures of a part that has ended.
struct Ending {
    name: Arc<str>,
    closed: ClosedScope,
    ready: VecDeque<Box<Capture>>,
    to_read: Reread<Open>,
}

impl Ending {
    fn new(waiting: Waiting, part: &Part, name: Arc<str>, captures: &Captures) -> io::Result<Self> {
        let closed = waiting.scope.close(part, &name, &captures.settings)?;
        let (mut ready, mut to_read) = (VecDeque::new(), Vec::new());
        for mut open in waiting.open {
            let context = closed.context(&open.profile, open.ticket);
            let is_final = |it: &mut Box<Capture>| {
                !context.has_evidence() && !it.needs_bytes(captures.output.keep())
            };
            match open.whole.take_if(is_final) {
                Some(mut capture) => {
                    capture.settle_in(context);
                    ready.push_back(capture);
                }
                None => to_read.push((open.position, open)),
            }
        }
        if !to_read.is_empty() {
            log::info!("{name}: reading {} captures again, in their context", to_read.len());
        }
        Ok(Self { name, closed, ready, to_read: Reread::new(part, to_read) })
    }

    fn next(&mut self, settings: &Settings, keep: Keep) -> io::Result<Option<Box<Capture>>> {
        let finish = |open: Open, record: &Record| {
            let context = self.closed.context(&open.profile, open.ticket);
            match open.whole.filter(|_| !context.has_evidence()) {
                Some(mut capture) => {
                    capture.settle_in(context);
                    capture.restore_bytes(record, settings, keep);
                    capture
                }
                None => Box::new(
                    Capture::of_record(record, self.name.clone(), &context, settings, keep)
                        .in_place_of(open.position.index, open.neighbours, Some(open.profile)),
                ),
            }
        };
        if self.ready.is_empty() {
            self.ready = self.to_read.next_batch(finish)?.into();
        }
        Ok(self.ready.pop_front())
    }
}

/// See [`Captures::in_context`].
pub struct InContext {
    pub(super) captures: Captures,
    waiting: Waiting,
    ending: Option<Ending>,
}

impl InContext {
    /// How many records have been read so far.
    pub fn records(&self) -> u64 {
        self.captures.records()
    }

    /// Notes what a capture that is a row already says of others.
    pub(super) fn add_profile(&mut self, profile: &Profile, position: Position) {
        self.waiting.scope.add_profile(profile, position);
    }

    /// After an error there are no more.
    pub(super) fn step(&mut self) -> Result<Option<Step>> {
        self.try_step().inspect_err(|_| self.stop())
    }

    pub(super) fn stop(&mut self) {
        self.ending = None;
        self.captures.stop();
    }

    fn try_step(&mut self) -> Result<Option<Step>> {
        loop {
            if let Some(ending) = &mut self.ending {
                let next = ending.next(&self.captures.settings, self.captures.output.keep());
                match next.map_err(Error::read(&ending.name))? {
                    Some(capture) => return Ok(Some(Step::Item(Item::Capture(capture)))),
                    None => self.ending = None,
                }
            }
            match self.captures.step().transpose()? {
                Some(Step::Item(Item::Capture(capture))) => {
                    if let Some(capture) = self.waiting.take(capture) {
                        return Ok(Some(Step::Item(Item::Capture(capture))));
                    }
                }
                Some(Step::EndOf(part, name)) => {
                    let waiting = std::mem::take(&mut self.waiting);
                    let ending = Ending::new(waiting, &part, name.clone(), &self.captures);
                    self.ending = Some(ending.map_err(Error::read(name))?);
                }
                step => return Ok(step),
            }
        }
    }
}

impl Iterator for InContext {
    type Item = Result<Item>;

    fn next(&mut self) -> Option<Result<Item>> {
        loop {
            match self.step().transpose()? {
                Ok(Step::Item(item)) => return Some(Ok(item)),
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

/// See [`Captures::in_context_in_order`].
pub struct InContextInOrder {
    captures: Captures,
    contexts: Option<Contexts>,
}

impl InContextInOrder {
    fn finish(&mut self, mut capture: Box<Capture>) -> Result<Box<Capture>> {
        let Captures { settings, output, .. } = &self.captures;
        let is_open = capture.profile.is_some_and(|profile| profile.is_open());
        let Some((part, input)) = self.captures.current_part().filter(|_| is_open) else {
            return Ok(capture);
        };
        let contexts = match &mut self.contexts {
            Some(contexts) => contexts,
            none => none.insert(Contexts::of(part, input, settings, |_| ())?),
        };
        let context = contexts.get(&capture);
        match capture.record().filter(|_| context.has_evidence()) {
            Some(record) => {
                let again = Capture::of_record(
                    record,
                    capture.warc_filename().into(),
                    &context,
                    settings,
                    output.keep(),
                );
                *capture = again.in_place_of(
                    capture.position().index,
                    capture.neighbours.clone(),
                    capture.profile,
                );
            }
            None => capture.settle_in(context),
        }
        Ok(capture)
    }
}

impl Iterator for InContextInOrder {
    type Item = Result<Item>;

    fn next(&mut self) -> Option<Result<Item>> {
        loop {
            let next = match self.captures.step()? {
                Ok(Step::Item(Item::Capture(capture))) => self.finish(capture).map(Item::Capture),
                Ok(Step::Item(item)) => Ok(item),
                Ok(Step::EndOf(..)) => {
                    self.contexts = None;
                    continue;
                }
                Ok(_) => continue,
                Err(error) => Err(error),
            };
            return Some(next.inspect_err(|_| self.captures.stop()));
        }
    }
}
