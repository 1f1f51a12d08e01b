//! Collects trials: the scores, the table of results, and notes on the labels.

use super::{
    judge::Judged,
    labels::{Entry, LabelTable},
    score::{Detector, Tally},
};
use std::{io, sync::Arc};
use warcset_store::file::AtomicFile;
use warcset_tables::{Text, Timestamp, Writer, table};

/// How many entries of a table are named for one fault.
const MOST_NOTES: usize = 20;

table! {
    /// One detector's answer for one capture at one length.
    pub(super) struct ResultRow as "results" {
        /// As in `records`. For a suite, the file.
        warc_filename: Arc<str>,
        /// As in `records`.
        warc_record_index: i64,
        /// As in `records`. For a suite, the path within it.
        url: Option<Text>,
        /// As in `records`.
        fetch_time: Option<Timestamp>,
        /// The length that the body was cut to. Null for the whole body.
        truncated_to: Option<i64>,
        /// The mode that the detectors were in.
        tld_mode: Text,
        /// The bytes above 7F that they saw.
        non_ascii_bytes: i64,
        /// The right encoding.
        label: Text,
        /// The detector's name.
        detector: Text,
        /// Its answer.
        answer: Option<Text>,
        /// Its confidence, for `warcset`.
        confidence: Option<f32>,
        /// Whether the answer gives the label's text.
        is_right: bool,
        /// Whether it is the label's very encoding.
        is_exact: bool,
    }
}

/// What an entry of the labels has matched.
#[derive(Clone, Copy, PartialEq)]
enum Matched {
    Nothing,
    Text(Option<i64>),
    SeveralTexts,
}

pub(super) struct Results<'a> {
    tallies: Vec<(String, Tally)>,
    writer: Option<Writer<ResultRow, AtomicFile>>,
    labels: Option<&'a LabelTable>,
    matched: Vec<Matched>,
    /// Each outside detector's table, with the number of scored captures that it lacks.
    outside: Vec<(&'a LabelTable, u64)>,
    pub captures: u64,
}

impl<'a> Results<'a> {
    pub fn new(
        names: Vec<String>,
        writer: Option<Writer<ResultRow, AtomicFile>>,
        labels: Option<&'a LabelTable>,
        outside: &'a [LabelTable],
    ) -> Self {
        Self {
            tallies: names.into_iter().map(|name| (name, Tally::default())).collect(),
            writer,
            labels,
            matched: vec![Matched::Nothing; labels.map_or(0, |labels| labels.entries.len())],
            outside: outside.iter().map(|table| (table, 0)).collect(),
            captures: 0,
        }
    }

    pub fn add(&mut self, judged: Judged) -> io::Result<()> {
        let row = &judged.row;
        self.captures += 1;
        if let Some(matched) = judged.entry.map(|at| &mut self.matched[at]) {
            let own = Matched::Text(row.text_hash);
            *matched =
                if [Matched::Nothing, own].contains(matched) { own } else { Matched::SeveralTexts };
        }
        for ((_, lacking), is_listed) in self.outside.iter_mut().zip(judged.is_predicted) {
            *lacking += u64::from(!is_listed);
        }
        for trial in &judged.trials {
            let mut confidence = trial.confidence;
            for ((name, tally), &answer) in self.tallies.iter_mut().zip(&trial.answers) {
                // Only the first detector has one.
                let confidence = confidence.take();
                tally.add(trial, answer, confidence);
                let Some(writer) = &mut self.writer else { continue };
                writer.push(ResultRow {
                    warc_filename: row.warc_filename.clone(),
                    warc_record_index: row.warc_record_index,
                    url: row.url.clone(),
                    fetch_time: row.fetch_time,
                    truncated_to: trial.length.map(|length| length as i64),
                    tld_mode: trial.tld_mode.into(),
                    non_ascii_bytes: trial.non_ascii_bytes as i64,
                    label: trial.label.name().into(),
                    detector: name.clone().into(),
                    answer: answer.charset.map(|charset| charset.name().into()),
                    confidence,
                    is_right: answer.is_right,
                    is_exact: answer.charset == Some(trial.label),
                })?;
            }
        }
        Ok(())
    }

    pub fn unmatched_labels(&self) -> u64 {
        self.matched.iter().filter(|&&matched| matched == Matched::Nothing).count() as u64
    }

    /// Whatever in the tables bears on a score without being plain from it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(labels) = self.labels {
            for (fault, message) in [
                (Matched::Nothing, "matches no capture with a payload"),
                (Matched::SeveralTexts, "matches captures that differ, and all are scored by it"),
            ] {
                let entries = labels.entries.iter().zip(&self.matched).filter(|it| *it.1 == fault);
                let note = |entry: &'a Entry| (entry, format!("{} {message}", entry.url()));
                notes.extend(listed(labels, entries.map(|it| note(it.0))));
            }
        }
        for &(table, lacking) in &self.outside {
            let note = |entry: &'a Entry| {
                Some((
                    entry,
                    format!("{}, which counts as wrong", entry.name.as_ref().err()?.as_ref()?),
                ))
            };
            notes.extend(listed(table, table.entries.iter().filter_map(note)));
            if lacking > 0 {
                let Self { captures, .. } = self;
                notes.push(format!(
                    "{}: no row for {lacking} of the {captures} captures, which count as wrong",
                    table.file
                ));
            }
        }
        notes
    }

    pub fn finish(self) -> io::Result<Vec<Detector>> {
        self.writer.map_or(Ok(()), |writer| writer.finish()?.commit())?;
        Ok(self.tallies.into_iter().map(|(name, tally)| tally.finish(name)).collect())
    }
}

fn listed<'a>(
    table: &LabelTable,
    mut faults: impl Iterator<Item = (&'a Entry, String)>,
) -> Vec<String> {
    let first = faults.by_ref().take(MOST_NOTES);
    let mut notes: Vec<_> = first.map(|(entry, message)| table.note(entry, message)).collect();
    let more = faults.count();
    notes.extend((more > 0).then(|| format!("{}: and {more} more lines like that", table.file)));
    notes
}
