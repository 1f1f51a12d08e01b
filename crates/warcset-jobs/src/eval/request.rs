//! What an evaluation is asked to do.

use super::{
    condition::Condition,
    detectors::{
        built_in::BUILT_IN,
        outside::{Hint, Outside},
    },
    gate::Gate,
    truth::labels::LabelTable,
};
use crate::inputs::Input;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use warcset_store::{Error, Result};

/// The captures to score, and where their right encodings come from.
#[derive(Clone, Debug)]
pub enum Truth {
    /// Archives, and labels by URL.
    Labels(Vec<Input>, LabelTable),
    /// Folders, and labels by the paths under them.
    Files(Vec<PathBuf>, LabelTable),
    /// Archives, whose declarations are taken where the bytes bear them out, and then hidden.
    Declarations(Vec<Input>),
    /// Folders with one subfolder for each encoding.
    Suites(Vec<PathBuf>),
}

/// An evaluation to carry out.
#[derive(Clone, Debug)]
pub struct Eval {
    /// What is scored.
    pub truth: Truth,
    /// The conditions in which each capture is tried.
    pub conditions: Vec<Condition>,
    /// Also scores each body cut to these many bytes, counted from its first non-ASCII one.
    pub truncate: Vec<usize>,
    /// Chooses the false charsets and the stray bytes.
    pub seed: u64,
    /// The TLD that every capture is taken to have.
    pub tld: Option<String>,
    /// Whether referrers and the sites' other pages are withheld from captures as found, too.
    pub alone: bool,
    /// Outside detectors, by name.
    pub detectors: Vec<(String, Arc<dyn Outside>)>,
    /// How long each has for one body.
    pub time_limit: Duration,
    /// Outside detectors that have run already, each with a table in the form of the labels.
    pub predictions: Vec<(String, PathBuf)>,
    /// The versions of outside detectors, by name.
    pub versions: Vec<(String, String)>,
    /// The detector that is judged, and that the others are compared with.
    pub gate: Gate,
    /// The folder for `results.parquet` and `summary.json`.
    pub output: Option<PathBuf>,
    /// Files that the caller has read, such as a list of inputs. None is ever replaced.
    pub other_inputs: Vec<PathBuf>,
}

impl Eval {
    /// As near to how it was found as a capture may be shown.
    pub(super) fn plain_condition(&self) -> Condition {
        match self.truth {
            Truth::Declarations(_) => Condition::Bare,
            _ => Condition::AsFound,
        }
    }

    /// Each once, in their own order.
    pub(super) fn conditions(&self) -> Vec<Condition> {
        let shown = self.conditions.iter().map(|&it| it.max(self.plain_condition()));
        BTreeSet::from_iter(shown).into_iter().collect()
    }

    /// Every detector's name, in the order of a trial's answers, with the hints that it gets.
    pub(super) fn roster(&self) -> Result<Vec<(Arc<str>, Vec<Hint>)>> {
        let conditions = self.conditions();
        let has_site =
            !self.alone && !self.archives().is_empty() && conditions.contains(&Condition::AsFound);
        let given = |hint: &Hint| has_site || *hint != Hint::Site;
        let own =
            BUILT_IN.map(|(name, hints)| (name, hints.iter().copied().filter(given).collect()));
        let outside = self.detectors.iter().map(|(name, detector)| (&**name, detector.hints()));
        let predicted = self.predictions.iter().map(|(name, _)| (&**name, Vec::new()));
        let mut roster: Vec<(Arc<str>, _)> = Vec::new();
        for (name, hints) in own.into_iter().chain(outside).chain(predicted) {
            if roster.iter().any(|other| &*other.0 == name) {
                return Err(Error::Usage(format!("there is already a detector named {name}")));
            }
            roster.push((name.into(), hints));
        }
        let names = Vec::from_iter(roster.iter().map(|it| &*it.0));
        let mut wanted = self.versions.iter().map(|it| &it.0).chain([&self.gate.detector]);
        if let Some(name) = wanted.find(|name| !names.contains(&name.as_str())) {
            let names = names.join(", ");
            return Err(Error::Usage(format!("no detector is named {name}; there are {names}")));
        }
        let plain = self.plain_condition();
        if !self.predictions.is_empty() && !conditions.contains(&plain) {
            return Err(Error::Usage(format!("predictions need the condition {plain}")));
        }
        Ok(roster)
    }

    /// The archives that it reads.
    pub fn archives(&self) -> &[Input] {
        match &self.truth {
            Truth::Labels(inputs, _) | Truth::Declarations(inputs) => inputs,
            Truth::Files(..) | Truth::Suites(_) => &[],
        }
    }

    pub(super) fn folders(&self) -> &[PathBuf] {
        match &self.truth {
            Truth::Files(folders, _) | Truth::Suites(folders) => folders,
            Truth::Labels(..) | Truth::Declarations(_) => &[],
        }
    }

    pub(super) fn labels(&self) -> Option<&LabelTable> {
        match &self.truth {
            Truth::Labels(_, labels) | Truth::Files(_, labels) => Some(labels),
            Truth::Declarations(_) | Truth::Suites(_) => None,
        }
    }

    /// The local files that it reads, other than loose ones.
    pub(super) fn input_files(&self) -> impl Iterator<Item = &Path> {
        let tables = self.predictions.iter().map(|(_, path)| path).chain(&self.other_inputs);
        (self.archives().iter().filter_map(|input| input.location.path()))
            .chain(self.labels().map(|labels| &*labels.path))
            .chain(tables.map(PathBuf::as_path))
    }
}
