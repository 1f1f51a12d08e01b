//! Finding an output, and reading it.

use super::{
    folder::Folder,
    snapshot::Snapshot,
    store::{self, INPUTS, Opener, PRUNED, RECORDS, Staged, Store, if_present},
};
use crate::{
    Error, Location, Result,
    identity::{self, Holdings},
};
use std::io;
use twox_hash::XxHash3_64;
use warcset_tables::{Footer, InputRow, Row, Selection};

/// With the hash and the suffix, well under the 255 bytes that a file name may have.
const LONGEST_STEM: usize = 100;

/// The tables that scans or a merge write.
pub struct Output {
    location: Location,
    pub(super) store: Box<dyn Store>,
}

impl Output {
    /// An output that may not exist yet. Nothing is written.
    pub fn new(location: Location) -> Result<Self> {
        if location.path() == Some("-".as_ref()) {
            return Err(Error::Usage(
                "-: tables are a folder, and cannot go through a pipe".into(),
            ));
        }
        location.check_access()?;
        let store: Box<dyn Store> = match (location.path(), location.object()) {
            (Some(path), _) => Box::new(Folder::new(path)),
            #[cfg(feature = "remote")]
            (_, Some(object)) if let Ok(Some((bucket, prefix))) = object.bucket() => {
                Box::new(super::prefix::Prefix::new(bucket, prefix))
            }
            _ => return Err(Error::Usage(format!("{location}: an output is a folder or s3://"))),
        };
        Ok(Self { location, store })
    }

    /// An output that a scan or a merge has written.
    pub fn existing(location: Location) -> Result<Self> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let output = Self::new(location)?;
        match output.store.list(INPUTS) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {
                Err(Error::Usage(format!("{}: not the output of a scan", output.location)))
            }
            Err(error) => Err(output.error()(error)),
            Ok(_) => Ok(output),
        }
    }

    /// Where the output is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The NAME of an input's files: a readable part, and a hash of its whole name.
    pub fn stem(warc_filename: &str) -> String {
        let base = warc_filename.rsplit('/').next().unwrap_or_default();
        let safe =
            base.chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' });
        // Spark and pyarrow skip names that start with a dot or an underscore.
        let readable: String =
            safe.skip_while(|c| !c.is_ascii_alphanumeric()).take(LONGEST_STEM).collect();
        format!("{readable}-{:016x}", XxHash3_64::oneshot(warc_filename.as_bytes()))
    }

    /// The NAME of the files of a merge's shard.
    pub fn merged_stem(shard: u32, shards: u32) -> String {
        format!("merged-{shard}-of-{shards}")
    }

    /// The shard and the number of shards, if the stem is a merge's.
    pub fn shard_of(stem: &str) -> Option<(u32, u32)> {
        let (shard, shards) = stem.strip_prefix("merged-")?.split_once("-of-")?;
        let (shard, shards) = (shard.parse().ok()?, shards.parse().ok()?);
        (Self::merged_stem(shard, shards) == stem).then_some((shard, shards))
    }

    /// The stems that have an `inputs` file, sorted.
    pub fn stems(&self) -> Result<Vec<String>> {
        self.list(INPUTS)
    }

    /// The stems that have a file in a table, sorted.
    pub fn list(&self, table: &str) -> Result<Vec<String>> {
        let mut stems =
            if_present(self.store.list(table)).map_err(self.error())?.unwrap_or_default();
        stems.sort_unstable();
        Ok(stems)
    }

    /// Whether a merge wrote it. A stem then holds many inputs, and rows are sorted by site.
    pub fn is_merged(&self) -> Result<bool> {
        Ok(self.stems()?.iter().any(|stem| Self::shard_of(stem).is_some()))
    }

    /// Opens all of a stem's files, so that they agree even while a scan replaces them.
    pub fn snapshot(&self, stem: &str) -> Result<Snapshot> {
        Ok(self.snapshot_of(stem, self.store.open_all(stem).map_err(self.error())?))
    }

    fn snapshot_of(&self, stem: &str, files: Vec<(&'static str, Opener)>) -> Snapshot {
        let is_merged = Self::shard_of(stem).is_some();
        Snapshot { root: self.location.to_string(), stem: stem.to_owned(), is_merged, files }
    }

    /// The rows that one stem has in `R`'s table. To read several tables, take a
    /// [`snapshot`](Self::snapshot).
    pub fn read<R: Row>(&self, stem: &str) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
        let file = if_present(self.store.open(R::TABLE, stem)).map_err(self.error())?;
        let files = file.map(|file| (R::TABLE, Box::new(move || file.try_clone()) as Opener));
        self.snapshot_of(stem, Vec::from_iter(files)).rows()
    }

    /// Changes whenever the stem is written. `None` if it has no `inputs` file.
    pub fn version(&self, stem: &str) -> Result<Option<u64>> {
        store::version(self.store.open(INPUTS, stem)).map_err(self.error())
    }

    /// A file's footer, unless the file is missing or cut.
    pub(super) fn footer(&self, table: &str, stem: &str) -> Result<Option<Footer>> {
        let file = if_present(self.store.open(table, stem)).map_err(self.error())?;
        Ok(file.and_then(|file| Footer::read(file).ok()))
    }

    /// An input's row of `inputs`, unless its file is missing or cut.
    pub fn input_row(&self, stem: &str) -> Result<Option<InputRow>> {
        Ok(self.footer(INPUTS, stem)?.as_ref().and_then(first_row))
    }

    /// The rows that a stem has in `R`'s table, as far as the file is there and sound.
    pub fn rows_if_sound<R: Row>(&self, stem: &str) -> Result<impl Iterator<Item = R> + use<R>> {
        let rows = self.footer(R::TABLE, stem)?.and_then(|footer| footer.rows().ok());
        Ok(rows.into_iter().flatten().map_while(io::Result::ok))
    }

    /// What an input holds. `None` if its `records` file is missing or damaged.
    pub fn holdings(&self, stem: &str) -> Result<Option<Holdings>> {
        Ok(self.footer(RECORDS, stem)?.and_then(|records| holdings_of(&records).ok()))
    }

    /// What an input will hold once these files are in place.
    pub fn staged_holdings(&self, files: &[Staged]) -> Result<Holdings> {
        let records =
            files.iter().find(|file| file.0 == RECORDS).ok_or(io::ErrorKind::NotFound.into());
        let footer = records.and_then(|file| Footer::read(file.1.as_file().try_clone()?));
        holdings_of(&footer.map_err(self.error())?)
    }

    /// The stems that `prune` has removed.
    pub fn pruned(&self) -> Result<Vec<String>> {
        self.list(PRUNED)
    }

    /// Makes an I/O error this output's, for `map_err`.
    pub fn error(&self) -> impl FnOnce(io::Error) -> Error {
        Error::output(&self.location)
    }
}

fn holdings_of(records: &Footer) -> Result<Holdings> {
    let rows = records.select(&Selection::default().columns(identity::COLUMNS));
    Holdings::of(
        rows.map_err(Error::output(RECORDS))?.map(|row| row.map_err(Error::output(RECORDS))),
    )
}

pub(super) fn first_row(inputs: &Footer) -> Option<InputRow> {
    inputs.rows().ok()?.next()?.ok()
}
