//! Finds each capture's right encoding, and puts it to the detectors.

use super::trial::{Subject, Trial};
use crate::eval::{
    condition::Condition,
    detectors::{answer::Answer, built_in::declared},
    request::Eval,
    truth::{
        files::Sample,
        labels::{Key, LabelTable},
    },
};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};
use twox_hash::XxHash3_64;
use warcset_captures::{
    Settings,
    read::{Capture, PlainFile},
};
use warcset_charset::{Charset, Verdict};
use warcset_store::Result;
use warcset_tables::RecordRow;

/// Timing the built-in detectors doubles their work. Beside an outside one that is nothing, and
/// every capture is timed.
const MOST_TIMED: u64 = 1000;

/// One capture's trials.
pub(in crate::eval) struct Judged {
    pub row: RecordRow,
    /// The unit that the statistics take for independent.
    pub site: Arc<str>,
    /// Of its URL, time, bytes and label: all that makes it the same capture in another run.
    pub hash: u64,
    /// Its entry in the labels.
    pub entry: Option<usize>,
    /// Whether each table of predictions has a row for it.
    pub is_predicted: Vec<bool>,
    pub trials: Vec<Trial>,
}

pub(in crate::eval) struct Judge<'a> {
    eval: &'a Eval,
    settings: &'a Settings,
    conditions: Vec<Condition>,
    pub predictions: Vec<LabelTable>,
    judged: AtomicU64,
}

impl<'a> Judge<'a> {
    pub fn new(eval: &'a Eval, settings: &'a Settings) -> Result<Self> {
        let tables =
            eval.predictions.iter().map(|(_, path)| LabelTable::read(path, eval.folders()));
        let predictions = tables.collect::<Result<_>>()?;
        Ok(Self { eval, settings, conditions: eval.conditions(), predictions, judged: 0.into() })
    }

    pub fn sample(&self, sample: &Sample) -> Result<Option<Judged>> {
        let file = PlainFile::open(&sample.path, self.settings)?;
        let url = sample.url.as_deref().unwrap_or(&sample.name);
        let decide = |content_type| file.decide(Some(url), content_type, self.settings);
        let mut capture = decide(None);
        // Its label says that it is text, whatever sniffing makes of it.
        if capture.text().is_none() {
            capture = decide(Some("text/plain"));
        }
        let mut row = capture.to_row();
        row.warc_filename = sample.path.to_string_lossy().into();
        row.url = Some(sample.name.clone().into());
        self.judge(&capture, row, Some(sample))
    }

    /// `None` if the capture has no payload, or its encoding is not known.
    pub fn capture(&self, capture: &Capture) -> Result<Option<Judged>> {
        self.judge(capture, capture.to_row(), None)
    }

    fn judge(
        &self,
        capture: &Capture,
        row: RecordRow,
        sample: Option<&Sample>,
    ) -> Result<Option<Judged>> {
        let Some((scanned, resource)) = capture.analysis().zip(capture.resource()) else {
            return Ok(None);
        };
        let (body, url, labels) =
            (resource.body, row.url.as_deref().unwrap_or_default(), self.eval.labels());
        let key = Key::new(url, capture.fetch_time(), row.content_digest.as_deref());
        let charset = |table: &LabelTable, at: Option<usize>| {
            Some(table.entries[at?].name.as_ref().ok()?.for_body(body))
        };
        let (entry, label) = match (sample, labels) {
            (Some(sample), _) => (sample.entry, Some(sample.label.for_body(body))),
            (_, Some(labels)) => labels.find(&key).map(|entry| (entry, charset(labels, entry)))?,
            _ => (None, borne_out(capture)),
        };
        let Some(label) = label else { return Ok(None) };

        let (mut predictions, mut is_predicted) = (Vec::new(), Vec::new());
        for table in &self.predictions {
            let at = table.find(&key)?;
            let confidence = at.and_then(|at| table.entries[at].confidence);
            predictions.push(Answer::of(charset(table, at)).with_confidence(confidence));
            is_predicted.push(at.is_some());
        }
        let given = labels.zip(entry).and_then(|(labels, at)| labels.entries[at].site.as_deref());
        let host = row.url_host_registered_domain.as_deref().or(row.url_host_name.as_deref());
        let site = given.or(host).unwrap_or(url).into();
        let identity = format!("{url}\n{}\n{}", capture.fetch_time().unwrap_or(0), label.name());
        let hash = XxHash3_64::oneshot_with_seed(XxHash3_64::oneshot(identity.as_bytes()), body);
        let is_timed = self.judged.fetch_add(1, Ordering::Relaxed) < MOST_TIMED
            || !self.eval.detectors.is_empty();
        let subject = Subject { resource, scanned, label, predictions, is_timed };
        let trials = subject.trials(self.eval, &self.conditions, &self.settings.charset);
        Ok(Some(Judged { row, site, hash, entry, is_predicted, trials }))
    }
}

/// The declared encoding, if the bytes bear it out and the declaration can be hidden.
fn borne_out(capture: &Capture) -> Option<Charset> {
    let text = capture.text()?;
    let is_sound = text.verdict == Verdict::Consistent && text.decode_errors == Some(0);
    declared(&text.evidence).filter(|_| is_sound && text.evidence.bom.is_none())
}
