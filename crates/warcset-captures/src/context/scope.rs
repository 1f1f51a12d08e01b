//! The profiles of one scope, in bounded memory.

use super::{
    links::{Links, LinksWanted},
    referrers,
    votes::Votes,
};
use crate::{
    profile::Profile,
    read::{Context, Lent},
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Members that can lend or borrow. Each takes about 100 bytes, with the caller's note of it.
const MOST_NODES: usize = 1_000_000;
/// Of the links to open profiles, with the URLs of the pages that have them.
const MOST_LINK_BYTES: usize = 96 << 20;

/// Names a profile to its scope. A scope that gets the same profiles gives the same tickets.
pub type Ticket = usize;

/// Captures that are evidence for each other: those of one file, or of one site.
#[derive(Default)]
pub struct Scope {
    votes: Votes,
    nodes: Vec<Profile>,
    /// The URLs of those that a link could change.
    open_urls: HashSet<u64, ahash::RandomState>,
    links: BTreeMap<Ticket, Links>,
    link_bytes: usize,
    is_over_limit: bool,
}

/// Whether the origin of an open profile has another that could link to it.
#[derive(Default)]
struct Origin {
    first_url: Option<u64>,
    has_others: bool,
}

impl Scope {
    /// Gives a ticket if the profile could lend or borrow through a link, and there is room.
    pub fn add(&mut self, profile: &Profile) -> Option<Ticket> {
        self.votes.add(profile);
        if profile.syntax.is_none() && profile.reached_by.is_empty() {
            return None;
        } else if self.nodes.len() >= MOST_NODES {
            self.is_over_limit = true;
            return None;
        }
        self.open_urls.extend((!profile.reached_by.is_empty()).then_some(profile.url));
        self.nodes.push(*profile);
        Some(self.nodes.len() - 1)
    }

    /// The profiles whose links could change an answer. Finding links costs more than all other
    /// work on a modern page, so these are none unless something is open.
    pub fn links_wanted(&self) -> Vec<(Ticket, LinksWanted)> {
        if self.open_urls.is_empty() {
            return Vec::new();
        }
        let has_subresources = self.nodes.iter().any(Profile::is_open_to_any_origin);
        let mut origins: HashMap<u64, Origin, ahash::RandomState> = HashMap::default();
        let open =
            self.nodes.iter().filter(|node| !has_subresources && !node.reached_by.is_empty());
        origins.extend(open.map(|node| (node.origin, Origin::default())));
        for node in &self.nodes {
            let Some(origin) = origins.get_mut(&node.origin) else { continue };
            origin.has_others |= *origin.first_url.get_or_insert(node.url) != node.url;
        }
        let could_lend =
            |node: &Profile| origins.get(&node.origin).is_some_and(|origin| origin.has_others);
        let wanted = |(ticket, node): (Ticket, &Profile)| {
            let (syntax, browser) = node.syntax.zip(node.browser)?;
            (has_subresources || could_lend(node))
                .then_some((ticket, LinksWanted { syntax, browser }))
        };
        self.nodes.iter().enumerate().filter_map(wanted).collect()
    }

    /// Whether a link to the URL with this hash could change an answer.
    pub fn is_open(&self, url: u64) -> bool {
        self.open_urls.contains(&url)
    }

    /// Takes what was found in a page whose links were wanted.
    pub fn add_links(&mut self, ticket: Ticket, mut links: Links) {
        links.targets.retain(|target| self.is_open(target.url));
        if links.targets.is_empty() {
            return;
        }
        links.targets.shrink_to_fit();
        // Each link is held once more while it is on offer, at about three times its size.
        self.link_bytes += 4 * size_of_val(&*links.targets) + links.url.len() + size_of::<Links>();
        if self.link_bytes > MOST_LINK_BYTES {
            self.is_over_limit = true;
        } else {
            self.links.insert(ticket, links);
        }
    }

    /// Follows the links, once all are in.
    pub fn close(self) -> ClosedScope {
        let lent = referrers::lend(&self.nodes, &self.links);
        ClosedScope { votes: self.votes, lent, is_over_limit: self.is_over_limit }
    }
}

/// What a scope says about its profiles.
pub struct ClosedScope {
    votes: Votes,
    lent: HashMap<Ticket, Lent>,
    is_over_limit: bool,
}

impl ClosedScope {
    /// What the others say of one capture.
    pub fn context(&self, profile: &Profile, ticket: Option<Ticket>) -> Context {
        let lent = ticket.and_then(|ticket| self.lent.get(&ticket)).cloned();
        let site = self.votes.about(profile);
        let may_lack_link = self.is_over_limit && lent.is_none() && !profile.reached_by.is_empty();
        Context {
            is_over_limit: may_lack_link || site.is_none(),
            site: site.unwrap_or_default().to_vec(),
            lent,
            ..Context::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::votes::MOST_SITES, *};
    use warcset_charset::Charset;

    #[test]
    fn a_site_whose_votes_found_no_room_is_flagged() {
        let page = |site: usize, is_doubtful: bool| Profile {
            url: 0,
            origin: 0,
            site: Some(site as u64),
            syntax: None,
            has_other_type: true,
            browser: None,
            sure: (!is_doubtful).then_some(Charset::WINDOWS_1252),
            reached_by: Default::default(),
            is_doubtful,
        };
        let mut scope = Scope::default();
        assert!((0..=MOST_SITES).all(|site| scope.add(&page(site, false)).is_none()));
        let closed = scope.close();
        let [first, last] = [0, MOST_SITES].map(|site| closed.context(&page(site, true), None));
        assert_eq!((first.site, first.is_over_limit), (vec![(Charset::WINDOWS_1252, 1)], false));
        assert_eq!((last.site, last.is_over_limit), (vec![], true));
    }
}
