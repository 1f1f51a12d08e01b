//! Whether stems have all their files, whole. Mostly their sizes are enough to tell.

use super::{
    manifest::Manifest,
    read::{Output, first_row},
    snapshot::Snapshot,
    store::{INPUTS, RECORDS, RETRY, TABLES},
};
use crate::Result;
use std::collections::{BTreeMap, HashMap, HashSet};
use warcset_tables::{Footer, InputRow, SCHEMA_VERSION};

/// A listing of a thousand objects is taken to cost as much as asking about ten of them.
const LISTED_FOR_EACH_ASKED: usize = 100;

/// The state of a stem's files.
#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    /// They are whole, and have today's columns or later ones.
    Current,
    /// They are whole, but need [`Output::amend`].
    Outdated,
    /// One is missing or cut.
    Lost,
    /// A run set out to replace them, and did not.
    Unfinished,
}

/// What an output holds, for asking about many stems.
pub struct Inventory<'a> {
    output: &'a Output,
    /// Those with an `inputs` file, sorted.
    pub stems: Vec<String>,
    retries: HashSet<String>,
    /// By table and stem, where the store lists them.
    sizes: HashMap<&'static str, HashMap<String, u64>>,
}

impl Output {
    /// Gets ready to be asked about some `asked` stems.
    pub fn inventory(&self, asked: usize) -> Result<Inventory<'_>> {
        let (stems, mut sizes) = (self.stems()?, HashMap::new());
        if (1..asked.saturating_mul(LISTED_FOR_EACH_ASKED)).contains(&stems.len()) {
            for table in TABLES.into_iter().filter(|table| *table != INPUTS) {
                sizes
                    .extend(self.store.sizes(table).map_err(self.error())?.map(|all| (table, all)));
            }
        }
        Ok(Inventory { output: self, stems, retries: HashSet::from_iter(self.list(RETRY)?), sizes })
    }

    /// The label that a stem was published with, if its files are as they were then.
    pub fn label(&self, stem: &str) -> Option<String> {
        let (inventory, inputs) = (self.inventory(0).ok()?, self.footer(INPUTS, stem).ok()??);
        let is_whole = !inventory.is_retry(stem) && inventory.is_current(stem, &inputs).ok()?;
        Manifest::of(&inputs)?.label.filter(|_| is_whole)
    }

    /// Whether a stem has rows of `records`, whatever became of its other files.
    pub fn has_captures(&self, stem: &str) -> Result<bool> {
        Ok(self.footer(RECORDS, stem)?.is_some_and(|records| records.count() > 0))
    }
}

impl Inventory<'_> {
    /// Whether the stem has an `inputs` file.
    pub fn has(&self, stem: &str) -> bool {
        self.stems.binary_search_by(|other| other.as_str().cmp(stem)).is_ok()
    }

    fn is_retry(&self, stem: &str) -> bool {
        self.retries.contains(stem)
    }

    /// Whether the files are just what a manifest of today's version, or a later one, says.
    pub(super) fn is_current(&self, stem: &str, inputs: &Footer) -> Result<bool> {
        let is_recent = inputs.schema_version() >= Some(SCHEMA_VERSION);
        let Some(manifest) = Manifest::of(inputs).filter(|_| is_recent) else { return Ok(false) };
        for (table, size) in &manifest.sizes {
            let found = match self.sizes.get(table.as_str()) {
                Some(sizes) => sizes.get(stem).copied(),
                None => self.output.store.size(table, stem).map_err(self.output.error())?,
            };
            if found != Some(*size) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An input's row, and the state of its files. `None` if its `inputs` file is missing or cut.
    pub fn examine(&self, stem: &str) -> Result<Option<(InputRow, Condition)>> {
        let Some(inputs) = self.output.footer(INPUTS, stem)? else { return Ok(None) };
        let Some(row) = first_row(&inputs) else { return Ok(None) };
        let condition = if self.is_retry(stem) {
            Condition::Unfinished
        } else if self.is_current(stem, &inputs)? {
            Condition::Current
        } else if whole_sizes(&self.output.snapshot(stem)?)?.is_some() {
            Condition::Outdated
        } else {
            Condition::Lost
        };
        Ok(Some((row, condition)))
    }
}

/// The sizes of a stem's files by table, if each has its footer and `records` has all its rows.
pub(super) fn whole_sizes(snapshot: &Snapshot) -> Result<Option<BTreeMap<String, u64>>> {
    let captures = |row: Result<InputRow>| Some(row.ok()?.captures.unsigned_abs());
    let captures: Option<u64> = snapshot.rows().ok().and_then(|rows| rows.map(captures).sum());
    let mut sizes = BTreeMap::new();
    for table in snapshot.tables() {
        match snapshot.footer_if_whole(table)? {
            Some(footer) if table != RECORDS || Some(footer.count()) == captures => {
                sizes.insert(table.to_owned(), footer.bytes())
            }
            _ => return Ok(None),
        };
    }
    Ok(Some(sizes))
}
