//! What a disk and S3 must each do to keep tables.

use std::{collections::HashMap, fs::File, io, os::unix::fs::FileExt};
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;
use warcset_tables::{InputRow, ProblemRow, RecordRow, Row, StatsRow, TextRow};

pub(super) const RECORDS: &str = RecordRow::TABLE;
pub(super) const PROBLEMS: &str = ProblemRow::TABLE;
pub(super) const TEXT: &str = TextRow::TABLE;
pub(super) const INPUTS: &str = InputRow::TABLE;
/// Every stem has these, and `inputs`.
pub(super) const REQUIRED: [&str; 3] = [RECORDS, StatsRow::TABLE, PROBLEMS];
/// In the order of writing: a stem's `inputs` file speaks for its others.
pub(super) const TABLES: [&str; 5] = [RECORDS, StatsRow::TABLE, PROBLEMS, TEXT, INPUTS];
/// Holds an empty file for each stem that the next scan must do, however whole its files look.
pub(super) const RETRY: &str = ".retry";
/// Holds an empty file for each stem that `prune` has removed.
pub(super) const PRUNED: &str = ".pruned";
pub(super) const SUFFIX: &str = ".parquet";

/// A batch shares about seven syncs, against five open files for each of its commits.
pub const MOST_COMMITS: usize = 32;

/// A finished file and the table that it is for.
pub type Staged = (&'static str, NamedTempFile);

/// Gives one version of a file, as often as it is asked.
pub(super) type Opener = Box<dyn Fn() -> io::Result<File> + Send + Sync>;

/// New files for one stem.
pub struct Commit {
    pub(super) stem: String,
    /// In the order of [`TABLES`].
    pub(super) files: Vec<Staged>,
    pub(super) change: Change,
}

pub(super) enum Change {
    /// The files replace all that the stem has. Commits with one label have the same rows.
    #[cfg_attr(not(feature = "remote"), allow(dead_code, reason = "only S3 keeps labels"))]
    Replace { label: String },
    /// The files record a failure, unless the stem has changed since it had this [`version`].
    Fail { seen: Option<u64> },
    /// The files hold the rows of those that they replace, on the same condition.
    Amend { seen: Option<u64> },
}

impl Commit {
    pub(super) fn has(&self, table: &str) -> bool {
        self.files.iter().any(|file| file.0 == table)
    }
}

/// Where the files are kept. A file is named by its table and its stem.
pub(super) trait Store: Send + Sync {
    /// Gets ready to be written to, and finishes or clears away what killed runs have left.
    fn prepare(&mut self) -> io::Result<()>;
    /// Gives `upgrade` the stems that an earlier release may have written since its last success.
    fn upgrade(&self, upgrade: &mut dyn FnMut(Vec<String>) -> io::Result<()>) -> io::Result<()>;
    /// The stems in a table, or in [`RETRY`]. Only a missing `inputs` is an error.
    fn list(&self, table: &str) -> io::Result<Vec<String>>;
    /// The size of a file, unless it is missing or plainly cut.
    fn size(&self, table: &str, stem: &str) -> io::Result<Option<u64>>;
    /// All sizes in a table by stem, where that is cheaper than asking for many.
    fn sizes(&self, _table: &str) -> io::Result<Option<HashMap<String, u64>>> {
        Ok(None)
    }
    fn open(&self, table: &str, stem: &str) -> io::Result<File>;
    /// The files that a stem has, all of one commit.
    fn open_all(&self, stem: &str) -> io::Result<Vec<(&'static str, Opener)>>;
    /// A file to write, which no reader of the table sees.
    fn stage(&self, table: &str) -> io::Result<NamedTempFile>;
    /// Puts files in place. After a crash, each stem is as it was, as it was to be, or not done.
    fn commit(&self, commits: Vec<Commit>) -> io::Result<()>;
    /// Commits stems and removes others, all at once where the store can.
    fn publish(&self, commits: Vec<Commit>, is_stale: &dyn Fn(&str) -> bool) -> io::Result<()>;
    /// Puts a stem into [`RETRY`] or [`PRUNED`].
    fn mark(&self, folder: &str, stem: &str) -> io::Result<()>;
    /// Puts one file in place that belongs to no commit.
    fn put(&self, stem: &str, file: Staged) -> io::Result<()>;
    /// Takes away what is left of a store without stems.
    fn abandon(&self) -> io::Result<()>;
    /// Removes a stem's files.
    fn remove(&self, stem: &str) -> io::Result<()>;
}

pub(super) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The stem of a table's file. Hidden files are other programs' business.
pub(super) fn stem_of(name: &str) -> Option<&str> {
    name.strip_suffix(SUFFIX).filter(|stem| !stem.starts_with('.') && !stem.contains('/'))
}

/// A hash of a stem's `inputs` file, which every commit rewrites.
pub(super) fn version(inputs: io::Result<File>) -> io::Result<Option<u64>> {
    let Some(file) = if_present(inputs)? else { return Ok(None) };
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(Some(XxHash3_64::oneshot(&bytes)))
}
