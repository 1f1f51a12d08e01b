//! The bars that `warcset`'s accuracy must clear.

use super::{
    evaluation::{Evaluation, SUMMARY},
    trial::DETECTORS,
};
use serde_json::Value;
use std::{fs::File, io::BufReader, path::Path};
use warcset_store::{Error, Result};

/// An earlier evaluation's score.
#[derive(Clone, Copy, Debug)]
pub struct Baseline {
    right: u64,
    captures: u64,
}

impl Baseline {
    /// Reads an evaluation as JSON, from a file or from the folder that it was written to.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(SUMMARY) } else { path };
        let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
        let file = File::open(path).map_err(|error| fault(error.to_string()))?;
        let json: Value = serde_json::from_reader(BufReader::new(file)).unwrap_or_default();
        let count = |name: &str| json["detectors"][DETECTORS[0]][name].as_u64();
        let counts = count("right").zip(count("captures").filter(|&captures| captures > 0));
        let (right, captures) =
            counts.ok_or_else(|| fault("not the JSON of an evaluation".into()))?;
        Ok(Self { right, captures })
    }
}

impl Evaluation {
    /// Why the gates do not hold, if they do not. A baseline holds only for as many captures as it
    /// had, or more: losing the hard ones must not pass for progress.
    pub fn failed_gates(&self, least: Option<f64>, baseline: Option<Baseline>) -> Vec<String> {
        let Some(score) = self.detectors.first().map(|detector| &detector.score) else {
            return Vec::new();
        };
        let own =
            format!("accuracy is {:.4} ({} of {})", score.accuracy, score.right, score.captures);
        let mut failures = Vec::new();
        if let Some(least) = least.filter(|&least| score.accuracy < least) {
            failures.push(format!("{own}, below the minimum of {least}"));
        }
        if let Some(Baseline { right, captures }) = baseline {
            let accuracy = right as f64 / captures as f64;
            if score.accuracy < accuracy {
                failures.push(format!(
                    "{own}, below the baseline's {accuracy:.4} ({right} of {captures})"
                ));
            } else if score.captures < captures {
                failures.push(format!(
                    "{} captures were scored, but the baseline has {captures}",
                    score.captures
                ));
            }
        }
        failures
    }
}
