//! One remote object: learning its version, and opening that version.

use crate::{
    access::Address,
    remote::{
        fault::Result,
        ranges::Ranges,
        s3::Bucket,
        storage::Storage,
        sync::lock,
        transfer::{self, Endpoint, Version},
        web::WebObject,
    },
};
use futures_util::{StreamExt, stream};
use std::{
    fmt,
    fs::File,
    io,
    os::unix::fs::FileExt,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use warcset_archive::Source;

/// Hides most of a distant server's latency, with about as many connections as a browser opens.
const CONCURRENT_PROBES: usize = 8;
/// How long a version that planning saw may stand for the one to read. It covers a short run, and
/// spares an input whose turn comes hours later a version that has gone. A judgement.
const FRESH: Duration = Duration::from_secs(10);

/// What is known of an object's version.
#[derive(Default)]
struct Known {
    /// What a listing or a batch of probes found, which answers one `stat`.
    foreseen: Option<Result<Version>>,
    stale_at: Option<Instant>,
    /// What `stat` last reported. That is the version read, so a fingerprint is never another's.
    pinned: Option<Version>,
}

/// What a URL names. Two are equal if their addresses are.
pub struct Object {
    address: Address,
    storage: Storage,
    known: Mutex<Known>,
    /// Kept, since it remembers where redirects lead.
    endpoint: Mutex<Option<Arc<dyn Endpoint>>>,
}

impl Object {
    /// Makes no request.
    pub fn new(storage: &Storage, address: Address) -> Self {
        Self { address, storage: storage.clone(), known: Mutex::default(), endpoint: None.into() }
    }

    /// Its URL.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Asks about a few objects at a time, so that each one's next [`stat`](Self::stat) need not.
    pub fn foresee(objects: &[&Self]) {
        let Some(first) = objects.first() else { return };
        let probes = stream::iter(objects).for_each_concurrent(CONCURRENT_PROBES, |object| async {
            if lock(&object.known).foreseen.is_none() {
                let version = object.probe().await;
                lock(&object.known).foreseen = Some(version);
            }
        });
        // Without a runtime, each `stat` will say so.
        let _ = first.storage.wait(async {
            probes.await;
            Ok(())
        });
    }

    /// The size, if it is known without a request.
    pub fn expected_size(&self) -> Option<u64> {
        let known = &mut *lock(&self.known);
        let foreseen = known.foreseen.as_ref()?;
        known.stale_at.get_or_insert_with(|| Instant::now() + FRESH);
        Some(foreseen.as_ref().ok()?.size)
    }

    /// The size, and a string that changes when the content does.
    pub fn stat(&self) -> io::Result<(u64, String)> {
        let version = self.pin()?;
        Ok((version.size, format!("{}-{}", version.size, version.tag)))
    }

    /// The bytes of the version that [`stat`](Self::stat) last saw.
    pub fn source(&self) -> io::Result<Arc<dyn Source>> {
        let version = self.version()?;
        let way = if version.has_ranges { "in ranges" } else { "from a temporary copy" };
        log::debug!("{}: reading {} bytes {way}", self.address, version.size);
        Ok(match version.has_ranges {
            true => Arc::new(Ranges::new(self.endpoint()?, version)),
            // Records are read out of order and again, which only a copy allows.
            false => Arc::new(Spool { file: self.download()?, size: version.size }),
        })
    }

    /// The whole object in an unnamed temporary file.
    pub fn download(&self) -> io::Result<File> {
        Ok(transfer::download(self.endpoint()?, &self.version()?)?)
    }

    /// Refuses settings with which no request could succeed. It makes none.
    pub fn check_access(&self) -> Result<()> {
        self.bucket().map(drop)
    }

    /// The bucket, and the key as a prefix, if this is on S3.
    pub fn bucket(&self) -> Result<Option<(Arc<Bucket>, String)>> {
        let Address::S3 { bucket, key } = &self.address else { return Ok(None) };
        let prefix = if self.address.is_prefix() { key.clone() } else { format!("{key}/") };
        Ok(Some((self.storage.bucket(bucket)?, prefix)))
    }

    /// The objects under this prefix, each with the rest of its key. HTTP has none.
    pub fn list(&self) -> io::Result<Vec<(String, Self)>> {
        let (Some((bucket, prefix)), Address::S3 { bucket: name, .. }) =
            (self.bucket()?, &self.address)
        else {
            return Ok(Vec::new());
        };
        let listed = |(rest, version)| {
            let address = Address::S3 { bucket: name.clone(), key: format!("{prefix}{rest}") };
            let known = Known { foreseen: Some(Ok(version)), ..Known::default() };
            (rest, Self { known: known.into(), ..Self::new(&self.storage, address) })
        };
        Ok(bucket.list(&prefix)?.into_iter().map(listed).collect())
    }

    fn endpoint(&self) -> Result<Arc<dyn Endpoint>> {
        let mut kept = lock(&self.endpoint);
        let endpoint: Arc<dyn Endpoint> = match (&*kept, &self.address) {
            (Some(endpoint), _) => endpoint.clone(),
            (_, Address::Web(url)) => {
                Arc::new(WebObject::new(self.storage.network.clone(), url.clone()))
            }
            (_, Address::S3 { bucket, key }) => self.storage.bucket(bucket)?.endpoint(key),
        };
        Ok(kept.insert(endpoint).clone())
    }

    async fn probe(&self) -> Result<Version> {
        self.endpoint()?.version().await
    }

    fn pin(&self) -> Result<Version> {
        let foreseen = {
            let mut known = lock(&self.known);
            let is_fresh = known.stale_at.take().is_none_or(|at| Instant::now() < at);
            known.foreseen.take().filter(|_| is_fresh)
        };
        let version = foreseen.unwrap_or_else(|| self.storage.wait(self.probe()))?;
        Ok(lock(&self.known).pinned.insert(version).clone())
    }

    fn version(&self) -> Result<Version> {
        let pinned = lock(&self.known).pinned.clone();
        pinned.map_or_else(|| self.pin(), Ok)
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl Eq for Object {}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Object").field(&self.address).finish()
    }
}

struct Spool {
    file: File,
    size: u64,
}

impl Source for Spool {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.file.read_exact_at(buffer, offset)
    }
}
