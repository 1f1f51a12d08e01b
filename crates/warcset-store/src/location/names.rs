//! From a location to its name in the tables, and back.

use super::{Location, Target, text::text};
use crate::{Result, is_archive_name, remote::Storage};
use std::{
    ffi::{OsStr, OsString},
    fmt,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
};

/// The path that [`text`] gave this for, if its bytes were not UTF-8.
fn decoded(name: &OsStr) -> PathBuf {
    OsString::from_vec(percent_encoding::percent_decode(name.as_encoded_bytes()).collect()).into()
}

/// What follows `base` in `path`, also if only one of them is written as absolute.
fn under(path: &Path, base: &Path) -> Option<PathBuf> {
    let absolute = |path| std::path::absolute(path).ok();
    match path.strip_prefix(base) {
        Ok(rest) => Some(rest.into()),
        Err(_) => Some(absolute(path)?.strip_prefix(absolute(base)?).ok()?.into()),
    }
}

impl Location {
    /// The location of a list's entry: joined to `base`, unless it is absolute or under it already.
    pub fn of_entry(entry: &OsStr, base: Option<&Self>, storage: &Storage) -> Result<Self> {
        let own = Self::with_storage(entry, storage)?;
        let (Some(base), Target::Local(path)) = (base, &own.target) else { return Ok(own) };
        match &base.target {
            Target::Local(base) if path.starts_with(base) => Ok(own),
            Target::Local(base)
                if !base.join(path).exists() && path.exists() && under(path, base).is_some() =>
            {
                Ok(own)
            }
            Target::Local(base) => Ok(Self::local(base.join(path), storage)),
            // As written, since tidying would spoil a query and a prefix's last slash.
            Target::Remote(_) => {
                base.join(entry.to_string_lossy().trim_start_matches("./").trim_start_matches('/'))
            }
        }
    }

    /// Its `warc_filename`. Where only a query says which archive a URL gives, a hash of it follows.
    pub fn name(&self, base: Option<&Self>) -> String {
        let name = self.relative_to(base);
        let is_telling = |hash: &String| {
            !is_archive_name(&name) && base.and_then(Self::query_hash).as_ref() != Some(hash)
        };
        match self.query_hash().filter(is_telling) {
            Some(hash) => format!("{name}~{hash}"),
            None => name,
        }
    }

    fn relative_to(&self, base: Option<&Self>) -> String {
        match &self.target {
            Target::Local(own) => {
                let relative = base.and_then(|base| under(own, base.path()?));
                let name = relative.as_ref().filter(|it| !it.as_os_str().is_empty()).unwrap_or(own);
                text(name.as_os_str().as_encoded_bytes())
            }
            Target::Remote(own) => {
                let whole = own.address().to_string();
                let relative = base.and_then(Self::address).and_then(|base| {
                    let base = base.to_string();
                    whole.strip_prefix(base.strip_suffix('/').unwrap_or(&base))?.strip_prefix('/')
                });
                // What starts with a slash would be taken for a local path.
                let relative = relative.filter(|rest| !rest.is_empty() && !rest.starts_with('/'));
                relative.unwrap_or(&whole).to_owned()
            }
        }
    }

    /// The location that a name in a table stands for.
    pub fn of_name_in(name: &OsStr, base: Option<&Self>, storage: &Storage) -> Result<Self> {
        let own = Self::with_storage(name, storage)?;
        let Target::Local(path) = &own.target else { return Ok(own) };
        let folder = match base.map(|base| (base, &base.target)) {
            Some((base, Target::Remote(_))) if path.is_relative() => {
                return base.join(text(name.as_encoded_bytes()).trim_start_matches("./"));
            }
            Some((_, Target::Local(folder))) => folder,
            _ => Path::new(""),
        };
        let joined = folder.join(path);
        let mut candidates = [joined.clone(), folder.join(decoded(name)), path.clone()].into_iter();
        Ok(Self::local(candidates.find(|path| path.exists()).unwrap_or(joined), storage))
    }

    /// Whether what [`absolute`](Self::absolute) gave is a folder that can be searched now. Only
    /// one that could not be is ever an input.
    pub fn is_readable_folder(absolute: &str) -> bool {
        [absolute.into(), decoded(absolute.as_ref())]
            .iter()
            .any(|path: &PathBuf| path.is_absolute() && path.read_dir().is_ok())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.relative_to(None);
        f.write_str(if name.is_empty() { "." } else { &name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(entry: &str, base: &str) -> (String, String) {
        let base = Location::new(base).unwrap();
        let location = Location::of_entry(entry.as_ref(), Some(&base), base.storage()).unwrap();
        let name = location.name(Some(&base));
        let again = Location::of_name_in(name.as_ref(), Some(&base), base.storage()).unwrap();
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
            ("a//b.warc", "s3://k/c", "a//b.warc", "s3://k/c/a//b.warc"),
            ("s3://k/c//b.warc", "s3://k/c/", "s3://k/c//b.warc", "s3://k/c//b.warc"),
            ("s3://k/b.warc", "/data", "s3://k/b.warc", "s3://k/b.warc"),
        ] {
            assert_eq!(entry(given, base), (name.into(), shown.into()));
        }
    }

    #[test]
    fn a_query_tells_urls_apart_and_a_signature_does_not() {
        let at = |query: &str| Location::new(format!("https://h/get?{query}")).unwrap();
        let (one, signed) = (at("id=SECRET"), at("X-Amz-Signature=1&id=SECRET&Expires=2"));
        assert!(one.name(None) == signed.name(None) && signed.is_at(&one.absolute()));
        assert!(one.name(None) != at("id=2").name(None) && !at("id=2").is_at(&one.absolute()));
        assert!(!(one.name(None) + &one.absolute()).contains("SECRET"));
    }

    #[test]
    fn secrets_are_never_shown() {
        let location = Location::new("https://SECRET:SECRET@h/a.warc?sig=SECRET").unwrap();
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
