//! A bucket, as it is reached in one region.

use super::settings::Settings;
use crate::remote::{
    fault::{Fault, Result},
    transfer::range_header,
};
use http::header::RANGE;
use object_store::{
    aws::{AmazonS3, AmazonS3ConfigKey as Key, AwsAuthorizer},
    client::HttpRequestBody,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Response;
use std::ops::Range;

/// What Signature Version 4 encodes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub struct Connection {
    pub store: AmazonS3,
    pub region: String,
    settings: Settings,
    bucket: String,
}

impl Connection {
    pub fn new(settings: Settings, bucket: &str) -> Result<Self> {
        let store = settings.builder.clone().with_bucket_name(bucket).build()?;
        let region = settings.get(Key::Region).unwrap_or_else(|| "us-east-1".into());
        Ok(Self { store, region, settings, bucket: bucket.to_owned() })
    }

    /// The same bucket and credentials, in another region.
    pub fn moved_to(&self, region: &str) -> Result<Self> {
        let mut settings = self.settings.clone();
        let credentials = self.store.credentials().clone();
        settings.builder = settings.builder.with_region(region).with_credentials(credentials);
        Self::new(settings, &self.bucket)
    }

    /// Fetches credentials if they are due, so that their faults are told from the bucket's.
    pub async fn sign_in(&self) -> Result<()> {
        if self.settings.is_on(Key::SkipSignature) {
            return Ok(());
        }
        self.store.credentials().get_credential().await.map(drop).map_err(|error| {
            let mut fault = Fault::from(error);
            fault.message.insert_str(0, "cannot get credentials: ");
            // Their 404 must not pass for a missing object.
            fault.status = fault.status.filter(|_| !fault.is_missing());
            fault
        })
    }

    /// The bucket's URL, as object_store makes it.
    fn url(&self) -> String {
        let Self { settings, bucket, region, .. } = self;
        let endpoint = settings.get(Key::S3Endpoint).or_else(|| settings.get(Key::Endpoint));
        let endpoint = endpoint.as_deref().map(|endpoint| endpoint.trim_end_matches('/'));
        match (endpoint, settings.is_on(Key::VirtualHostedStyleRequest)) {
            (Some(endpoint), true) => endpoint.to_owned(),
            (Some(endpoint), false) => format!("{endpoint}/{bucket}"),
            (None, true) => format!("https://{bucket}.s3.{region}.amazonaws.com"),
            (None, false) => format!("https://s3.{region}.amazonaws.com/{bucket}"),
        }
    }

    /// A GET of our own, for keys that object_store cannot name: it refuses `a//b` and alters `/a`.
    /// `rest` is encoded already, and follows the bucket's URL.
    pub async fn get(&self, rest: &str, range: Option<&Range<u64>>) -> Result<Response> {
        let mut request = http::Request::get(self.url() + rest);
        if let Some(range) = range {
            request = request.header(RANGE, range_header(range));
        }
        let mut request = request.body(HttpRequestBody::empty()).map_err(Fault::fatal)?;
        if !self.settings.is_on(Key::SkipSignature) {
            let credential = self.store.credentials().get_credential().await?;
            AwsAuthorizer::new(&credential, "s3", &self.region)
                .with_request_payer(self.settings.is_on(Key::RequestPayer))
                .try_authorize(&mut request, None)?;
        }
        self.settings.transport.send(request).await
    }
}
