//! The HTTP client. object_store's own drops a URL's query and needs a server with ranges.

use super::{
    Fault, Result,
    fault::timed,
    object::{Answer, Version},
};
use futures_util::{StreamExt, TryStreamExt};
use http::{StatusCode, header};
use reqwest::{Client, Request, Response};
use std::{ops::Range, sync::LazyLock};
use url::Url;

fn client() -> Result<&'static Client> {
    static CLIENT: LazyLock<Result<Client>> = LazyLock::new(|| {
        // A program that uses this library may have chosen a provider already.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A Referer would hand a signed query to the target of a redirect.
        let builder =
            || Client::builder().user_agent(format!("warcset/{}", crate::VERSION)).referer(false);
        // A machine without root certificates can still speak plain HTTP.
        Ok(builder().build().or_else(|_| builder().tls_certs_only([]).build())?)
    });
    CLIENT.as_ref().map_err(Fault::clone)
}

/// Makes one request. Any status but success is a fault.
pub(super) async fn send(request: Request) -> Result<Response> {
    let mut response = client()?.execute(request).await?;
    if response.status().is_success() {
        return Ok(response);
    }
    let body = response.chunk().await.ok().flatten().unwrap_or_default();
    let body = String::from_utf8_lossy(&body);
    let code = body.split_once("<Code>").and_then(|(_, rest)| rest.split_once('<'));
    let code = (code.map(|(code, _)| code))
        .filter(|code| code.len() < 64 && code.bytes().all(|byte| byte.is_ascii_alphabetic()));
    Err(Fault::of_status(response.status(), response.headers(), code))
}

/// Asks for a range that is not empty, or for everything.
pub(super) async fn get(url: &Url, range: Option<Range<u64>>) -> Result<Answer> {
    let mut request = client()?.get(url.clone()).header(header::ACCEPT_ENCODING, "identity");
    if let Some(range) = range {
        request = request.header(header::RANGE, format!("bytes={}-{}", range.start, range.end - 1));
    }
    let response = timed(0, send(request.build()?)).await?;
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let is_partial = response.status() == StatusCode::PARTIAL_CONTENT;
    let (start, size) = match is_partial {
        true => header(header::CONTENT_RANGE)
            .and_then(content_range)
            .ok_or_else(|| Fault::fatal("the server sent a range without saying which"))?,
        false => (0, response.content_length()),
    };
    let tag = Version::tag(header(header::ETAG), header(header::LAST_MODIFIED));
    let body = response.bytes_stream().map_err(Fault::from).boxed();
    Ok(Answer { size, tag, is_partial, start, body })
}

/// The first offset, and the whole size if it is known.
fn content_range(value: &str) -> Option<(u64, Option<u64>)> {
    let (range, size) = value.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, size.parse().ok()))
}
