//! The value that holds all state.

use crate::{
    access::Options,
    remote::{fault::Result, network::Network, s3::Bucket, sync::lock},
};
use object_store::PutMode;
use std::{
    collections::BTreeMap,
    fmt,
    fs::File,
    io,
    sync::{Arc, Mutex},
};

/// The way to reach URLs: options, connections, and how each host has been answering.
///
/// Clones share all of it. No thread starts until a URL is used, and the last clone may be dropped
/// on any thread. A process that forks makes a new value in the child.
///
/// ```
/// use warcset_store::{Location, Storage, StorageOptions};
///
/// let mut options = StorageOptions::default();
/// options.anonymous = true;
/// let location = Location::with_storage("s3://bucket/a.warc.gz", &Storage::new(options))?;
/// assert!(location.is_s3());
/// # Ok::<(), warcset_store::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Storage {
    pub(crate) network: Arc<Network>,
    buckets: Arc<Mutex<BTreeMap<String, Arc<Bucket>>>>,
}

impl Storage {
    /// Starts nothing.
    pub fn new(options: Options) -> Self {
        Self { network: Network::new(options).into(), buckets: Arc::default() }
    }

    /// The one client of a bucket. It fails only for bad settings, and makes no request.
    pub(crate) fn bucket(&self, name: &str) -> Result<Arc<Bucket>> {
        let mut buckets = lock(&self.buckets);
        if let Some(bucket) = buckets.get(name) {
            return Ok(bucket.clone());
        }
        let bucket = Arc::new(Bucket::new(self.network.clone(), name)?);
        buckets.insert(name.to_owned(), bucket.clone());
        Ok(bucket)
    }

    /// Puts a finished file on S3.
    pub(crate) fn upload(
        &self,
        bucket: &str,
        key: &str,
        file: &File,
        label: &str,
    ) -> io::Result<()> {
        Ok(self.wait(self.bucket(bucket)?.put(key, file, label, PutMode::Overwrite))?)
    }

    /// What an object was uploaded with, if it is there.
    pub(crate) fn label(&self, bucket: &str, key: &str) -> io::Result<Option<String>> {
        match self.wait(self.bucket(bucket)?.head(key)) {
            Err(fault) if fault.is_missing() => Ok(None),
            head => Ok(head?.label),
        }
    }

    /// Blocks this thread until requests are done.
    pub fn wait<T>(&self, requests: impl Future<Output = Result<T>>) -> Result<T> {
        self.network.wait(requests)
    }
}

impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Storage").field(&self.network.options).finish()
    }
}
