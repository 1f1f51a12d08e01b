//! What a run did.

use crate::inputs::{Outcome, Status};
use serde::Serialize;
use std::collections::BTreeMap;
use warcset_captures::read::Role;
use warcset_tables::StatsRow;

/// The counts of one run. Inputs that it skipped add only to `skipped` and `older_version`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// Inputs that were read whole.
    pub complete: u64,
    /// Inputs that were salvaged.
    pub damaged: u64,
    /// Inputs that failed.
    pub failed: u64,
    /// Inputs that were done already.
    pub skipped: u64,
    /// Those of them that an older version did.
    pub older_version: u64,
    /// The size of the inputs that were read.
    pub bytes: u64,
    /// Their records.
    pub records: u64,
    /// Their captures.
    pub captures: u64,
    /// Pages of text by `charset`.
    pub charsets: BTreeMap<String, u64>,
    /// Pages of text by `charset_source`.
    pub charset_sources: BTreeMap<String, u64>,
    /// Pages of text by `verdict`.
    pub verdicts: BTreeMap<String, u64>,
    /// The damaged and failed inputs, by name.
    pub troubled: Vec<Outcome>,
    /// Whether the observer stopped the run before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
}

impl Summary {
    pub(crate) fn count(&mut self, stats: &StatsRow) {
        self.captures += stats.captures as u64;
        if stats.role.as_ref().is_some_and(|role| role != Role::Page.name()) {
            return;
        }
        let keys = [&stats.charset, &stats.charset_source, &stats.verdict];
        for (counts, key) in self.breakdowns().into_iter().zip(keys) {
            if let Some(key) = key {
                *counts.entry(key.to_string()).or_default() += stats.captures as u64;
            }
        }
    }

    /// Adds one input, with the counts of its tables.
    pub(crate) fn add(&mut self, outcome: Outcome, mut counts: Self) {
        *match outcome.status {
            Status::Complete => &mut self.complete,
            Status::Damaged => &mut self.damaged,
            Status::Failed => &mut self.failed,
        } += 1;
        self.troubled.extend((outcome.status != Status::Complete).then_some(outcome));
        self.bytes += counts.bytes;
        self.records += counts.records;
        self.captures += counts.captures;
        for (all, more) in self.breakdowns().into_iter().zip(counts.breakdowns()) {
            std::mem::take(more)
                .into_iter()
                .for_each(|(key, count)| *all.entry(key).or_default() += count);
        }
    }

    fn breakdowns(&mut self) -> [&mut BTreeMap<String, u64>; 3] {
        [&mut self.charsets, &mut self.charset_sources, &mut self.verdicts]
    }
}
