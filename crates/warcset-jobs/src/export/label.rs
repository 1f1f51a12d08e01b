//! What a file of an export was made of.

use crate::inputs::Origin;
use data_encoding::HEXLOWER;
use sha1::{Digest, Sha1};
use std::{
    fmt,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};
use warcset_store::Location;

/// Tells an object that an export uploaded from all others.
pub(super) const START: &str = "export-";
/// Holds a local folder's labels. They are the names of empty files, since Polars refuses a folder
/// that holds any other file that is not Parquet.
const LABELS: &str = ".done";

pub(super) struct Label {
    /// A hash of the input's fingerprint and the options. Empty if the file has been cut since.
    basis: String,
    /// `None` in what an earlier release wrote.
    pub origin: Option<Origin>,
}

fn folder_of(file: &Path) -> PathBuf {
    file.with_file_name(LABELS).join(file.file_name().unwrap_or_default())
}

impl Label {
    pub fn new(basis: &str) -> Self {
        Self { basis: HEXLOWER.encode(&Sha1::digest(basis)), origin: None }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix(START)?;
        let (basis, origin) = text.split_once('.').unwrap_or((text, ""));
        Some(Self { basis: basis.into(), origin: Origin::parse(origin) })
    }

    /// That of a file which is there.
    pub fn of(file: &Location) -> io::Result<Option<Self>> {
        let Some(path) = file.path() else {
            return Ok(file.label()?.as_deref().and_then(Self::parse));
        };
        let local = || {
            let name = folder_of(path).read_dir().ok()?.next()?.ok()?.file_name();
            let (label, size) = name.to_str()?.rsplit_once('-')?;
            let mut label = Self::parse(label)?;
            if size != path.metadata().ok()?.len().to_string() {
                label.basis.clear();
            }
            Some(label)
        };
        Ok(local())
    }

    pub fn is_current(&self, wanted: &Self) -> bool {
        self.basis == wanted.basis
    }

    /// Labels the local file that `commit` puts in place.
    pub fn attach(&self, path: &Path, commit: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        // The old label goes first: a kill must not leave it on the new file.
        let folder = folder_of(path);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        commit()?;
        fs::create_dir_all(&folder)?;
        File::create(folder.join(format!("{self}-{}", path.metadata()?.len()))).map(drop)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{START}{}", self.basis)?;
        self.origin.map_or(Ok(()), |origin| write!(f, ".{origin}"))
    }
}
