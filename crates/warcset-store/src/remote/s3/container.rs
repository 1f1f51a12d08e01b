//! Credentials from the endpoint that `AWS_CONTAINER_CREDENTIALS_FULL_URI` names. object_store
//! uses that only with a token file, and otherwise asks the instance.

use crate::remote::{
    client,
    fault::{Fault, Result},
    refusal,
};
use http::{HeaderValue, header::AUTHORIZATION};
use jiff::{SignedDuration, Timestamp};
use object_store::{CredentialProvider, aws::AwsCredential};
use reqwest::Client;
use serde::Deserialize;
use std::{fmt, net::Ipv6Addr, sync::Arc};
use tokio::sync::Mutex;
use url::{Host, Url};

const URI: &str = "AWS_CONTAINER_CREDENTIALS_FULL_URI";
/// Credentials are renewed this long before they expire, as object_store's are.
const MARGIN: SignedDuration = SignedDuration::from_mins(5);
/// Spares the endpoint where it gives credentials that are within the margin already.
const SHORTEST_USE: SignedDuration = SignedDuration::from_secs(1);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    access_key_id: String,
    secret_access_key: String,
    token: Option<String>,
    expiration: Option<String>,
}

pub struct ContainerCredentials {
    client: Client,
    url: Url,
    token: Option<String>,
    token_file: Option<String>,
    /// With the time to renew them.
    cached: Mutex<Option<(Arc<AwsCredential>, Timestamp)>>,
}

impl ContainerCredentials {
    pub fn new(uri: &str, token: Option<String>, token_file: Option<String>) -> Result<Self> {
        let url = Url::parse(uri).ok().filter(is_allowed).ok_or_else(|| {
            Fault::fatal(format_args!("{URI} must be https://, or on loopback, ECS or EKS"))
        })?;
        // A proxy would see the token.
        let client = client::build(|builder| builder.no_proxy())?;
        Ok(Self { client, url, token, token_file, cached: Mutex::new(None) })
    }

    async fn fetch(&self) -> Result<(Arc<AwsCredential>, Timestamp)> {
        // The file outranks the variable, and is read each time because it is rotated.
        let token = match &self.token_file {
            Some(path) => Some(
                std::fs::read_to_string(path)
                    .map_err(|error| Fault::fatal(format_args!("{path}: {error}")))?,
            ),
            None => self.token.clone(),
        };
        let mut request = self.client.get(self.url.clone());
        if let Some(token) = token {
            let token = HeaderValue::try_from(token.trim())
                .map_err(|_| Fault::fatal("the token has a stray character"))?;
            request = request.header(AUTHORIZATION, token);
        }
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(refusal::read(response).await);
        }
        let malformed = || Fault::fatal("the answer holds no credentials");
        let document: Document =
            serde_json::from_slice(&response.bytes().await?).map_err(|_| malformed())?;
        let Document { access_key_id: key_id, secret_access_key: secret_key, token, .. } = document;
        if !token.iter().chain([&key_id]).all(|value| is_header_safe(value)) {
            return Err(malformed());
        }
        let expiry = document.expiration.map_or(Ok(Timestamp::MAX), |time| time.parse());
        let renewal = expiry.and_then(|time| time.checked_sub(MARGIN)).map_err(|_| malformed())?;
        let credential = AwsCredential { key_id, secret_key, token };
        Ok((Arc::new(credential), renewal.max(Timestamp::now() + SHORTEST_USE)))
    }
}

/// object_store puts a key's id and a token into headers, and panics if it cannot.
pub fn is_header_safe(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_graphic())
}

/// As AWS's SDKs have it: without TLS, the token must not leave the machine.
fn is_allowed(url: &Url) -> bool {
    let is_local = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback() || matches!(ip.octets(), [169, 254, 170, 2 | 23]),
        Some(Host::Ipv6(ip)) => {
            ip.is_loopback() || ip == Ipv6Addr::new(0xFD00, 0xEC2, 0, 0, 0, 0, 0, 0x23)
        }
        None => false,
    };
    url.scheme() == "https" || url.scheme() == "http" && is_local
}

#[async_trait::async_trait]
impl CredentialProvider for ContainerCredentials {
    type Credential = AwsCredential;

    async fn get_credential(&self) -> object_store::Result<Arc<AwsCredential>> {
        let mut cached = self.cached.lock().await;
        if let Some((credential, _)) = cached.as_ref().filter(|kept| Timestamp::now() < kept.1) {
            return Ok(credential.clone());
        }
        let fetched = self.fetch().await.map_err(|mut fault| {
            fault.message.insert_str(0, &format!("{URI}: "));
            object_store::Error::Generic { store: "S3", source: fault.into() }
        })?;
        Ok(cached.insert(fetched).0.clone())
    }
}

impl fmt::Debug for ContainerCredentials {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ContainerCredentials").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_does_not_cross_a_network_in_the_clear() {
        for (url, allowed) in [
            ("http://127.0.0.1:1/a", true),
            ("http://[::1]/a", true),
            ("https://a.example/a", true),
            ("http://a.example/a", false),
            ("http://localhost.a.example/a", false),
            ("http://192.0.2.1/a", false),
            ("ftp://localhost/a", false),
        ] {
            assert_eq!(is_allowed(&url.parse().unwrap()), allowed, "{url}");
        }
    }
}
