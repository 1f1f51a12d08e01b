//! Gathers a merge's final rows, and writes its files.

use super::{
    catalog::{Catalog, RecordId},
    rows::has_flag,
    settings::{MergeSummary, Shard},
    texts::{Texts, has_text},
};
use crate::inputs::Status;
use std::{collections::BTreeSet, io};
use tempfile::NamedTempFile;
use warcset_captures::{
    ARCHIVE_UNREACHABLE, Overrides, context::originals::is_revisit, profile::site_of,
};
use warcset_charset::Source;
use warcset_store::{
    Output, Result,
    output::Staged,
    sorter::{Budget, Sorter},
};
use warcset_tables::{
    InputRow, Layout, ProblemRow, RecordRow, SCHEMA_VERSION, Stats, StatsRow, TextRow, Writer,
};

/// The rows' sort has half of the budget. Each other has this share, as at most four are at work.
pub(super) const SHARES: usize = 8;

pub(super) struct Tables<'a> {
    output: &'a Output,
    by_site: Sorter<(Box<str>, RecordId), RecordRow>,
    stats: Stats,
    stats_file: Writer<StatsRow, NamedTempFile>,
    /// `None` if no input has any.
    texts: Option<Texts>,
    overrides: &'a Overrides,
    /// The inputs in which a rule could not be applied, for want of the archive.
    pub undecided: BTreeSet<u32>,
    pub summary: MergeSummary,
}

impl<'a> Tables<'a> {
    pub fn new(
        output: &'a Output,
        catalog: &Catalog,
        overrides: &'a Overrides,
        budget: &Budget,
    ) -> Result<Self> {
        let has_texts = catalog.iter().any(|(input, _)| has_text(catalog, input));
        Ok(Self {
            output,
            by_site: Sorter::new(&budget.divided_by(2)),
            stats: Stats::default(),
            stats_file: output.writer(Layout::default())?,
            texts: has_texts.then(|| Texts::new(&budget.divided_by(SHARES))),
            overrides,
            undecided: BTreeSet::new(),
            summary: MergeSummary::default(),
        })
    }

    pub fn add(&mut self, id: RecordId, row: &RecordRow) -> io::Result<()> {
        self.summary.captures += 1;
        if has_flag(row, ARCHIVE_UNREACHABLE.0) {
            self.summary.unreachable_rows += 1;
            let is_decided = row.charset_source.as_deref() == Some(Source::Override.name());
            if !is_decided && !is_revisit(row) && self.overrides.ruling(row).is_some() {
                self.undecided.insert(id.part.input);
            }
        }
        self.stats.add(row);
        if self.stats.is_full() {
            self.write_stats()?;
        }
        self.by_site.push((site_of(row).unwrap_or_default().into(), id), row)
    }

    pub fn add_revisit(
        &mut self,
        id: RecordId,
        original: &RecordId,
        row: &RecordRow,
    ) -> io::Result<()> {
        self.summary.revisits_resolved += 1;
        let texts = self.texts.as_mut().filter(|_| row.charset.is_some());
        texts.map_or(Ok(()), |texts| texts.copy(original, row))?;
        self.add(id, row)
    }

    pub fn replace_text(&mut self, id: &RecordId, row: &RecordRow, text: String) -> io::Result<()> {
        self.texts.as_mut().map_or(Ok(()), |texts| texts.replace(id, row, text))
    }

    fn write_stats(&mut self) -> io::Result<()> {
        self.stats.drain().iter().try_for_each(|row| self.stats_file.append(row))
    }

    /// The files, not yet in place.
    pub fn finish(
        mut self,
        catalog: &Catalog,
        shard: Shard,
    ) -> Result<(Vec<Staged>, MergeSummary)> {
        let output = self.output;
        self.write_stats().map_err(output.error())?;
        let mut records = output.writer(Layout::BySite)?;
        write_sorted(self.by_site, &mut records).map_err(output.error())?;
        let mut files = vec![output.finish(records)?, output.finish(self.stats_file)?];

        let mut problems = output.writer::<ProblemRow>(Layout::default())?;
        let mut inputs = output.writer::<InputRow>(Layout::default())?;
        for (_, scanned) in catalog.iter().filter(|it| shard.has_input(&it.1.row.warc_filename)) {
            if scanned.row.status != Status::Complete.name() {
                for problem in scanned.rows()? {
                    problems.push(problem?).map_err(output.error())?;
                }
            }
            let mut input = scanned.row.clone();
            input.schema_version = SCHEMA_VERSION;
            inputs.push(input).map_err(output.error())?;
        }
        files.push(output.finish(problems)?);
        if let Some(texts) = self.texts {
            let mut file = output.writer::<TextRow>(Layout::default())?;
            texts.write(catalog, shard, |error| output.error()(error), |row| file.append(row))?;
            files.push(output.finish(file)?);
        }
        files.push(output.finish(inputs)?);
        Ok((files, self.summary))
    }
}

fn write_sorted(
    rows: Sorter<(Box<str>, RecordId), RecordRow>,
    file: &mut Writer<RecordRow, NamedTempFile>,
) -> io::Result<()> {
    let rows = rows.finish()?;
    let mut rows = rows.cursor()?;
    while let Some((_, row)) = rows.pop()? {
        file.append(&row)?;
    }
    Ok(())
}
