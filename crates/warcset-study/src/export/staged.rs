//! A file of an export on its way to a disk or to S3, and the label that says what it was made of.

use crate::file::{AtomicFile, Guard, is_table_name};
use data_encoding::HEXLOWER;
use sha1::{Digest, Sha1};
use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};
use warcset_pipeline::{Error, Input, Location, Output, Result};

/// Tells an object that an export uploaded from all others.
const LABEL_START: &str = "export-";
/// Holds a local folder's labels. They are the names of empty files, since Polars refuses a folder
/// that holds any other file that is not Parquet.
const LABELS: &str = ".done";

/// A short name for all that a file's bytes derive from.
pub(super) fn label(basis: &str) -> String {
    format!("{LABEL_START}{}", HEXLOWER.encode(&Sha1::digest(basis)))
}

/// Whether the file is there, as it was committed with this label.
pub(super) fn has_label(file: &Location, label: &str) -> Result<bool> {
    match file.path() {
        Some(path) => Ok(label_path(path, label).is_ok_and(|label| label.exists())),
        None => Ok(file.label().map_err(Error::output(file))?.as_deref() == Some(label)),
    }
}

fn label_folder(file: &Path) -> PathBuf {
    file.with_file_name(LABELS).join(file.file_name().unwrap_or_default())
}

/// With the size, so that a file that has been cut since is made again.
fn label_path(file: &Path, label: &str) -> io::Result<PathBuf> {
    Ok(label_folder(file).join(format!("{label}-{}", file.metadata()?.len())))
}

/// Dropping it leaves what was there.
pub(super) enum Staged {
    Local(AtomicFile),
    Remote(BufWriter<File>),
}

impl Staged {
    pub fn create(file: &Location, guard: &Guard, inputs: &[Input]) -> Result<Self> {
        if let Some(path) = file.path() {
            return AtomicFile::create(path, guard).map(Self::Local);
        }
        check_object(file, inputs)?;
        let staged = tempfile::tempfile().map_err(Error::output(std::env::temp_dir().display()))?;
        Ok(Self::Remote(BufWriter::new(staged)))
    }

    /// Puts it at the location that it was created for. A label lets a later run skip it.
    pub fn commit(self, file: &Location, label: Option<&str>) -> io::Result<()> {
        match (self, file.path().zip(label)) {
            (Self::Remote(staged), _) => {
                file.upload(&staged.into_inner()?, label.unwrap_or(LABEL_START))
            }
            (Self::Local(staged), None) => staged.commit(),
            (Self::Local(staged), Some((path, label))) => {
                // The old label goes first: a kill must not leave it on the new file.
                let folder = label_folder(path);
                if folder.exists() {
                    fs::remove_dir_all(&folder)?;
                }
                staged.commit()?;
                fs::create_dir_all(folder)?;
                File::create(label_path(path, label)?).map(drop)
            }
        }
    }
}

/// On S3, only what an export uploaded is replaced.
fn check_object(object: &Location, inputs: &[Input]) -> Result<()> {
    object.check_upload()?;
    let name = object.to_string();
    let is_output = |prefix| {
        Location::with_storage(prefix, object.storage()).and_then(Output::existing).is_ok()
    };
    let objection = match name.rsplitn(3, '/').collect::<Vec<_>>()[..] {
        _ if inputs.iter().any(|input| input.location == *object) => "is one of the inputs",
        [_, folder, prefix] if is_table_name(folder) && is_output(prefix) => {
            "is in the folder of a scan's table"
        }
        _ if is_free(object).map_err(Error::output(object))? => return Ok(()),
        _ => "exists, and no export uploaded it",
    };
    Err(Error::Usage(format!("{name} {objection}; write elsewhere")))
}

fn is_free(object: &Location) -> io::Result<bool> {
    match object.label()? {
        Some(label) => Ok(label.starts_with(LABEL_START)),
        None => match object.stat() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
            found => found.map(|_| false),
        },
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Local(file) => file.write(bytes),
            Self::Remote(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Local(file) => file.flush(),
            Self::Remote(file) => file.flush(),
        }
    }
}
