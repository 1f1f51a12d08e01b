//! What differs between two evaluations of the same cases.

use super::statistics::Paired;
use serde::Serialize;
use std::collections::BTreeMap;

/// How likely a test may be to find a regression where there is only noise.
const SIGNIFICANCE: f64 = 0.05;

/// How evaluation B differs from evaluation A.
#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    /// For each detector that both have.
    pub detectors: BTreeMap<String, Change>,
    /// The detectors that only A has.
    pub only_in_a: Vec<String>,
    /// The detectors that only B has.
    pub only_in_b: Vec<String>,
    /// The versions, commands and settings that differ, each in A and in B.
    pub settings: BTreeMap<String, [serde_json::Value; 2]>,
}

/// How one detector's answers changed.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// On whole bodies, in all conditions together.
    #[serde(flatten)]
    pub paired: Paired,
    /// The cases, whole or cut, with another answer, right or wrong.
    pub answers_changed: u64,
    /// The cases that only one side has.
    pub unpaired: u64,
    /// In each condition, whole and at each length.
    pub by_condition: Vec<Part>,
    /// What was fixed and what broke, commonest first.
    pub transitions: Vec<Transition>,
}

/// The change in one condition at one length.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// The condition.
    pub condition: String,
    /// `None` for whole bodies.
    pub truncated_to: Option<i64>,
    /// The counts and tests.
    #[serde(flatten)]
    pub paired: Paired,
}

/// The cases, whole or cut, with one label that went from one answer to another.
#[derive(Clone, Debug, Serialize)]
pub struct Transition {
    /// Whether they were fixed. If not, they broke.
    pub is_fixed: bool,
    /// The right encoding.
    pub label: String,
    /// The answer in A.
    pub from: Option<String>,
    /// The answer in B.
    pub to: Option<String>,
    /// How many there are.
    pub cases: u64,
    /// A few of them.
    pub examples: Vec<Example>,
}

/// A case, in the columns of `results.parquet`.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Example {
    pub warc_filename: String,
    pub warc_record_index: i64,
    pub url: Option<String>,
    pub condition: String,
    pub truncated_to: Option<i64>,
}

impl Changes {
    /// Whether any answer differs, or only one side has it.
    pub fn has_changes(&self) -> bool {
        self.detectors.values().any(|change| change.answers_changed + change.unpaired > 0)
            || self.only_in_a.len() + self.only_in_b.len() > 0
    }
}

impl Change {
    /// Whether the test by site finds B worse: overall, or in any one part. The tests share the
    /// 5% of false alarms, by Bonferroni's rule.
    pub fn is_regression(&self) -> bool {
        let mut tests = Vec::from_iter(self.by_condition.iter().map(|part| &part.paired));
        tests.extend((tests.len() > 1).then_some(&self.paired));
        let level = SIGNIFICANCE / tests.len() as f64;
        tests.iter().any(|test| test.broken > test.fixed && test.site_p_value < level)
    }
}
