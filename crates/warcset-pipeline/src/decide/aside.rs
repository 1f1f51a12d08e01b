//! Captures that the rest of their input could change, and what could change them.

use super::{
    Capture, Context, Decided, Job,
    inherit::{self, Node, Target},
    reread::{Place, reread},
};
use crate::{Result, Settings};
use std::collections::HashMap;
use warcset_archive::Record;
use warcset_charset::{Charset, Kind};

const MOST_WAITING: usize = 100_000;
const MOST_NODES: usize = 500_000;
const MOST_SITES: usize = 500_000;
/// Links kept from the first reading, of one page and of all. Others are found by reading again.
const MOST_PAGE_LINKS: usize = 1_000;
const MOST_LINKS: usize = 2_000_000;

/// The name and meaning of the flag on a capture that could not be linked to the rest of its input.
pub const LINKS_OVER_LIMIT: (&str, &str) = (
    "links_over_limit",
    "The input has more than 100,000 captures that wait for a referrer or their site, or more than \
     500,000 pages, sheets and scripts, so this one was decided without all of them.",
);

/// A text capture's part in the links between records.
pub(super) struct Standing {
    node: Option<Node>,
    site: Option<u64>,
    /// The encoding that it speaks for on its site.
    vote: Option<Charset>,
    is_doubtful: bool,
}

impl Standing {
    pub fn of(decided: &Decided, settings: &Settings, with_links: bool) -> Option<Self> {
        let (text, address) = (decided.text()?, decided.address?);
        let mut node = Node::of(decided);
        if let Some(node) = node.as_mut().filter(|node| with_links && node.lends()) {
            let mut targets = Vec::new();
            inherit::targets(decided, settings, |target| {
                targets.extend((targets.len() <= MOST_PAGE_LINKS).then_some(target))
            });
            node.targets = (targets.len() <= MOST_PAGE_LINKS).then(|| targets.into());
        }
        Some(Self {
            node,
            site: address.site_key(),
            vote: text.site_evidence(),
            is_doubtful: text.is_doubtful(),
        })
    }
}

struct Waiting<T> {
    capture: Box<Capture<T>>,
    node: Option<usize>,
    doubtful_on: Option<u64>,
}

/// Whether an origin has a page that waits, and another that could frame it.
#[derive(Clone, Copy)]
struct Origin {
    first: u64,
    has_others: bool,
    waits: bool,
}

pub(super) struct Aside<T> {
    waiting: Vec<Waiting<T>>,
    nodes: Vec<Node>,
    origins: HashMap<u64, Origin>,
    sites: HashMap<u64, Vec<(Charset, u32)>>,
    links: usize,
    has_subresources: bool,
    has_frames: bool,
    is_over_limit: bool,
}

impl<T> Default for Aside<T> {
    fn default() -> Self {
        let (waiting, nodes, origins, sites) = Default::default();
        Self {
            waiting,
            nodes,
            origins,
            sites,
            links: 0,
            has_subresources: false,
            has_frames: false,
            is_over_limit: false,
        }
    }
}

fn place<T>(capture: &Capture<T>) -> Place {
    Place {
        index: capture.row.warc_record_index as u64,
        offset: capture.row.warc_record_offset.map(|offset| offset as u64),
    }
}

impl<T: Send> Aside<T> {
    pub fn needs_links(&self) -> bool {
        (self.has_subresources || self.has_frames)
            && self.links < MOST_LINKS
            && self.nodes.len() < MOST_NODES
    }

    /// Notes what a capture says of others, and gives it back if it is final.
    pub fn take(
        &mut self,
        mut capture: Box<Capture<T>>,
        standing: Option<Standing>,
    ) -> Option<Box<Capture<T>>> {
        let Some(Standing { node, site, vote, is_doubtful }) = standing else {
            return Some(capture);
        };
        if let Some((site, charset)) = site
            .zip(vote)
            .filter(|(site, _)| self.sites.len() < MOST_SITES || self.sites.contains_key(site))
        {
            let votes = self.sites.entry(site).or_default();
            match votes.iter_mut().find(|votes| votes.0 == charset) {
                Some(votes) => votes.1 += 1,
                None => votes.push((charset, 1)),
            }
        }
        let doubtful_on = site.filter(|_| is_doubtful);
        let may_change = doubtful_on.is_some() || node.as_ref().is_some_and(|node| node.waits);
        let has_room = self.waiting.len() < MOST_WAITING;
        let node = node.and_then(|node| {
            self.add(Node { place: place(&capture), waits: node.waits && has_room, ..node })
        });
        if may_change && has_room {
            // It is derived again at the end, so as not to hold every text.
            capture.value = None;
            self.waiting.push(Waiting { capture, node, doubtful_on });
            return None;
        }
        capture.row.flags.extend(may_change.then(|| LINKS_OVER_LIMIT.0.into()));
        Some(capture)
    }

    fn add(&mut self, mut node: Node) -> Option<usize> {
        if !node.waits && !node.lends() {
            return None;
        } else if self.nodes.len() >= MOST_NODES {
            self.is_over_limit = true;
            return None;
        }
        if matches!(node.kind, Kind::Css | Kind::Js) {
            self.has_subresources |= node.waits;
        } else {
            let origin = self.origins.entry(node.origin).or_insert(Origin {
                first: node.key,
                has_others: false,
                waits: false,
            });
            origin.has_others |= origin.first != node.key;
            origin.waits |= node.waits;
            self.has_frames |= origin.has_others && origin.waits;
        }
        node.targets = node.targets.filter(|_| self.links < MOST_LINKS);
        self.links += node.targets.as_ref().map_or(0, |targets| targets.len());
        self.nodes.push(node);
        Some(self.nodes.len() - 1)
    }

    /// Decides the waiting captures in the light of the whole input.
    pub fn finish(
        mut self,
        job: &Job<T>,
        sink: &mut dyn FnMut(Box<Capture<T>>) -> Result<()>,
    ) -> Result<()> {
        let mut referrers = self.referrers(job)?;
        self.waiting.sort_by_key(|waiting| waiting.capture.row.warc_record_index);
        let (mut captures, mut contexts) = (Vec::new(), Vec::new());
        for Waiting { mut capture, node, doubtful_on } in self.waiting {
            let site =
                doubtful_on.and_then(|site| self.sites.get(&site)).cloned().unwrap_or_default();
            let context = Context { referrer: node.and_then(|node| referrers.remove(&node)), site };
            let is_unsure = self.is_over_limit && context.referrer.is_none();
            capture.row.flags.extend(is_unsure.then(|| LINKS_OVER_LIMIT.0.into()));
            if context.referrer.is_some() || !context.site.is_empty() || (job.wants)(&capture.row) {
                captures.push((capture, is_unsure));
                contexts.push(context);
            } else {
                sink(capture)?;
            }
        }
        let places: Vec<Place> = captures.iter().map(|(capture, _)| place(capture)).collect();
        let again = |at: usize, record: &Record| {
            Decided::with(record, &contexts[at], job.settings, |decided| job.capture(decided))
        };
        reread(job.part, &job.name, &places, again, |at, mut capture| {
            let (first, is_unsure) = &mut captures[at];
            capture.row.warc_record_index = first.row.warc_record_index;
            capture.row.accept_charset = first.row.accept_charset.take();
            capture.row.crawler_charset = first.row.crawler_charset.take();
            capture.row.flags.extend(is_unsure.then(|| LINKS_OVER_LIMIT.0.into()));
            sink(capture)
        })
    }

    /// The referrer of each waiting node that has one.
    fn referrers(
        &mut self,
        job: &Job<T>,
    ) -> Result<HashMap<usize, (warcset_charset::Referrer, String)>> {
        if !self.has_subresources && !self.has_frames {
            return Ok(HashMap::new());
        }
        let could_frame = |node: &Node| {
            self.origins.get(&node.origin).is_some_and(|origin| origin.waits && origin.has_others)
        };
        let is_unread = |node: &Node| {
            node.lends() && node.targets.is_none() && (self.has_subresources || could_frame(node))
        };
        let mut unread: Vec<usize> =
            (0..self.nodes.len()).filter(|&node| is_unread(&self.nodes[node])).collect();
        unread.sort_by_key(|&node| self.nodes[node].place.index);
        let places: Vec<Place> = unread.iter().map(|&node| self.nodes[node].place).collect();

        let wanted = inherit::waiting_by_key(&self.nodes);
        let read = |_, record: &Record| {
            let mut found: HashMap<_, Target> = HashMap::new();
            Decided::with(record, &Context::default(), job.settings, |decided| {
                inherit::targets(decided, job.settings, |target| {
                    if wanted.contains_key(&target.key) {
                        found.entry((target.key, target.is_frame())).or_insert(target);
                    }
                });
            });
            found.into_values().collect::<Box<[Target]>>()
        };
        reread(job.part, &job.name, &places, read, |at, targets| {
            self.nodes[unread[at]].targets = Some(targets);
            Ok(())
        })?;
        Ok(inherit::resolve(&self.nodes, &wanted))
    }
}
