//! Phase two for one part of an archive: notes its captures, and reads again what the scope asks for.

use crate::{
    Position, Settings,
    context::{ClosedScope, Scope, Ticket},
    profile::Profile,
    read::{Capture, Captures, Context, Item, Keep, Reread},
};
use std::{collections::HashMap, io};
use warcset_archive::Part;
use warcset_store::{Error, Result};

#[derive(Default)]
pub(crate) struct FileScope {
    scope: Scope,
    /// By ticket.
    positions: Vec<Position>,
}

impl FileScope {
    pub fn add(&mut self, capture: &Capture) -> Option<Ticket> {
        self.add_profile(capture.profile.as_ref()?, capture.position())
    }

    pub fn add_profile(&mut self, profile: &Profile, position: Position) -> Option<Ticket> {
        let ticket = self.scope.add(profile)?;
        self.positions.push(position);
        Some(ticket)
    }

    pub fn close(self, part: &Part, name: &str, settings: &Settings) -> io::Result<ClosedScope> {
        let Self { mut scope, positions } = self;
        let wanted = scope.links_wanted();
        if !wanted.is_empty() {
            log::info!("{name}: reading {} pages again, for their links", wanted.len());
        }
        let wanted = wanted.into_iter().map(|it| (positions[it.0], it));
        let mut pages = Reread::new(part, wanted);
        loop {
            let found = pages.next_batch(|(ticket, wanted), record| {
                (ticket, wanted.find(record, settings.charset.rules, |url| scope.is_open(url)))
            })?;
            if found.is_empty() {
                return Ok(scope.close());
            }
            found.into_iter().for_each(|(ticket, links)| scope.add_links(ticket, links));
        }
    }
}

/// The context of each capture of a part that has one, learnt by reading the whole part.
pub struct Contexts {
    closed: ClosedScope,
    tickets: HashMap<u64, Ticket>,
}

impl Contexts {
    /// Also shows `visit` each capture.
    pub fn of(
        part: &Part,
        input: &str,
        settings: &Settings,
        mut visit: impl FnMut(&Capture),
    ) -> Result<Self> {
        let (mut scope, mut tickets) = (FileScope::default(), HashMap::new());
        for item in Captures::of_parts(std::slice::from_ref(part), input, settings, Keep::Nothing) {
            let Item::Capture(capture) = item? else { continue };
            let is_open = capture.profile.is_some_and(|profile| profile.is_open());
            let ticket = scope.add(&capture).filter(|_| is_open);
            tickets.extend(ticket.map(|ticket| (capture.position().index, ticket)));
            visit(&capture);
        }
        let closed = scope.close(part, input, settings).map_err(Error::read(input))?;
        Ok(Self { closed, tickets })
    }

    /// For a capture as it was decided alone.
    pub fn get(&self, capture: &Capture) -> Context {
        let ticket = self.tickets.get(&capture.position().index).copied();
        capture.profile.map(|profile| self.closed.context(&profile, ticket)).unwrap_or_default()
    }
}
