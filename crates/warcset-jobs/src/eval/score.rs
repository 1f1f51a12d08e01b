//! Adds trials up.

use super::trial::{Answer, Trial};
use serde::Serialize;
use std::collections::BTreeMap;
use warcset_charset::Charset;
use warcset_tables::Counter;

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// Where each band of non-ASCII bytes starts.
const AMOUNTS: [(usize, &str); 6] = [
    (0, "0"),
    (1, "1-9"),
    (10, "10-99"),
    (100, "100-999"),
    (1000, "1000-9999"),
    (10_000, "10000+"),
];
/// Where each band of confidence starts.
const CONFIDENCES: [(f32, &str); 5] =
    [(0.0, "0-0.5"), (0.5, "0.5-0.8"), (0.8, "0.8-0.95"), (0.95, "0.95-0.99"), (0.99, "0.99-1")];

/// How a detector did on some captures.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    /// How many there are.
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
}

impl Score {
    fn add(&mut self, answer: Answer, label: Charset) {
        self.captures += 1;
        self.answered += u64::from(answer.charset.is_some());
        self.right += u64::from(answer.is_right);
        self.exact += u64::from(answer.charset == Some(label));
        let (n, p) = (self.captures as f64, self.right as f64 / self.captures as f64);
        let (centre, reach) =
            (p + Z * Z / (2.0 * n), Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt());
        let [low, high] = [centre - reach, centre + reach].map(|bound| bound / (1.0 + Z * Z / n));
        (self.accuracy, self.interval) = (p, [low.clamp(0.0, p), high.clamp(p, 1.0)]);
    }
}

/// The score on the captures that share something.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    /// What they share.
    pub name: String,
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

/// How one detector did.
#[derive(Clone, Debug, Serialize)]
pub struct Detector {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// On all captures, uncut.
    #[serde(flatten)]
    pub score: Score,
    /// By the label.
    pub by_encoding: Vec<Group>,
    /// By chardetng's mode for the TLD.
    pub by_tld_mode: Vec<Group>,
    /// By the number of bytes above 7F.
    pub by_non_ascii_bytes: Vec<Group>,
    /// On all captures, cut to each length. Empty for an outside detector.
    pub by_length: Vec<Group>,
    /// By its confidence. Empty for all but `warcset`.
    pub calibration: Vec<Group>,
    /// Its wrong answers, commonest first.
    pub confusions: Vec<Confusion>,
}

/// Groups by their rank and name.
#[derive(Default)]
struct Groups(BTreeMap<(usize, String), Group>);

impl Groups {
    fn add(&mut self, (rank, name): (usize, &str), answer: Answer, label: Charset) -> &mut Group {
        let group = self.0.entry((rank, name.into())).or_default();
        group.score.add(answer, label);
        group
    }

    fn finish(self) -> Vec<Group> {
        self.0.into_iter().map(|((_, name), group)| Group { name, ..group }).collect()
    }
}

fn band<T: PartialOrd>(bands: &[(T, &'static str)], value: T) -> (usize, &'static str) {
    let at = bands.iter().rposition(|band| band.0 <= value).unwrap_or(0);
    (at, bands[at].1)
}

#[derive(Default)]
pub(super) struct Tally {
    score: Score,
    encodings: Groups,
    modes: Groups,
    amounts: Groups,
    lengths: Groups,
    confidences: Groups,
    confusions: Counter<(&'static str, Option<&'static str>)>,
}

impl Tally {
    pub fn add(&mut self, trial: &Trial, answer: Answer, confidence: Option<f32>) {
        let label = trial.label;
        if let Some(length) = trial.length {
            self.lengths.add((length, &length.to_string()), answer, label);
            return;
        }
        self.score.add(answer, label);
        self.encodings.add((0, label.name()), answer, label);
        self.modes.add((0, trial.tld_mode), answer, label);
        self.amounts.add(band(&AMOUNTS, trial.non_ascii_bytes), answer, label);
        if let Some(confidence) = confidence {
            let group = self.confidences.add(band(&CONFIDENCES, confidence), answer, label);
            let mean = group.mean_confidence.get_or_insert(0.0);
            *mean += (f64::from(confidence) - *mean) / group.score.captures as f64;
        }
        if !answer.is_right {
            self.confusions.add((label.name(), answer.charset.map(Charset::name)), 1);
        }
    }

    pub fn finish(self, name: String) -> Detector {
        let confusions = self.confusions.top(usize::MAX).into_iter();
        Detector {
            name,
            score: self.score,
            by_encoding: self.encodings.finish(),
            by_tld_mode: self.modes.finish(),
            by_non_ascii_bytes: self.amounts.finish(),
            by_length: self.lengths.finish(),
            calibration: self.confidences.finish(),
            confusions: confusions
                .map(|(&(label, answer), captures)| Confusion { label, answer, captures })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let mut score = Score::default();
        (0..263)
            .for_each(|n| score.add(Answer { charset: None, is_right: n < 81 }, Charset::UTF_8));
        assert_eq!(score.interval.map(|bound| (bound * 1e4).round()), [2553.0, 3662.0]);
    }
}
