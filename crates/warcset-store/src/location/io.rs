//! Reading and writing what is at a location.

use super::{Location, Target};
use crate::{Error, Result, access::Address, remote::Object};
use std::{fs::File, io, os::unix::fs::MetadataExt, path::Path, sync::Arc};
use warcset_archive::{FileSource, Source};

impl Location {
    /// Opens the file. What a URL holds is downloaded to a temporary one.
    pub fn open(&self) -> io::Result<File> {
        match &self.target {
            Target::Local(path) => File::open(path),
            Target::Remote(object) => object.download(),
        }
    }

    /// Asks about a few URLs at a time, so that each one's next [`stat`](Self::stat) need not.
    pub fn foresee<'a>(locations: impl IntoIterator<Item = &'a Self>) {
        Object::foresee(&Vec::from_iter(locations.into_iter().filter_map(Self::object)));
    }

    /// The size, if it is known without a request.
    pub fn expected_size(&self) -> Option<u64> {
        match &self.target {
            Target::Local(path) => path.metadata().ok().map(|file| file.len()),
            Target::Remote(object) => object.expected_size(),
        }
    }

    /// The size, and a string that changes when the content does.
    pub fn stat(&self) -> io::Result<(u64, String)> {
        let file = match &self.target {
            Target::Local(path) => path.metadata().map_err(|error| name_link(path, error))?,
            Target::Remote(object) => return object.stat(),
        };
        Ok((file.len(), format!("{}-{}.{:09}", file.len(), file.mtime(), file.mtime_nsec())))
    }

    /// The bytes. A URL's are those of the version that [`stat`](Self::stat) last saw.
    pub fn source(&self) -> io::Result<Arc<dyn Source>> {
        let path = match &self.target {
            Target::Local(path) => path,
            Target::Remote(object) => return object.source(),
        };
        match FileSource::open(path) {
            Ok(file) => Ok(Arc::new(file)),
            // A folder is an input only because it could not be searched.
            Err(_) if let (true, Err(error)) = (path.is_dir(), path.read_dir()) => {
                Err(io::Error::new(error.kind(), format!("cannot search this folder: {error}")))
            }
            Err(error) => Err(error),
        }
    }

    /// What is under this prefix on S3, each with the rest of its key. Elsewhere there is nothing.
    pub fn list(&self) -> Result<Vec<(String, Self)>> {
        let listed = self.object().map_or(Ok(Vec::new()), Object::list);
        let listed = listed.map_err(|error| Error::List(self.to_string(), error))?;
        let locate = |(rest, object)| (rest, Self::of_object(object, &self.storage));
        Ok(listed.into_iter().map(locate).collect())
    }

    /// The bucket and the key.
    fn s3_object(&self) -> io::Result<(&str, &str)> {
        match self.address() {
            Some(address @ Address::S3 { bucket, key }) if !address.is_prefix() => {
                Ok((bucket, key))
            }
            _ => Err(io::Error::other("a file can be uploaded only to s3://BUCKET/KEY")),
        }
    }

    /// Refuses what [`upload`](Self::upload) could never write to. It makes no request.
    pub fn check_upload(&self) -> Result<()> {
        self.s3_object().map_err(|error| Error::Usage(format!("{self}: {error}")))?;
        self.check_access()
    }

    /// Puts a finished file on S3, where it appears whole or not at all. `label` is ASCII.
    pub fn upload(&self, file: &File, label: &str) -> io::Result<()> {
        let (bucket, key) = self.s3_object()?;
        self.storage.upload(bucket, key, file, label)
    }

    /// What the object was uploaded with. `None` if it is missing, or another program wrote it.
    pub fn label(&self) -> io::Result<Option<String>> {
        let (bucket, key) = self.s3_object()?;
        self.storage.label(bucket, key)
    }
}

/// "No such file" is baffling for a name that a listing shows.
fn name_link(path: &Path, error: io::Error) -> io::Error {
    match path.read_link() {
        Ok(to) => io::Error::new(error.kind(), format!("a link to {}: {error}", to.display())),
        Err(_) => error,
    }
}
