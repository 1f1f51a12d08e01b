//! An evaluation, from its inputs to its folder.

use super::{
    design::{Design, SUMMARY},
    evaluation::Evaluation,
    gate::Gate,
    request::{Eval, Truth},
    totals::{
        results::{Results, Totals},
        row::RESULTS,
    },
    trials::judge::{Judge, Judged},
    truth::{
        files::{self, Sample},
        suite,
    },
};
use crate::inputs::{Observer, Outcome, read};
use rayon::prelude::*;
use std::io;
use warcset_captures::{Settings, VERSION, read::Keep};
use warcset_store::{
    Error, Result,
    file::{AtomicFile, Content, Guard},
};
use warcset_tables::Writer;

/// How many loose files are judged at once: enough to keep every thread busy.
const SAMPLES_AT_ONCE: usize = 1024;

impl Eval {
    /// Runs on the current rayon pool. If `observer` stops it, it fails and writes nothing.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Evaluation> {
        let roster = self.roster()?;
        self.labels().map(|labels| labels.check_as_labels()).transpose()?;
        let judge = Judge::new(self, settings)?;
        let mut warnings = Vec::new();
        let samples = self.samples(&mut warnings)?;
        let create = |name, content| {
            let Some(folder) = &self.output else { return Ok(None) };
            let inputs = self.input_files().chain(samples.iter().map(|sample| &*sample.path));
            AtomicFile::create(&folder.join(name), &Guard::new(content, inputs)).map(Some)
        };
        let unwritable = |error: io::Error| {
            Error::output(self.output.clone().unwrap_or_default().display())(error)
        };
        let summary = create(SUMMARY, Content::Text)?;
        let writer = create(RESULTS, Content::Parquet)?.map(Writer::new).transpose();
        let mut results =
            Results::new(self, roster, writer.map_err(unwritable)?, &judge.predictions);

        let go_on = || match observer.should_stop() {
            true => Err(unwritable(io::ErrorKind::Interrupted.into())),
            false => Ok(()),
        };
        let mut take = |judged: Result<Option<Judged>>| {
            judged?.map_or(Ok(()), |judged| results.add(&judged).map_err(unwritable))
        };
        let mut troubled = Vec::new();
        for input in self.archives() {
            let judge = |capture| go_on().and_then(|()| judge.capture(&capture));
            troubled.extend(read(input, settings, Keep::Payloads, observer, judge, &mut take)?);
        }
        for samples in samples.chunks(SAMPLES_AT_ONCE) {
            let judged = samples.par_iter().map(|it| go_on().and_then(|()| judge.sample(it)));
            judged.collect::<Vec<_>>().into_iter().try_for_each(&mut take)?;
        }
        go_on()?;

        warnings.extend(results.notes());
        if !results.has_cases() {
            return Err(nothing_to_score(results.captures(), troubled, &warnings));
        }
        let totals = results.finish(&mut warnings).map_err(unwritable)?;
        let evaluation = self.conclude(settings, totals, warnings, troubled);
        if let Some(file) = summary {
            let json =
                serde_json::to_string_pretty(&evaluation).map_err(|it| unwritable(it.into()))?;
            file.commit_with((json + "\n").as_bytes())?;
        }
        Ok(evaluation)
    }

    fn samples(&self, warnings: &mut Vec<String>) -> Result<Vec<Sample>> {
        if let Truth::Files(folders, labels) = &self.truth {
            return files::samples(folders, labels);
        }
        let mut samples = Vec::new();
        for root in self.folders() {
            samples.extend(suite::samples(root, warnings)?);
        }
        Ok(samples)
    }

    fn conclude(
        &self,
        settings: &Settings,
        Totals { captures, sites, unmatched_labels, labels_digest, detectors }: Totals,
        mut warnings: Vec<String>,
        troubled: Vec<Outcome>,
    ) -> Evaluation {
        let conditions = self.conditions();
        for condition in conditions.iter().map(ToString::to_string) {
            if !detectors.iter().flat_map(|it| &it.by_condition).any(|it| it.name == condition) {
                warnings.push(format!("no capture can be {condition}"));
            }
        }
        if matches!(self.truth, Truth::Declarations(_)) && !self.predictions.is_empty() {
            warnings.push("predictions may have seen declarations that the others have not".into());
        }
        let Gate { detector, min_accuracy, baseline } = &self.gate;
        let has_outside = self.detectors.len() + self.predictions.len() > 0;
        if has_outside && detector == "warcset" && (min_accuracy.is_some() || baseline.is_some()) {
            warnings.push("the gates judge warcset; --gate NAME turns them on another".into());
        }
        let design = Design {
            versions: self
                .versions
                .iter()
                .cloned()
                .chain([("warcset".into(), VERSION.into())])
                .collect(),
            commands: self
                .detectors
                .iter()
                .map(|(name, it)| (name.clone(), it.command()))
                .collect(),
            conditions,
            truncate: self.truncate.clone(),
            seed: self.seed,
            tld: self.tld.clone(),
            alone: self.alone,
            time_limit: self.time_limit.as_secs_f64(),
            settings: serde_json::to_value(settings).unwrap_or_default(),
            labels_digest,
        };
        let (gate, failed_gates) = (self.gate.detector.clone(), self.gate.failures(&detectors));
        Evaluation {
            captures,
            sites,
            unmatched_labels,
            design,
            gate,
            failed_gates,
            detectors,
            warnings,
            troubled,
        }
    }
}

fn nothing_to_score(captures: u64, troubled: Vec<Outcome>, warnings: &[String]) -> Error {
    if let Some(Outcome { warc_filename, message, .. }) = troubled.into_iter().next() {
        let cause = io::Error::other(format!("{}; nothing to score", message.unwrap_or_default()));
        return Error::Read(warc_filename, cause);
    }
    let cause = match warnings.first() {
        _ if captures > 0 => "no capture fits the conditions, as plain ASCII does not",
        Some(warning) => warning,
        None => "no capture has a declaration that its bytes bear out",
    };
    Error::Usage(format!("nothing to score: {cause}"))
}
