//! An output on S3, safe against kills and other runs, though S3 has no locks.
//!
//! Each file is labelled with what its rows derive from. Runs with one label write the same rows,
//! so their files may mix. Readers wait for a stem's labels to agree, and a run that finds them
//! mixed after its commit takes the `inputs` file away.

use super::{
    overlap::overlap,
    store::{
        Change, Commit, INPUTS, Opener, PROBLEMS, RECORDS, RETRY, SUFFIX, Staged, Store, TABLES,
        TEXT, stem_of, version,
    },
};
use crate::remote::{Bucket, Fault, Head, PutMode, Result, UpdateVersion};
use futures_util::future::try_join_all;
use std::{collections::HashMap, fs::File, io, sync::Arc, thread::sleep, time::Duration};
use tempfile::NamedTempFile;
use warcset_tables::SCHEMA_VERSION;

/// The label of a failed input's files.
const FAILED: &str = "failed";
/// Tells an empty output from none. Its label says which version's columns all files have; every
/// release writes it, so an earlier one takes a later one's word back.
const MARKER: &str = ".warcset";
const COMMIT_TRIES: usize = 3;
/// A reader gives another run about 25 s in all to upload one input's tables.
const PAUSES_MS: [u64; 9] = [50, 100, 200, 400, 800, 1600, 3200, 6400, 12800];

/// The objects that a stem has, by table.
type Heads = HashMap<&'static str, Head>;

pub(super) struct Prefix {
    bucket: Arc<Bucket>,
    /// Empty, or ending in a slash.
    prefix: String,
    is_upgraded: bool,
}

fn label<'a>(heads: &'a Heads, table: &str) -> Option<&'a str> {
    heads.get(table)?.label.as_deref()
}

/// Whether the files are those that `inputs` speaks for. A failure claims nothing, and a copied
/// object may have lost its label.
fn agree(heads: &Heads) -> bool {
    let own = label(heads, INPUTS).filter(|own| *own != FAILED);
    let is_its = |table: &&str| label(heads, table).is_none_or(|other| Some(other) == own);
    // A release without `text` leaves that file behind, which the manifest then disowns.
    own.is_none() || TABLES.iter().filter(|table| **table != TEXT).all(is_its)
}

impl Prefix {
    pub fn new(bucket: Arc<Bucket>, prefix: String) -> Self {
        Self { bucket, prefix, is_upgraded: false }
    }

    fn key(&self, table: &str, stem: &str) -> String {
        format!("{}{table}/{stem}{SUFFIX}", self.prefix)
    }

    fn marker(&self) -> String {
        format!("{}{MARKER}", self.prefix)
    }

    fn heads(&self, stem: &str, tables: &[&'static str]) -> Result<Heads> {
        let head = async |table: &&'static str| match self.bucket.head(&self.key(table, stem)).await
        {
            Err(fault) if fault.is_missing() => Ok(None),
            head => head.map(|head| Some((*table, head))),
        };
        Ok(self.bucket.wait(try_join_all(tables.iter().map(head)))?.into_iter().flatten().collect())
    }

    fn listing(&self, table: &str) -> Result<HashMap<String, u64>> {
        let files = self.bucket.list(&format!("{}{table}/", self.prefix))?;
        Ok(files
            .iter()
            .filter_map(|(name, file)| Some((stem_of(name)?.into(), file.size)))
            .collect())
    }

    fn put_empty(&self, key: &str, label: &str) -> io::Result<()> {
        let empty = tempfile::tempfile()?;
        Ok(self.bucket.wait(self.bucket.put(key, &empty, label, PutMode::Overwrite))?)
    }

    /// Uploads the files together, but `inputs` after the others.
    fn put_all(&self, stem: &str, files: &[Staged], label: &str) -> Result<()> {
        let put = async |(table, file): &Staged| {
            self.bucket.put(&self.key(table, stem), file.as_file(), label, PutMode::Overwrite).await
        };
        let mut phases = files.chunk_by(|_, next| next.0 != INPUTS);
        phases.try_for_each(|files| self.bucket.wait(try_join_all(files.iter().map(put))).map(drop))
    }

    fn delete(&self, table: &str, stem: &str) -> Result<()> {
        self.bucket.wait(self.bucket.delete(&self.key(table, stem)))
    }

    /// Whether `inputs` is there and true of the files. One that is not is taken away.
    fn settle(&self, stem: &str) -> Result<bool> {
        let heads = self.heads(stem, &TABLES)?;
        if agree(&heads) {
            return Ok(heads.contains_key(INPUTS));
        }
        self.delete(INPUTS, stem).map(|()| false)
    }

    fn replace(&self, commit: &Commit, new: &str) -> io::Result<()> {
        let stem = &commit.stem;
        for _ in 0..COMMIT_TRIES {
            let old = self.heads(stem, &[INPUTS, TEXT, RETRY])?;
            // Killed halfway, a run would leave files of two kinds. A twin's does no harm.
            let differs = old.contains_key(INPUTS)
                && ![Some(new), Some(FAILED)].contains(&label(&old, INPUTS));
            if differs {
                self.mark(RETRY, stem)?;
            }
            self.put_all(stem, &commit.files, new)?;
            if old.contains_key(TEXT) && !commit.has(TEXT) {
                self.delete(TEXT, stem)?;
            }
            if self.settle(stem)? {
                let is_asked = differs || old.contains_key(RETRY);
                return if is_asked { Ok(self.delete(RETRY, stem)?) } else { Ok(()) };
            }
        }
        Err(io::Error::other("another run keeps writing other rows for the same input"))
    }

    /// A failure's empty tables must not replace those that another run is putting in place, so
    /// each is written only if there is none, or an earlier failure's.
    fn fail(&self, Commit { stem, files, .. }: &Commit) -> Result<()> {
        let mut before = self.heads(stem, &TABLES)?;
        if before.contains_key(INPUTS) && label(&before, INPUTS) != Some(FAILED) {
            return Ok(());
        }
        // `inputs` goes first, as it claims nothing.
        for (table, file) in files.iter().rev() {
            let is_outdated =
                [INPUTS, PROBLEMS].contains(table) && label(&before, table) == Some(FAILED);
            let mode = match before.remove(table) {
                None => PutMode::Create,
                Some(head) if is_outdated => {
                    PutMode::Update(UpdateVersion { e_tag: head.etag, version: None })
                }
                Some(_) => continue,
            };
            let key = self.key(table, stem);
            match self.bucket.wait(self.bucket.put(&key, file.as_file(), FAILED, mode)) {
                // Another run was first, or the server has no conditional writes.
                Err(Fault { status: Some(status), .. })
                    if matches!(status.as_u16(), 304 | 404 | 409 | 412 | 501) =>
                {
                    break;
                }
                put => put?,
            }
        }
        self.settle(stem).map(drop)
    }

    /// The files keep their label. If another run replaces them meanwhile, the labels then differ.
    fn amend(&self, Commit { stem, files, .. }: &Commit, seen: Option<u64>) -> io::Result<()> {
        let old = self.heads(stem, &[INPUTS, RECORDS])?;
        if version(self.open(INPUTS, stem))? == seen {
            let own = label(&old, INPUTS).or(label(&old, RECORDS));
            self.put_all(stem, files, own.unwrap_or("unknown"))?;
            self.settle(stem)?;
        }
        Ok(())
    }

    fn download_all(&self, stem: &str, heads: &Heads) -> Result<Vec<(&'static str, Opener)>> {
        let opener = |(&table, head)| -> Result<_> {
            if table == TEXT {
                return Ok((table, self.text_opener(stem, label(heads, INPUTS))));
            }
            let file = self.bucket.download(&self.key(table, stem), head)?;
            Ok((table, Box::new(move || file.try_clone())))
        };
        heads.iter().map(opener).collect()
    }

    /// `text` is large and seldom wanted, so it is fetched only when it is first asked for.
    fn text_opener(&self, stem: &str, label: Option<&str>) -> Opener {
        let (bucket, key, label) =
            (self.bucket.clone(), self.key(TEXT, stem), label.map(String::from));
        let fetched = std::sync::OnceLock::<File>::new();
        Box::new(move || {
            if let Some(file) = fetched.get() {
                return file.try_clone();
            }
            let head = bucket.wait(bucket.head(&key))?;
            if head.label.is_some() && label.is_some() && head.label != label {
                let cause = "a scan has replaced the input's tables meanwhile";
                return Err(io::Error::new(io::ErrorKind::NotFound, cause));
            }
            let file = bucket.download(&key, &head)?;
            fetched.get_or_init(|| file).try_clone()
        })
    }
}

impl Store for Prefix {
    fn prepare(&mut self) -> io::Result<()> {
        let old = self.bucket.wait(self.bucket.head(&self.marker())).ok();
        let version = old.and_then(|old| old.label?.parse::<i32>().ok()).unwrap_or(0);
        self.is_upgraded = version >= SCHEMA_VERSION;
        // Finds a missing bucket or a refusal before any input is read.
        self.put_empty(&self.marker(), &version.min(SCHEMA_VERSION).to_string())
    }

    fn upgrade(&self, upgrade: &mut dyn FnMut(Vec<String>) -> io::Result<()>) -> io::Result<()> {
        if self.is_upgraded {
            return Ok(());
        }
        upgrade(self.list(RECORDS)?)?;
        self.put_empty(&self.marker(), &SCHEMA_VERSION.to_string())
    }

    fn list(&self, table: &str) -> io::Result<Vec<String>> {
        let files = self.listing(table)?;
        if files.is_empty() && table == INPUTS {
            self.bucket.wait(self.bucket.head(&self.marker()))?;
        }
        Ok(files.into_keys().collect())
    }

    fn size(&self, table: &str, stem: &str) -> io::Result<Option<u64>> {
        match self.bucket.wait(self.bucket.head(&self.key(table, stem))) {
            Err(fault) if fault.is_missing() => Ok(None),
            head => Ok(Some(head?.version.size)),
        }
    }

    fn sizes(&self, table: &str) -> io::Result<Option<HashMap<String, u64>>> {
        Ok(Some(self.listing(table)?))
    }

    fn open(&self, table: &str, stem: &str) -> io::Result<File> {
        let key = self.key(table, stem);
        let head = || self.bucket.wait(self.bucket.head(&key));
        let first = head()?;
        // An object that is replaced in mid-download is fetched once more.
        Ok(self.bucket.download(&key, &first).or_else(|fault| match head()? {
            second if second.etag == first.etag => Err(fault),
            second => self.bucket.download(&key, &second),
        })?)
    }

    fn open_all(&self, stem: &str) -> io::Result<Vec<(&'static str, Opener)>> {
        let mut heads = self.heads(stem, &TABLES)?;
        for pause in PAUSES_MS {
            let fault = match agree(&heads).then(|| self.download_all(stem, &heads)) {
                Some(Ok(files)) => return Ok(files),
                Some(Err(fault)) => Some(fault),
                None => None,
            };
            sleep(Duration::from_millis(pause));
            let before = std::mem::replace(&mut heads, self.heads(stem, &TABLES)?);
            let is_same =
                |(table, old): (_, &Head)| heads.get(table).is_some_and(|new| new.etag == old.etag);
            if let Some(fault) = fault.filter(|_| before.iter().all(is_same)) {
                return Err(fault.into());
            }
        }
        let cause = "a run is replacing these tables, or was stopped while it did; run it again";
        Err(io::Error::new(io::ErrorKind::ResourceBusy, format!("{stem}: {cause}")))
    }

    fn stage(&self, _: &str) -> io::Result<NamedTempFile> {
        // Unlinked at once, so that a killed run leaves nothing behind.
        let (file, path) = NamedTempFile::new()?.into_parts();
        std::fs::remove_file(&path)?;
        let mut file = NamedTempFile::from_parts(file, path);
        file.disable_cleanup(true);
        Ok(file)
    }

    fn commit(&self, commits: Vec<Commit>) -> io::Result<()> {
        overlap(&commits, |commit| match &commit.change {
            Change::Replace { label } => self.replace(commit, label),
            Change::Fail { .. } => Ok(self.fail(commit)?),
            Change::Amend { seen } => self.amend(commit, *seen),
        })
    }

    fn publish(&self, commits: Vec<Commit>, is_stale: &dyn Fn(&str) -> bool) -> io::Result<()> {
        self.commit(commits)?;
        let mut stems = self.listing(INPUTS)?;
        stems.extend(self.listing(RECORDS)?);
        stems.keys().filter(|stem| is_stale(stem)).try_for_each(|stem| self.remove(stem))
    }

    fn mark(&self, folder: &str, stem: &str) -> io::Result<()> {
        self.put_empty(&self.key(folder, stem), "mark")
    }

    fn put(&self, stem: &str, file: Staged) -> io::Result<()> {
        Ok(self.put_all(stem, &[file], "note")?)
    }

    fn abandon(&self) -> io::Result<()> {
        Ok(self.bucket.wait(self.bucket.delete(&self.marker()))?)
    }

    fn remove(&self, stem: &str) -> io::Result<()> {
        // With `inputs` last, a killed `prune` still finds the stem, and a scan sees its loss.
        Ok([RETRY].iter().chain(&TABLES).try_for_each(|table| self.delete(table, stem))?)
    }
}
