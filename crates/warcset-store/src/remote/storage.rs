//! The value that holds all state.

use crate::remote::{fault::Result, network::Network, options::Options, s3::Bucket, sync::lock};
use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex},
};

/// The way to reach URLs: options, connections, and how each host has been answering.
///
/// Clones share all of it. No thread starts until a URL is used, and the last clone may be dropped
/// on any thread. A process that forks makes a new value in the child.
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
    pub fn bucket(&self, name: &str) -> Result<Arc<Bucket>> {
        let mut buckets = lock(&self.buckets);
        if let Some(bucket) = buckets.get(name) {
            return Ok(bucket.clone());
        }
        let bucket = Arc::new(Bucket::new(self.network.clone(), name)?);
        buckets.insert(name.to_owned(), bucket.clone());
        Ok(bucket)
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
