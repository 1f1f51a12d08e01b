//! Which page or sheet lends its encoding to a sheet, script or frame.
//!
//! Of several, it is the one fewest links away from a page that inherits nothing; then one of the
//! same origin; then the first in the scope.

use super::links::{Links, Target};
use crate::{
    member::{Member, Syntax},
    read::Lent,
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap},
};
use warcset_charset::{Charset, LinkKind, Referrer};

/// What a member is read as, once it has its referrer or is known to have none.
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
    members: Vec<usize>,
    is_linked: bool,
}

struct Graph<'a> {
    members: &'a [Member],
    links: &'a BTreeMap<usize, Links>,
    groups: Vec<Group>,
    groups_by_url: HashMap<u64, Vec<usize>>,
    settled: Vec<Option<Encodings>>,
    lent: HashMap<usize, Lent>,
}

/// What each member is lent, by its index. `links` are by the index of the member that has them.
pub(super) fn resolve(members: &[Member], links: &BTreeMap<usize, Links>) -> HashMap<usize, Lent> {
    if links.is_empty() {
        return HashMap::new();
    }
    let mut graph = Graph::new(members, links);
    let is_linked = graph.find_linked();
    let (linked, unlinked): (Vec<usize>, Vec<usize>) = links.keys().partition(|&&at| is_linked[at]);
    let (open_sheets, pages): (Vec<usize>, Vec<usize>) = unlinked
        .into_iter()
        .partition(|&at| is_sheet(&members[at]) && !members[at].reached_by.is_empty());
    graph.lend_from(&pages);
    graph.lend_from(&open_sheets);
    // What is left is in a cycle, or below one.
    for member in linked {
        graph.lend_from(&[member]);
    }
    graph.lent
}

fn is_sheet(member: &Member) -> bool {
    member.syntax == Some(Syntax::Css)
}

fn reaches(link: &Target, from: &Member, to: &Member) -> bool {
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
    fn new(members: &'a [Member], links: &'a BTreeMap<usize, Links>) -> Self {
        let likeness =
            |&at: &usize| (members[at].url, members[at].reached_by, members[at].has_other_type);
        let mut open =
            Vec::from_iter((0..members.len()).filter(|&at| !members[at].reached_by.is_empty()));
        open.sort_by_key(likeness);
        let (mut groups, mut groups_by_url) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for alike in open.chunk_by(|a, b| likeness(a) == likeness(b)) {
            groups_by_url.entry(members[alike[0]].url).or_default().push(groups.len());
            groups.push(Group { members: alike.to_vec(), is_linked: false });
        }
        let settled = vec![None; members.len()];
        Self { members, links, groups, groups_by_url, settled, lent: HashMap::new() }
    }

    /// An offer to each group that a member's links reach.
    fn offers(&self, from: usize, depth: u32) -> Vec<Offer> {
        let mut offers = Vec::new();
        let targets = self.links.get(&from).map_or(&[][..], |links| &links.targets);
        for (link, target) in targets.iter().enumerate() {
            for &to in self.groups_by_url.get(&target.url).into_iter().flatten() {
                let (lender, borrower) =
                    (&self.members[from], &self.members[self.groups[to].members[0]]);
                if reaches(target, lender, borrower) {
                    let is_cross_origin = lender.origin != borrower.origin;
                    offers.push(Offer { depth, is_cross_origin, from, link, to });
                }
            }
        }
        offers
    }

    /// Whether anything links to each member.
    fn find_linked(&mut self) -> Vec<bool> {
        for &from in self.links.keys() {
            self.offers(from, 0).iter().for_each(|offer| self.groups[offer.to].is_linked = true);
        }
        let mut is_linked = vec![false; self.members.len()];
        for group in self.groups.iter().filter(|group| group.is_linked) {
            group.members.iter().for_each(|&member| is_linked[member] = true);
        }
        is_linked
    }

    /// Takes `roots` to inherit nothing, and follows their links, the best offer first.
    fn lend_from(&mut self, roots: &[usize]) {
        let mut offers = BinaryHeap::new();
        for &root in roots {
            let member = &self.members[root];
            if self.settled[root].is_none() {
                self.settled[root] = Some(Encodings { browser: member.browser, sure: member.sure });
                offers.extend(self.offers(root, is_sheet(member).into()).into_iter().map(Reverse));
            }
        }
        while let Some(Reverse(offer)) = offers.pop() {
            for member in self.accept(&offer) {
                offers.extend(self.offers(member, offer.depth + 1).into_iter().map(Reverse));
            }
        }
    }

    /// Lends to the members of the group that have nothing yet, and gives them.
    fn accept(&mut self, offer: &Offer) -> Vec<usize> {
        let Some(Encodings { browser: Some(browser), sure }) = self.settled[offer.from] else {
            return Vec::new();
        };
        let Links { url, targets } = &self.links[&offer.from];
        let link = targets[offer.link];
        let referrer = Referrer::new(link.kind.get(), link.attribute.unwrap_or(browser), sure);
        // The first stays, to stand for the group.
        let group = &mut self.groups[offer.to].members;
        let mut takers = group.split_off(1);
        takers.push(group[0]);
        takers.retain(|&member| self.settled[member].is_none());
        for &taker in &takers {
            let own = &self.members[taker];
            self.settled[taker] = Some(Encodings {
                browser: referrer.passed_on().or(own.browser),
                sure: own.sure.or(sure),
            });
            self.lent.insert(taker, Lent { referrer, url: url.clone() });
        }
        takers
    }
}
