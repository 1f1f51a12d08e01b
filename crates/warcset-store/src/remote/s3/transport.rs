//! object_store's way out. It turns a refusal into a [`Fault`] before object_store can quote its
//! body, which may hold keys.

use crate::remote::{
    client::{self, MOST_REDIRECTS},
    fault::{Fault, Result},
    refusal::{self, ErrorDocument},
};
use bytes::Bytes;
use http::{Method, header::RANGE};
use http_body_util::{BodyExt, Full};
use object_store::{
    ClientOptions,
    client::{
        HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse,
        HttpResponseBody, HttpService,
    },
};
use reqwest::{Client, Request, Response};

#[derive(Clone, Debug)]
pub struct Transport(pub Client);

impl Transport {
    /// Any answer but success is a fault.
    pub async fn send(&self, request: HttpRequest) -> Result<Response> {
        let (head, body) = request.into_parts();
        let body: Bytes = body.collect().await.map_err(Fault::fatal)?.to_bytes();
        let mut request = Request::try_from(http::Request::from_parts(head, body))?;
        for _ in 0..=MOST_REDIRECTS {
            let again = request.try_clone();
            let response = self.0.execute(request).await?;
            if response.status().is_success() {
                return Ok(response);
            }
            // A bucket in another region needs a new signature, which the caller makes.
            let again = again.filter(|_| !response.headers().contains_key("x-amz-bucket-region"));
            let Some((target, again)) =
                again.and_then(|again| Some((client::redirect(again.url(), &response)?, again)))
            else {
                return Err(refusal::read(response).await);
            };
            let target = target?;
            request = again;
            if target.origin() != request.url().origin() {
                // Only a read can go on without the headers, which hold the session's token.
                if ![Method::GET, Method::HEAD].contains(request.method()) {
                    return Err(refusal::read(response).await);
                }
                let range = request.headers_mut().remove(RANGE);
                *request.headers_mut() = range.map(|range| (RANGE, range)).into_iter().collect();
            }
            *request.url_mut() = target;
        }
        Err(client::too_many_redirects())
    }
}

fn wrap(fault: impl Into<Fault>) -> HttpError {
    HttpError::new(HttpErrorKind::Unknown, fault.into())
}

impl HttpConnector for Transport {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

#[async_trait::async_trait]
impl HttpService for Transport {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let is_post = request.method() == Method::POST;
        let response = http::Response::from(self.send(request).await.map_err(wrap)?);
        if !is_post {
            return Ok(response.map(|body| HttpResponseBody::new(body.map_err(wrap))));
        }
        // S3 answers 200 before it has joined an upload's parts, and reports a fault in the body.
        let (head, body) = response.into_parts();
        let body = body.collect().await.map_err(wrap)?.to_bytes();
        let document = ErrorDocument::parse(&body);
        if document.code.is_some() {
            return Err(wrap(document.into_fault(head.status, &head.headers)));
        }
        let body = HttpResponseBody::new(Full::new(body).map_err(|never| match never {}));
        Ok(HttpResponse::from_parts(head, body))
    }
}
