//! An output: four tables, with one file in each for every input.

mod folder;
mod prefix;

use crate::{Error, Location, Result, Status, remote::Address};
use folder::Folder;
use prefix::Prefix;
use std::{fs::File, io};
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;
use warcset_tables::{InputRow, ProblemRow, Reader, RecordRow, Row, StatsRow, Writer};

/// `inputs` is last, as its file marks an input as done.
const TABLES: [&str; 4] = [RecordRow::TABLE, StatsRow::TABLE, ProblemRow::TABLE, InputRow::TABLE];
const LONGEST_STEM: usize = 100;

/// A finished file and the table that it is for.
pub(crate) type Staged = (&'static str, NamedTempFile);

/// Where the files are kept. A file is named by its table and its stem.
trait Store: Send + Sync {
    /// Gets ready to be written to.
    fn prepare(&mut self) -> io::Result<()>;
    fn list(&self, table: &str) -> io::Result<Vec<String>>;
    fn open(&self, table: &str, stem: &str) -> io::Result<File>;
    /// A file to write, which no reader of the table sees.
    fn stage(&self, table: &str, stem: &str) -> io::Result<NamedTempFile>;
    /// Takes away the input's mark, and then puts the files in place in their order. The last
    /// holds `mark`. Nothing is done if the old mark [`outlasts`] it.
    fn commit(&self, stem: &str, files: Vec<Staged>, mark: &InputRow) -> io::Result<()>;
    /// Removes an input's files, its mark first.
    fn remove(&self, stem: &str) -> io::Result<()>;
}

fn first_row(file: File) -> Option<InputRow> {
    Reader::new(file).ok()?.next()?.ok()
}

fn is_failure(mark: &InputRow) -> bool {
    mark.status == Status::Failed.name()
}

/// A hash of all that an input's rows derive from.
fn basis(mark: &InputRow) -> String {
    let parts =
        [mark.fingerprint.as_deref().unwrap_or_default(), &mark.settings, &mark.tool_version];
    format!("{:016x}", XxHash3_64::oneshot(parts.join("\n").as_bytes()))
}

/// An outage or an expired signature must not cost rows that, for all we know, are still right.
fn outlasts(old: &InputRow, failure: &InputRow) -> bool {
    !is_failure(old)
        && failure.location.as_deref().and_then(Address::parse).is_some()
        && failure.settings == old.settings
        && (failure.fingerprint.is_none() || failure.fingerprint == old.fingerprint)
}

/// The tables that scans write.
pub struct Output {
    location: Location,
    store: Box<dyn Store>,
}

impl Output {
    /// An output that may not exist yet. Nothing is written.
    pub fn new(location: Location) -> Result<Self> {
        let store: Box<dyn Store> = match (location.path(), location.bucket()?) {
            (Some(path), _) => Box::new(Folder::new(path)),
            (_, Some((bucket, prefix))) => Box::new(Prefix { bucket, prefix }),
            _ => return Err(Error::Usage(format!("{location}: an output is a folder or s3://"))),
        };
        Ok(Self { location, store })
    }

    /// An output that a scan has written.
    pub fn existing(location: Location) -> Result<Self> {
        let output = Self::new(location)?;
        match output.store.list(InputRow::TABLE) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Err(Error::Usage(format!("{}: not the output of a scan", output.location)))
            }
            Err(error) => Err(output.error()(error)),
            Ok(_) => Ok(output),
        }
    }

    /// Makes the tables' folders, and clears away what killed runs have left.
    pub fn prepare(&mut self) -> Result<()> {
        self.store.prepare().map_err(self.error())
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

    /// The stems of the inputs that are done, sorted.
    pub fn stems(&self) -> Result<Vec<String>> {
        let mut stems = match self.store.list(InputRow::TABLE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(self.error())?,
        };
        stems.sort_unstable();
        Ok(stems)
    }

    /// The rows that one input has in `R`'s table.
    pub fn read<R: Row>(&self, stem: &str) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
        let name = format!(
            "{}/{}/{stem}.parquet",
            self.location.to_string().trim_end_matches('/'),
            R::TABLE
        );
        let rows =
            self.store.open(R::TABLE, stem).and_then(Reader::new).map_err(Error::output(&name))?;
        Ok(rows.map(move |row| row.map_err(Error::output(&name))))
    }

    /// Removes an input's files.
    pub fn remove(&self, stem: &str) -> Result<()> {
        self.store.remove(stem).map_err(self.error())
    }

    /// An input's row of `inputs`. A file that cannot be read marks nothing as done.
    pub(crate) fn mark(&self, stem: &str) -> Option<InputRow> {
        first_row(self.store.open(InputRow::TABLE, stem).ok()?)
    }

    pub(crate) fn writer<R: Row>(&self, stem: &str) -> Result<Writer<R, NamedTempFile>> {
        self.store.stage(R::TABLE, stem).and_then(Writer::new).map_err(self.error())
    }

    pub(crate) fn finish<R: Row>(&self, writer: Writer<R, NamedTempFile>) -> Result<Staged> {
        Ok((R::TABLE, writer.finish().map_err(self.error())?))
    }

    /// Puts an input's files in place, and then its row of `inputs`.
    pub(crate) fn commit(&self, mut files: Vec<Staged>, mark: InputRow) -> Result<()> {
        let stem = Self::stem(&mark.warc_filename);
        let mut writer = self.writer(&stem)?;
        writer.push(mark.clone()).map_err(self.error())?;
        files.push(self.finish(writer)?);
        self.store.commit(&stem, files, &mark).map_err(self.error())
    }

    pub(crate) fn error(&self) -> impl FnOnce(io::Error) -> Error {
        Error::output(&self.location)
    }
}
