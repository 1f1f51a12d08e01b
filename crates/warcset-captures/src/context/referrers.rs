//! Which page or sheet lends its encoding to a sheet, script or frame.
//!
//! Of several, it is the one fewest links away from a page that inherits nothing; then one of the
//! same origin; then the first in the scope.

use super::links::{Links, Target};
use crate::{
    profile::{Profile, Syntax},
    read::Lent,
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap},
};
use warcset_charset::{Charset, LinkKind, Referrer};

/// What a profile is read as, once it has its referrer or is known to have none.
#[derive(Clone, Copy)]
struct Encodings {
    browser: Option<Charset>,
    sure: Option<Charset>,
}

/// A link that could lend. The fields are in the order of preference.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    depth: u32,
    is_cross_origin: bool,
    from: usize,
    link: usize,
    to: usize,
}

/// Members that links cannot tell apart, as an archive holds many captures of one URL.
struct Group {
    profiles: Vec<usize>,
    is_linked: bool,
}

struct Graph<'a> {
    profiles: &'a [Profile],
    links: &'a BTreeMap<usize, Links>,
    groups: Vec<Group>,
    groups_by_url: HashMap<u64, Vec<usize>>,
    settled: Vec<Option<Encodings>>,
    lent: HashMap<usize, Lent>,
}

/// What each profile is lent, by its index. `links` are by the index of the profile that has them.
pub(super) fn lend(profiles: &[Profile], links: &BTreeMap<usize, Links>) -> HashMap<usize, Lent> {
    if links.is_empty() {
        return HashMap::new();
    }
    let mut graph = Graph::new(profiles, links);
    let is_linked = graph.find_linked();
    let (linked, unlinked): (Vec<usize>, Vec<usize>) = links.keys().partition(|&&at| is_linked[at]);
    let (open_sheets, pages): (Vec<usize>, Vec<usize>) = unlinked
        .into_iter()
        .partition(|&at| is_sheet(&profiles[at]) && !profiles[at].reached_by.is_empty());
    graph.lend_from(&pages);
    graph.lend_from(&open_sheets);
    // What is left is in a cycle, or below one.
    for profile in linked {
        graph.lend_from(&[profile]);
    }
    graph.lent
}

fn is_sheet(profile: &Profile) -> bool {
    profile.syntax == Some(Syntax::Css)
}

fn reaches(link: &Target, from: &Profile, to: &Profile) -> bool {
    let is_same_origin = from.origin == to.origin;
    let is_allowed = match link.kind.get() {
        LinkKind::Frame => is_same_origin,
        // Only quirks mode takes a sheet of another type, and only from its own origin.
        LinkKind::StyleSheet => !to.has_other_type || (link.in_quirks_mode && is_same_origin),
        _ => true,
    };
    is_allowed && to.reached_by.has(link.kind.get()) && from.url != to.url
}

impl<'a> Graph<'a> {
    fn new(profiles: &'a [Profile], links: &'a BTreeMap<usize, Links>) -> Self {
        let likeness =
            |&at: &usize| (profiles[at].url, profiles[at].reached_by, profiles[at].has_other_type);
        let mut open =
            Vec::from_iter((0..profiles.len()).filter(|&at| !profiles[at].reached_by.is_empty()));
        open.sort_by_key(likeness);
        let (mut groups, mut groups_by_url) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for alike in open.chunk_by(|a, b| likeness(a) == likeness(b)) {
            groups_by_url.entry(profiles[alike[0]].url).or_default().push(groups.len());
            groups.push(Group { profiles: alike.to_vec(), is_linked: false });
        }
        let settled = vec![None; profiles.len()];
        Self { profiles, links, groups, groups_by_url, settled, lent: HashMap::new() }
    }

    /// An offer to each group that a profile's links reach.
    fn offers(&self, from: usize, depth: u32) -> Vec<Offer> {
        let mut offers = Vec::new();
        let targets = self.links.get(&from).map_or(&[][..], |links| &links.targets);
        for (link, target) in targets.iter().enumerate() {
            for &to in self.groups_by_url.get(&target.url).into_iter().flatten() {
                let (lender, borrower) =
                    (&self.profiles[from], &self.profiles[self.groups[to].profiles[0]]);
                if reaches(target, lender, borrower) {
                    let is_cross_origin = lender.origin != borrower.origin;
                    offers.push(Offer { depth, is_cross_origin, from, link, to });
                }
            }
        }
        offers
    }

    /// Whether anything links to each profile.
    fn find_linked(&mut self) -> Vec<bool> {
        for &from in self.links.keys() {
            self.offers(from, 0).iter().for_each(|offer| self.groups[offer.to].is_linked = true);
        }
        let mut is_linked = vec![false; self.profiles.len()];
        for group in self.groups.iter().filter(|group| group.is_linked) {
            group.profiles.iter().for_each(|&profile| is_linked[profile] = true);
        }
        is_linked
    }

    /// Takes `roots` to inherit nothing, and follows their links, the best offer first.
    fn lend_from(&mut self, roots: &[usize]) {
        let mut offers = BinaryHeap::new();
        for &root in roots {
            let profile = &self.profiles[root];
            if self.settled[root].is_none() {
                self.settled[root] =
                    Some(Encodings { browser: profile.browser, sure: profile.sure });
                offers.extend(self.offers(root, is_sheet(profile).into()).into_iter().map(Reverse));
            }
        }
        while let Some(Reverse(offer)) = offers.pop() {
            for profile in self.accept(&offer) {
                offers.extend(self.offers(profile, offer.depth + 1).into_iter().map(Reverse));
            }
        }
    }

    /// Lends to the profiles of the group that have nothing yet, and gives them.
    fn accept(&mut self, offer: &Offer) -> Vec<usize> {
        let Some(Encodings { browser: Some(browser), sure }) = self.settled[offer.from] else {
            return Vec::new();
        };
        let Links { url, targets } = &self.links[&offer.from];
        let link = targets[offer.link];
        let referrer = Referrer::new(link.kind.get(), link.attribute.unwrap_or(browser), sure);
        // The first stays, to stand for the group.
        let group = &mut self.groups[offer.to].profiles;
        let mut takers = group.split_off(1);
        takers.push(group[0]);
        takers.retain(|&profile| self.settled[profile].is_none());
        for &taker in &takers {
            let own = &self.profiles[taker];
            self.settled[taker] = Some(Encodings {
                browser: referrer.passed_on().or(own.browser),
                sure: own.sure.or(sure),
            });
            self.lent.insert(taker, Lent { referrer, url: url.clone() });
        }
        takers
    }
}
