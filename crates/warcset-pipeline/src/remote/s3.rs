//! S3, through object_store. Its requests go through our client, so that retries, timeouts and
//! messages are those of any other URL.

use super::{
    Access, Address, Fault, Object, Result,
    fault::{retried, timed},
    lock,
    object::{Answer, Version},
    wait, web,
};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use object_store::{
    Attribute, Attributes, ClientOptions, GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt,
    PutMode, PutOptions, RetryConfig,
    aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Key},
    client::{
        HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse,
        HttpResponseBody, HttpService,
    },
    list::{PaginatedListOptions, PaginatedListStore},
    multipart::MultipartStore,
    path::Path,
};
use std::{
    collections::BTreeMap,
    fs::File,
    ops::Range,
    os::unix::fs::FileExt,
    sync::{Arc, Mutex},
};

/// A larger file is uploaded in parts, of which S3 takes 10,000.
const PART: u64 = 8 << 20;
const LABEL: Attribute = Attribute::Metadata(std::borrow::Cow::Borrowed("warcset"));
const NO_CREDENTIALS: &str = "no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, \
    or pass --no-sign-request for a public bucket or --instance-metadata for this machine's role";

pub(crate) struct Bucket {
    name: String,
    store: AmazonS3,
}

/// What is known of an object without its body.
pub(crate) struct Head {
    pub(super) version: Version,
    pub etag: Option<String>,
    /// What it was [`put`](Bucket::put) with.
    pub label: Option<String>,
}

fn path(key: &str) -> Result<Path> {
    Path::parse(key).map_err(Fault::fatal)
}

fn version(meta: &ObjectMeta) -> Version {
    let tag =
        Version::tag(meta.e_tag.as_deref(), Some(&meta.last_modified.timestamp().to_string()));
    Version { size: meta.size, tag, has_ranges: true }
}

/// The settings in the AWS variables. An empty variable is an unset one.
fn builder(access: Access) -> Result<AmazonS3Builder> {
    // Sorted, so that AWS_REGION comes after AWS_DEFAULT_REGION and wins.
    let variables: BTreeMap<_, _> = std::env::vars_os().collect();
    let settings = variables.iter().filter_map(|(name, value)| {
        let name = name.to_str().filter(|name| name.starts_with("AWS_"))?;
        Some((name.to_ascii_lowercase().parse().ok()?, value.to_str().filter(|v| !v.is_empty())?))
    });
    let builder =
        settings.fold(AmazonS3Builder::new(), |all, (key, value)| all.with_config(key, value));
    for endpoint in
        [Key::Endpoint, Key::S3Endpoint].iter().filter_map(|key| builder.get_config_value(key))
    {
        let address = Address::parse(&endpoint).and_then(|address| address.ok());
        if !address
            .is_some_and(|address| matches!(address, Address::Web(_)) && !address.has_secret())
            || endpoint.parse::<http::Uri>().is_err()
        {
            return Err(Fault::fatal("AWS_ENDPOINT_URL must be http(s)://HOST[:PORT][/PATH]"));
        }
    }
    // object_store puts these into headers and host names, and panics if it cannot.
    let signed = [Key::AccessKeyId, Key::Token].map(|key| builder.get_config_value(&key));
    let region = builder.get_config_value(&Key::Region).unwrap_or_default();
    if !signed.iter().flatten().all(|value| value.bytes().all(|byte| byte.is_ascii_graphic()))
        || !region.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    {
        return Err(Fault::fatal(
            "AWS_ACCESS_KEY_ID, AWS_SESSION_TOKEN or AWS_REGION has a stray character",
        ));
    }
    let has = |key| builder.get_config_value(&key).is_some();
    if access.anonymous {
        // With keys, however unused, nobody is asked for any.
        Ok(builder.with_skip_signature(true).with_access_key_id("").with_secret_access_key(""))
    } else if access.instance_metadata
        || has(Key::AccessKeyId) && has(Key::SecretAccessKey)
        || has(Key::WebIdentityTokenFile) && has(Key::RoleArn)
    {
        Ok(builder)
    } else {
        Err(Fault::fatal(NO_CREDENTIALS))
    }
}

impl Bucket {
    /// The one client of a bucket. It fails only for bad settings, and makes no request.
    pub fn get(name: &str) -> Result<Arc<Self>> {
        static BUCKETS: Mutex<BTreeMap<String, Arc<Bucket>>> = Mutex::new(BTreeMap::new());
        let mut buckets = lock(&BUCKETS);
        if let Some(bucket) = buckets.get(name) {
            return Ok(bucket.clone());
        }
        let store = (builder(Access::current())?.with_bucket_name(name))
            .with_http_connector(Transport)
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_disable_bulk_delete(true)
            .build()?;
        let bucket = Arc::new(Self { name: name.to_owned(), store });
        buckets.insert(name.to_owned(), bucket.clone());
        Ok(bucket)
    }

    fn object(&self, key: &str, listed: Option<Version>) -> Object {
        Object::new(Address::S3 { bucket: self.name.clone(), key: key.to_owned() }, listed)
    }

    pub async fn head(&self, key: &str) -> Result<Head> {
        let path = path(key)?;
        let options = GetOptions { head: true, ..GetOptions::default() };
        let found = retried(|| timed(0, self.store.get_opts(&path, options.clone()))).await?;
        let label = found.attributes.get(&LABEL).map(|label| label.to_string());
        Ok(Head { version: version(&found.meta), etag: found.meta.e_tag, label })
    }

    pub(super) async fn range(&self, key: &str, range: Range<u64>) -> Result<Answer> {
        let options = GetOptions { range: Some(range.into()), ..GetOptions::default() };
        let found = timed(0, self.store.get_opts(&path(key)?, options)).await?;
        let (Version { size, tag, .. }, start) = (version(&found.meta), found.range.start);
        let body = found.into_stream().map_err(Fault::from).boxed();
        Ok(Answer { size: Some(size), tag, is_partial: true, start, body })
    }

    /// The version of an object that `head` describes, in an unnamed temporary file.
    pub fn download(&self, key: &str, head: &Head) -> Result<File> {
        self.object(key, None).download_version(&head.version)
    }

    /// The objects under a prefix, each with the rest of its key.
    pub fn list(&self, prefix: &str) -> Result<Vec<(String, Object)>> {
        let (mut objects, mut options) = (Vec::new(), PaginatedListOptions::default());
        loop {
            let under = Some(prefix).filter(|prefix| !prefix.is_empty());
            let page =
                wait(retried(|| timed(0, self.store.list_paginated(under, options.clone()))))?;
            objects.extend(page.result.objects.iter().filter_map(|meta| {
                let key = meta.location.as_ref();
                Some((key.strip_prefix(prefix)?.to_owned(), self.object(key, Some(version(meta)))))
            }));
            match page.page_token.filter(|token| !token.is_empty()) {
                None => return Ok(objects),
                token if token == options.page_token => {
                    return Err(Fault::fatal("the server repeats a page of the listing"));
                }
                token => options.page_token = token,
            }
        }
    }

    /// Uploads a file, which appears whole or not at all. Only a small one can have a condition.
    pub async fn put(&self, key: &str, file: &File, label: &str, mode: PutMode) -> Result<()> {
        let (path, size) = (path(key)?, file.metadata().map_err(Fault::fatal)?.len());
        let part = |start: u64| {
            let mut bytes = vec![0; (size - start).min(PART) as usize];
            file.read_exact_at(&mut bytes, start).map(|()| Bytes::from(bytes)).map_err(Fault::fatal)
        };
        let attributes = Attributes::from_iter([(LABEL, label.to_owned())]);
        if size <= PART {
            let (bytes, options) =
                (part(0)?, PutOptions { mode, attributes, ..Default::default() });
            let put = || self.store.put_opts(&path, bytes.clone().into(), options.clone());
            return retried(|| timed(bytes.len(), put())).await.map(drop);
        }
        let create = || self.store.create_multipart_opts(&path, attributes.clone().into());
        let id = retried(|| timed(0, create())).await?;
        let upload = async {
            let mut parts = Vec::new();
            for start in (0..size).step_by(PART as usize) {
                let bytes = part(start)?;
                let put = || self.store.put_part(&path, &id, parts.len(), bytes.clone().into());
                parts.push(retried(|| timed(bytes.len(), put())).await?);
            }
            let complete = || self.store.complete_multipart(&path, &id, parts.clone());
            retried(|| timed(PART as usize, complete())).await.map(drop)
        };
        let uploaded = upload.await;
        if uploaded.is_err() {
            // Parts that are left behind are billed, but the first fault is the one to report.
            let _ = timed(0, self.store.abort_multipart(&path, &id)).await;
        }
        uploaded
    }

    pub async fn delete(&self, key: &str) -> Result<()> {
        let path = path(key)?;
        let deleted = retried(|| timed(0, self.store.delete(&path))).await;
        deleted.or_else(|fault| if fault.is_missing() { Ok(()) } else { Err(fault) })
    }
}

/// Turns a refusal into a [`Fault`] before object_store can quote its body, which may hold keys.
#[derive(Debug)]
struct Transport;

impl HttpConnector for Transport {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Self))
    }
}

#[async_trait::async_trait]
impl HttpService for Transport {
    async fn call(&self, request: HttpRequest) -> std::result::Result<HttpResponse, HttpError> {
        fn wrap(fault: impl Into<Fault>) -> HttpError {
            HttpError::new(HttpErrorKind::Unknown, fault.into())
        }
        let (head, body) = request.into_parts();
        let request = http::Request::from_parts(head, body.collect().await?.to_bytes());
        let response = web::send(request.try_into().map_err(wrap)?).await.map_err(wrap)?;
        Ok(http::Response::from(response).map(|body| HttpResponseBody::new(body.map_err(wrap))))
    }
}
