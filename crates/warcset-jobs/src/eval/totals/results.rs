//! Collects trials into the scores and the table of results.

use super::{notes::Matches, row::ResultRow, tally::Tally};
use crate::eval::{
    detectors::outside::Hint,
    request::Eval,
    score::{Detector, Failure},
    trials::judge::Judged,
    truth::labels::LabelTable,
};
use std::{collections::HashMap, io, sync::Arc};
use twox_hash::XxHash3_64;
use warcset_store::file::AtomicFile;
use warcset_tables::Writer;

pub(in crate::eval) struct Results<'a> {
    tallies: Vec<(Arc<str>, Vec<Hint>, Tally)>,
    /// The place of the gate's detector among them.
    gate: usize,
    writer: Option<Writer<ResultRow, AtomicFile>>,
    matches: Matches<'a>,
    /// Each site's number.
    sites: HashMap<Arc<str>, usize>,
    /// A sum, so that the order of the inputs does not matter.
    digest: u64,
}

/// What [`Results`] come to.
pub(in crate::eval) struct Totals {
    pub captures: u64,
    pub sites: u64,
    pub unmatched_labels: u64,
    pub labels_digest: String,
    pub detectors: Vec<Detector>,
}

impl<'a> Results<'a> {
    pub fn new(
        eval: &'a Eval,
        roster: Vec<(Arc<str>, Vec<Hint>)>,
        writer: Option<Writer<ResultRow, AtomicFile>>,
        predictions: &'a [LabelTable],
    ) -> Self {
        Self {
            gate: roster.iter().position(|it| *it.0 == *eval.gate.detector).unwrap_or(0),
            tallies: roster
                .into_iter()
                .map(|(name, hints)| (name, hints, Tally::default()))
                .collect(),
            writer,
            matches: Matches::new(eval.labels(), predictions),
            sites: HashMap::new(),
            digest: 0,
        }
    }

    pub fn add(&mut self, judged: &Judged) -> io::Result<()> {
        self.matches.add(judged);
        let own = XxHash3_64::oneshot_with_seed(judged.hash, judged.site.as_bytes());
        self.digest = self.digest.wrapping_add(own);
        let next = self.sites.len();
        let site = *self.sites.entry(judged.site.clone()).or_insert(next);
        let url = judged.row.url.as_deref().unwrap_or_default();
        for trial in &judged.trials {
            let answers = self.tallies.iter_mut().zip(&trial.answers).enumerate();
            for (at, ((name, _, tally), answer)) in answers {
                let gate = trial.answers.get(self.gate).filter(|_| at != self.gate);
                tally.add(trial, answer, gate, site, url);
                if let Some(writer) = &mut self.writer {
                    writer.push(ResultRow::new(judged, trial, name.clone(), answer))?;
                }
            }
        }
        Ok(())
    }

    pub fn captures(&self) -> u64 {
        self.matches.captures
    }

    pub fn has_cases(&self) -> bool {
        self.tallies.iter().any(|(.., tally)| !tally.is_empty())
    }

    /// Whatever in the tables bears on a score without being plain from it.
    pub fn notes(&self) -> Vec<String> {
        self.matches.notes()
    }

    /// Adds what went wrong with each detector to `warnings`.
    pub fn finish(self, warnings: &mut Vec<String>) -> io::Result<Totals> {
        self.writer.map_or(Ok(()), |writer| writer.finish()?.commit())?;
        let mut detectors = Vec::new();
        for (name, hints, tally) in self.tallies {
            if let odd @ 1.. = tally.odd_confidences {
                warnings.push(format!(
                    "{name}: {odd} of its confidences are not from 0 to 1, and are left out"
                ));
            }
            let detector = tally.finish(name.to_string(), hints);
            warnings.extend(detector.failures.iter().map(
                |Failure { cause, cases, example, .. }| {
                    format!(
                        "{name}: no answer for {cases} of its cases, such as {example}: {cause}"
                    )
                },
            ));
            detectors.push(detector);
        }
        Ok(Totals {
            captures: self.matches.captures,
            sites: self.sites.len() as u64,
            unmatched_labels: self.matches.unmatched_labels(),
            labels_digest: format!("xxh3:{:016x}", self.digest),
            detectors,
        })
    }
}
