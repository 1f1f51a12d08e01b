//! Pairs rows of `records` by key, and counts how they differ.

use super::result::{Diff, Example, Transition};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState},
    sync::Arc,
};
use warcset_store::Result;
use warcset_tables::{Text, table};

const MOST_EXAMPLES: usize = 3;

table! {
    /// The columns of `records` that are compared.
    pub(super) struct Compared as "records" {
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

impl Compared {
    /// The same in every run, so that the examples are too.
    pub fn hash_of_key(&self) -> u64 {
        let key = (&self.warc_filename, self.warc_record_index);
        BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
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
pub(super) struct RowComparison {
    diff: Diff,
    most_held: u64,
    /// A number for each encoding.
    numbers: HashMap<Option<Text>, u32>,
    names: Vec<Option<Text>>,
    hasher: RandomState,
    /// For `charset`, and for `browser_charset`.
    transitions: [BTreeMap<[Option<Text>; 2], Transition>; 2],
}

impl RowComparison {
    pub fn new(most_held: u64) -> Self {
        Self { most_held, ..Self::default() }
    }

    /// Takes all the rows that A and B have for some set of keys. `open` is called for each pass.
    pub fn add<Rows: Iterator<Item = Result<Compared>>>(
        &mut self,
        rows_in_a: u64,
        mut open: impl FnMut() -> Result<[Rows; 2]>,
    ) -> Result<()> {
        let passes = rows_in_a.div_ceil(self.most_held).max(1);
        for pass in 0..passes {
            let is_due = |row: &Result<Compared>| {
                !row.as_ref().is_ok_and(|row| row.hash_of_key() % passes != pass)
            };
            let [a, b] = open()?;
            let mut held = HashMap::new();
            for row in a.filter(is_due) {
                let row = row?;
                held.insert(self.key(&row), self.hold(&row));
            }
            for row in b.filter(is_due) {
                let row = row?;
                match held.remove(&self.key(&row)) {
                    Some(old) => self.compare(&old, &row),
                    None => self.diff.only_in_b += 1,
                }
            }
            self.diff.only_in_a += held.len() as u64;
        }
        Ok(())
    }

    /// Counts rows that only A has, and rows that only B has.
    pub fn add_unpaired(&mut self, [in_a, in_b]: [u64; 2]) {
        self.diff.only_in_a += in_a;
        self.diff.only_in_b += in_b;
    }

    pub fn finish(self) -> Diff {
        let [transitions, browser_transitions] = self.transitions.map(|transitions| {
            let mut transitions = Vec::from_iter(transitions.into_values());
            transitions.sort_by_key(|transition| Reverse(transition.captures));
            transitions
        });
        Diff { transitions, browser_transitions, ..self.diff }
    }

    fn key(&self, row: &Compared) -> (u64, i64) {
        (self.hasher.hash_one(&row.warc_filename), row.warc_record_index)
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
