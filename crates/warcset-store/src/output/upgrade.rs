//! Gives an earlier release's files checksums, and today's columns, as nulls, so that `SELECT *` works on a
//! folder that several releases have written. No archive is read.

use super::{
    inventory::whole_sizes,
    manifest::Manifest,
    read::Output,
    snapshot::Snapshot,
    store::{self, Change, Commit, INPUTS, MOST_COMMITS, Staged},
};
use crate::{Result, identity::Digest};
use rayon::prelude::*;
use std::io;
use warcset_tables::{
    Footer, InputRow, Layout, ProblemRow, RecordRow, Row, SCHEMA_VERSION, StatsRow, TextRow,
};

/// Whether a file's rows can be written again with nothing lost.
fn is_understood<R: Row>(footer: &Footer) -> bool {
    footer.schema_version() <= Some(SCHEMA_VERSION) && !footer.has_unknown_columns::<R>()
}

impl Output {
    /// Makes the tables' folders, clears away what killed runs have left, and gives the files of
    /// earlier releases today's columns.
    pub fn prepare(&mut self) -> Result<()> {
        self.prepare_unless(&|| false).map(drop)
    }

    /// Gets ready to be written to, and leaves earlier releases' files as they are.
    pub fn prepare_as_is(&mut self) -> Result<()> {
        self.store.prepare().map_err(self.error())
    }

    /// As [`prepare`](Self::prepare), asking now and then whether to stop. Gives the number of stems upgraded.
    pub fn prepare_unless(&mut self, should_stop: &dyn Fn() -> bool) -> Result<u64> {
        self.prepare_as_is()?;
        let mut upgraded = Ok(0);
        let noted = self.store.upgrade(&mut |stems| {
            upgraded = self.upgrade(&stems, should_stop);
            let is_done = upgraded.is_ok() && !should_stop();
            if is_done { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        });
        let upgraded = upgraded?;
        if should_stop() { Ok(upgraded) } else { noted.map(|()| upgraded).map_err(self.error()) }
    }

    fn upgrade(&self, stems: &[String], should_stop: &dyn Fn() -> bool) -> Result<u64> {
        let (inventory, mut upgraded) = (self.inventory(stems.len())?, 0);
        let amend = |stem: &String| match self.footer(INPUTS, stem)? {
            Some(inputs) if inventory.is_current(stem, &inputs)? => Ok(None),
            _ => self.amend(stem, None),
        };
        for stems in stems.chunks(MOST_COMMITS).take_while(|_| !should_stop()) {
            let commits = stems.par_iter().filter_map(|stem| amend(stem).transpose());
            let commits: Vec<Commit> = commits.collect::<Result<_>>()?;
            let has_new_columns = |commit: &&Commit| commit.files.iter().any(|f| f.0 != INPUTS);
            upgraded += commits.iter().filter(has_new_columns).count() as u64;
            self.commit(commits)?;
        }
        Ok(upgraded)
    }

    /// Readies a stem's files with today's columns, a true manifest and, if one is given, another
    /// `inputs.location`. A file that has columns of a later release stays as it is.
    pub fn amend(&self, stem: &str, location: Option<&str>) -> Result<Option<Commit>> {
        let snapshot = self.snapshot(stem)?;
        let seen = store::version(snapshot.open(INPUTS)).map_err(self.error())?;
        let mut is_sound = true;
        let mut files: Vec<Staged> = [
            self.widen::<RecordRow>(&snapshot, &mut is_sound)?,
            self.widen::<StatsRow>(&snapshot, &mut is_sound)?,
            self.widen::<ProblemRow>(&snapshot, &mut is_sound)?,
            self.widen::<TextRow>(&snapshot, &mut is_sound)?,
        ]
        .into_iter()
        .flatten()
        .collect();
        let inputs = snapshot.footer_if_whole(INPUTS)?.filter(is_understood::<InputRow>);
        if let (Some(inputs), Some(sizes), true) = (inputs, whole_sizes(&snapshot)?, is_sound) {
            let label = Manifest::of(&inputs).and_then(|manifest| manifest.label);
            let rows = inputs.rows::<InputRow>().map_err(self.error())?.map(|row| {
                let mut row = row?;
                row.location = location.map(|new| new.to_owned().into()).or(row.location);
                if row.digest.is_none() && !snapshot.is_merged {
                    row.digest =
                        snapshot.held().and_then(Digest::of).ok().flatten().map(Into::into);
                }
                Ok(row)
            });
            files = self.seal(files, rows, Manifest { sizes, label })?;
        }
        let change = Change::Amend { seen };
        Ok((!files.is_empty()).then(|| Commit { stem: stem.to_owned(), files, change }))
    }

    /// A copy of a file that lacks columns or checksums. A damaged one is left for a scan of its input.
    fn widen<R: Row>(&self, snapshot: &Snapshot, is_sound: &mut bool) -> Result<Option<Staged>> {
        let is_due = |footer: &Footer| {
            (footer.lacks_columns::<R>() || !footer.has_checksums()) && is_understood::<R>(footer)
        };
        let Some(footer) = snapshot.footer_if_whole(R::TABLE)?.filter(is_due) else {
            return Ok(None);
        };
        let layout = if snapshot.is_merged { Layout::BySite } else { Layout::Scan };
        let (mut writer, mut copied) = (self.writer::<R>(layout)?, 0);
        for row in footer.rows().into_iter().flatten().map_while(io::Result::ok) {
            writer.push(row).map_err(self.error())?;
            copied += 1;
        }
        *is_sound &= copied == footer.count();
        (copied == footer.count()).then(|| self.finish(writer)).transpose()
    }
}
