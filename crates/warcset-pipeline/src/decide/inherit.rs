//! Which page or sheet lends its encoding to a sheet, script or frame.
//!
//! Of several, it is the one fewest links away from a page that inherits nothing; then one of the
//! same origin; then the first in the input.

use super::{Decided, host::Address, reread::Place};
use crate::Settings;
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};
use warcset_charset::{Charset, Kind, LinkKind, Referrer, links};

/// A capture that can lend an encoding, take one, or both.
pub(super) struct Node {
    pub place: Place,
    pub url: Box<str>,
    pub key: u64,
    pub origin: u64,
    pub kind: Kind,
    /// Whether a referrer could change `browser`.
    pub waits: bool,
    pub browser: Charset,
    /// What it is really in, unless that is plain ASCII or in doubt.
    pub charset: Option<Charset>,
    /// `None` until its links have been looked for.
    pub targets: Option<Box<[Target]>>,
}

impl Node {
    pub fn of(decided: &Decided) -> Option<Self> {
        let (text, address) = (decided.text()?, decided.address?);
        let charset = text.decision.charset;
        Some(Self {
            place: Place { index: 0, offset: None },
            url: decided.url?.into(),
            key: address.key(),
            origin: address.origin_key(),
            kind: decided.analysis?.kind,
            waits: text.may_inherit,
            browser: text.browser.as_ref()?.charset,
            charset: (charset != Charset::US_ASCII && !text.is_doubtful()).then_some(charset),
            targets: None,
        })
    }

    pub fn lends(&self) -> bool {
        matches!(self.kind, Kind::Html | Kind::Xml | Kind::Css)
    }
}

/// A resolved link.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub key: u64,
    kind: LinkKind,
    attribute: Option<Charset>,
}

impl Target {
    pub fn is_frame(&self) -> bool {
        self.kind == LinkKind::Frame
    }

    fn reaches(&self, from: &Node, to: &Node) -> bool {
        match self.kind {
            LinkKind::StyleSheet => to.kind == Kind::Css,
            LinkKind::Script | LinkKind::Module => to.kind == Kind::Js,
            _ => matches!(to.kind, Kind::Html | Kind::Text) && to.origin == from.origin,
        }
    }
}

pub(super) fn targets(decided: &Decided, settings: &Settings, mut visit: impl FnMut(Target)) {
    let (Some(analysis), Some(address)) = (decided.analysis, decided.address) else { return };
    let Some(browser) = analysis.text.as_ref().and_then(|text| text.browser.as_ref()) else {
        return;
    };
    let mut base = None;
    links(decided.resource.body, analysis.kind, browser.charset, settings.charset.rules, |link| {
        let Ok(url) = base.as_ref().unwrap_or(&address.0).join(&link.href) else { return };
        if link.kind == LinkKind::Base {
            base.get_or_insert(url);
        } else {
            visit(Target { key: Address(url).key(), kind: link.kind, attribute: link.charset });
        }
    });
}

/// The waiting nodes at each URL. An archive holds many captures of one.
pub(super) fn waiting_by_key(nodes: &[Node]) -> HashMap<u64, Vec<usize>> {
    let mut waiting: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.waits) {
        waiting.entry(node.key).or_default().push(at);
    }
    // Captures of one kind stand together, so that a link is matched once for each kind.
    waiting.values_mut().for_each(|same| same.sort_by_key(|&at| nodes[at].kind as u8));
    waiting
}

/// The referrer, with its URL, of each waiting node that has one.
pub(super) fn resolve(
    nodes: &[Node],
    waiting: &HashMap<u64, Vec<usize>>,
) -> HashMap<usize, (Referrer, String)> {
    // The captures of one URL and kind are a group, named by its first node.
    let groups: HashMap<u64, Vec<&[usize]>> = waiting
        .iter()
        .map(|(&key, same)| (key, same.chunk_by(|&a, &b| nodes[a].kind == nodes[b].kind).collect()))
        .collect();
    let edges = |from: usize| {
        let node = &nodes[from];
        let targets = node
            .targets
            .iter()
            .flatten()
            .enumerate()
            .filter(move |(_, target)| target.key != node.key);
        targets
            .flat_map(|(order, target)| {
                let reached = groups
                    .get(&target.key)
                    .into_iter()
                    .flatten()
                    .filter(move |group| target.reaches(node, &nodes[group[0]]));
                reached.map(move |&group| (order, group))
            })
            .collect::<Vec<_>>()
    };
    let mut is_linked = vec![false; nodes.len()];
    for (_, group) in (0..nodes.len()).flat_map(edges) {
        if !is_linked[group[0]] {
            group.iter().for_each(|&node| is_linked[node] = true);
        }
    }
    // Pages come first. Then come sheets that nothing links to, and last the members of cycles.
    let rank = |node: usize| (is_linked[node], nodes[node].kind == Kind::Css && nodes[node].waits);
    let mut roots: Vec<usize> = (0..nodes.len()).collect();
    roots.sort_by_key(|&node| rank(node));

    let mut settled: Vec<Option<(Charset, Option<Charset>)>> = vec![None; nodes.len()];
    let mut referrers = HashMap::new();
    for roots in roots.chunk_by(|&a, &b| rank(a) == rank(b) && !is_linked[a]) {
        let mut queue = BinaryHeap::new();
        let offer = |queue: &mut BinaryHeap<_>, from: usize, depth: u32| {
            let entry = |(order, group): (usize, &'_ [usize])| {
                (
                    depth,
                    nodes[group[0]].origin != nodes[from].origin,
                    nodes[from].place.index,
                    order,
                    from,
                    group[0],
                )
            };
            queue.extend(edges(from).into_iter().map(entry).map(Reverse));
        };
        for &root in roots {
            if settled[root].is_none() {
                settled[root] = Some((nodes[root].browser, nodes[root].charset));
                offer(&mut queue, root, u32::from(nodes[root].kind == Kind::Css));
            }
        }
        while let Some(Reverse((depth, _, _, order, from, first))) = queue.pop() {
            let (None, Some((browser, charset)), Some(targets)) =
                (settled[first], settled[from], &nodes[from].targets)
            else {
                continue;
            };
            let referrer = Referrer::new(
                targets[order].kind,
                targets[order].attribute.unwrap_or(browser),
                charset,
            );
            for &to in groups[&nodes[first].key]
                .iter()
                .filter(|group| group[0] == first)
                .copied()
                .flatten()
            {
                settled[to] = Some((
                    referrer.passed_on().unwrap_or(nodes[to].browser),
                    nodes[to].charset.or(charset),
                ));
                referrers.insert(to, (referrer, nodes[from].url.to_string()));
                offer(&mut queue, to, depth + 1);
            }
        }
    }
    referrers
}
