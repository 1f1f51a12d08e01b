//! Where an input or an output is: a path or a URL.

mod endings;
mod io;
mod names;
mod place;
mod text;

pub use endings::{is_archive_name, is_lookalike};
pub use place::place_of;
pub use text::{REDACTED, text};

use crate::{
    Error, Result,
    access::Address,
    remote::{Object, Storage},
};
use std::{
    ffi::OsStr,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

/// A path, or an `http`, `https` or `s3` URL. It never shows a URL's user, password or query.
#[derive(Clone, Debug)]
pub struct Location {
    target: Target,
    storage: Storage,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Target {
    Local(PathBuf),
    Remote(Arc<Object>),
}

impl Location {
    /// A URL, or a path, tidied: `./a//b` is `a/b`. A URL is reached by a storage of its own,
    /// with the default options.
    pub fn new(given: impl AsRef<OsStr>) -> Result<Self> {
        Self::with_storage(given, &Storage::default())
    }

    /// As [`new`](Self::new), reached by `storage`.
    pub fn with_storage(given: impl AsRef<OsStr>, storage: &Storage) -> Result<Self> {
        if let Some(address) = Address::parse(&given.as_ref().to_string_lossy()) {
            return Self::at(address, storage);
        }
        let parts = Path::new(&given).components().filter(|part| *part != Component::CurDir);
        Ok(Self::local(parts.collect(), storage))
    }

    fn local(path: PathBuf, storage: &Storage) -> Self {
        Self { target: Target::Local(path), storage: storage.clone() }
    }

    fn at(address: Result<Address, String>, storage: &Storage) -> Result<Self> {
        Ok(Self::of_object(Object::new(storage, address.map_err(Error::Usage)?), storage))
    }

    fn of_object(object: Object, storage: &Storage) -> Self {
        Self { target: Target::Remote(object.into()), storage: storage.clone() }
    }

    /// What reaches this, and the URLs that are found through it.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// The path, if this is on a local disk.
    pub fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::Local(path) if path.as_os_str().is_empty() => Some(Path::new(".")),
            Target::Local(path) => Some(path),
            Target::Remote(_) => None,
        }
    }

    /// Whether this is an `s3` URL.
    pub fn is_s3(&self) -> bool {
        matches!(self.address(), Some(Address::S3 { .. }))
    }

    /// What is at a relative path under this folder or prefix.
    pub fn join(&self, relative: &str) -> Result<Self> {
        match &self.target {
            Target::Local(path) => Ok(Self::local(path.join(relative), &self.storage)),
            Target::Remote(object) => Self::at(object.address().join(relative), &self.storage),
        }
    }

    pub(crate) fn object(&self) -> Option<&Object> {
        if let Target::Remote(object) = &self.target { Some(object) } else { None }
    }

    fn address(&self) -> Option<&Address> {
        self.object().map(Object::address)
    }

    /// Whether this is a URL that names a folder.
    pub fn is_prefix(&self) -> bool {
        self.address().is_some_and(Address::is_prefix)
    }

    /// Refuses a URL that no request could reach, as on S3 without credentials. It makes none.
    pub fn check_access(&self) -> Result<()> {
        let checked = self.object().map_or(Ok(()), Object::check_access);
        checked.map_err(|fault| Error::Usage(format!("{self}: {fault}")))
    }
}

/// Whichever storage reaches them.
impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.target == other.target
    }
}

impl Eq for Location {}
