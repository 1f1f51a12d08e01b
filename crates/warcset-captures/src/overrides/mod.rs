//! A curator's word on the encodings of URLs.

mod columns;
mod periods;
mod rule;

use crate::profile::charset_named;
use periods::Periods;
use rule::{Rule, canonical};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
    sync::{Arc, atomic::Ordering},
};
use twox_hash::XxHash3_64;
use warcset_charset::{Charset, Imposed, Source};
use warcset_store::{Error, Result, spreadsheet};
use warcset_tables::RecordRow;

/// The rules of an overrides file. In `inputs.settings` they stand as a hash, and two sets of rules
/// with one hash are equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Overrides {
    hash: String,
    #[serde(skip)]
    table: Arc<Table>,
}

#[derive(Debug, Default)]
struct Table {
    file: String,
    text: String,
    rules: Vec<Rule>,
    /// Both by [`Rule::key`].
    urls: HashMap<String, Periods>,
    prefixes: HashMap<String, Periods>,
    prefix_lengths: BTreeSet<usize>,
}

/// What a rule does to a capture, as far as its row tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Ruling {
    /// The capture is in this encoding.
    Impose(Charset),
    /// A prefix spares UTF-8 with stray bytes, and only the record shows whether it is that.
    MaySpare,
    /// It gets no repair and no fix.
    Keep,
}

impl PartialEq for Overrides {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Overrides {
    /// Reads a table with the columns `url` and `charset`, and perhaps `from` and `to`. A fault is
    /// an [`Error::Usage`] that names its line.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &spreadsheet::read_text(path)?)
    }

    /// The same for a table's text. `file` names it in messages.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let table =
            Table::of(file, text).map_err(|cause| Error::Usage(format!("{file}: {cause}")))?;
        let rules = String::from_iter(BTreeSet::from_iter(table.rules.iter().map(Rule::describe)));
        let hash =
            (!rules.is_empty()).then(|| format!("{:016x}", XxHash3_64::oneshot(rules.as_bytes())));
        Ok(Self { hash: hash.unwrap_or_default(), table: table.into() })
    }

    /// The name that the table was read under.
    pub fn file(&self) -> &str {
        &self.table.file
    }

    /// The table as it was read. Empty where only the hash is known.
    pub fn text(&self) -> &str {
        &self.table.text
    }

    /// Whether there is no rule.
    pub fn is_empty(&self) -> bool {
        self.hash.is_empty()
    }

    /// A message for each rule that has been in force for no capture that was read with these rules.
    pub fn unmatched(&self) -> Vec<String> {
        let idle = self.table.rules.iter().filter(|rule| !rule.has_matched.load(Ordering::Relaxed));
        idle.map(|Rule { line, written, has_matched_revisit, .. }| {
            let matched = match has_matched_revisit.load(Ordering::Relaxed) {
                true => "only revisits, whose charset is their originals', and no other capture",
                false => "no capture",
            };
            format!("{}: line {line}: {written} matched {matched}", self.table.file)
        })
        .collect()
    }

    /// The rule in force: one for the very URL, else the longest prefix, whose period has the time.
    pub fn rule_for(&self, url: &str, time: impl FnOnce() -> Option<i64>) -> Option<usize> {
        let Table { rules, urls, prefixes, prefix_lengths, .. } = &*self.table;
        if rules.is_empty() {
            return None;
        }
        let (url, time) = (canonical(url), time());
        let by_prefix = |&length: &usize| {
            let (prefix, rest) = url.split_at_checked(length)?;
            prefixes.get(prefix)?.at(time).filter(|&rule| rules[rule].may_go_on_with(rest))
        };
        let exact = urls.get(&url).and_then(|periods| periods.at(time));
        exact.or_else(|| prefix_lengths.range(..=url.len()).rev().find_map(by_prefix))
    }

    /// `None` for `keep`.
    pub fn imposed_by(&self, rule: usize) -> Option<Imposed> {
        let rule = &self.table.rules[rule];
        Some(Imposed::new(rule.charset?, rule.is_prefix))
    }

    /// A revisit has its original's charset, so only `keep` counts for one.
    pub(crate) fn note_match(&self, rule: Option<usize>, is_revisit: bool) {
        if let Some(rule) = rule.map(|rule| &self.table.rules[rule]) {
            let is_idle = is_revisit && rule.charset.is_some();
            let note = if is_idle { &rule.has_matched_revisit } else { &rule.has_matched };
            note.store(true, Ordering::Relaxed);
        }
    }

    /// What the rule in force does to a row, if anything. Also notes that the rule has matched.
    pub fn ruling(&self, row: &RecordRow) -> Option<Ruling> {
        let rule = self.rule_for(row.url.as_deref()?, || row.fetch_time.map(|time| time.0))?;
        let is_revisit = row.warc_type.as_deref() == Some("revisit");
        self.note_match(Some(rule), is_revisit);
        let Some(imposed) = self.imposed_by(rule) else {
            return (is_revisit || row.charset.is_some()).then_some(Ruling::Keep);
        };
        let charset = row.charset.as_deref()?;
        let is_evident = row.charset_source.as_deref() == Some(Source::Bom.name())
            || row.is_utf8 == Some(true)
                && (row.non_ascii_bytes > Some(0) || charset == "US-ASCII");
        match charset {
            _ if !imposed.spares_unicode => Some(Ruling::Impose(imposed.charset)),
            _ if is_evident => None,
            _ if charset_named(&row.charset).is_some_and(Charset::is_evident) => {
                Some(Ruling::MaySpare)
            }
            _ => Some(Ruling::Impose(imposed.charset)),
        }
    }
}

impl Table {
    fn of(file: &str, text: &str) -> Result<Self, String> {
        let mut table = Self { file: file.into(), text: text.into(), ..Self::default() };
        let mut seen = HashSet::new();
        for row in columns::rows(text)? {
            let line = row.line;
            let rule = Rule::of(row).map_err(|cause| format!("line {line}: {cause}"))?;
            table.rules.extend(seen.insert(rule.describe()).then_some(rule));
        }
        let rules = &table.rules;
        let target = |&at: &usize| (&rules[at].key, rules[at].is_prefix);
        let mut order = Vec::from_iter(0..rules.len());
        order.sort_by_key(target);
        for fellows in order.chunk_by(|a, b| target(a) == target(b)) {
            let periods = Periods::of(rules, fellows).map_err(|[earlier, later]| {
                let (other, Rule { line, written, .. }) = (rules[earlier].line, &rules[later]);
                format!(
                    "line {line}: line {other} gives {written} another charset for the same dates"
                )
            })?;
            let (key, is_prefix) = target(&fellows[0]);
            table.prefix_lengths.extend(is_prefix.then_some(key.len()));
            let by_key = if is_prefix { &mut table.prefixes } else { &mut table.urls };
            by_key.insert(key.clone(), periods);
        }
        Ok(table)
    }
}
