//! How a detector did.

use super::{
    condition::Condition,
    detectors::outside::{Fault, Hint},
    statistics::Paired,
};
use serde::Serialize;

/// How a detector did on some cases.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    /// How many there are. A capture counts once in each condition.
    pub captures: u64,
    /// Those for which it named an encoding that can be decoded.
    pub answered: u64,
    /// Those for which its answer gives the label's text.
    pub right: u64,
    /// Those for which its answer is the label's very encoding.
    pub exact: u64,
    /// `right` over `captures`.
    pub accuracy: f64,
    /// Wilson's 95% interval for the accuracy.
    pub interval: [f64; 2],
    /// The same with sites as the independent units: overall, by condition and by length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_interval: Option<[f64; 2]>,
}

/// The score on the cases that share something.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// What they share.
    pub name: String,
    /// For a length, the condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// The score.
    #[serde(flatten)]
    pub score: Score,
    /// In a band of confidence, its mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_confidence: Option<f64>,
}

/// A wrong answer.
#[derive(Clone, Debug, Serialize)]
pub struct Confusion {
    /// What was right.
    pub label: &'static str,
    /// What was answered, if anything.
    pub answer: Option<&'static str>,
    /// How often.
    pub captures: u64,
}

/// One way in which an outside detector gave no answer.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// The kind.
    pub kind: Fault,
    /// What was seen.
    pub cause: String,
    /// How often, on whole and cut bodies.
    pub cases: u64,
    /// The first capture's URL.
    pub example: String,
}

/// What a change from the gate's detector to another would do.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// On whole bodies in this condition.
    pub condition: Condition,
    /// The gate's detector is A.
    #[serde(flatten)]
    pub paired: Paired,
}

/// How one detector did. All but `by_length` and `failures` is about whole bodies.
#[derive(Clone, Debug, Serialize)]
pub struct Detector {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// In all conditions together.
    #[serde(flatten)]
    pub score: Score,
    /// What it was told besides the bytes.
    pub hints: Vec<Hint>,
    /// The mean time for an answer, by the clock.
    pub mean_seconds: Option<f64>,
    /// In each condition.
    pub by_condition: Vec<Group>,
    /// By the label.
    pub by_encoding: Vec<Group>,
    /// By chardetng's mode for the TLD.
    pub by_tld_mode: Vec<Group>,
    /// By the number of bytes above 7F.
    pub by_non_ascii_bytes: Vec<Group>,
    /// In each condition, cut to each length. Empty for predictions.
    pub by_length: Vec<Group>,
    /// By its confidence, where it gave one.
    pub calibration: Vec<Group>,
    /// The mean square of the gap between a confidence and the outcome.
    pub brier_score: Option<f64>,
    /// The mean gap between confidence and accuracy, over the bands of `calibration`.
    pub calibration_error: Option<f64>,
    /// Its wrong answers, commonest first.
    pub confusions: Vec<Confusion>,
    /// Why it gave no answer, commonest first.
    pub failures: Vec<Failure>,
    /// Empty for the gate's own detector.
    pub against_gate: Vec<Comparison>,
}
