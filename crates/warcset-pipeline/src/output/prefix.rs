//! An output on S3, safe against kills and other runs, though S3 has no locks.
//!
//! Each file is labelled with what its rows derive from. Runs with one label write the same rows,
//! so their files may mix. A run that finds labels mixed after its commit takes the mark away.

use super::{Staged, Store, TABLES, basis, first_row, is_failure, outlasts};
use crate::remote::{Bucket, Fault, Head, Result, wait};
use futures_util::future::try_join_all;
use object_store::{PutMode, UpdateVersion};
use std::{fs::File, io, sync::Arc};
use tempfile::NamedTempFile;
use warcset_tables::InputRow;

const MARKS: &str = TABLES[3];
const PROBLEMS: &str = TABLES[2];
const FAILED: &str = "failed";
const COMMIT_TRIES: usize = 3;

pub(super) struct Prefix {
    pub bucket: Arc<Bucket>,
    /// Empty, or ending in a slash.
    pub prefix: String,
}

impl Prefix {
    fn key(&self, table: &str, stem: &str) -> String {
        format!("{}{table}/{stem}.parquet", self.prefix)
    }

    async fn head(&self, table: &str, stem: &str) -> Result<Option<Head>> {
        match self.bucket.head(&self.key(table, stem)).await {
            Err(fault) if fault.is_missing() => Ok(None),
            head => head.map(Some),
        }
    }

    async fn heads(&self, stem: &str) -> Result<Vec<Option<Head>>> {
        try_join_all(TABLES[..3].iter().map(|table| self.head(table, stem))).await
    }

    /// Whether the mark is true of the files. One that is not is taken away.
    async fn settle(&self, stem: &str) -> Result<bool> {
        let Some(mark) = self.head(MARKS, stem).await? else { return Ok(false) };
        let agrees = |file: &Option<Head>| file.as_ref().is_some_and(|f| f.label == mark.label);
        if mark.label.as_deref() == Some(FAILED) || self.heads(stem).await?.iter().all(agrees) {
            return Ok(true);
        }
        self.bucket.delete(&self.key(MARKS, stem)).await.map(|()| false)
    }

    async fn succeed(&self, stem: &str, files: &[Staged], label: &str) -> Result<()> {
        let put = async |(table, file): &Staged| {
            self.bucket.put(&self.key(table, stem), file.as_file(), label, PutMode::Overwrite).await
        };
        let Some((mark, tables)) = files.split_last() else { return Ok(()) };
        for _ in 0..COMMIT_TRIES {
            // A twin's mark stays, so that killing a speculative task undoes nothing.
            let old = self.head(MARKS, stem).await?.and_then(|old| old.label);
            if old.is_some_and(|old| old != label && old != FAILED) {
                self.bucket.delete(&self.key(MARKS, stem)).await?;
            }
            try_join_all(tables.iter().map(put)).await?;
            put(mark).await?;
            // With no tables, the input has only moved.
            if self.settle(stem).await? || tables.is_empty() {
                return Ok(());
            }
        }
        Err(Fault::fatal("another run keeps writing other rows for the same input"))
    }

    /// A failure's empty tables must not replace those that another run is putting in place, so
    /// each is written only if it is still what was there before the old mark was read.
    fn fail(&self, stem: &str, files: &[Staged], mark: &InputRow) -> Result<()> {
        let mut before = wait(self.heads(stem))?;
        let old = wait(self.head(MARKS, stem))?;
        let had_rows = old.as_ref().is_some_and(|old| old.label.as_deref() != Some(FAILED));
        if let Some(old) = old.as_ref().filter(|_| had_rows) {
            let old = first_row(self.bucket.download(&self.key(MARKS, stem), old)?);
            if old.is_some_and(|old| outlasts(&old, mark)) {
                return Ok(());
            }
        }
        before.push(old);
        // The mark goes first, as it claims nothing.
        for ((table, file), before) in files.iter().zip(before).rev() {
            let is_replaceable = |before: &Head| {
                had_rows
                    || [MARKS, PROBLEMS].contains(table) && before.label.as_deref() == Some(FAILED)
            };
            let mode = match before {
                None => PutMode::Create,
                Some(before) if is_replaceable(&before) => {
                    PutMode::Update(UpdateVersion { e_tag: before.etag, version: None })
                }
                Some(_) => continue,
            };
            match wait(self.bucket.put(&self.key(table, stem), file.as_file(), FAILED, mode)) {
                // Another run was first, or the server has no conditional writes.
                Err(Fault { status: Some(status), .. })
                    if matches!(status.as_u16(), 304 | 404 | 409 | 412 | 501) =>
                {
                    break;
                }
                put => put?,
            }
        }
        wait(self.settle(stem)).map(drop)
    }
}

impl Store for Prefix {
    fn prepare(&mut self) -> io::Result<()> {
        // Finds a missing bucket or a refusal before any input is read.
        let key = format!("{}.warcset", self.prefix);
        Ok(wait(self.bucket.put(&key, &tempfile::tempfile()?, "output", PutMode::Overwrite))?)
    }

    fn list(&self, table: &str) -> io::Result<Vec<String>> {
        let files = self.bucket.list(&format!("{}{table}/", self.prefix))?;
        if files.is_empty() {
            // S3 has no empty folders, so only this tells an empty output from none.
            wait(self.bucket.head(&format!("{}.warcset", self.prefix)))?;
        }
        let stems = files.iter().filter_map(|(name, _)| name.strip_suffix(".parquet"));
        Ok(stems
            .filter(|stem| !stem.starts_with('.') && !stem.contains('/'))
            .map(Into::into)
            .collect())
    }

    fn open(&self, table: &str, stem: &str) -> io::Result<File> {
        let key = self.key(table, stem);
        Ok(self.bucket.download(&key, &wait(self.bucket.head(&key))?)?)
    }

    fn stage(&self, _: &str, _: &str) -> io::Result<NamedTempFile> {
        // Unlinked at once, so that a killed run leaves nothing behind.
        let (file, path) = NamedTempFile::new()?.into_parts();
        std::fs::remove_file(&path)?;
        let mut file = NamedTempFile::from_parts(file, path);
        file.disable_cleanup(true);
        Ok(file)
    }

    fn commit(&self, stem: &str, files: Vec<Staged>, mark: &InputRow) -> io::Result<()> {
        Ok(match is_failure(mark) {
            true => self.fail(stem, &files, mark),
            false => wait(self.succeed(stem, &files, &basis(mark))),
        }?)
    }

    fn remove(&self, stem: &str) -> io::Result<()> {
        let delete = |table: &&str| wait(self.bucket.delete(&self.key(table, stem)));
        Ok(TABLES.iter().rev().try_for_each(delete)?)
    }
}
