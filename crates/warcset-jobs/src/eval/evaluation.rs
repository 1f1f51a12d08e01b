//! What an evaluation finds.

use super::{design::Design, score::Detector};
use crate::inputs::Outcome;
use serde::{Serialize, Serializer};

/// What an evaluation found.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// How many captures were scored.
    pub captures: u64,
    /// How many sites they are from.
    pub sites: u64,
    /// How many labels match no capture.
    pub unmatched_labels: u64,
    /// How it was made.
    #[serde(flatten)]
    pub design: Design,
    /// The detector that the gates judge, and that the others are compared with.
    pub gate: String,
    /// Why the gates do not hold, if they do not.
    pub failed_gates: Vec<String>,
    /// `warcset` first. In JSON, an object by name.
    #[serde(serialize_with = "by_name")]
    pub detectors: Vec<Detector>,
    /// Faults of the labels, the predictions and the outside detectors.
    pub warnings: Vec<String>,
    /// The damaged and failed inputs.
    pub troubled: Vec<Outcome>,
}

fn by_name<S: Serializer>(detectors: &[Detector], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(detectors.iter().map(|detector| (&detector.name, detector)))
}
