//! What the page takes from an evaluation's `summary.json`. Version 0.1 wrote fewer keys.

use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(super) struct Summary {
    pub captures: u64,
    pub detectors: BTreeMap<String, Detector>,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    pub sites: Option<u64>,
    pub gate: Option<String>,
    pub versions: BTreeMap<String, String>,
    pub commands: BTreeMap<String, String>,
    pub seed: Option<u64>,
    pub labels_digest: Option<String>,
    pub failed_gates: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Detector {
    #[serde(flatten)]
    pub all: Group,
    pub hints: Vec<String>,
    pub mean_seconds: Option<f64>,
    pub by_condition: Vec<Group>,
    pub by_length: Vec<Group>,
    pub calibration: Vec<Group>,
    pub brier_score: Option<f64>,
    pub calibration_error: Option<f64>,
    pub confusions: Vec<Confusion>,
    pub against_gate: Vec<Comparison>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Group {
    pub name: String,
    pub condition: Option<String>,
    pub captures: u64,
    pub answered: u64,
    pub accuracy: f64,
    interval: [f64; 2],
    site_interval: Option<[f64; 2]>,
    pub mean_confidence: Option<f64>,
}

impl Group {
    /// By site, where there is one.
    pub fn interval(&self) -> [f64; 2] {
        self.site_interval.unwrap_or(self.interval)
    }
}

#[derive(Deserialize)]
pub(super) struct Confusion {
    pub label: String,
    pub answer: Option<String>,
    pub captures: u64,
}

#[derive(Deserialize)]
pub(super) struct Comparison {
    pub condition: String,
    pub fixed: u64,
    pub broken: u64,
    pub p_value: f64,
    pub site_p_value: f64,
}
