//! Pairs rows of `records` by key, and counts how they differ.

use super::result::{Diff, Example, Transition};
use std::{cmp::Reverse, collections::BTreeMap, io, sync::Arc};
use warcset_store::{
    Error, Result, Snapshot,
    sorter::{Budget, Sorter},
};
use warcset_tables::{Text, table};

const MOST_EXAMPLES: usize = 3;

table! {
    /// The columns of `records` that are compared.
    #[derive(serde::Serialize, serde::Deserialize)]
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

/// The rows that one output has for some set of keys.
pub(super) struct Side(Sorter<(Arc<str>, i64), Compared>);

impl Side {
    pub fn add(&mut self, files: &Snapshot) -> Result<()> {
        files.rows::<Compared>()?.try_for_each(|row| {
            let row = row?;
            let key = (row.warc_filename.clone(), row.warc_record_index);
            self.0.push(key, &row).map_err(spill_error)
        })
    }
}

fn spill_error(error: io::Error) -> Error {
    Error::output(std::env::temp_dir().display())(error)
}

pub(super) struct RowComparison {
    diff: Diff,
    budget: Budget,
    /// For `charset`, and for `browser_charset`.
    transitions: [BTreeMap<[Option<Text>; 2], Transition>; 2],
}

impl RowComparison {
    pub fn new(most_held: usize) -> Self {
        let budget = Budget { bytes: most_held, folder: std::env::temp_dir() };
        Self { diff: Diff::default(), budget, transitions: Default::default() }
    }

    pub fn sides(&self) -> [Side; 2] {
        [(); 2].map(|()| Side(Sorter::new(&self.budget)))
    }

    /// Takes all the rows that A and B have for the same set of keys.
    pub fn join(&mut self, [a, b]: [Side; 2]) -> Result<()> {
        let join = || {
            let (a, b) = (a.0.finish()?, b.0.finish()?);
            let (mut a, mut b) = (a.cursor()?, b.cursor()?);
            while let Some((key, old)) = a.pop()? {
                while b.pop_if(|other| *other < key)?.is_some() {
                    self.diff.only_in_b += 1;
                }
                match b.pop_if(|other| *other == key)? {
                    Some((_, new)) => self.compare(&old, &new),
                    None => self.diff.only_in_a += 1,
                }
            }
            while b.pop()?.is_some() {
                self.diff.only_in_b += 1;
            }
            Ok(())
        };
        join().map_err(spill_error)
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

    fn compare(&mut self, old: &Compared, new: &Compared) {
        let is_other_text = old.text_hash != new.text_hash;
        let is_other_browser = old.browser_charset != new.browser_charset;
        self.diff.compared += 1;
        self.diff.charset_changed += u64::from(old.charset != new.charset);
        self.diff.text_changed += u64::from(is_other_text);
        self.diff.browser_charset_changed += u64::from(is_other_browser);
        self.diff.url_changed += u64::from(old.url != new.url);
        let changes = [
            (is_other_text || old.charset != new.charset).then_some([&old.charset, &new.charset]),
            is_other_browser.then_some([&old.browser_charset, &new.browser_charset]),
        ];
        for (transitions, change) in self.transitions.iter_mut().zip(changes) {
            let Some(change) = change else { continue };
            let names = change.map(Clone::clone);
            let transition = transitions.entry(names).or_insert_with_key(|[from, to]| Transition {
                from: from.as_deref().map(Into::into),
                to: to.as_deref().map(Into::into),
                ..Transition::default()
            });
            transition.captures += 1;
            transition.text_changed += u64::from(is_other_text);
            if transition.examples.len() < MOST_EXAMPLES {
                transition.examples.push(Example {
                    warc_filename: new.warc_filename.to_string(),
                    warc_record_index: new.warc_record_index,
                    url: new.url.as_deref().map(Into::into),
                });
            }
        }
    }
}
