//! Notes on how the tables of labels and predictions met the captures.

use crate::eval::{
    trials::judge::Judged,
    truth::labels::{Entry, LabelTable},
};

/// How many entries of a table are named for one fault.
const MOST_NOTES: usize = 20;

/// What an entry of the labels has matched.
#[derive(Clone, Copy, PartialEq)]
enum Matched {
    Nothing,
    Text(Option<i64>),
    SeveralTexts,
}

pub(super) struct Matches<'a> {
    labels: Option<&'a LabelTable>,
    matched: Vec<Matched>,
    /// Each table of predictions, with the number of scored captures that it lacks.
    outside: Vec<(&'a LabelTable, u64)>,
    pub captures: u64,
}

impl<'a> Matches<'a> {
    pub fn new(labels: Option<&'a LabelTable>, predictions: &'a [LabelTable]) -> Self {
        let matched = vec![Matched::Nothing; labels.map_or(0, |labels| labels.entries.len())];
        let outside = predictions.iter().map(|table| (table, 0)).collect();
        Self { labels, matched, outside, captures: 0 }
    }

    pub fn add(&mut self, judged: &Judged) {
        self.captures += 1;
        if let Some(matched) = judged.entry.map(|at| &mut self.matched[at]) {
            let own = Matched::Text(judged.row.text_hash);
            *matched =
                if [Matched::Nothing, own].contains(matched) { own } else { Matched::SeveralTexts };
        }
        for ((_, lacking), is_listed) in self.outside.iter_mut().zip(&judged.is_predicted) {
            *lacking += u64::from(!is_listed);
        }
    }

    pub fn unmatched_labels(&self) -> u64 {
        self.matched.iter().filter(|&&matched| matched == Matched::Nothing).count() as u64
    }

    /// Whatever in the tables bears on a score without being plain from it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(labels) = self.labels {
            let unmatched = match labels.is_by_file() {
                true => "is missing from the INPUT folder, or empty",
                false => "matches no capture with a payload",
            };
            for (fault, message) in [
                (Matched::Nothing, unmatched),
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
