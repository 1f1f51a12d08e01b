//! An object on a web server, behind any redirects.

use crate::{
    access::{Logins, copy_user},
    remote::{
        client::{self, MOST_REDIRECTS},
        fault::{Result, Retry},
        network::Network,
        refusal,
        sync::lock,
        transfer::{Answer, Endpoint, range_header},
    },
};
use http::header::{ACCEPT_ENCODING, RANGE};
use reqwest::Response;
use std::{
    ops::Range,
    sync::{Arc, Mutex},
};
use url::Url;

/// A URL, with the cookies that the redirects to it have set.
#[derive(Clone)]
struct Target {
    url: Url,
    logins: Logins,
}

pub struct WebObject {
    network: Arc<Network>,
    url: Url,
    /// Where redirects last led, until it fails.
    target: Mutex<Option<Target>>,
}

impl WebObject {
    pub fn new(network: Arc<Network>, url: Url) -> Self {
        Self { network, url, target: Mutex::new(None) }
    }

    /// Makes one request, which is answered with success or a redirect.
    async fn send(&self, target: &Target, range: Option<&Range<u64>>) -> Result<Response> {
        let (url, headers) = target.logins.apply(&target.url);
        let mut request = self.network.web_client()?.get(url).headers(headers);
        request = request.header(ACCEPT_ENCODING, "identity");
        if let Some(range) = range {
            request = request.header(RANGE, range_header(range));
        }
        let exchange = self.network.timed(0, async {
            let response = request.send().await?;
            match response.status().is_success()
                || client::redirect(&target.url, &response).is_some()
            {
                true => Ok(response),
                false => Err(refusal::read(response).await),
            }
        });
        let origin = target.url.origin().ascii_serialization();
        self.network.hosts.ask(&origin, exchange).await.map_err(|mut fault| {
            let logins = &self.network.options.logins;
            if fault.is_denied() && !logins.is_empty() && !logins.covers(&target.url) {
                fault.message += &format!("; no headers are listed for it at {origin}");
            }
            fault
        })
    }

    async fn follow(&self, mut target: Target, range: Option<&Range<u64>>) -> Result<Answer> {
        for redirects in 0..=MOST_REDIRECTS {
            let response = self.send(&target, range).await?;
            let Some(mut next) = client::redirect(&target.url, &response).transpose()? else {
                if redirects > 0 {
                    *lock(&self.target) = Some(target);
                }
                return Answer::new(response);
            };
            target.logins.keep_cookies(&target.url, response.headers());
            if next.origin() == self.url.origin() && next.username().is_empty() {
                copy_user(&self.url, &mut next);
            }
            target.url = next;
        }
        Err(client::too_many_redirects())
    }
}

#[async_trait::async_trait]
impl Endpoint for WebObject {
    fn network(&self) -> &Network {
        &self.network
    }

    async fn get(&self, range: Option<Range<u64>>) -> Result<Answer> {
        let remembered = lock(&self.target).clone();
        if let Some(target) = remembered {
            let fault = match self.follow(target, range.as_ref()).await {
                Ok(answer) => return Ok(answer),
                Err(fault) => fault,
            };
            *lock(&self.target) = None;
            // Signatures expire, so only the URL that was given can refuse for good.
            if fault.retry != Retry::Never {
                return Err(fault);
            }
        }
        let target = Target { url: self.url.clone(), logins: self.network.options.logins.clone() };
        self.follow(target, range.as_ref()).await
    }
}
