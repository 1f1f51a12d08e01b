//! Scores detectors against known encodings. An answer is right when it gives the label's text.

mod gate;
mod labels;
mod name;
mod results;
mod score;
mod suite;
mod trial;

pub use gate::Baseline;
pub use score::{Confusion, Detector, Group, Score};

use crate::{
    Trouble,
    file::{AtomicFile, Content, Guard},
    inputs::read,
    plain_file,
};
use labels::{Key, LabelTable};
use name::Name;
use rayon::prelude::*;
use results::Results;
use serde::{Serialize, Serializer};
use std::{io, path::PathBuf};
use suite::Sample;
use trial::{DETECTORS, Trial};
use warcset_pipeline::{Decided, Error, Input, Observer, Result, Settings};
use warcset_tables::{RecordRow, Writer};

const SUMMARY: &str = "summary.json";
const RESULTS: &str = "results.parquet";

/// The captures to score, and where their right encodings come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Truth {
    /// Archives, and a table with the columns `url` and `encoding`.
    Labels(Vec<Input>, PathBuf),
    /// Archives, whose declarations are taken where the bytes bear them out, and then hidden.
    Declarations(Vec<Input>),
    /// Folders with one subfolder for each encoding.
    Suites(Vec<PathBuf>),
}

/// An evaluation to carry out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eval {
    /// What is scored.
    pub truth: Truth,
    /// Also scores each body cut to these many bytes, counted from its first non-ASCII one.
    pub truncate: Vec<usize>,
    /// The TLD that every capture is taken to have.
    pub tld: Option<String>,
    /// Outside detectors, each with a table of its answers in the form of the labels.
    pub predictions: Vec<(String, PathBuf)>,
    /// The folder for `results.parquet` and `summary.json`.
    pub output: Option<PathBuf>,
}

/// What an evaluation found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
    pub troubled: Vec<Trouble>,
}

fn by_name<S: Serializer>(detectors: &[Detector], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(detectors.iter().map(|detector| (&detector.name, detector)))
}

/// One capture's trials.
struct Judged {
    /// Its entry in the labels.
    entry: Option<usize>,
    /// Whether each outside detector's table has a row for it.
    is_predicted: Vec<bool>,
    trials: Vec<Trial>,
}

impl Eval {
    /// An evaluation of the built-in detectors on whole bodies, which writes nothing.
    pub fn new(truth: Truth) -> Self {
        Self { truth, truncate: Vec::new(), tld: None, predictions: Vec::new(), output: None }
    }

    /// Runs on the current rayon pool.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Evaluation> {
        let names = self.names()?;
        let job = Job::new(self, settings)?;
        let mut warnings = Vec::new();
        let mut samples = Vec::new();
        if let Truth::Suites(roots) = &self.truth {
            for root in roots {
                samples.extend(suite::samples(root, &mut warnings)?);
            }
        }
        let create = |name, content| {
            self.output
                .as_ref()
                .map(|folder| AtomicFile::create(&folder.join(name), &Guard::new(content, [""; 0])))
                .transpose()
        };
        let unwritable =
            || Error::output(self.output.clone().unwrap_or_default().display().to_string());
        let writer =
            create(RESULTS, Content::Parquet)?.map(Writer::new).transpose().map_err(unwritable())?;
        let mut results = Results::new(names, writer, job.labels.as_ref(), &job.outside);
        let mut take = |row: RecordRow, judged: Result<Option<Judged>>| {
            judged?.map_or(Ok(()), |judged| {
                results.add(&row, judged).map_err(|error| unwritable()(error))
            })
        };
        let troubled = match &self.truth {
            Truth::Labels(inputs, _) | Truth::Declarations(inputs) => {
                let has_payload = |row: &RecordRow| row.payload_bytes.is_some();
                read(inputs, settings, observer, has_payload, |it| job.judge(it, None), take)?
            }
            Truth::Suites(_) => {
                let all: Vec<_> = samples
                    .par_iter()
                    .map(|sample| job.judge_file(sample))
                    .collect::<Result<_>>()?;
                all.into_iter().try_for_each(|(row, judged)| take(row, judged))?;
                Vec::new()
            }
        };
        warnings.extend(results.notes());
        let (captures, unmatched_labels) = (results.captures, results.unmatched_labels());
        if captures == 0 {
            if let Some(Trouble { warc_filename, message, .. }) = troubled.into_iter().next() {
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
        if let Some(file) = create(SUMMARY, Content::Text)? {
            let json = serde_json::to_string_pretty(&evaluation)
                .map_err(|error| unwritable()(error.into()))?;
            file.commit_with((json + "\n").as_bytes())?;
        }
        Ok(evaluation)
    }

    fn hides_declarations(&self) -> bool {
        matches!(self.truth, Truth::Declarations(_))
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

struct Job<'a> {
    eval: &'a Eval,
    settings: &'a Settings,
    labels: Option<LabelTable>,
    outside: Vec<LabelTable>,
}

impl<'a> Job<'a> {
    fn new(eval: &'a Eval, settings: &'a Settings) -> Result<Self> {
        let labels = match &eval.truth {
            Truth::Labels(_, path) => Some(LabelTable::read(path)?),
            _ => None,
        };
        if let Some(labels) = &labels {
            if labels.entries.is_empty() {
                return Err(Error::Usage(format!("{}: no labels below the header", labels.file)));
            }
            for entry in &labels.entries {
                if let Err(cause) = &entry.name {
                    let cause = cause.as_deref().unwrap_or("no encoding");
                    return Err(Error::Usage(
                        labels.note(entry, format!("{cause}; `warcset encodings` lists them")),
                    ));
                }
            }
        }
        let outside = eval
            .predictions
            .iter()
            .map(|(_, path)| LabelTable::read(path))
            .collect::<Result<_>>()?;
        Ok(Self { eval, settings, labels, outside })
    }

    fn judge_file(&self, sample: &Sample) -> Result<(RecordRow, Result<Option<Judged>>)> {
        let decide = |content_type| {
            let judge = |decided: &Decided| self.judge(decided, Some(sample.name));
            plain_file::decide_file(
                &sample.path,
                Some(&sample.url),
                content_type,
                self.settings,
                judge,
            )
        };
        match decide(plain_file::type_by_extension(&sample.path))? {
            // The suite says that it is text, whatever sniffing makes of it.
            (row, _) if row.charset.is_none() => decide(Some("text/plain")),
            decided => Ok(decided),
        }
    }

    /// `None` if the capture's encoding is not known.
    fn judge(&self, decided: &Decided, known: Option<Name>) -> Result<Option<Judged>> {
        let (record, body) = (decided.record, decided.resource.body);
        let digest = record.fields().get("WARC-Payload-Digest").map(String::from_utf8_lossy);
        let key = Key::new(decided.url.unwrap_or_default(), record.timestamp(), digest.as_deref());
        let charset = |table: &LabelTable, at: Option<usize>| {
            Some(table.entries[at?].name.as_ref().ok()?.for_body(body))
        };
        let (entry, label) = match (&self.labels, known) {
            (Some(labels), _) => labels.find(&key).map(|entry| (entry, charset(labels, entry)))?,
            (_, Some(name)) => (None, Some(name.for_body(body))),
            _ => (None, trial::borne_out(decided)),
        };
        let Some(label) = label else { return Ok(None) };
        let rows: Vec<_> =
            self.outside.iter().map(|table| table.find(&key)).collect::<Result<_>>()?;
        let outside: Vec<_> =
            self.outside.iter().zip(&rows).map(|(table, &at)| charset(table, at)).collect();
        let trials = trial::run(self.eval, &self.settings.charset, decided, label, &outside);
        Ok(Some(Judged { entry, is_predicted: rows.iter().map(Option::is_some).collect(), trials }))
    }
}
