//! How an evaluation was made: enough to repeat it, and to tell whether two can be compared.

use super::condition::Condition;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{collections::BTreeMap, path::Path};

/// The name of an evaluation's JSON in its folder.
pub(super) const SUMMARY: &str = "summary.json";

/// Whether `warcset eval` wrote this folder. A scan's tables may share it, and then come first.
pub fn is_evaluation(folder: &Path) -> bool {
    folder.join(SUMMARY).is_file() && !folder.join("inputs").is_dir()
}

/// What went into an evaluation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    /// Of warcset, and of the outside detectors whose versions are known.
    pub versions: BTreeMap<String, String>,
    /// How each outside detector was run.
    pub commands: BTreeMap<String, String>,
    /// The conditions.
    pub conditions: Vec<Condition>,
    /// The lengths that bodies were cut to.
    pub truncate: Vec<usize>,
    /// The seed of the false charsets and the stray bytes.
    pub seed: u64,
    /// The TLD that every capture was taken to have.
    pub tld: Option<String>,
    /// Whether the site was withheld from captures as found.
    pub alone: bool,
    /// Seconds for one answer of an outside detector.
    pub time_limit: f64,
    /// warcset's own settings.
    pub settings: Value,
    /// Of the scored captures with their labels and sites, in any order and any form of table.
    pub labels_digest: String,
}

impl Design {
    /// What keeps the other's cases from being the same as these.
    pub(super) fn obstacle(&self, other: &Self) -> Option<String> {
        let facts = |it: &Self| {
            let is_seeded = it.conditions.iter().any(|condition| condition.is_seeded());
            let conditions = Vec::from_iter(it.conditions.iter().map(Condition::to_string));
            [
                ("labels or captures", it.labels_digest.clone()),
                ("conditions", conditions.join(",")),
                ("lengths of --truncate", format!("{:?}", it.truncate)),
                ("seeds", if is_seeded { it.seed.to_string() } else { String::new() }),
                ("values of --tld", it.tld.clone().unwrap_or("none".into())),
            ]
        };
        let ((name, a), (_, b)) =
            facts(self).into_iter().zip(facts(other)).find(|(a, b)| a != b)?;
        Some(format!("their {name} differ ({a} and {b})"))
    }
}
