//! Reads the few records that a page needs, an archive at a time.

use super::{
    evidence,
    group::{Example, Group},
    lines,
    question::Doubt,
    readings,
    request::Review,
    rows,
};
use crate::{
    find::Collection,
    garbled::{Reason, left_out},
    inputs::Outcome,
};
use std::{collections::BTreeMap, sync::Arc};
use warcset_archive::Record;
use warcset_captures::{Settings, read::Capture};
use warcset_store::{Error, Result};
use warcset_tables::RecordRow;

pub(super) struct Reader<'a> {
    pub review: &'a Review,
    pub collection: &'a Collection,
    pub troubled: Vec<Outcome>,
}

impl Reader<'_> {
    /// Those of the rows that a patch gives no fix, each with the cause.
    pub fn unfixed<W: Send>(
        &mut self,
        rows: impl Iterator<Item = (RecordRow, W)>,
    ) -> Result<Vec<(RecordRow, W, Reason)>> {
        let min_confidence = self.review.min_confidence;
        self.read(rows, |row, wanted, record, settings| {
            left_out(row, record, settings, min_confidence)
                .map(|cause| (row.clone(), wanted, cause))
        })
    }

    pub fn add_examples(&mut self, groups: &mut [Group]) -> Result<()> {
        let wanted = groups.iter().enumerate().flat_map(|(at, group)| {
            group.rows.values().filter_map(move |(row, original)| {
                let stored = if rows::is_revisit(row) { original.as_deref()? } else { row };
                Some((stored.clone(), (at, group, row)))
            })
        });
        let min_confidence = self.review.min_confidence;
        let examples = self.read(wanted, |_, (at, group, row), record, settings| {
            Some((at, example(group, row, record, settings, min_confidence)?))
        })?;
        examples.into_iter().for_each(|(at, example)| groups[at].examples.push(example));
        Ok(())
    }

    /// An archive that cannot be read costs its own records alone.
    fn read<W: Send, T: Send>(
        &mut self,
        wanted: impl Iterator<Item = (RecordRow, W)>,
        map: impl Fn(&RecordRow, W, &Record, &Settings) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        type ByIndex<W> = BTreeMap<i64, (RecordRow, Vec<W>)>;
        let (mut by_file, mut all) = (BTreeMap::<Arc<str>, ByIndex<W>>::new(), Vec::new());
        for (row, wanted) in wanted {
            let of_file = by_file.entry(row.warc_filename.clone()).or_default();
            of_file.entry(row.warc_record_index).or_insert((row, Vec::new())).1.push(wanted);
        }
        for (name, records) in by_file {
            let mut settings = self.collection.settings(&name)?;
            settings.charset.repair = false;
            let each = |row, wanted: Vec<W>, record: &Record| {
                Vec::from_iter(wanted.into_iter().filter_map(|it| map(&row, it, record, &settings)))
            };
            let read = self.collection.read_again(&name, records.into_values(), each, |values| {
                all.extend(values);
                Ok(())
            });
            match read {
                Err(Error::Read(..))
                    if self.troubled.iter().any(|it| *it.warc_filename == *name) => {}
                Err(Error::Read(_, cause)) => self.troubled.push(Outcome::failed(&name, cause)),
                other => other?,
            }
        }
        Ok(all)
    }
}

/// `record` is the row's own, or for a revisit its original's.
fn example(
    group: &Group,
    row: &RecordRow,
    record: &Record,
    settings: &Settings,
    min_confidence: f32,
) -> Option<Example> {
    let mut settings = settings.clone();
    settings.charset.repair = group.doubt == Doubt::Repair;
    // The page shows the repair that `keep` forgoes.
    let mut unkept = row.clone();
    unkept.flags.retain(|flag| flag != warcset_captures::KEPT.0);
    let capture = Capture::of_row(record, &unkept, &settings);
    let is_told = matches!(group.doubt, Doubt::Unsure | Doubt::Unfixed | Doubt::Sampled);
    let reason = (!is_told && !rows::is_revisit(row))
        .then(|| left_out(row, record, &settings, min_confidence));
    let notice = match (reason.flatten(), row.repair_confidence) {
        (None | Some(Reason::Kept), _) => String::new(),
        (Some(Reason::UnsureRepair), Some(confidence)) => format!(
            "A patch makes this repair only with --min-confidence {:.2} or less, whatever you choose.",
            (confidence * 100.0).floor() / 100.0
        ),
        (Some(reason), _) => {
            format!("A patch leaves out this capture, as one {}.", reason.explanation())
        }
    };
    Some(Example {
        url: rows::url(row).into(),
        time: rows::time(row),
        evidence: evidence::of(row, group.doubt == Doubt::Sampled),
        notice,
        bytes: data_encoding::BASE64.encode(&lines::non_ascii_start(capture.payload()?)),
        readings: readings::of(group, row, &capture),
    })
}
