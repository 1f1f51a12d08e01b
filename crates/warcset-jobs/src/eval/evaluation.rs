//! What an evaluation finds.

use super::score::Detector;
use crate::inputs::Outcome;
use serde::{Serialize, Serializer};

/// The name of its JSON in an output folder.
pub(super) const SUMMARY: &str = "summary.json";

/// What an evaluation found.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// How many captures were scored.
    pub captures: u64,
    /// How many labels match no capture.
    pub unmatched_labels: u64,
    /// `warcset` first. In JSON, an object by name.
    #[serde(serialize_with = "by_name")]
    pub detectors: Vec<Detector>,
    /// Faults of the labels and predictions, each with its line.
    pub warnings: Vec<String>,
    /// The damaged and failed inputs.
    pub troubled: Vec<Outcome>,
}

fn by_name<S: Serializer>(detectors: &[Detector], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(detectors.iter().map(|detector| (&detector.name, detector)))
}
