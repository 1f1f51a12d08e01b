//! Staging a stem's files, and putting them in place.

use super::{
    manifest::Manifest,
    read::Output,
    store::{Change, Commit, INPUTS, PRUNED, RETRY, Staged, TABLES},
};
use crate::Result;
use std::io;
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;
use warcset_tables::{InputRow, Layout, Reader, Row, SCHEMA_VERSION, Writer};

impl Change {
    /// The label is short and ASCII, as S3's metadata must be.
    pub(super) fn replace(basis: &[&str]) -> Self {
        let all = format!("{SCHEMA_VERSION}\n{}", basis.join("\n"));
        Self::Replace { label: format!("{:016x}", XxHash3_64::oneshot(all.as_bytes())) }
    }
}

impl Output {
    /// Removes a stem's files.
    pub fn remove(&self, stem: &str) -> Result<()> {
        self.store.remove(stem).map_err(self.error())
    }

    /// Removes an input's files, and notes that this was asked for, so that a merge may leave it out.
    pub fn prune(&self, warc_filename: &str) -> Result<()> {
        let stem = Self::stem(warc_filename);
        self.store.mark(PRUNED, &stem).map_err(self.error())?;
        self.remove(&stem)
    }

    /// Starts a file that no reader of `R`'s table sees. If it is dropped, nothing is left.
    pub fn writer<R: Row>(&self, layout: Layout) -> Result<Writer<R, NamedTempFile>> {
        Ok(Writer::with_layout(self.store.stage(R::TABLE).map_err(self.error())?, layout))
    }

    /// Ends a file, which then waits for its commit.
    pub fn finish<R: Row>(&self, writer: Writer<R, NamedTempFile>) -> Result<Staged> {
        Ok((R::TABLE, writer.finish().map_err(self.error())?))
    }

    /// Adds the `inputs` file, with a manifest that is completed from `files`.
    pub(super) fn seal(
        &self,
        mut files: Vec<Staged>,
        rows: impl IntoIterator<Item = io::Result<InputRow>>,
        mut manifest: Manifest,
    ) -> Result<Vec<Staged>> {
        for (table, file) in &files {
            let size = file.as_file().metadata().map_err(self.error())?.len();
            manifest.sizes.insert((*table).to_owned(), size);
        }
        let mut writer = self.writer(Layout::Scan)?;
        writer.annotate(Manifest::KEY, serde_json::to_string(&manifest).unwrap_or_default());
        rows.into_iter().try_for_each(|row| writer.push(row?)).map_err(self.error())?;
        files.push(self.finish(writer)?);
        files.sort_by_key(|file| TABLES.iter().position(|table| *table == file.0));
        Ok(files)
    }

    /// Readies an input's files to replace those that it has.
    pub fn results(&self, files: Vec<Staged>, row: InputRow) -> Result<Commit> {
        let fingerprint = row.fingerprint.as_deref().unwrap_or_default();
        let change = Change::replace(&[fingerprint, &row.settings, &row.tool_version]);
        self.commit_of(files, row, change)
    }

    /// Readies the files of a failed input. They are dropped if another run has written the input
    /// since it had the [`version`](Self::version) `seen`.
    pub fn failure(&self, files: Vec<Staged>, row: InputRow, seen: Option<u64>) -> Result<Commit> {
        self.commit_of(files, row, Change::Fail { seen })
    }

    fn commit_of(&self, files: Vec<Staged>, row: InputRow, change: Change) -> Result<Commit> {
        let stem = Self::stem(&row.warc_filename);
        Ok(Commit { stem, files: self.seal(files, [Ok(row)], Manifest::default())?, change })
    }

    /// Puts the files of several stems in place, which share the syncs.
    pub fn commit(&self, commits: Vec<Commit>) -> Result<()> {
        if commits.is_empty() { Ok(()) } else { self.store.commit(commits).map_err(self.error()) }
    }

    /// Has the next scan do a stem again, though its files stay.
    pub fn ask_for_retry(&self, stem: &str) -> Result<()> {
        self.store.mark(RETRY, stem).map_err(self.error())
    }

    /// Puts a stem's files in place, `inputs` among them, and takes stale stems away. On a disk
    /// that is all or nothing, even under a kill and while other stems are published. On S3 the
    /// `inputs` file comes last, and stale stems go after it.
    pub(super) fn publish(
        &self,
        stem: &str,
        mut files: Vec<Staged>,
        label: &str,
        is_stale: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let inputs: Vec<_> = files.extract_if(.., |file| file.0 == INPUTS).collect();
        let rows = inputs.into_iter().map(|(_, file)| Reader::new(file.into_file()));
        let rows = rows.collect::<io::Result<Vec<_>>>().map_err(self.error())?;
        let manifest = Manifest { label: Some(label.to_owned()), ..Manifest::default() };
        let files = self.seal(files, rows.into_iter().flatten(), manifest)?;
        let change = Change::replace(&[label]);
        let commit = Commit { stem: stem.to_owned(), files, change };
        self.store
            .publish(vec![commit], &|other| other != stem && is_stale(other))
            .map_err(self.error())
    }
}
