//! Phase two for one part of an archive: notes its captures, and reads again what the scope asks for.

use crate::{
    Error, Result, Settings,
    member::Position,
    read::{Capture, Captures, Context, Item, Keep},
    reread::Reread,
    resolve::{Resolution, Scope, Ticket},
};
use std::{collections::HashMap, io};
use warcset_archive::Part;

#[derive(Default)]
pub(crate) struct FileScope {
    scope: Scope,
    /// By ticket.
    positions: Vec<Position>,
}

impl FileScope {
    pub fn add(&mut self, capture: &Capture) -> Option<Ticket> {
        let ticket = self.scope.add(capture.member.as_ref()?)?;
        self.positions.push(capture.position());
        Some(ticket)
    }

    pub fn resolve(self, part: &Part, settings: &Settings) -> io::Result<Resolution> {
        let Self { mut scope, positions } = self;
        let wanted = scope.links_wanted().into_iter().map(|it| (positions[it.0], it));
        let mut pages = Reread::new(part, wanted);
        loop {
            let found = pages.next_batch(|(ticket, wanted), record| {
                (ticket, wanted.find(record, settings.charset.rules, |url| scope.is_open(url)))
            })?;
            if found.is_empty() {
                return Ok(scope.resolve());
            }
            found.into_iter().for_each(|(ticket, links)| scope.add_links(ticket, links));
        }
    }
}

/// The context of each capture of a part that has one, learnt by reading the whole part.
pub(crate) struct Contexts {
    resolution: Resolution,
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
            let is_open = capture.member.is_some_and(|member| member.is_open());
            let ticket = scope.add(&capture).filter(|_| is_open);
            tickets.extend(ticket.map(|ticket| (capture.position().index, ticket)));
            visit(&capture);
        }
        let resolution = scope.resolve(part, settings).map_err(Error::read(input))?;
        Ok(Self { resolution, tickets })
    }

    /// For a capture as it was decided alone.
    pub fn get(&self, capture: &Capture) -> Context {
        let ticket = self.tickets.get(&capture.position().index).copied();
        capture.member.map(|member| self.resolution.context(&member, ticket)).unwrap_or_default()
    }
}
