//! Phase two, with each site as a scope.

use super::{
    archives::{Archives, BATCH},
    catalog::{Catalog, PartId, RecordId},
    filter::Filter,
    work::{SiteEvidence, Task, Work},
};
use crate::find::scanned::settings_of;
use serde::{Deserialize, Serialize};
use std::io;
use warcset_captures::{
    context::{Links, LinksWanted, Scope, Ticket},
    profile::Profile,
};
use warcset_store::sorter::{Budget, Cursor, Sorted, Sorter};

/// By the hash of the site.
type MemberKey = (u64, RecordId);
/// `None` for a page that is out of reach.
type LinksBySite = Sorted<(u64, Ticket), Option<Links>>;

#[derive(Serialize, Deserialize)]
struct Entry {
    profile: Profile,
    offset: Option<u64>,
    /// Whether its scan knew less than this merge does, even of its own file.
    is_stale: bool,
}

pub(super) struct Sites {
    profiles: Sorter<MemberKey, Entry>,
    open_urls: Filter,
    budget: Budget,
}

/// One site's scope.
#[derive(Default)]
struct Site {
    hash: u64,
    scope: Scope,
    /// By ticket, the profile's place among the site's.
    places: Vec<u64>,
    has_open: bool,
    is_stale: bool,
    parts: Spread,
    voting_parts: Spread,
}

/// Over how many parts some profiles are spread.
#[derive(Default, PartialEq)]
enum Spread {
    #[default]
    None,
    One(PartId),
    Many,
}

impl Spread {
    fn add(&mut self, part: &PartId) {
        match self {
            Self::None => *self = Self::One(part.clone()),
            Self::One(own) if own != part => *self = Self::Many,
            _ => {}
        }
    }
}

impl Site {
    /// Reads the next site's profiles.
    fn next(profiles: &mut Cursor<MemberKey, Entry>) -> io::Result<Option<Self>> {
        let Some(&(hash, _)) = profiles.peek() else { return Ok(None) };
        let mut site = Self { hash, ..Self::default() };
        for place in 0.. {
            let Some(((_, id), entry)) = profiles.pop_if(|key| key.0 == hash)? else { break };
            site.places.extend(site.scope.add(&entry.profile).map(|_| place));
            site.has_open |= entry.profile.is_open();
            site.is_stale |= entry.is_stale;
            site.parts.add(&id.part);
            if entry.profile.vote().is_some() {
                site.voting_parts.add(&id.part);
            }
        }
        Ok(Some(site))
    }

    /// A site that lies in one file has had its scope in the scan.
    fn could_change(&self) -> bool {
        self.has_open && (self.is_stale || self.parts == Spread::Many)
    }
}

/// Goes over a site's profiles again, on a second cursor, so that none has to be held.
fn each_member(
    profiles: &mut Cursor<MemberKey, Entry>,
    (hash, places): (u64, &[u64]),
    mut visit: impl FnMut(RecordId, Entry, Option<Ticket>) -> io::Result<()>,
) -> io::Result<()> {
    while profiles.pop_if(|key| key.0 != hash)?.is_some() {}
    let mut tickets = places.iter().enumerate().peekable();
    for place in 0.. {
        let Some(((_, id), entry)) = profiles.pop_if(|key| key.0 == hash)? else { break };
        visit(id, entry, tickets.next_if(|ticket| *ticket.1 == place).map(|ticket| ticket.0))?;
    }
    Ok(())
}

impl Sites {
    pub fn new(budget: &Budget) -> Self {
        Self { profiles: Sorter::new(budget), open_urls: Filter::new(), budget: budget.clone() }
    }

    pub fn add(
        &mut self,
        id: RecordId,
        offset: Option<u64>,
        profile: Profile,
        is_stale: bool,
    ) -> io::Result<()> {
        let has_say = profile.is_open() || profile.syntax.is_some() || profile.vote().is_some();
        let Some(site) = profile.site.filter(|_| has_say || is_stale) else { return Ok(()) };
        if !profile.reached_by.is_empty() {
            self.open_urls.insert(profile.url);
        }
        self.profiles.push((site, id), &Entry { profile, offset, is_stale })
    }

    /// Gives `work` evidence for each open capture that its site has something to say about.
    pub fn close(
        self,
        catalog: &Catalog,
        archives: &mut Archives,
        work: &mut Work,
    ) -> io::Result<()> {
        let profiles = self.profiles.finish()?;
        let links = read_links(&profiles, &self.open_urls, catalog, archives, &self.budget)?;
        let (mut leader, mut follower, mut links) =
            (profiles.cursor()?, profiles.cursor()?, links.cursor()?);
        while let Some(mut site) = Site::next(&mut leader)? {
            if !site.could_change() {
                continue;
            }
            let mut has_unread = false;
            while let Some(((_, ticket), found)) = links.pop_if(|key| key.0 == site.hash)? {
                match found {
                    Some(found) => site.scope.add_links(ticket, found),
                    None => has_unread = true,
                }
            }
            let closed = site.scope.close();
            each_member(
                &mut follower,
                (site.hash, &site.places),
                |id, Entry { profile, .. }, ticket| {
                    let context = closed.context(&profile, ticket);
                    let lacks_archive =
                        has_unread && context.lent.is_none() && !profile.reached_by.is_empty();
                    if !(context.has_evidence() || context.is_over_limit || lacks_archive) {
                        return Ok(());
                    }
                    let scan_had_votes =
                        !site.is_stale && site.voting_parts == Spread::One(id.part.clone());
                    let site_is_news = !context.site.is_empty() && !scan_had_votes;
                    work.push(
                        id,
                        &Task::SiteEvidence(SiteEvidence::of(context, site_is_news, lacks_archive)),
                    )
                },
            )?;
        }
        Ok(())
    }
}

/// Asks each site which pages' links it needs, and reads those in the order of their archives.
fn read_links(
    profiles: &Sorted<MemberKey, Entry>,
    open_urls: &Filter,
    catalog: &Catalog,
    archives: &mut Archives,
    budget: &Budget,
) -> io::Result<LinksBySite> {
    type Request = ((u64, Ticket), Option<u64>, Profile, LinksWanted);
    let mut requests: Sorter<RecordId, Request> = Sorter::new(budget);
    let (mut leader, mut follower) = (profiles.cursor()?, profiles.cursor()?);
    while !open_urls.is_empty()
        && let Some(site) = Site::next(&mut leader)?
    {
        let wanted = if site.could_change() { site.scope.links_wanted() } else { Vec::new() };
        let mut wanted = wanted.into_iter().peekable();
        if wanted.peek().is_none() {
            continue;
        }
        each_member(&mut follower, (site.hash, &site.places), |id, entry, ticket| {
            let Some((ticket, wanted)) = wanted.next_if(|wanted| Some(wanted.0) == ticket) else {
                return Ok(());
            };
            requests.push(id, &((site.hash, ticket), entry.offset, entry.profile, wanted))
        })?;
    }

    let (requests, mut links) = (requests.finish()?, Sorter::new(budget));
    let mut requests = requests.cursor()?;
    while let Some(part) = requests.peek().map(|id| id.part.clone()) {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some((id, request)) = requests.pop_if(|id| id.part == part)?
        {
            batch.push((id.at(request.1), request));
        }
        let rules = settings_of(catalog.input(part.input)).charset.rules;
        archives.read(
            &part,
            &batch,
            |(_, _, profile, wanted), record| {
                Some(wanted.find(record, rules, |url| open_urls.may_hold(url)))
                    .filter(|found| found.are_of(profile))
            },
            |(key, ..), found| match found {
                Some(found) if found.is_empty() => Ok(()),
                found => links.push(*key, &found),
            },
        )?;
    }
    links.finish()
}
