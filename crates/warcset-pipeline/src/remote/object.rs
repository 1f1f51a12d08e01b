//! One remote object: learning its version, and reading that version whatever the network does.

use super::{
    Address, Bucket, Fault, Result,
    fault::{Backoff, retried, timed},
    lock,
    ranges::Ranges,
    wait, web,
};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream, stream::BoxStream};
use http::StatusCode;
use std::{
    fs::File,
    io::{self, Seek, Write},
    ops::Range,
    os::unix::fs::FileExt,
    sync::{Arc, Mutex},
};
use warcset_archive::Source;

const CONCURRENT_PROBES: usize = 32;

/// What tells one content of an object from another.
#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub size: u64,
    pub tag: String,
    pub has_ranges: bool,
}

impl Version {
    /// The ETag, without the marks that differ between answers, or else the time.
    pub fn tag(etag: Option<&str>, modified: Option<&str>) -> String {
        let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        etag.or(modified).unwrap_or_default().to_owned()
    }
}

/// The head of a successful GET, and its body to come.
pub(super) struct Answer {
    /// Of the whole object.
    pub size: Option<u64>,
    pub tag: String,
    pub is_partial: bool,
    pub start: u64,
    pub body: BoxStream<'static, Result<Bytes>>,
}

#[derive(Debug)]
pub(crate) struct Object {
    pub address: Address,
    /// What a listing or a batch of probes found, which answers one `stat`.
    foreseen: Mutex<Option<Result<Version>>>,
    /// What `stat` last reported. That is the version read, so a fingerprint is never another's.
    pinned: Mutex<Option<Version>>,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl Eq for Object {}

impl Object {
    pub fn new(address: Address, listed: Option<Version>) -> Self {
        Self { address, foreseen: Mutex::new(listed.map(Ok)), pinned: Mutex::new(None) }
    }

    /// Probes many objects at once, so that planning does not wait for each in turn.
    pub fn foresee(objects: &[&Self]) {
        let probes = stream::iter(objects).for_each_concurrent(CONCURRENT_PROBES, |object| async {
            if lock(&object.foreseen).is_none() {
                let version = object.probe().await;
                *lock(&object.foreseen) = Some(version);
            }
        });
        if objects.len() > 1 {
            // Without a runtime, each `stat` will say so.
            let _ = wait(async {
                probes.await;
                Ok(())
            });
        }
    }

    pub fn stat(&self) -> io::Result<(u64, String)> {
        let version = self.pin()?;
        Ok((version.size, format!("{}-{}", version.size, version.tag)))
    }

    pub fn source(self: &Arc<Self>) -> io::Result<Arc<dyn Source>> {
        let version = self.version()?;
        Ok(match version.has_ranges {
            true => Arc::new(Ranges::new(self.clone(), version)),
            // Records are read out of order and again, which only a copy allows.
            false => Arc::new(Spool { file: self.download()?, size: version.size }),
        })
    }

    /// The whole object in an unnamed temporary file.
    pub fn download(&self) -> Result<File> {
        self.download_version(&self.version()?)
    }

    pub(super) fn download_version(&self, version: &Version) -> Result<File> {
        let local = |error| Fault::fatal(format_args!("cannot keep a temporary copy: {error}"));
        let mut file = tempfile::tempfile().map_err(local)?;
        wait(self.read(version, 0..version.size, |bytes| file.write_all(bytes).map_err(local)))?;
        file.rewind().map_err(local)?;
        Ok(file)
    }

    fn pin(&self) -> Result<Version> {
        let foreseen = lock(&self.foreseen).take();
        let version = foreseen.unwrap_or_else(|| wait(self.probe()))?;
        Ok(lock(&self.pinned).insert(version).clone())
    }

    fn version(&self) -> Result<Version> {
        let pinned = lock(&self.pinned).clone();
        pinned.map_or_else(|| self.pin(), Ok)
    }

    async fn probe(&self) -> Result<Version> {
        let url = match &self.address {
            Address::Web(url) => url,
            Address::S3 { bucket, key } => {
                return Ok(Bucket::get(bucket)?.head(key).await?.version);
            }
        };
        // A URL that is signed for GET refuses HEAD.
        match retried(|| web::get(url, Some(0..1))).await {
            Ok(Answer { size: Some(size), tag, is_partial, mut body, .. }) => {
                // Once its one byte is read, the connection can be used again.
                while is_partial && matches!(timed(0, body.try_next()).await, Ok(Some(_))) {}
                return Ok(Version { size, tag, has_ranges: is_partial });
            }
            // An empty object has no first byte.
            Err(fault) if fault.status != Some(StatusCode::RANGE_NOT_SATISFIABLE) => {
                return Err(fault);
            }
            _ => {}
        }
        retried(|| async {
            let Answer { size, tag, mut body, .. } = web::get(url, None).await?;
            let mut counted = 0;
            while size.is_none()
                && let Some(bytes) = timed(0, body.try_next()).await?
            {
                counted += bytes.len() as u64;
            }
            Ok(Version { size: size.unwrap_or(counted), tag, has_ranges: false })
        })
        .await
    }

    /// Gives `sink` exactly the bytes of `range`, going on from where a broken answer stopped.
    pub(super) async fn read(
        &self,
        version: &Version,
        mut range: Range<u64>,
        mut sink: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut backoff = Backoff::default();
        while !range.is_empty() {
            let before = range.start;
            let tried = self.try_read(version, &mut range, &mut sink).await;
            if range.start > before {
                backoff = Backoff::default();
            }
            match tried {
                Ok(()) if range.start > before => {}
                Ok(()) => backoff.after(Fault::passing("the answer ended early")).await?,
                Err(fault) if fault.status == Some(StatusCode::RANGE_NOT_SATISFIABLE) => {
                    return Err(Fault::changed());
                }
                Err(fault) => backoff.after(fault).await?,
            }
        }
        Ok(())
    }

    /// Makes one request, and moves the start of `range` past what it brings.
    async fn try_read(
        &self,
        version: &Version,
        range: &mut Range<u64>,
        sink: &mut impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut answer = match &self.address {
            Address::Web(url) => web::get(url, version.has_ranges.then(|| range.clone())).await?,
            Address::S3 { bucket, key } => Bucket::get(bucket)?.range(key, range.clone()).await?,
        };
        // Compared here because many servers ignore If-Match.
        if answer.tag != version.tag || answer.size.is_some_and(|size| size != version.size) {
            return Err(Fault::changed());
        }
        if answer.start > range.start {
            return Err(Fault::fatal("the server sent another range than was asked for"));
        }
        let mut at = answer.start;
        loop {
            let bytes = match timed(0, answer.body.try_next()).await {
                Ok(Some(bytes)) => bytes,
                Err(fault) if !range.is_empty() => return Err(fault),
                _ => return Ok(()),
            };
            let within = |offset: u64| offset.saturating_sub(at).min(bytes.len() as u64) as usize;
            let wanted = &bytes[within(range.start)..within(range.end)];
            sink(wanted)?;
            range.start += wanted.len() as u64;
            at += bytes.len() as u64;
            // A size that had to be counted may have been that of a cut answer.
            if at > version.size {
                return Err(Fault::changed());
            } else if at > range.end {
                return Ok(());
            }
        }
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
