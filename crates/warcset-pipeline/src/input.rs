//! Inputs: finding them, naming them and opening them.

use crate::{Error, Result, Settings, list};
use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fmt, io,
    os::unix::{ffi::OsStringExt, fs::MetadataExt},
    path::{Component, Path, PathBuf},
    sync::Arc,
};
use warcset_archive::{Archive, FileSource, Source};

const FORMATS: [&str; 5] = ["warc", "arc", "wacz", "wet", "wat"];
const WRAPPERS: [&str; 4] = [".open", ".bad", ".gz", ".zst"];

/// Where an input or an output is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location(PathBuf);

impl Location {
    /// A path, tidied: `./a//b` is `a/b`.
    pub fn new(given: impl AsRef<OsStr>) -> Result<Self> {
        let parts = Path::new(&given).components().filter(|part| *part != Component::CurDir);
        Ok(Self(parts.collect()))
    }

    /// The path, if this is on a local disk.
    pub fn path(&self) -> Option<&Path> {
        Some(if self.0.as_os_str().is_empty() { Path::new(".") } else { &self.0 })
    }

    /// This location if it is absolute or under `base` already, and else joined to `base`.
    fn under(self, base: Option<&Self>) -> Self {
        match base {
            Some(base) if !self.0.starts_with(&base.0) => Self(base.0.join(self.0)),
            _ => self,
        }
    }

    pub(crate) fn name(&self, base: Option<&Self>) -> String {
        let relative = base.and_then(|base| self.0.strip_prefix(&base.0).ok());
        text(
            relative
                .filter(|rest| !rest.as_os_str().is_empty())
                .unwrap_or(&self.0)
                .as_os_str()
                .as_encoded_bytes(),
        )
    }

    /// The location that a name in a table stands for.
    pub(crate) fn of_name(name: &OsStr, base: Option<&Self>) -> Result<Self> {
        let decoded =
            OsString::from_vec(percent_encoding::percent_decode(name.as_encoded_bytes()).collect());
        let join = |name: &OsStr| {
            Self::new(name).map(|own| base.map_or(own.clone(), |base| Self(base.0.join(own.0))))
        };
        let candidates = [join(name)?, join(&decoded)?, Self::new(name)?];
        Ok(candidates
            .iter()
            .find(|candidate| candidate.0.exists())
            .unwrap_or(&candidates[0])
            .clone())
    }

    /// The form that stays true from any working directory.
    pub(crate) fn absolute(&self) -> String {
        text(
            std::path::absolute(&self.0).as_ref().unwrap_or(&self.0).as_os_str().as_encoded_bytes(),
        )
    }

    /// The size, and a string that changes when the content does.
    pub(crate) fn stat(&self) -> io::Result<(u64, String)> {
        let file = self.0.metadata()?;
        Ok((file.len(), format!("{}-{}.{:09}", file.len(), file.mtime(), file.mtime_nsec())))
    }

    fn source(&self) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(FileSource::open(&self.0)?))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&if self.0.as_os_str().is_empty() { ".".into() } else { self.name(None) })
    }
}

/// Bytes as a string, with those that are not UTF-8 percent-encoded.
pub(crate) fn text(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let invalid = |bytes: &'_ [u8]| {
        bytes.iter().map(|&byte| percent_encoding::percent_encode_byte(byte)).collect::<String>()
    };
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &invalid(chunk.invalid())).collect()
}

/// One archive file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// Its `warc_filename`.
    pub name: Arc<str>,
    /// Where it is.
    pub location: Location,
}

impl Input {
    /// Recognises the archive.
    pub fn open(&self, settings: &Settings) -> io::Result<Archive> {
        Ok(Archive::open(self.location.source()?)?.with_payload_limit(settings.payload_limit))
    }
}

/// The inputs of a run, each once, by name.
#[derive(Debug)]
pub struct Inputs {
    base: Option<Location>,
    by_name: BTreeMap<Arc<str>, Location>,
    still_open: u64,
}

impl Inputs {
    /// Names will lose `base` and the separator after it.
    pub fn new(base: Option<Location>) -> Self {
        Self { base, by_name: BTreeMap::new(), still_open: 0 }
    }

    /// Adds a file, or the archives in a folder. Either must exist.
    pub fn add(&mut self, location: Location) -> Result<()> {
        let path = location.path().unwrap_or(&location.0);
        match path.metadata() {
            Ok(found) if found.is_dir() => match self.search(path)? {
                0 => Err(Error::Usage(format!("{location}: no archives in this folder"))),
                _ => Ok(()),
            },
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => {
                Err(Error::Usage(format!("{location}: {error}")))
            }
            _ => self.insert(location),
        }
    }

    /// Adds the entries of a list, which may be gzipped. Relative ones are under the base.
    /// One that does not exist is kept, to fail when it is read.
    pub fn add_list(&mut self, name: &str, list: impl io::Read) -> Result<()> {
        for entry in
            list::entries(list).map_err(|error| Error::Usage(format!("{name}: {error}")))?
        {
            let location = Location::new(entry)?.under(self.base.as_ref());
            match location.path().filter(|path| path.is_dir()) {
                Some(folder) => drop(self.search(folder)?),
                None => self.insert(location)?,
            }
        }
        Ok(())
    }

    /// How many `.open` files the folder searches passed over.
    pub fn still_open(&self) -> u64 {
        self.still_open
    }

    /// The inputs, sorted by name.
    pub fn into_vec(self) -> Vec<Input> {
        self.by_name.into_iter().map(|(name, location)| Input { name, location }).collect()
    }

    fn insert(&mut self, location: Location) -> Result<()> {
        let name = location.name(self.base.as_ref());
        match self.by_name.insert(name.as_str().into(), location.clone()) {
            Some(other) if other != location => {
                Err(Error::Usage(format!("{other} and {location} would both be named {name}")))
            }
            _ => Ok(()),
        }
    }

    /// Gives the number of archives found, open ones included.
    fn search(&mut self, folder: &Path) -> Result<usize> {
        let mut found = 0;
        // Hidden files are other programs' business: partial downloads, snapshots and attributes.
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in
            walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown)
        {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) if error.loop_ancestor().is_some() => continue,
                // An unreadable folder may hold archives, so it becomes an input that fails.
                Err(error) => match error.path() {
                    Some(path) if path.is_dir() => {
                        self.insert(Location::new(path)?)?;
                        found += 1;
                        continue;
                    }
                    path => path.unwrap_or(folder).to_owned(),
                },
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
            if is_archive_name(&name) {
                found += 1;
                if name.ends_with(".open") {
                    self.still_open += 1;
                } else {
                    self.insert(Location::new(path)?)?;
                }
            }
        }
        Ok(found)
    }
}

fn is_archive_name(lower_case: &str) -> bool {
    let bare = WRAPPERS
        .iter()
        .fold(lower_case, |name, wrapper| name.strip_suffix(wrapper).unwrap_or(name));
    bare.rsplit_once('.').is_some_and(|(_, extension)| FORMATS.contains(&extension))
}
