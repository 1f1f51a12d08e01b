//! Reads a server's refusal: its status, its `Retry-After`, and the error document of S3 or STS.

use crate::remote::fault::{Fault, Retry};
use http::{
    HeaderMap, StatusCode,
    header::{DATE, RETRY_AFTER},
};
use jiff::{Timestamp, civil::DateTime, fmt::rfc2822::DateTimeParser, tz::Offset};
use reqwest::Response;
use serde::Deserialize;
use std::time::Duration;

/// Error documents have a few hundred bytes, or a few thousand where they quote the request.
const LONGEST_DOCUMENT: usize = 64 << 10;
/// The codes that AWS's SDKs retry under any status, less those of other services.
const THROTTLED: [&str; 9] = [
    "BandwidthLimitExceeded",
    "RequestLimitExceeded",
    "RequestThrottled",
    "RequestThrottledException",
    "SlowDown",
    "ThrottledException",
    "Throttling",
    "ThrottlingException",
    "TooManyRequestsException",
];
const TRANSIENT: [&str; 5] = [
    "IDPCommunicationError",
    "InternalError",
    "PriorRequestNotComplete",
    "RequestTimeout",
    "RequestTimeoutException",
];
const EXPIRED: [&str; 3] = ["ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired"];

/// Only these fields are read, as the others may quote keys.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ErrorDocument {
    pub code: Option<String>,
    region: Option<String>,
}

impl ErrorDocument {
    /// Empty if the body is no such document.
    pub fn parse(body: &[u8]) -> Self {
        /// STS puts S3's document inside another element.
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Wrapped {
            error: ErrorDocument,
        }
        let wrapped = quick_xml::de::from_reader(body).map(|found: Wrapped| found.error);
        wrapped.or_else(|_| quick_xml::de::from_reader(body)).unwrap_or_default()
    }

    pub fn into_fault(self, status: StatusCode, headers: &HeaderMap) -> Fault {
        let reason = status.canonical_reason().unwrap_or_default();
        let mut message = format!("HTTP {} {reason}", status.as_u16()).trim_end().to_owned();
        let code = self.code.as_deref().filter(|code| is_word(code)).unwrap_or_default();
        if !code.is_empty() {
            message += &format!(" ({code})");
        }
        if EXPIRED.contains(&code) {
            message += "; the credentials have expired, so renew the token";
        }
        let is_overloaded = matches!(status.as_u16(), 429 | 503) || THROTTLED.contains(&code);
        let is_passing = matches!(status.as_u16(), 408 | 500 | 502..=599)
            || TRANSIENT.contains(&code)
            || status.is_success();
        let retry = match retry_after(headers) {
            Some(pause) if is_overloaded || is_passing => Retry::Together(pause),
            _ if is_overloaded => Retry::Together(Duration::ZERO),
            _ if is_passing => Retry::Alone,
            _ => Retry::Never,
        };
        let region = headers.get("x-amz-bucket-region").and_then(|value| value.to_str().ok());
        let region = region.or(self.region.as_deref()).filter(|region| is_word(region));
        Fault { message, status: Some(status), retry, host: None, region: region.map(Into::into) }
    }
}

/// Fit for a message and for a host name.
pub fn is_word(text: &str) -> bool {
    (1..64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

pub async fn read(mut response: Response) -> Fault {
    let mut body = Vec::new();
    while body.len() < LONGEST_DOCUMENT
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    ErrorDocument::parse(&body).into_fault(response.status(), response.headers())
}

/// A date counts from the answer's own `Date`, as our clock may differ from the server's.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let value = header(RETRY_AFTER)?.trim();
    value.parse().ok().map(Duration::from_secs).or_else(|| {
        let now = header(DATE).and_then(http_date).unwrap_or_else(Timestamp::now);
        Some(http_date(value)?.duration_since(now).try_into().unwrap_or_default())
    })
}

/// The three forms of RFC 9110, section 5.6.7.
fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text).ok().or_else(|| {
        let obsolete = ["%A, %d-%b-%y %T GMT", "%a %b %e %T %Y"];
        let time = obsolete.iter().find_map(|format| DateTime::strptime(format, text).ok())?;
        Offset::UTC.to_timestamp(time).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(status: u16, retry_after: &str, body: &str) -> Fault {
        let headers = [(DATE, "Sun, 06 Nov 1994 08:49:30 GMT"), (RETRY_AFTER, retry_after)];
        let headers = headers.map(|(name, value)| (name, value.parse().unwrap()));
        ErrorDocument::parse(body.as_bytes())
            .into_fault(status.try_into().unwrap(), &HeaderMap::from_iter(headers))
    }

    #[test]
    fn retry_after_is_read_in_every_form() {
        for (value, seconds) in [
            ("7", 7),
            ("Sun, 06 Nov 1994 08:49:37 GMT", 7),
            ("Sunday, 06-Nov-94 08:49:37 GMT", 7),
            ("Sun Nov  6 08:49:37 1994", 7),
            ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
            ("soon", 0),
        ] {
            let pause = Duration::from_secs(seconds);
            assert_eq!(fault(503, value, "").retry, Retry::Together(pause), "{value}");
        }
        assert_eq!(fault(404, "7", "").retry, Retry::Never);
    }

    #[test]
    fn an_error_code_outranks_the_status() {
        let s3 = |code| format!("<Error><Code>{code}</Code><Token>SECRET</Token></Error>");
        let sts = |code| format!("<ErrorResponse>{}</ErrorResponse>", s3(code));
        assert_eq!(fault(400, "", &s3("Throttling")).retry, Retry::Together(Duration::ZERO));
        assert_eq!(fault(400, "", &sts("IDPCommunicationError")).retry, Retry::Alone);
        assert_eq!(fault(400, "", &s3("InvalidArgument")).retry, Retry::Never);
        assert_eq!(
            fault(400, "", &s3("InvalidToken")).message,
            "HTTP 400 Bad Request (InvalidToken)"
        );
        assert_eq!(fault(400, "", &s3("a\x1B[2J")).message, "HTTP 400 Bad Request");
    }

    #[test]
    fn a_cut_document_is_no_document() {
        let whole = "<Error><Code>Throttling</Code><Region>eu-west-1</Region></Error>";
        assert_eq!(fault(400, "", whole).region.as_deref(), Some("eu-west-1"));
        for end in 0..whole.len() {
            assert_eq!(fault(400, "", &whole[..end]).retry, Retry::Never);
        }
    }
}
