//! Compares two outputs by key, one input at a time.

use serde::Serialize;
use serde_json::{Map, Value};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::{BuildHasher, RandomState},
    sync::Arc,
};
use warcset_pipeline::{Output, Result};
use warcset_tables::{InputRow, Text, table};

/// An input with more rows is compared in several passes, each over some of its keys.
const MOST_HELD_ROWS: u64 = 1 << 20;
const MOST_EXAMPLES: usize = 3;
const MOST_LISTED_INPUTS: usize = 20;

table! {
    /// The columns of `records` that are compared.
    struct Compared as "records" {
        /// Part of the key.
        warc_filename: Arc<str>,
        /// Part of the key.
        warc_record_index: i64,
        /// Shows that a key still means the same capture.
        url: Option<Text>,
        /// Compared.
        charset: Option<Text>,
        /// Compared.
        browser_charset: Option<Text>,
        /// Compared.
        text_hash: Option<i64>,
    }
}

/// How output B differs from output A.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The rows whose key both have.
    pub compared: u64,
    /// Those with another `charset`.
    pub charset_changed: u64,
    /// Those with another `text_hash`.
    pub text_changed: u64,
    /// Those with another `browser_charset`.
    pub browser_charset_changed: u64,
    /// Those with another `url`, which means that the input itself is another.
    pub url_changed: u64,
    /// The rows that only A has.
    pub only_in_a: u64,
    /// The rows that only B has.
    pub only_in_b: u64,
    /// The first few inputs that only A has.
    pub inputs_only_in_a: Vec<String>,
    /// The first few inputs that only B has.
    pub inputs_only_in_b: Vec<String>,
    /// The changes of `charset` or of the text, commonest first.
    pub transitions: Vec<Transition>,
    /// The changes of `browser_charset`, commonest first.
    pub browser_transitions: Vec<Transition>,
    /// The settings, versions and statuses that differ, for inputs that both have.
    pub settings: Vec<Setting>,
}

/// The captures that went from one encoding to another.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Transition {
    /// The encoding in A.
    pub from: Option<String>,
    /// The encoding in B.
    pub to: Option<String>,
    /// How many captures did.
    pub captures: u64,
    /// Those of them whose `text_hash` changed.
    pub text_changed: u64,
    /// The first few.
    pub examples: Vec<Example>,
}

/// A capture, named as `explain` needs it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Example {
    pub warc_filename: String,
    pub warc_record_index: i64,
    pub url: Option<String>,
}

/// A setting that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// A key of `inputs.settings`, or `tool_version`, `schema_version` or `status`.
    pub name: String,
    /// Its value in A.
    pub a: Value,
    /// Its value in B.
    pub b: Value,
    /// For how many inputs it differs so.
    pub inputs: u64,
}

impl Diff {
    /// Compares the inputs that are done in either output.
    pub fn between(a: &Output, b: &Output) -> Result<Self> {
        Comparison::default().run(a, b, MOST_HELD_ROWS)
    }

    /// Whether any row differs. Settings alone do not count.
    pub fn has_changes(&self) -> bool {
        let changed = self.charset_changed + self.text_changed + self.browser_charset_changed;
        changed + self.url_changed + self.only_in_a + self.only_in_b > 0
    }
}

/// A row of A, in few bytes.
struct Held {
    url: u64,
    charset: u32,
    browser_charset: u32,
    text_hash: Option<i64>,
}

#[derive(Default)]
struct Comparison {
    diff: Diff,
    /// A number for each filename and encoding.
    numbers: HashMap<Option<Text>, u32>,
    names: Vec<Option<Text>>,
    hasher: RandomState,
    /// For `charset`, and for `browser_charset`.
    transitions: [BTreeMap<[Option<Text>; 2], Transition>; 2],
    settings: BTreeMap<[String; 3], Setting>,
}

impl Comparison {
    fn run(mut self, a: &Output, b: &Output, most_held: u64) -> Result<Diff> {
        let stems = [a.stems()?, b.stems()?];
        for stem in BTreeSet::from_iter(stems.iter().flatten()) {
            let mark = |output: &Output, stems: &[String]| match stems.binary_search(stem) {
                Ok(_) => output.read::<InputRow>(stem)?.next().transpose(),
                Err(_) => Ok(None),
            };
            let diff = &mut self.diff;
            let (mark, rows, inputs) = match (mark(a, &stems[0])?, mark(b, &stems[1])?) {
                (Some(mark_a), Some(mark_b)) => {
                    self.compare_marks(&mark_a, &mark_b);
                    let passes = mark_a.captures.unsigned_abs().div_ceil(most_held).max(1);
                    (0..passes)
                        .try_for_each(|pass| self.compare_rows(a, b, stem, (pass, passes)))?;
                    continue;
                }
                (Some(mark), None) => (mark, &mut diff.only_in_a, &mut diff.inputs_only_in_a),
                (None, Some(mark)) => (mark, &mut diff.only_in_b, &mut diff.inputs_only_in_b),
                (None, None) => continue,
            };
            *rows += mark.captures.unsigned_abs();
            inputs.extend(
                (inputs.len() < MOST_LISTED_INPUTS).then(|| mark.warc_filename.to_string()),
            );
        }
        let [transitions, browser_transitions] = self.transitions.map(|transitions| {
            let mut transitions = Vec::from_iter(transitions.into_values());
            transitions.sort_by_key(|transition| Reverse(transition.captures));
            transitions
        });
        let settings = self.settings.into_values().collect();
        Ok(Diff { transitions, browser_transitions, settings, ..self.diff })
    }

    fn compare_marks(&mut self, a: &InputRow, b: &InputRow) {
        let [a, b] = [a, b].map(|mark| {
            let mut facts: Map<_, _> = serde_json::from_str(&mark.settings).unwrap_or_default();
            facts.insert("tool_version".into(), (*mark.tool_version).into());
            facts.insert("schema_version".into(), mark.schema_version.into());
            facts.insert("status".into(), (*mark.status).into());
            facts
        });
        for name in BTreeSet::from_iter(a.keys().chain(b.keys())) {
            let [a, b] = [&a, &b].map(|facts| facts.get(name).cloned().unwrap_or_default());
            if a != b {
                let key = [name.clone(), a.to_string(), b.to_string()];
                let setting = Setting { name: name.clone(), a, b, inputs: 0 };
                self.settings.entry(key).or_insert(setting).inputs += 1;
            }
        }
    }

    fn compare_rows(
        &mut self,
        a: &Output,
        b: &Output,
        stem: &str,
        (pass, passes): (u64, u64),
    ) -> Result<()> {
        let is_due = |row: &Result<Compared>| {
            !row.as_ref().is_ok_and(|row| row.warc_record_index.unsigned_abs() % passes != pass)
        };
        (self.numbers, self.names) = Default::default();
        let mut held = HashMap::new();
        for row in a.read(stem)?.filter(is_due) {
            let row = row?;
            held.insert(self.key(&row), self.hold(&row));
        }
        for row in b.read(stem)?.filter(is_due) {
            let row = row?;
            match held.remove(&self.key(&row)) {
                Some(old) => self.compare(&old, &row),
                None => self.diff.only_in_b += 1,
            }
        }
        self.diff.only_in_a += held.len() as u64;
        Ok(())
    }

    fn compare(&mut self, old: &Held, row: &Compared) {
        let new = self.hold(row);
        let is_other_text = old.text_hash != new.text_hash;
        let is_other_browser = old.browser_charset != new.browser_charset;
        self.diff.compared += 1;
        self.diff.charset_changed += u64::from(old.charset != new.charset);
        self.diff.text_changed += u64::from(is_other_text);
        self.diff.browser_charset_changed += u64::from(is_other_browser);
        self.diff.url_changed += u64::from(old.url != new.url);
        let changes = [
            (is_other_text || old.charset != new.charset).then_some([old.charset, new.charset]),
            is_other_browser.then_some([old.browser_charset, new.browser_charset]),
        ];
        for (transitions, change) in self.transitions.iter_mut().zip(changes) {
            let Some(change) = change else { continue };
            let names = change.map(|number| self.names[number as usize].clone());
            let transition = transitions.entry(names).or_insert_with_key(|[from, to]| Transition {
                from: from.as_deref().map(Into::into),
                to: to.as_deref().map(Into::into),
                ..Transition::default()
            });
            transition.captures += 1;
            transition.text_changed += u64::from(is_other_text);
            if transition.examples.len() < MOST_EXAMPLES {
                transition.examples.push(Example {
                    warc_filename: row.warc_filename.to_string(),
                    warc_record_index: row.warc_record_index,
                    url: row.url.as_deref().map(Into::into),
                });
            }
        }
    }

    fn key(&mut self, row: &Compared) -> (u32, i64) {
        (self.number(&Some(row.warc_filename.to_string().into())), row.warc_record_index)
    }

    fn hold(&mut self, row: &Compared) -> Held {
        Held {
            url: self.hasher.hash_one(&row.url),
            charset: self.number(&row.charset),
            browser_charset: self.number(&row.browser_charset),
            text_hash: row.text_hash,
        }
    }

    fn number(&mut self, name: &Option<Text>) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.names.len() as u32;
            self.names.push(name.clone());
            self.numbers.insert(name.clone(), number);
            number
        })
    }
}

#[cfg(test)]
mod tests;
