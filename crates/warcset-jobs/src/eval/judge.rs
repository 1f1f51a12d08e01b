//! Finds each capture's right encoding, and puts it to the detectors.

use super::{
    labels::{Key, LabelTable},
    name::Name,
    request::Eval,
    suite::Sample,
    trial::{self, Trial},
};
use warcset_captures::{
    Settings,
    read::{Capture, PlainFile},
};
use warcset_store::{Error, Result};
use warcset_tables::RecordRow;

/// One capture's trials.
pub(super) struct Judged {
    pub row: RecordRow,
    /// Its entry in the labels.
    pub entry: Option<usize>,
    /// Whether each outside detector's table has a row for it.
    pub is_predicted: Vec<bool>,
    pub trials: Vec<Trial>,
}

pub(super) struct Judge<'a> {
    eval: &'a Eval,
    settings: &'a Settings,
    pub labels: Option<LabelTable>,
    pub outside: Vec<LabelTable>,
}

impl<'a> Judge<'a> {
    pub fn new(eval: &'a Eval, settings: &'a Settings) -> Result<Self> {
        let labels = eval.labels().map(LabelTable::read).transpose()?;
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

    pub fn sample(&self, sample: &Sample) -> Result<Option<Judged>> {
        let file = PlainFile::open(&sample.path, self.settings)?;
        let decide = |content_type| file.decide(Some(&sample.url), content_type, self.settings);
        let mut capture = decide(None);
        // The suite says that it is text, whatever sniffing makes of it.
        if capture.text().is_none() {
            capture = decide(Some("text/plain"));
        }
        let mut judged = self.capture(&capture, Some(sample.name))?;
        if let Some(judged) = &mut judged {
            judged.row.warc_filename = sample.path.to_string_lossy().into();
        }
        Ok(judged)
    }

    /// `None` if the capture has no payload, or its encoding is not known.
    pub fn capture(&self, capture: &Capture, known: Option<Name>) -> Result<Option<Judged>> {
        let Some(body) = capture.payload() else { return Ok(None) };
        let (row, url) = (capture.to_row(), capture.url().unwrap_or_default());
        let key = Key::new(url, capture.fetch_time(), row.content_digest.as_deref());
        let charset = |table: &LabelTable, at: Option<usize>| {
            Some(table.entries[at?].name.as_ref().ok()?.for_body(body))
        };
        let (entry, label) = match (&self.labels, known) {
            (Some(labels), _) => labels.find(&key).map(|entry| (entry, charset(labels, entry)))?,
            (_, Some(name)) => (None, Some(name.for_body(body))),
            _ => (None, trial::borne_out(capture)),
        };
        let Some(label) = label else { return Ok(None) };
        let rows: Vec<_> =
            self.outside.iter().map(|table| table.find(&key)).collect::<Result<_>>()?;
        let outside: Vec<_> =
            self.outside.iter().zip(&rows).map(|(table, &at)| charset(table, at)).collect();
        let trials = trial::run(self.eval, &self.settings.charset, capture, label, &outside);
        let is_predicted = rows.iter().map(Option::is_some).collect();
        Ok(Some(Judged { row, entry, is_predicted, trials }))
    }
}
