//! What to merge, and what came of it.

use super::{catalog::Moved, losses::Loss};
use crate::inputs::Outcome;
use serde::Serialize;
use std::{fmt, str::FromStr};
use twox_hash::XxHash3_64;
use warcset_captures::Overrides;
use warcset_store::{Location, Output};

/// A merge to carry out.
#[derive(Clone, Debug)]
pub struct Merge {
    /// Where archives are sought before the place at which they were scanned.
    pub base: Option<Location>,
    /// The curator's rules. Those of the scans stand where none of these matches.
    pub overrides: Overrides,
    /// Whether having no rules was asked for. Otherwise that must not cost the target's decisions.
    pub has_no_rules_on_purpose: bool,
    /// What the merge may give up.
    pub drop: Vec<Loss>,
    /// The sites to merge.
    pub shard: Shard,
    /// Whether to merge though nothing is new.
    pub force: bool,
    /// About how many bytes are sorted in memory. The rest goes through temporary files.
    pub memory: usize,
}

impl Default for Merge {
    fn default() -> Self {
        Self {
            base: None,
            overrides: Overrides::default(),
            has_no_rules_on_purpose: false,
            drop: Vec::new(),
            shard: Shard::WHOLE,
            force: false,
            memory: 384 << 20,
        }
    }
}

/// One of several equal shares of a collection's sites, written as `K/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Every site.
    pub const WHOLE: Self = Self { number: 0, count: 1 };

    pub(super) fn has_site(self, site: Option<&str>) -> bool {
        let hash = || XxHash3_64::oneshot(site.unwrap_or_default().as_bytes());
        self.count == 1 || hash() % u64::from(self.count) == u64::from(self.number)
    }

    /// By its name, so that new inputs move no others.
    pub(super) fn has_input(self, name: &str) -> bool {
        self.has_site(Some(name))
    }

    pub(super) fn stem(self) -> String {
        Output::merged_stem(self.number, self.count)
    }

    /// Whether a stem is that of a merge into another number of shards.
    pub(super) fn outdates(self, stem: &str) -> bool {
        Output::shard_of(stem).is_some_and(|(_, count)| count != self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let shard = numbers.map(|(number, count)| Self { number, count });
        shard
            .filter(|shard| shard.number < shard.count)
            .ok_or("expected K/N, with K from 0 to N - 1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// The counts of one merge, or of its shard.
#[derive(Clone, Debug, Default, Serialize)]
pub struct MergeSummary {
    /// Whether nothing was new, so that nothing was done. All counts but `inputs` are then 0.
    pub up_to_date: bool,
    /// The inputs of the whole collection.
    pub inputs: u64,
    /// The rows of `records`.
    pub captures: u64,
    /// The records that were read again, for their links, their head or their answer.
    pub read_again: u64,
    /// The captures whose `charset` or `browser_charset` is not what their scan had.
    pub changed: u64,
    /// The revisits that have their original.
    pub revisits_resolved: u64,
    /// The revisits that do not.
    pub revisits_unresolved: u64,
    /// The rows with the flag `archive_unreachable`.
    pub unreachable_rows: u64,
    /// The archives that were needed and could not be read.
    pub unreachable: Vec<Outcome>,
    /// The archives that were scanned under two names, and count once.
    pub moved: Vec<Moved>,
    /// A message for each rule of the overrides that matched no capture.
    pub unmatched_overrides: Vec<String>,
    /// A message for each group of inputs that was scanned with other settings than the rest.
    pub odd_settings: Vec<String>,
    /// Whether the shard waits for its fellows, as the target is a whole merge of another number.
    pub waiting: bool,
}
