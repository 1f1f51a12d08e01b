//! Scores detectors against known encodings. An answer is right when it gives the label's text.

mod evaluation;
mod gate;
mod judge;
mod labels;
mod name;
mod request;
mod results;
mod score;
mod suite;
mod trial;

pub use evaluation::Evaluation;
pub use gate::Baseline;
pub use request::{Eval, Truth};
pub use score::{Confusion, Detector, Group, Score};

use crate::inputs::{Observer, Outcome, read};
use evaluation::SUMMARY;
use judge::{Judge, Judged};
use rayon::prelude::*;
use results::Results;
use std::io;
use trial::DETECTORS;
use warcset_captures::{Settings, read::Keep};
use warcset_store::{
    Error, Result,
    file::{AtomicFile, Content, Guard},
};
use warcset_tables::Writer;

const RESULTS: &str = "results.parquet";
/// How many files of a suite are judged at once: enough to keep every thread busy.
const SAMPLES_AT_ONCE: usize = 1024;

impl Eval {
    /// Runs on the current rayon pool.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Evaluation> {
        let names = self.names()?;
        let judge = Judge::new(self, settings)?;
        let mut warnings = Vec::new();
        let mut samples = Vec::new();
        if let Truth::Suites(roots) = &self.truth {
            for root in roots {
                samples.extend(suite::samples(root, &mut warnings)?);
            }
        }
        let create = |name, content| {
            let Some(folder) = &self.output else { return Ok(None) };
            let inputs = self.input_files().chain(samples.iter().map(|sample| &*sample.path));
            AtomicFile::create(&folder.join(name), &Guard::new(content, inputs)).map(Some)
        };
        let unwritable =
            || Error::output(self.output.clone().unwrap_or_default().display().to_string());
        let summary = create(SUMMARY, Content::Text)?;
        let writer = create(RESULTS, Content::Parquet)?.map(Writer::new).transpose();
        let writer = writer.map_err(unwritable())?;
        let mut results = Results::new(names, writer, judge.labels.as_ref(), &judge.outside);
        let mut take = |judged: Result<Option<Judged>>| {
            judged?.map_or(Ok(()), |judged| results.add(judged).map_err(|it| unwritable()(it)))
        };
        let mut troubled = Vec::new();
        for input in self.archives() {
            let judge = |capture| judge.capture(&capture, None);
            troubled.extend(read(input, settings, Keep::Payloads, observer, judge, &mut take)?);
        }
        for samples in samples.chunks(SAMPLES_AT_ONCE) {
            let judged: Vec<_> = samples.par_iter().map(|sample| judge.sample(sample)).collect();
            judged.into_iter().try_for_each(&mut take)?;
        }
        warnings.extend(results.notes());
        let (captures, unmatched_labels) = (results.captures, results.unmatched_labels());
        if captures == 0 {
            if let Some(Outcome { warc_filename, message, .. }) = troubled.into_iter().next() {
                let message = message.unwrap_or_default();
                let cause = io::Error::other(format!("{message}; nothing to score"));
                return Err(Error::Read(warc_filename, cause));
            }
            let cause = warnings
                .first()
                .map_or("no capture has a declaration that its bytes bear out", |it| it);
            return Err(Error::Usage(format!("nothing to score: {cause}")));
        }
        let detectors = results.finish().map_err(unwritable())?;
        let evaluation = Evaluation { captures, unmatched_labels, detectors, warnings, troubled };
        if let Some(file) = summary {
            let json = serde_json::to_string_pretty(&evaluation)
                .map_err(|error| unwritable()(error.into()))?;
            file.commit_with((json + "\n").as_bytes())?;
        }
        Ok(evaluation)
    }

    fn names(&self) -> Result<Vec<String>> {
        let mut names = Vec::from(DETECTORS.map(String::from));
        for (name, _) in &self.predictions {
            if names.contains(name) {
                return Err(Error::Usage(format!("there is already a detector named {name}")));
            }
            names.push(name.clone());
        }
        Ok(names)
    }
}
