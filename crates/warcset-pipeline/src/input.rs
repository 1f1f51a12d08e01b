//! Inputs: finding them, naming them and opening them.

use crate::{Error, Location, Result, Settings, list, remote::Object};
use std::{collections::BTreeMap, io, path::Path, sync::Arc};
use warcset_archive::Archive;

const FORMATS: [&str; 5] = ["warc", "arc", "wacz", "wet", "wat"];
const WRAPPERS: [&str; 4] = [".open", ".bad", ".gz", ".zst"];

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

    /// Adds a file or an object, or the archives in a folder or under a prefix on S3. All but an
    /// object must exist.
    pub fn add(&mut self, location: Location) -> Result<()> {
        let Some(path) = location.path() else { return self.add_url(location) };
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
            let location = Location::of_entry(&entry, self.base.as_ref())?;
            if location.bucket()?.is_some() && is_prefix(&location) {
                self.search_prefix(&location)?;
                continue;
            }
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
        Object::foresee(&Vec::from_iter(self.by_name.values().filter_map(Location::object)));
        self.by_name.into_iter().map(|(name, location)| Input { name, location }).collect()
    }

    fn add_url(&mut self, location: Location) -> Result<()> {
        let (is_s3, is_prefix) = (location.bucket()?.is_some(), is_prefix(&location));
        let refuse = |cause| Err(Error::Usage(format!("{location}: {cause}")));
        if !is_s3 && is_prefix {
            return refuse("HTTP cannot list a folder; use --inputs-from LIST --base URL");
        }
        if !is_s3 || is_archive_name(&location.to_string().to_ascii_lowercase()) {
            return self.insert(location);
        }
        // Without its last slash, a prefix looks like a key.
        match self.search_prefix(&location) {
            Ok(1..) => Ok(()),
            Ok(0) | Err(Error::List(..)) if !is_prefix && location.stat().is_ok() => {
                self.insert(location)
            }
            Ok(0) => refuse("no such object, and no archives under this prefix"),
            Err(error) => Err(error),
        }
    }

    fn insert(&mut self, location: Location) -> Result<()> {
        let name = location.name(self.base.as_ref());
        match self.by_name.insert(name.as_str().into(), location.clone()) {
            Some(other) if other != location => {
                Err(Error::Usage(match other.to_string() == location.to_string() {
                    true => format!(
                        "{location}: two URLs differ only in their user or query, which a name leaves out"
                    ),
                    false => format!("{other} and {location} would both be named {name}"),
                }))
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
            found += usize::from(self.consider(&name, Location::new(path)?)?);
        }
        Ok(found)
    }

    /// As [`search`](Self::search), on S3.
    fn search_prefix(&mut self, location: &Location) -> Result<usize> {
        let Some((bucket, prefix)) = location.bucket()? else { return Ok(0) };
        let listed = bucket.list(&prefix);
        let mut found = 0;
        for (rest, object) in
            listed.map_err(|fault| Error::List(location.to_string(), fault.into()))?
        {
            if !rest.starts_with('.') && !rest.contains("/.") {
                let name = rest.to_ascii_lowercase();
                found += usize::from(self.consider(&name, Location::of_object(object))?);
            }
        }
        Ok(found)
    }

    /// Takes what a search came upon, and says whether it is an archive.
    fn consider(&mut self, lower_case: &str, location: Location) -> Result<bool> {
        if !is_archive_name(lower_case) {
            return Ok(false);
        } else if lower_case.ends_with(".open") {
            self.still_open += 1;
        } else {
            self.insert(location)?;
        }
        Ok(true)
    }
}

fn is_prefix(location: &Location) -> bool {
    location.object().is_some_and(|object| object.address.is_prefix())
}

fn is_archive_name(lower_case: &str) -> bool {
    let bare = WRAPPERS
        .iter()
        .fold(lower_case, |name, wrapper| name.strip_suffix(wrapper).unwrap_or(name));
    bare.rsplit_once('.').is_some_and(|(_, extension)| FORMATS.contains(&extension))
}
