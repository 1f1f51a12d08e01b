//! What can be done with a bucket.

use super::{
    connection::{Connection, encode},
    listing,
    settings::Settings,
};
use crate::remote::{
    fault::{Fault, Result},
    network::Network,
    sync::lock,
    transfer::{self, Answer, Endpoint, Version},
};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use http::StatusCode;
use object_store::{
    Attribute, Attributes, GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode,
    PutOptions, multipart::MultipartStore, path::Path,
};
use std::{
    fs::File,
    ops::Range,
    os::unix::fs::FileExt,
    sync::{Arc, Mutex},
};

/// Boxed, so that its code is compiled here and not again, with optimisation, by each caller.
type Request<'a, T> = futures_util::future::BoxFuture<'a, Result<T>>;

/// A larger file is uploaded in parts. AWS's command line has the same size.
const SMALLEST_PART: u64 = 8 << 20;
/// S3's limit.
const MOST_PARTS: u64 = 10_000;
const LABEL: Attribute = Attribute::Metadata(std::borrow::Cow::Borrowed("warcset"));

/// A bucket, in whichever region it turns out to be. Its futures are for [`wait`](Self::wait).
pub struct Bucket {
    network: Arc<Network>,
    /// Its name among the hosts. S3 throttles and denies by bucket.
    host: String,
    connection: Mutex<Arc<Connection>>,
}

/// What is known of an object without its body.
#[derive(Debug)]
pub struct Head {
    /// Its size and tag.
    pub version: Version,
    /// As the server wrote it, for a conditional write.
    pub etag: Option<String>,
    /// What it was [`put`](Bucket::put) with.
    pub label: Option<String>,
}

/// The key, if object_store can name it.
fn path(key: &str) -> Result<Path> {
    Path::parse(key).ok().filter(|path| path.as_ref() == key).ok_or_else(|| {
        Fault::fatal("the key of an output cannot have an empty part or a control character")
    })
}

fn version(meta: &ObjectMeta) -> Version {
    let tag =
        Version::tag(meta.e_tag.as_deref(), Some(&meta.last_modified.timestamp().to_string()));
    Version { size: meta.size, tag, has_ranges: true }
}

impl Bucket {
    pub(crate) fn new(network: Arc<Network>, name: &str) -> Result<Self> {
        let connection = Connection::new(Settings::from_environment(&network.options)?, name)?;
        Ok(Self { network, host: format!("s3://{name}"), connection: Arc::new(connection).into() })
    }

    pub(crate) fn endpoint(self: &Arc<Self>, key: &str) -> Arc<dyn Endpoint> {
        Arc::new(S3Object { bucket: self.clone(), key: key.to_owned() })
    }

    /// Blocks this thread until requests are done.
    pub fn wait<T>(&self, requests: impl Future<Output = Result<T>>) -> Result<T> {
        self.network.wait(requests)
    }

    /// Makes a request that uploads `sent` bytes, and again if the bucket is in another region.
    async fn once<T, E: Into<Fault>, F: Future<Output = Result<T, E>>>(
        &self,
        sent: usize,
        request: impl Fn(Arc<Connection>) -> F,
    ) -> Result<T> {
        let (network, request) = (&self.network, &request);
        let ask = |to: Arc<Connection>| {
            network.hosts.ask(&self.host, async move {
                network.timed(0, to.sign_in()).await?;
                network.timed(sent, request(to)).await
            })
        };
        let connection = lock(&self.connection).clone();
        let moved = match ask(connection.clone()).await {
            Err(Fault { region: Some(region), .. }) if *region != connection.region => {
                Arc::new(connection.moved_to(&region)?)
            }
            answer => return answer,
        };
        *lock(&self.connection) = moved.clone();
        ask(moved).await
    }

    async fn retried<T, E: Into<Fault>, F: Future<Output = Result<T, E>>>(
        &self,
        sent: usize,
        request: impl Fn(Arc<Connection>) -> F,
    ) -> Result<T> {
        self.network.retried(|| self.once(sent, &request)).await
    }

    /// Asks about an object.
    pub fn head<'a>(&'a self, key: &'a str) -> Request<'a, Head> {
        Box::pin(self.ask_head(key))
    }

    async fn ask_head(&self, key: &str) -> Result<Head> {
        let path = &path(key)?;
        let request = |to: Arc<Connection>| async move {
            let head = to.store.get_opts(path, GetOptions::new().with_head(true)).await;
            match head.map_err(Fault::from) {
                // The answer to a HEAD has no body, so only a GET tells S3's error code.
                Err(Fault { status: Some(StatusCode::BAD_REQUEST), .. }) => {
                    Ok(to.store.get_opts(path, GetOptions::new().with_range(Some(0..1))).await?)
                }
                head => head,
            }
        };
        let found = self.retried(0, request).await?;
        let label = found.attributes.get(&LABEL).map(|label| label.to_string());
        Ok(Head { version: version(&found.meta), etag: found.meta.e_tag, label })
    }

    /// The version of an object that `head` describes, in an unnamed temporary file.
    pub fn download(self: &Arc<Self>, key: &str, head: &Head) -> Result<File> {
        transfer::download(self.endpoint(key), &head.version)
    }

    /// The objects under a prefix, each by the rest of its key.
    pub fn list(&self, prefix: &str) -> Result<Vec<(String, Version)>> {
        let (mut objects, mut token) = (Vec::new(), None::<String>);
        loop {
            let after = token.as_deref();
            let request =
                |to: Arc<Connection>| async move { listing::page(&to, prefix, after).await };
            let page = self.wait(self.retried(0, request))?;
            objects.extend(page.contents.iter().filter_map(|entry| {
                Some((entry.key.strip_prefix(prefix)?.to_owned(), entry.version()))
            }));
            match page.next_continuation_token.filter(|token| !token.is_empty()) {
                None => return Ok(objects),
                next if next == token => {
                    return Err(Fault::fatal("the server repeats a page of the listing"));
                }
                next => token = next,
            }
        }
    }

    /// Uploads a file, which appears whole or not at all. One with a condition goes in one
    /// request whatever its size, as object_store sends no condition with parts.
    pub fn put<'a>(
        &'a self,
        key: &'a str,
        file: &'a File,
        label: &'a str,
        mode: PutMode,
    ) -> Request<'a, ()> {
        Box::pin(self.upload(key, file, label, mode))
    }

    async fn upload(&self, key: &str, file: &File, label: &str, mode: PutMode) -> Result<()> {
        let (path, size) = (&path(key)?, file.metadata().map_err(Fault::fatal)?.len());
        let attributes = Attributes::from_iter([(LABEL, label.to_owned())]);
        if size > SMALLEST_PART && mode == PutMode::Overwrite {
            return self.put_in_parts(path, file, size, label, &attributes).await;
        }
        let bytes = &read(file, 0..size)?;
        let options = &PutOptions { mode, attributes, ..Default::default() };
        let put = |to: Arc<Connection>| async move {
            to.store.put_opts(path, bytes.clone().into(), options.clone()).await
        };
        self.retried(bytes.len(), put).await.map(drop)
    }

    async fn put_in_parts(
        &self,
        path: &Path,
        file: &File,
        size: u64,
        label: &str,
        attributes: &Attributes,
    ) -> Result<()> {
        let create = |to: Arc<Connection>| async move {
            to.store.create_multipart_opts(path, attributes.clone().into()).await
        };
        let id = &self.retried(0, create).await?;
        let part_size = size.div_ceil(MOST_PARTS).max(SMALLEST_PART);
        let upload = async {
            let mut parts = Vec::new();
            for (index, start) in (0..size).step_by(part_size as usize).enumerate() {
                let bytes = &read(file, start..size.min(start + part_size))?;
                let put = |to: Arc<Connection>| async move {
                    to.store.put_part(path, id, index, bytes.clone().into()).await
                };
                parts.push(self.retried(bytes.len(), put).await?);
            }
            let parts = &parts;
            let complete = |to: Arc<Connection>| async move {
                to.store.complete_multipart(path, id, parts.clone()).await
            };
            match self.retried(part_size as usize, complete).await {
                // Asked again after a lost answer, MinIO no longer knows an upload that it finished.
                Err(fault) if fault.is_missing() => match self.ask_head(path.as_ref()).await {
                    Ok(head)
                        if head.version.size == size && head.label.as_deref() == Some(label) =>
                    {
                        Ok(())
                    }
                    _ => Err(fault),
                },
                completed => completed.map(drop),
            }
        };
        let uploaded = upload.await;
        if uploaded.is_err() {
            // Parts that are left behind are billed, but the first fault is the one to report.
            let abort =
                |to: Arc<Connection>| async move { to.store.abort_multipart(path, id).await };
            let _ = self.once(0, abort).await;
        }
        uploaded
    }

    /// Removes an object, if it is there.
    pub fn delete<'a>(&'a self, key: &'a str) -> Request<'a, ()> {
        Box::pin(async move {
            let path = &path(key)?;
            let deleted = self.retried(0, |to| async move { to.store.delete(path).await }).await;
            deleted.or_else(|fault| if fault.is_missing() { Ok(()) } else { Err(fault) })
        })
    }
}

fn read(file: &File, range: Range<u64>) -> Result<Bytes> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact_at(&mut bytes, range.start).map_err(Fault::fatal)?;
    Ok(bytes.into())
}

struct S3Object {
    bucket: Arc<Bucket>,
    key: String,
}

#[async_trait::async_trait]
impl Endpoint for S3Object {
    fn network(&self) -> &Network {
        &self.bucket.network
    }

    async fn get(&self, range: Option<Range<u64>>) -> Result<Answer> {
        let range = &range;
        let request = |to: Arc<Connection>| async move {
            let Ok(path) = path(&self.key) else {
                let encoded =
                    String::from_iter(self.key.split('/').map(|part| format!("/{}", encode(part))));
                return Answer::new(to.get(&encoded, range.as_ref()).await?);
            };
            let found =
                to.store.get_opts(&path, GetOptions::new().with_range(range.clone())).await?;
            let (Version { size, tag, .. }, at) = (version(&found.meta), found.range.start);
            let body = found.into_stream().map_err(Fault::from).boxed();
            Ok(Answer { size: Some(size), tag, is_partial: true, at, body })
        };
        self.bucket.once(0, request).await
    }

    async fn version(&self) -> Result<Version> {
        match path(&self.key) {
            Ok(_) => Ok(self.bucket.head(&self.key).await?.version),
            Err(_) => transfer::probe(self).await,
        }
    }

    fn welcomes_parallel_reads(&self) -> bool {
        true
    }
}
