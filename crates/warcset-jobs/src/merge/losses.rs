//! A merge gives up no input, text or decision that its folder or a scan has, unless it is told to.

use super::catalog::{Catalog, Moved};
use crate::find::scanned::settings_of;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};
use warcset_captures::{Overrides, Settings};
use warcset_charset::Source;
use warcset_store::{Error, Output, Result, identity::Digest, location::place_of};
use warcset_tables::{InputRow, StatsRow};

/// What a merge could lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Loss {
    /// Inputs, or captures of them.
    Inputs,
    /// Their rows of `text`.
    Text,
    /// A curator's decisions on them.
    Decisions,
}

pub(super) fn overrides_of(row: &InputRow) -> Overrides {
    serde_json::from_str::<Settings>(&row.settings).unwrap_or_default().overrides
}

impl Loss {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Inputs, Self::Text, Self::Decisions];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether an input's scan has this to lose.
    pub(super) fn is_in(self, row: &InputRow) -> bool {
        row.captures > 0
            && match self {
                Self::Inputs => true,
                Self::Text => settings_of(row).text.is_some(),
                Self::Decisions => !overrides_of(row).is_empty(),
            }
    }
}

/// The names of the inputs that would suffer each loss.
pub(super) struct Losses {
    /// The merge's own, which make up for a scan's that were the same.
    overrides: Overrides,
    names: BTreeMap<Loss, BTreeSet<String>>,
    /// The names that the target's inputs will have, where those are others.
    heirs: HashMap<Arc<str>, Arc<str>>,
}

impl Losses {
    pub fn new(overrides: &Overrides) -> Self {
        Self { overrides: overrides.clone(), names: BTreeMap::new(), heirs: HashMap::new() }
    }

    pub fn add(&mut self, loss: Loss, name: &str) {
        self.names.entry(loss).or_default().insert(name.to_owned());
    }

    /// Notes what is lost if `new` takes the place of `old`.
    pub fn compare(&mut self, old: &InputRow, new: &InputRow) {
        for &loss in Loss::ALL {
            let is_made_up = || loss == Loss::Decisions && overrides_of(old) == self.overrides;
            if loss.is_in(old) && !loss.is_in(new) && !is_made_up() {
                self.add(loss, &old.warc_filename);
            }
        }
    }

    /// Notes what the merge in `target` has, and the catalog does not. A pruned input may go.
    pub fn against(
        &mut self,
        target: &Output,
        catalog: &Catalog,
        moved: &[Moved],
        scans: &[Output],
    ) -> Result<()> {
        let rows = || catalog.inputs.iter().map(|it| &it.row);
        let mut by_name: HashMap<&str, &InputRow> =
            rows().map(|row| (&*row.warc_filename, row)).collect();
        for Moved { from, to } in moved {
            by_name.extend(by_name.get(&**to).map(|&row| (&**from, row)));
        }
        let mut by_start: HashMap<&str, Vec<&InputRow>> = HashMap::new();
        for row in rows() {
            by_start.entry(start(row).unwrap_or_default()).or_default().push(row);
        }
        let by_shape: HashMap<_, &InputRow> = rows().map(|row| (shape(row), row)).collect();
        let pruned: Vec<_> = scans.iter().map(Output::pruned).collect::<Result<_>>()?;
        let pruned: HashSet<String> = pruned.into_iter().flatten().collect();
        for stem in target.stems()? {
            for old in target.rows_if_sound::<InputRow>(&stem)?.filter(|it| it.captures > 0) {
                let old = &old;
                let namesake =
                    by_name.get(&*old.warc_filename).copied().filter(|new| succeeds(new, old));
                let heir = namesake.or_else(|| match start(old) {
                    Some(start) => {
                        by_start.get(start)?.iter().copied().find(|new| succeeds(new, old))
                    }
                    None => by_shape.get(&shape(old)).copied(),
                });
                match heir {
                    Some(new) => {
                        self.compare(old, new);
                        if old.warc_filename != new.warc_filename {
                            self.heirs.insert(old.warc_filename.clone(), new.warc_filename.clone());
                        }
                    }
                    None if pruned.contains(&Output::stem(&old.warc_filename)) => {}
                    None => self.add(Loss::Inputs, &old.warc_filename),
                }
            }
        }
        Ok(())
    }

    /// Notes the target's decisions on inputs to which the rules could not be applied this time.
    pub fn add_undecided(&mut self, target: &Output, undecided: &HashSet<&str>) -> Result<()> {
        for name in curated_inputs(target)?.keys() {
            if undecided.contains(&**self.heirs.get(name).unwrap_or(name)) {
                self.add(Loss::Decisions, name);
            }
        }
        Ok(())
    }

    /// Refuses every loss that is not `allowed`.
    pub fn check(&self, allowed: &[Loss], target: &Output) -> Result<()> {
        let Some((loss, names)) = self.names.iter().find(|it| !allowed.contains(it.0)) else {
            return Ok(());
        };
        let (what, advice) = match loss {
            Loss::Inputs => ("the captures", "give each scan's output"),
            Loss::Text => ("the text", "scan with --text"),
            Loss::Decisions => {
                ("the decisions", "give their --overrides, with the archives in reach")
            }
        };
        let more =
            if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        Err(Error::Usage(format!(
            "{}: this merge would lose {what} of {}{more}; {advice}, or --drop {}",
            target.location(),
            names.first().map_or("", String::as_str),
            loss.name(),
        )))
    }
}

fn start(row: &InputRow) -> Option<&str> {
    row.digest.as_deref().map(Digest::first)
}

/// All that a merge of version 2 tells of what an input holds.
fn shape(row: &InputRow) -> (Option<i64>, i64, i64) {
    (row.size_bytes, row.records, row.captures)
}

/// Whether `new` is the archive that `old` was, with no less in it, or has taken its place.
fn succeeds(new: &InputRow, old: &InputRow) -> bool {
    let is_in_place = new.location == old.location
        || new.location.as_deref().map(place_of) == old.location.as_deref().map(place_of);
    match start(old).is_none_or(|old| Some(old) == start(new)) {
        true => new.captures >= old.captures || (is_in_place && new.fingerprint == old.fingerprint),
        false => is_in_place && new.captures > 0,
    }
}

/// The inputs that have a curator's decisions in a merge, each with whether its scan had rules.
pub(super) fn curated_inputs(target: &Output) -> Result<BTreeMap<Arc<str>, bool>> {
    let (mut names, mut inputs) = (HashSet::new(), BTreeMap::new());
    let is_curated = |row: &StatsRow| {
        row.charset_source.as_deref() == Some(Source::Override.name())
            && row.warc_type.as_deref() != Some("revisit")
    };
    for stem in target.stems()? {
        for row in target.rows_if_sound(&stem)?.filter(is_curated) {
            let name = &*row.warc_filename;
            let packages = name.match_indices('#').map(|(at, _)| &name[..at]);
            names.extend(packages.chain([name]).map(String::from));
        }
        let has_rules = |row: InputRow| (row.warc_filename.clone(), Loss::Decisions.is_in(&row));
        inputs.extend(target.rows_if_sound(&stem)?.map(has_rules));
    }
    inputs.retain(|name, _| names.contains(&**name));
    Ok(inputs)
}
