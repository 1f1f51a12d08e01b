//! Reads one version of an object, whatever the network does.

use crate::remote::{
    fault::{Fault, Result},
    network::Network,
};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream, stream::BoxStream};
use http::{StatusCode, header};
use reqwest::Response;
use std::{
    fs::File,
    io::{Seek, Write},
    ops::Range,
    sync::Arc,
};

/// What tells one content of an object from another.
#[derive(Clone, Debug)]
pub struct Version {
    /// In bytes.
    pub size: u64,
    /// The ETag, or else the time of the last change.
    pub tag: String,
    pub(crate) has_ranges: bool,
}

impl Version {
    /// Without the marks that differ between answers.
    pub(crate) fn tag(etag: Option<&str>, modified: Option<&str>) -> String {
        let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        etag.or(modified).unwrap_or_default().to_owned()
    }
}

/// The head of a successful GET, and its body to come.
pub struct Answer {
    /// Of the whole object.
    pub size: Option<u64>,
    pub tag: String,
    pub is_partial: bool,
    /// The offset of the body's next byte.
    pub at: u64,
    pub body: BoxStream<'static, Result<Bytes>>,
}

impl Answer {
    pub fn new(response: Response) -> Result<Self> {
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let is_partial = response.status() == StatusCode::PARTIAL_CONTENT;
        let (at, size) = match is_partial {
            true => header(header::CONTENT_RANGE)
                .and_then(content_range)
                .ok_or_else(|| Fault::fatal("the server sent a range without saying which"))?,
            false => (0, response.content_length()),
        };
        let tag = Version::tag(header(header::ETAG), header(header::LAST_MODIFIED));
        let body = stream::try_unfold(response, |mut response| async {
            Ok(response.chunk().await?.map(|chunk| (chunk, response)))
        });
        Ok(Self { size, tag, is_partial, at, body: body.boxed() })
    }
}

/// The first offset, and the whole size if it is known.
fn content_range(value: &str) -> Option<(u64, Option<u64>)> {
    let (range, size) = value.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, size.parse().ok()))
}

/// The `Range` header for a range that is not empty.
pub fn range_header(range: &Range<u64>) -> String {
    format!("bytes={}-{}", range.start, range.end - 1)
}

/// One object on one kind of server.
#[async_trait::async_trait]
pub trait Endpoint: Send + Sync {
    fn network(&self) -> &Network;

    /// Asks once, for a range that is not empty or for everything.
    async fn get(&self, range: Option<Range<u64>>) -> Result<Answer>;

    async fn version(&self) -> Result<Version> {
        probe(self).await
    }

    /// Whether the server is meant to be read over many connections at once.
    fn welcomes_parallel_reads(&self) -> bool {
        false
    }
}

/// Learns the version by GET, since a URL that is signed for GET refuses HEAD.
pub async fn probe(endpoint: &(impl Endpoint + ?Sized)) -> Result<Version> {
    let network = endpoint.network();
    match network.retried(|| endpoint.get(Some(0..1))).await {
        Ok(Answer { size: Some(size), tag, is_partial, mut body, .. }) => {
            // Once its one byte and its end are read, the connection can be used again.
            if is_partial && network.timed(0, body.try_next()).await.is_ok() {
                let _ = network.timed(0, body.try_next()).await;
            }
            return Ok(Version { size, tag, has_ranges: is_partial });
        }
        // An empty object has no first byte.
        Err(fault) if !fault.is_past_the_end() => return Err(fault),
        _ => {}
    }
    let measure = || async {
        let Answer { size, tag, mut body, .. } = endpoint.get(None).await?;
        let mut counted = 0;
        while size.is_none()
            && let Some(bytes) = network.timed(0, body.try_next()).await?
        {
            counted += bytes.len() as u64;
        }
        Ok(Version { size: size.unwrap_or(counted), tag, has_ranges: false })
    };
    network.retried(measure).await
}

/// A range of any length, read at its reader's pace. It takes one request, and one more for each
/// break.
pub struct Transfer {
    endpoint: Arc<dyn Endpoint>,
    version: Version,
    /// What has not arrived yet.
    missing: Range<u64>,
    /// What has arrived and is not read yet.
    unread: Bytes,
    answer: Option<Answer>,
}

impl Transfer {
    pub fn new(endpoint: Arc<dyn Endpoint>, version: Version, range: Range<u64>) -> Self {
        Self { endpoint, version, missing: range, unread: Bytes::new(), answer: None }
    }

    /// Up to `most` of the next bytes. None are left if it is empty.
    pub async fn next(&mut self, most: usize) -> Result<Bytes> {
        let mut tries = 0;
        while self.unread.is_empty() && !self.missing.is_empty() {
            match self.receive().await {
                Ok(()) => {}
                Err(fault) if fault.is_past_the_end() => return Err(Fault::changed()),
                Err(fault) => {
                    tries += 1;
                    self.endpoint.network().back_off(tries, fault).await?;
                }
            }
        }
        Ok(self.unread.split_to(most.min(self.unread.len())))
    }

    async fn request(&mut self) -> Result<Answer> {
        let version = &self.version;
        let answer = self.endpoint.get(version.has_ranges.then(|| self.missing.clone())).await?;
        // Compared here because many servers ignore If-Match.
        if answer.tag != version.tag || answer.size.is_some_and(|size| size != version.size) {
            return Err(Fault::changed());
        }
        if answer.at > self.missing.start {
            return Err(Fault::fatal("the server sent another range than was asked for"));
        }
        Ok(answer)
    }

    /// Moves at least one byte from `missing` to `unread`.
    async fn receive(&mut self) -> Result<()> {
        let mut answer = match self.answer.take() {
            Some(answer) => answer,
            None => self.request().await?,
        };
        let network = self.endpoint.network();
        // A server that ignores the range sends what comes before it too.
        while self.unread.is_empty() {
            let bytes = network.timed(0, answer.body.try_next()).await?;
            let bytes = bytes.ok_or_else(|| Fault::passing("the answer ended early"))?;
            let within = |at: u64| at.saturating_sub(answer.at).min(bytes.len() as u64) as usize;
            self.unread = bytes.slice(within(self.missing.start)..within(self.missing.end));
            answer.at += bytes.len() as u64;
        }
        self.missing.start += self.unread.len() as u64;
        // Reading the body's end lets the connection be used again.
        if answer.at == self.missing.end
            && let Ok(Some(more)) = network.timed(0, answer.body.try_next()).await
        {
            answer.at += more.len() as u64;
        }
        // A size that had to be counted may have been that of a cut answer.
        if answer.at > self.version.size {
            return Err(Fault::changed());
        }
        self.answer = Some(answer).filter(|_| !self.missing.is_empty());
        Ok(())
    }
}

/// The whole object in an unnamed temporary file.
pub fn download(endpoint: Arc<dyn Endpoint>, version: &Version) -> Result<File> {
    let local = |error| Fault::fatal(format_args!("cannot keep a temporary copy: {error}"));
    let mut file = tempfile::tempfile().map_err(local)?;
    let mut transfer = Transfer::new(endpoint.clone(), version.clone(), 0..version.size);
    endpoint.network().wait(async {
        loop {
            match transfer.next(usize::MAX).await? {
                bytes if bytes.is_empty() => return file.rewind().map_err(local),
                bytes => file.write_all(&bytes).map_err(local)?,
            }
        }
    })?;
    Ok(file)
}
