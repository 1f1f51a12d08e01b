//! The HTTP client. object_store's own drops a URL's query and needs a server with ranges.

use crate::remote::fault::{Fault, Result};
use http::header::LOCATION;
use reqwest::{Client, ClientBuilder, Response, redirect::Policy};
use url::Url;

/// As many as reqwest follows by default.
pub const MOST_REDIRECTS: usize = 10;

/// It follows no redirect, since its callers decide which secrets go along.
pub fn build(adjust: impl Fn(ClientBuilder) -> ClientBuilder) -> Result<Client> {
    // A program that uses this library may have chosen a provider already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let agent = concat!("warcset/", env!("CARGO_PKG_VERSION"));
    let builder = || adjust(Client::builder().user_agent(agent).redirect(Policy::none()));
    // A machine without root certificates can still speak plain HTTP.
    Ok(builder().build().or_else(|_| builder().tls_certs_only([]).build())?)
}

/// Where an answer to a request for `url` redirects to, if it does.
pub fn redirect(url: &Url, response: &Response) -> Option<Result<Url>> {
    let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    let location = response.headers().get(LOCATION).filter(|_| is_redirect)?;
    let target = url.join(&String::from_utf8_lossy(location.as_bytes())).ok();
    let target = target.filter(|target| matches!(target.scheme(), "http" | "https"));
    Some(target.ok_or_else(|| Fault::fatal("the server redirects to something other than HTTP")))
}

pub fn too_many_redirects() -> Fault {
    Fault::fatal("too many redirects")
}
