//! Inputs: finding them, naming them and opening them.

use crate::inputs::list;
use std::{
    collections::{BTreeMap, HashSet},
    io,
    path::Path,
    sync::Arc,
};
use warcset_archive::Archive;
use warcset_captures::Settings;
use warcset_store::{Error, Location, Result, Storage, is_archive_name, is_lookalike};

/// Up to this many URLs are asked for their sizes at the start, for the progress bar. More would
/// be a burst that a public server resents.
const MOST_FORESEEN: usize = 16;

/// One archive file.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its `warc_filename`.
    pub name: Arc<str>,
    /// Where it is.
    pub location: Location,
}

impl Input {
    /// The same input under the same name, wherever the working directory goes from now on.
    pub fn anchored(self) -> Result<Self> {
        let Some(path) = self.location.path() else { return Ok(self) };
        let path = std::path::absolute(path).map_err(Error::read(&self.name))?;
        Ok(Self { location: Location::with_storage(path, self.location.storage())?, ..self })
    }

    /// Recognises the archive.
    pub fn open(&self, settings: &Settings) -> io::Result<Archive> {
        Ok(Archive::open(self.location.source()?)?.with_payload_limit(settings.payload_limit))
    }
}

/// The inputs of a run, each once, by name.
#[derive(Debug)]
pub struct Inputs {
    base: Option<Location>,
    storage: Storage,
    by_name: BTreeMap<Arc<str>, Location>,
    still_open: u64,
    passed_over: Vec<String>,
}

impl Inputs {
    /// Names will lose `base` and the separator after it. A list's URLs are reached as `base` is,
    /// or else as [`Location::new`]'s are.
    pub fn new(base: Option<Location>) -> Self {
        let storage = base.as_ref().map(Location::storage).cloned().unwrap_or_default();
        Self::with_storage(base, &storage)
    }

    /// As [`new`](Self::new), with a list's URLs reached by `storage`.
    pub fn with_storage(base: Option<Location>, storage: &Storage) -> Self {
        Self {
            base,
            storage: storage.clone(),
            by_name: BTreeMap::new(),
            still_open: 0,
            passed_over: Vec::new(),
        }
    }

    /// Adds a file or an object, or the archives in a folder or under a prefix on S3. All but an
    /// object must exist.
    pub fn add(&mut self, location: Location) -> Result<()> {
        let Some(path) = location.path() else { return self.add_url(location) };
        match path.metadata() {
            Ok(found) if found.is_dir() => match self.search(path, location.storage())? {
                0 => {
                    let other = self.passed_over.last().map(|it| format!("; {it}"));
                    let other = other.unwrap_or_default();
                    Err(Error::Usage(format!("{location}: no archives in this folder{other}")))
                }
                _ => Ok(()),
            },
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => {
                Err(Error::Usage(format!("{location}: {error}")))
            }
            _ => self.insert(location),
        }
    }

    /// Adds the entries of a list, or the files that a CDX or CDXJ index names. Either may be
    /// gzipped. Relative ones are under the base. One that does not exist is kept, to fail when it
    /// is read.
    pub fn add_list(&mut self, name: &str, list: impl io::Read) -> Result<()> {
        let locate =
            |text: &str| Location::of_entry(text.as_ref(), self.base.as_ref(), &self.storage);
        let exists = |text: &str| locate(text).is_ok_and(|at| at.path().is_some_and(Path::exists));
        let entries = list::entries(list, exists);
        let entries = entries.map_err(|error| Error::Usage(format!("{name}: {error}")))?;
        // Every line is checked before any request is made.
        let locations = entries.into_iter().map(|list::Entry { line, text }| {
            locate(&text).map_err(|error| Error::Usage(format!("{name}: line {line}: {error}")))
        });
        for location in locations.collect::<Result<Vec<_>>>()? {
            location.check_access()?;
            if location.is_s3() && location.is_prefix() {
                self.search_prefix(&location)?;
                continue;
            }
            match location.path().filter(|path| path.is_dir()) {
                Some(folder) => drop(self.search(folder, location.storage())?),
                None => self.insert(location)?,
            }
        }
        Ok(())
    }

    /// How many `.open` files the folder searches passed over.
    pub fn still_open(&self) -> u64 {
        self.still_open
    }

    /// A message for each file that a search did not take, though its name has an archive's in it.
    pub fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    pub(crate) fn base(&self) -> Option<&Location> {
        self.base.as_ref()
    }

    /// The inputs, sorted by name. A file that several names lead to has its own, or else the first.
    pub fn into_vec(self) -> Vec<Input> {
        let urls = self.by_name.values().filter(|location| location.path().is_none());
        if urls.clone().nth(MOST_FORESEEN).is_none() {
            Location::foresee(urls);
        }
        let placed = |(name, location): (Arc<str>, Location)| {
            let is_link = location.path().is_some_and(Path::is_symlink);
            (is_link, location.place(), Input { name, location })
        };
        let mut all = Vec::from_iter(self.by_name.into_iter().map(placed));
        all.sort_by_key(|it| it.0);
        let mut places = HashSet::new();
        let first = |(_, place, input)| places.insert(place).then_some(input);
        let mut inputs: Vec<Input> = all.into_iter().filter_map(first).collect();
        inputs.sort_by(|a, b| a.name.cmp(&b.name));
        inputs
    }

    fn add_url(&mut self, location: Location) -> Result<()> {
        location.check_access()?;
        let (is_s3, is_prefix) = (location.is_s3(), location.is_prefix());
        let refuse = |cause| Err(Error::Usage(format!("{location}: {cause}")));
        if !is_s3 && is_prefix {
            return refuse("HTTP cannot list a folder; use --inputs-from LIST --base URL");
        }
        if !is_s3 || is_archive_name(&location.to_string()) {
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
            Some(other) if other != location && other.place() != location.place() => {
                Err(Error::Usage(match other.to_string() == location.to_string() {
                    true => format!(
                        "{location}: two URLs differ only in their query, which a name leaves out"
                    ),
                    false => format!("{other} and {location} would both be named {name}"),
                }))
            }
            _ => Ok(()),
        }
    }

    /// Gives the number of archives found, open ones included.
    fn search(&mut self, folder: &Path, storage: &Storage) -> Result<usize> {
        let mut found = 0;
        // Hidden files are other programs' business: partial downloads, snapshots and attributes.
        let is_shown = |path: &Path| {
            path == folder
                || !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| is_shown(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let location = Location::with_storage(entry.path(), storage)?;
                    let name = entry.file_name().to_string_lossy();
                    found += usize::from(self.consider(&name, location)?);
                }
                Err(error) if error.loop_ancestor().is_some() => {}
                // An unreadable folder or a dangling link may stand for archives, so it becomes an
                // input that fails.
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    if is_shown(path) {
                        self.insert(Location::with_storage(path, storage)?)?;
                        found += 1;
                    }
                }
            }
        }
        Ok(found)
    }

    /// As [`search`](Self::search), on S3.
    fn search_prefix(&mut self, location: &Location) -> Result<usize> {
        let mut found = 0;
        for (rest, object) in location.list()? {
            if !rest.starts_with('.') && !rest.contains("/.") {
                found += usize::from(self.consider(&rest, object)?);
            }
        }
        Ok(found)
    }

    /// Takes what a search came upon, and says whether it is an archive.
    fn consider(&mut self, name: &str, location: Location) -> Result<bool> {
        if !is_archive_name(name) {
            let advice = "looks like an archive, and is passed over; unpack it, or name it";
            self.passed_over.extend(is_lookalike(name).then(|| format!("{location} {advice}")));
            return Ok(false);
        } else if name.to_ascii_lowercase().ends_with(".open") {
            self.still_open += 1;
        } else {
            self.insert(location)?;
        }
        Ok(true)
    }
}
