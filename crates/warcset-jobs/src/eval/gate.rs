//! The bars that one detector's accuracy must clear, in each condition.

use super::{
    design::SUMMARY,
    score::{Detector, Group, Score},
};
use serde::Deserialize;
use std::{collections::BTreeMap, fs, path::Path};
use warcset_store::{Error, Result};

/// A detector and its bars.
#[derive(Clone, Debug)]
pub struct Gate {
    /// Its name.
    pub detector: String,
    /// The least accuracy.
    pub min_accuracy: Option<f64>,
    /// An earlier score that it must match.
    pub baseline: Option<Baseline>,
}

/// A detector's score in an earlier evaluation.
#[derive(Clone, Debug, Deserialize)]
pub struct Baseline {
    /// The condition. Version 0.1 had only one, and did not name it.
    name: Option<String>,
    right: u64,
    captures: u64,
    #[serde(default)]
    by_condition: Vec<Baseline>,
}

impl Baseline {
    /// Reads an evaluation as JSON, from a file or from the folder that it was written to.
    pub fn read(path: &Path, detector: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Summary {
            detectors: BTreeMap<String, Baseline>,
        }
        let path = if path.is_dir() { &path.join(SUMMARY) } else { path };
        let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
        let json = fs::read(path).map_err(|error| fault(error.to_string()))?;
        let mut summary: Summary = serde_json::from_slice(&json)
            .map_err(|_| fault("not the JSON of an evaluation".into()))?;
        let baseline = summary.detectors.remove(detector).filter(|it| it.captures > 0);
        baseline.ok_or_else(|| fault(format!("it has no score for a detector named {detector}")))
    }
}

impl Gate {
    /// Why it does not hold, if it does not. A baseline holds only for as many captures and
    /// conditions as it had, or more: losing the hard ones must not pass for progress.
    pub(super) fn failures(&self, detectors: &[Detector]) -> Vec<String> {
        let name = &self.detector;
        let own = detectors.iter().filter(|it| it.name == *name).flat_map(|it| &it.by_condition);
        let said = |Group { name: condition, score, .. }: &Group| {
            let Score { accuracy, right, captures, .. } = score;
            format!("{name}, {condition}: accuracy is {accuracy:.4} ({right} of {captures})")
        };
        let mut failures = Vec::new();
        if let Some(least) = self.min_accuracy {
            let below = own.clone().filter(|group| group.score.accuracy < least);
            failures.extend(below.map(|it| format!("{}, below the minimum of {least}", said(it))));
        }
        let earlier = self.baseline.iter().flat_map(|it| match it.by_condition.is_empty() {
            true => std::slice::from_ref(it),
            false => &it.by_condition[..],
        });
        for Baseline { name: condition, right, captures, .. } in earlier {
            let accuracy = *right as f64 / *captures as f64;
            match own.clone().find(|group| condition.as_ref().is_none_or(|it| *it == group.name)) {
                None => failures.push(format!(
                    "{name}: the baseline has the condition {}, and this run has not",
                    condition.as_deref().unwrap_or_default()
                )),
                Some(group) if group.score.accuracy < accuracy => failures.push(format!(
                    "{}, below the baseline's {accuracy:.4} ({right} of {captures})",
                    said(group)
                )),
                Some(group) if group.score.captures < *captures => failures.push(format!(
                    "{name}, {}: {} captures were scored, but the baseline has {captures}",
                    group.name, group.score.captures
                )),
                Some(_) => {}
            }
        }
        failures
    }
}
