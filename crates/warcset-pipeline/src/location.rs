//! Where an input or an output is: a path or a URL.

use crate::{
    Error, Result,
    input::text,
    remote::{Address, Bucket, Object},
};
use std::{
    ffi::{OsStr, OsString},
    fmt,
    fs::File,
    io,
    os::unix::{ffi::OsStringExt, fs::MetadataExt},
    path::{Component, Path, PathBuf},
    sync::Arc,
};
use warcset_archive::{FileSource, Source};

/// Ends a recorded URL that cannot be reached without what was left out of it.
pub(crate) const REDACTED: &str = "#redacted";

/// A path, or an `http`, `https` or `s3` URL. It never shows a URL's user, password or query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location(Place);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Local(PathBuf),
    Remote(Arc<Object>),
}

impl Location {
    /// A URL, or a path, tidied: `./a//b` is `a/b`.
    pub fn new(given: impl AsRef<OsStr>) -> Result<Self> {
        if let Some(address) = Address::parse(&given.as_ref().to_string_lossy()) {
            return address.map(Self::at).map_err(Error::Usage);
        }
        let parts = Path::new(&given).components().filter(|part| *part != Component::CurDir);
        Ok(Self(Place::Local(parts.collect())))
    }

    fn at(address: Address) -> Self {
        Self::of_object(Object::new(address, None))
    }

    pub(crate) fn of_object(object: Object) -> Self {
        Self(Place::Remote(object.into()))
    }

    /// The path, if this is on a local disk.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::Local(path) if path.as_os_str().is_empty() => Some(Path::new(".")),
            Place::Local(path) => Some(path),
            Place::Remote(_) => None,
        }
    }

    /// Opens the file. What a URL holds is downloaded to a temporary one.
    pub fn open(&self) -> io::Result<File> {
        match &self.0 {
            Place::Local(path) => File::open(path),
            Place::Remote(object) => Ok(object.download()?),
        }
    }

    pub(crate) fn object(&self) -> Option<&Object> {
        if let Place::Remote(object) = &self.0 { Some(object) } else { None }
    }

    /// The bucket, and the key as a prefix, if this is on S3. Missing credentials are bad usage.
    pub(crate) fn bucket(&self) -> Result<Option<(Arc<Bucket>, String)>> {
        let Some(address @ Address::S3 { bucket, key }) = self.object().map(|own| &own.address)
        else {
            return Ok(None);
        };
        let bucket =
            Bucket::get(bucket).map_err(|fault| Error::Usage(format!("{self}: {fault}")))?;
        Ok(Some((bucket, if address.is_prefix() { key.clone() } else { format!("{key}/") })))
    }

    /// `self` under `base`, unless it is absolute.
    fn joined(self, base: Option<&Self>) -> Result<Self> {
        match (base.map(|base| &base.0), &self.0) {
            (Some(Place::Local(base)), Place::Local(own)) => Ok(Self(Place::Local(base.join(own)))),
            (Some(Place::Remote(base)), Place::Local(own)) if own.is_relative() => {
                let relative = text(own.as_os_str().as_encoded_bytes());
                base.address.join(&relative).map(Self::at).map_err(Error::Usage)
            }
            _ => Ok(self),
        }
    }

    /// The location of a list's entry: joined to `base`, unless it is absolute or under it already.
    pub(crate) fn of_entry(entry: &OsStr, base: Option<&Self>) -> Result<Self> {
        match (base.map(|base| &base.0), Self::new(entry)?) {
            (Some(Place::Local(base)), Self(Place::Local(own))) if own.starts_with(base) => {
                Ok(Self(Place::Local(own)))
            }
            // As written, since tidying would spoil a query and a prefix's last slash.
            (Some(Place::Remote(base)), Self(Place::Local(_))) => {
                let entry = entry.to_string_lossy();
                let relative = entry.trim_start_matches("./").trim_start_matches('/');
                base.address.join(relative).map(Self::at).map_err(Error::Usage)
            }
            (_, own) => own.joined(base),
        }
    }

    pub(crate) fn name(&self, base: Option<&Self>) -> String {
        match &self.0 {
            Place::Local(own) => {
                let relative = base.and_then(|base| own.strip_prefix(base.path()?).ok());
                let name = relative.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(own);
                text(name.as_os_str().as_encoded_bytes())
            }
            Place::Remote(own) => {
                let whole = own.address.to_string();
                let relative = base.and_then(Self::object).and_then(|base| {
                    let base = base.address.to_string();
                    whole.strip_prefix(base.trim_end_matches('/'))?.strip_prefix('/')
                });
                relative.filter(|rest| !rest.is_empty()).unwrap_or(&whole).to_owned()
            }
        }
    }

    /// The location that a name in a table stands for.
    pub(crate) fn of_name(name: &OsStr, base: Option<&Self>) -> Result<Self> {
        let own = Self::new(name)?;
        let joined = own.clone().joined(base)?;
        if joined.path().is_none() {
            return Ok(joined);
        }
        let decoded =
            OsString::from_vec(percent_encoding::percent_decode(name.as_encoded_bytes()).collect());
        let decoded = Self(Place::Local(decoded.into())).joined(base)?;
        let exists = |candidate: &Self| candidate.path().is_some_and(Path::exists);
        Ok([joined.clone(), decoded, own].into_iter().find(exists).unwrap_or(joined))
    }

    /// The form that stays true from any working directory.
    pub(crate) fn absolute(&self) -> String {
        match &self.0 {
            Place::Local(own) => text(
                std::path::absolute(own).as_ref().unwrap_or(own).as_os_str().as_encoded_bytes(),
            ),
            Place::Remote(own) if own.address.has_secret() => format!("{self}{REDACTED}"),
            Place::Remote(_) => self.to_string(),
        }
    }

    /// The size, and a string that changes when the content does.
    pub(crate) fn stat(&self) -> io::Result<(u64, String)> {
        let file = match &self.0 {
            Place::Local(path) => path.metadata()?,
            Place::Remote(object) => return object.stat(),
        };
        Ok((file.len(), format!("{}-{}.{:09}", file.len(), file.mtime(), file.mtime_nsec())))
    }

    /// The bytes. A URL's are those of the version that [`stat`](Self::stat) last saw.
    pub(crate) fn source(&self) -> io::Result<Arc<dyn Source>> {
        match &self.0 {
            Place::Local(path) => Ok(Arc::new(FileSource::open(path)?)),
            Place::Remote(object) => object.source(),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name(None);
        f.write_str(if name.is_empty() { "." } else { &name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(entry: &str, base: &str) -> (String, String) {
        let base = Location::new(base).unwrap();
        let location = Location::of_entry(entry.as_ref(), Some(&base)).unwrap();
        let name = location.name(Some(&base));
        let again = Location::of_name(name.as_ref(), Some(&base)).unwrap();
        assert_eq!(again.to_string(), location.to_string());
        (name, location.to_string())
    }

    #[test]
    fn names_lose_the_base_and_lead_back() {
        for (given, base, name, shown) in [
            ("a/b.warc", "https://h", "a/b.warc", "https://h/a/b.warc"),
            ("./a b.warc", "https://h/c/", "a%20b.warc", "https://h/c/a%20b.warc"),
            ("/b.warc?sig=x", "https://u:p@h/c?t=y", "b.warc", "https://h/c/b.warc"),
            ("https://h/cc/b.warc", "https://h/c", "https://h/cc/b.warc", "https://h/cc/b.warc"),
            ("a b%20#.warc", "s3://k", "a b%20#.warc", "s3://k/a b%20#.warc"),
            ("s3a://k/c/b.warc", "s3://k/c/", "b.warc", "s3://k/c/b.warc"),
            ("s3://k/b.warc", "/data", "s3://k/b.warc", "s3://k/b.warc"),
        ] {
            assert_eq!(entry(given, base), (name.into(), shown.into()));
        }
    }

    #[test]
    fn secrets_are_never_shown() {
        let location = Location::new("https://SECRET:SECRET@h/a.warc?s=SECRET").unwrap();
        assert_eq!(location.absolute(), "https://h/a.warc#redacted");
        assert!(!format!("{location} {location:?}").contains("SECRET"));
        for bad in [
            "http://u:SECRET@h:x/",
            "s3://u:SECRET@k/a",
            "ftp://u:SECRET@h/",
            "s3://k/a?Signature=SECRET",
        ] {
            assert!(!Location::new(bad).unwrap_err().to_string().contains("SECRET"));
        }
    }
}
