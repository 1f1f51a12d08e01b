//! A curator's word on the encodings of URLs.

use crate::{
    Error, Result, period,
    spreadsheet::{self, TableRow},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeSet, HashMap},
    ops::RangeInclusive,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};
use twox_hash::XxHash3_64;
use url::{Position, Url};
use warcset_charset::{Charset, Imposed, Support};

const COLUMNS: [&[&str]; 4] = [&["url"], &["charset", "encoding"], &["from"], &["to"]];
const ALWAYS: RangeInclusive<i64> = i64::MIN..=i64::MAX;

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
    /// By [`Rule::key`], with the shortest periods first.
    by_key: HashMap<String, Vec<usize>>,
    prefix_lengths: BTreeSet<usize>,
}

#[derive(Debug)]
struct Rule {
    line: usize,
    written: String,
    /// The URL or prefix, as [`canonical`] gives it.
    key: String,
    is_prefix: bool,
    charset: Charset,
    period: RangeInclusive<i64>,
    has_matched: AtomicBool,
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

    /// The same for the text of a file.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let mut table = Table { file: file.into(), text: text.into(), ..Table::default() };
        let rows = spreadsheet::parse(text, COLUMNS, 2);
        for row in rows.map_err(|cause| Error::Usage(format!("{file}: {cause}")))? {
            let line = row.line;
            let added = Rule::of(row).and_then(|rule| table.add(rule));
            added.map_err(|cause| Error::Usage(format!("{}: line {line}: {cause}", table.file)))?;
        }
        let describe = |rule: &Rule| {
            format!("{} {} {} {:?}\n", rule.key, rule.is_prefix, rule.charset, rule.period)
        };
        let rules = String::from_iter(BTreeSet::from_iter(table.rules.iter().map(describe)));
        let hash =
            (!rules.is_empty()).then(|| format!("{:016x}", XxHash3_64::oneshot(rules.as_bytes())));
        Ok(Self { hash: hash.unwrap_or_default(), table: table.into() })
    }

    /// The name that the rules were read under.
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
        idle.map(|rule| {
            format!("{}: line {}: {} matched no capture", self.table.file, rule.line, rule.written)
        })
        .collect()
    }

    /// The rule in force: one for the very URL, else the longest prefix, whose period has the time.
    pub(crate) fn rule_for(&self, url: &str, time: impl FnOnce() -> Option<i64>) -> Option<usize> {
        let Table { rules, by_key, prefix_lengths, .. } = &*self.table;
        if rules.is_empty() {
            return None;
        }
        let (url, time) = (canonical(url), time());
        let find = |key: &str, is_prefix: bool| {
            by_key.get(key)?.iter().copied().find(|&at| {
                let period = &rules[at].period;
                rules[at].is_prefix == is_prefix
                    && time.map_or(*period == ALWAYS, |time| period.contains(&time))
            })
        };
        let mut prefixes =
            prefix_lengths.range(..=url.len()).rev().filter_map(|&length| url.get(..length));
        find(&url, false).or_else(|| prefixes.find_map(|prefix| find(prefix, true)))
    }

    pub(crate) fn imposed_by(&self, rule: usize) -> Imposed {
        let rule = &self.table.rules[rule];
        Imposed::new(rule.charset, rule.is_prefix)
    }

    pub(crate) fn note_match(&self, rule: Option<usize>) {
        if let Some(rule) = rule {
            self.table.rules[rule].has_matched.store(true, Ordering::Relaxed);
        }
    }
}

impl Table {
    /// A period within another is an exception to it. Periods that cross must agree.
    fn add(&mut self, rule: Rule) -> Result<(), String> {
        let fellows = self.by_key.entry(rule.key.clone()).or_default();
        for other in
            fellows.iter().map(|&at| &self.rules[at]).filter(|it| it.is_prefix == rule.is_prefix)
        {
            let (a, b) = (&rule.period, &other.period);
            let holds = |a: &RangeInclusive<i64>, b: &RangeInclusive<i64>| {
                a.contains(b.start()) && a.contains(b.end())
            };
            let overlaps = a.start() <= b.end() && b.start() <= a.end();
            if a == b && rule.charset == other.charset {
                return Ok(());
            } else if overlaps && holds(a, b) == holds(b, a) && rule.charset != other.charset {
                return Err(format!(
                    "line {} gives {} another charset for the same dates",
                    other.line, rule.written
                ));
            }
        }
        fellows.push(self.rules.len());
        self.prefix_lengths.extend(rule.is_prefix.then_some(rule.key.len()));
        self.rules.push(rule);
        fellows.sort_by_key(|&at| {
            self.rules[at].period.end().abs_diff(*self.rules[at].period.start())
        });
        Ok(())
    }
}

impl Rule {
    fn of(TableRow { line, cells: [url, charset, from, to] }: TableRow<4>) -> Result<Self, String> {
        let (written, label) = (url.ok_or("no url")?, charset.ok_or("no charset")?);
        let charset = Charset::for_label(&label)
            .ok_or_else(|| format!("unknown charset {label:?}; `warcset encodings` lists them"))?;
        if charset.support() == Support::Unsupported {
            return Err(format!("{charset} has no decoder"));
        }
        let read = |date: Option<String>| match date {
            Some(date) => period::parse_period(&date)
                .map_err(|cause| format!("cannot read the date {date:?}: {cause}")),
            None => Ok(ALWAYS),
        };
        let period = *read(from)?.start()..=*read(to)?.end();
        if period.is_empty() {
            return Err("`from` is after `to`".into());
        }
        let (url, is_prefix) =
            written.strip_suffix('*').map_or((&*written, false), |url| (url, true));
        let host = url.split_once("://").map_or(url, |it| it.1);
        if host.split('/').next().is_some_and(|host| host.contains('*')) {
            return Err(format!("{written}: a * can only end a url"));
        }
        // A browser's slash after the host would keep `example.com*` from `example.com:8080`.
        let mut key = canonical(url);
        if is_prefix && !host.contains('/') && key.ends_with('/') {
            key.pop();
        }
        Ok(Self { line, key, is_prefix, charset, period, has_matched: false.into(), written })
    }
}

/// The URL as a browser writes it, less its fragment. As in replay, `http://` and `https://` are
/// one, and either may be left out.
fn canonical(url: &str) -> String {
    let parsed =
        if url.contains("://") { Url::parse(url) } else { Url::parse(&format!("http://{url}")) };
    match parsed {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            url[Position::BeforeHost..Position::AfterQuery].into()
        }
        _ => url.trim_start_matches("http://").trim_start_matches("https://").into(),
    }
}
