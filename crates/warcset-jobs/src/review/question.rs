//! What a capture asks of a person. A host's captures that ask the same are a group.

use super::rows::{has_flag, host, is_evident, is_garbled, url};
use crate::garbled::{Fate, Policy, Reason, fate};
use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};
use warcset_captures::{KEPT, Overrides};
use warcset_charset::Finding;
use warcset_tables::RecordRow;

pub(super) const KEEP: &str = "keep";
/// A third candidate that is less likely would only split a group.
const LEAST_PROBABILITY: f32 = 0.05;
const MOST_CANDIDATES: usize = 3;

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Doubt {
    Repair,
    TextLost,
    Unsure,
    /// A patch gives it no fix.
    Unfixed,
    FalseLabel,
    /// Only a rule brings it here.
    Ruled,
    Sampled,
}

#[derive(Hash)]
pub(super) struct Question<'a> {
    host: &'a str,
    pub doubt: Doubt,
    /// Sorted.
    pub rivals: Vec<&'a str>,
    /// `None` where the captures may lean to different rivals.
    pub charset: Option<&'a str>,
    /// The font of a repair, or why a patch gives no fix.
    pub cause: Option<&'a str>,
    /// A repair's first step, and whether a patch would take it.
    repair: Option<(&'a str, bool)>,
    /// The folder's answer: an encoding, or `keep`.
    pub settled: Option<&'a str>,
    pub is_evident: bool,
}

pub(super) struct Asker<'a> {
    pub policy: Policy,
    pub overrides: &'a Overrides,
    /// Why a patch gives no fix, where only the record shows it.
    pub unfixed: HashMap<(Arc<str>, i64), Reason>,
}

impl Asker<'_> {
    pub fn question<'a>(&'a self, row: &'a RecordRow) -> Option<Question<'a>> {
        let (charset, is_kept) = (row.charset.as_deref()?, has_flag(row, KEPT.0));
        let is_imposed = row.charset_source.as_deref() == Some("override");
        let is_unsure = row.confidence < Some(self.policy.min_confidence);
        let fate = fate(row, self.policy);
        let unfixed = match fate {
            Fate::Sound | Fate::LeftOut(Reason::Kept) => None,
            Fate::LeftOut(reason) => Some(reason),
            Fate::Fix(_) => {
                self.unfixed.get(&(row.warc_filename.clone(), row.warc_record_index)).copied()
            }
        };
        let (doubt, cause) = match () {
            () if has_flag(row, Finding::NeedsRepair.name()) => {
                (Doubt::Repair, row.font_encoding.as_deref())
            }
            () if has_flag(row, Finding::TextLost.name()) => (Doubt::TextLost, None),
            () if is_unsure => (Doubt::Unsure, None),
            () if unfixed.is_some() => (Doubt::Unfixed, unfixed.map(Reason::explanation)),
            () if is_imposed => (Doubt::Ruled, None),
            () if row.verdict.as_deref() == Some("contradicted") => (Doubt::FalseLabel, None),
            () if is_kept && fate != Fate::Sound => (Doubt::Ruled, None),
            () => return None,
        };
        let mut rivals = vec![charset];
        let candidates = row.candidates.iter().flatten().filter(|_| is_unsure).enumerate();
        let likely = candidates.filter(|(at, it)| *at < 2 || it.probability >= LEAST_PROBABILITY);
        rivals.extend(likely.take(MOST_CANDIDATES).map(|(_, it)| &*it.charset));
        rivals.extend(row.browser_charset.as_deref().filter(|_| is_garbled(row)));
        rivals.sort_unstable();
        rivals.dedup();
        let (is_evident, step) = (is_evident(row), row.repair.iter().flatten().next());
        let is_confirmed = is_imposed || (is_evident && self.rule_names(row, charset));
        Some(Question {
            host: host(row),
            doubt,
            rivals,
            charset: (doubt != Doubt::Unsure || is_evident).then_some(charset),
            cause,
            repair: step
                .map(|it| (&**it, row.repair_confidence >= Some(self.policy.min_confidence))),
            settled: if is_kept { Some(KEEP) } else { is_confirmed.then_some(charset) },
            is_evident,
        })
    }

    /// A prefix leaves no trace in the rows that it spares, but one that agrees settles them.
    fn rule_names(&self, row: &RecordRow, charset: &str) -> bool {
        let rule = self.overrides.rule_for(url(row), || row.fetch_time.map(|time| time.0));
        let imposed = rule.and_then(|rule| self.overrides.imposed_by(rule));
        imposed.is_some_and(|imposed| imposed.charset.name() == charset)
    }
}

pub(super) fn host_id(host: &str) -> u64 {
    twox_hash::XxHash3_64::oneshot(host.as_bytes()) >> 32
}

impl Question<'_> {
    /// Its upper half is the [`host_id`], and its lowest bit says whether it is open.
    pub fn id(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        host_id(self.host) << 32 | hasher.finish() >> 33 << 1 | u64::from(self.settled.is_none())
    }

    /// A heading, and what to do about it.
    pub fn wording(&self) -> (String, String) {
        let (charset, cause) = (self.charset.unwrap_or_default(), self.cause.unwrap_or_default());
        let others = Vec::from_iter(self.rivals.iter().copied().filter(|it| *it != charset));
        let (title, advice) = match self.doubt {
            Doubt::Repair if self.cause.is_some() => (
                format!("Convert the font encoding {cause}?"),
                "The text is readable only in a special font. A patch with --repair turns it into Unicode, unless you leave it as it is.",
            ),
            Doubt::Repair => (
                "Repair garbled text?".into(),
                "The text was garbled before it was archived. A patch with --repair mends it, unless you leave it as it is.",
            ),
            Doubt::TextLost => (
                "Text was lost before it was archived".into(),
                "Each \u{FFFD} stands for a character that no encoding brings back. Another capture of the page may have it.",
            ),
            Doubt::Unsure if self.rivals.len() == 1 => (
                format!("Is it {}?", self.rivals[0]),
                "The answer is unsure, and has no rival. Choose it if it reads well.",
            ),
            Doubt::Unsure => (
                format!("{}?", self.rivals.join(" or ")),
                "The bytes do not decide it, so a patch corrects nothing. Choose the text that reads right.",
            ),
            Doubt::Unfixed => (
                format!("No fix for a capture {cause}"),
                "It replays garbled, and a patch leaves it out. Another encoding may help, if this one is wrong.",
            ),
            Doubt::FalseLabel => (
                match others[..] {
                    [shown] => format!("Labelled {shown}, but reads as {charset}"),
                    _ => format!("Reads as {charset}, against its label"),
                },
                "A patch corrects the label, unless you choose otherwise.",
            ),
            Doubt::Ruled | Doubt::Sampled => ("Decided by a rule".into(), ""),
        };
        let advice = match self.settled {
            Some(_) => "The rules of an earlier review settle this. You may still choose again.",
            None => advice,
        };
        (title, advice.into())
    }
}
