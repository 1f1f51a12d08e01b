//! Adds one detector's answers up.

use crate::eval::{
    condition::Condition,
    detectors::{
        answer::Answer,
        outside::{Fault, Hint},
    },
    score::{Comparison, Confusion, Detector, Failure, Group, Score},
    statistics::{Pairs, site_interval, wilson},
    trials::trial::Trial,
};
use std::{cmp::Reverse, collections::BTreeMap, time::Duration};
use warcset_charset::Charset;
use warcset_tables::Counter;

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
/// A crash's message may differ for each body. Further ones are counted together.
const MOST_CAUSES: usize = 20;

#[derive(Default)]
struct Count {
    score: Score,
    /// Right and all, by the site's number. Empty where sites are not counted.
    sites: Vec<[u32; 2]>,
    confidence: Option<f64>,
}

impl Count {
    fn add(&mut self, answer: &Answer, label: Charset, site: Option<usize>) -> &mut Self {
        self.score.captures += 1;
        self.score.answered += u64::from(answer.charset.is_some());
        self.score.right += u64::from(answer.is_right);
        self.score.exact += u64::from(answer.charset == Some(label));
        if let Some(site) = site {
            self.sites.resize(self.sites.len().max(site + 1), [0; 2]);
            self.sites[site][0] += u32::from(answer.is_right);
            self.sites[site][1] += 1;
        }
        self
    }

    fn finish(self, name: impl ToString) -> Group {
        let all = self.score.captures as f64;
        let accuracy = self.score.right as f64 / all;
        let site_interval = (!self.sites.is_empty()).then(|| site_interval(&self.sites));
        Group {
            name: name.to_string(),
            condition: None,
            score: Score { accuracy, interval: wilson(accuracy, all), site_interval, ..self.score },
            mean_confidence: self.confidence.map(|sum| sum / all),
        }
    }
}

fn band<T: PartialOrd>(bands: &[(T, &str)], value: T) -> usize {
    bands.iter().rposition(|band| band.0 <= value).unwrap_or(0)
}

fn groups<K, N: ToString>(counts: BTreeMap<K, Count>, name: impl Fn(K) -> N) -> Vec<Group> {
    counts.into_iter().map(|(key, count)| count.finish(name(key))).collect()
}

#[derive(Default)]
pub(super) struct Tally {
    all: Count,
    conditions: BTreeMap<Condition, Count>,
    lengths: BTreeMap<(Condition, usize), Count>,
    encodings: BTreeMap<&'static str, Count>,
    modes: BTreeMap<&'static str, Count>,
    amounts: BTreeMap<usize, Count>,
    confidences: BTreeMap<usize, Count>,
    squared_errors: f64,
    pub odd_confidences: u64,
    time: Duration,
    timed: u64,
    confusions: Counter<(&'static str, Option<&'static str>)>,
    failures: BTreeMap<(Fault, String), Failure>,
    against_gate: BTreeMap<Condition, Pairs>,
}

impl Tally {
    /// `gate` is the answer to compare with.
    pub fn add(
        &mut self,
        trial: &Trial,
        answer: &Answer,
        gate: Option<&Answer>,
        site: usize,
        url: &str,
    ) {
        let Trial { label, condition, .. } = *trial;
        self.odd_confidences += u64::from(answer.has_odd_confidence);
        if let Some(fault) = &answer.fault {
            self.add_failure(fault, url);
        }
        if let Some(length) = trial.length {
            self.lengths.entry((condition, length)).or_default().add(answer, label, Some(site));
            return;
        }
        self.all.add(answer, label, Some(site));
        self.conditions.entry(condition).or_default().add(answer, label, Some(site));
        self.encodings.entry(label.name()).or_default().add(answer, label, None);
        self.modes.entry(trial.tld_mode).or_default().add(answer, label, None);
        self.amounts
            .entry(band(&AMOUNTS, trial.non_ascii_bytes))
            .or_default()
            .add(answer, label, None);
        if let Some(confidence) = answer.confidence {
            let count = self.confidences.entry(band(&CONFIDENCES, confidence)).or_default();
            *count.add(answer, label, None).confidence.get_or_insert(0.0) += f64::from(confidence);
            self.squared_errors += (f64::from(confidence) - f64::from(answer.is_right)).powi(2);
        }
        if let Some(time) = answer.time {
            (self.time, self.timed) = (self.time + time, self.timed + 1);
        }
        if !answer.is_right {
            self.confusions.add((label.name(), answer.charset.map(Charset::name)), 1);
        }
        if let Some(gate) = gate {
            let pairs = self.against_gate.entry(condition).or_default();
            pairs.add(site as u64, gate.is_right, answer.is_right);
        }
    }

    fn add_failure(&mut self, fault: &(Fault, String), url: &str) {
        let has_room = self.failures.len() < MOST_CAUSES || self.failures.contains_key(fault);
        let key = if has_room { fault.clone() } else { (fault.0, "other causes".into()) };
        let first = |(kind, cause): &(Fault, String)| Failure {
            kind: *kind,
            cause: cause.clone(),
            cases: 0,
            example: url.into(),
        };
        self.failures.entry(key).or_insert_with_key(first).cases += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.all.score.captures == 0
    }

    pub fn finish(self, name: String, hints: Vec<Hint>) -> Detector {
        let calibration = groups(self.confidences, |band| CONFIDENCES[band].1);
        let rated: u64 = calibration.iter().map(|band| band.score.captures).sum();
        let gaps = calibration.iter().filter_map(|Group { score, mean_confidence, .. }| {
            Some(((*mean_confidence)? - score.accuracy).abs() * score.captures as f64)
        });
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        let by_length = self.lengths.into_iter().map(|((condition, length), count)| Group {
            condition: Some(condition),
            ..count.finish(length)
        });
        let confusions = (self.confusions.top(usize::MAX).into_iter())
            .map(|(&(label, answer), captures)| Confusion { label, answer, captures });
        let against_gate = (self.against_gate.iter())
            .map(|(&condition, pairs)| Comparison { condition, paired: pairs.finish() });
        let mut failures = Vec::from_iter(self.failures.into_values());
        failures.sort_by_key(|failure| Reverse(failure.cases));
        Detector {
            name,
            score: self.all.finish("").score,
            hints,
            mean_seconds: mean(self.time.as_secs_f64(), self.timed),
            by_condition: groups(self.conditions, |it| it),
            by_encoding: groups(self.encodings, |it| it),
            by_tld_mode: groups(self.modes, |it| it),
            by_non_ascii_bytes: groups(self.amounts, |band| AMOUNTS[band].1),
            by_length: by_length.collect(),
            brier_score: mean(self.squared_errors, rated),
            calibration_error: mean(gaps.sum(), rated),
            calibration,
            confusions: confusions.collect(),
            failures,
            against_gate: against_gate.collect(),
        }
    }
}
