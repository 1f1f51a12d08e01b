//! URLs, and the part of them that may be shown.

use std::fmt;
use url::{Position, Url};

/// An `http`, `https` or `s3` URL. It is shown without its user, password and query.
#[derive(Clone, PartialEq, Eq)]
pub enum Address {
    /// Its user, password and query are secret.
    Web(Url),
    /// An object or a prefix on S3.
    S3 {
        /// The bucket's name.
        bucket: String,
        /// One that is empty or ends in a slash is a prefix.
        key: String,
    },
}

impl Address {
    /// `None` if `text` is no URL. An error does not quote it.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        let (scheme, rest) = text.split_once("://")?;
        if scheme.is_empty() || !scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        Some(match &*scheme.to_ascii_lowercase() {
            "http" | "https" => Self::web(text),
            // Hadoop's name for it.
            "s3" | "s3a" => {
                let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
                Self::s3(bucket, key)
            }
            _ => Err(format!("{scheme}:// is not supported; use a path, http(s):// or s3://")),
        })
    }

    fn web(text: &str) -> Result<Self, String> {
        let mut url = Url::parse(text).map_err(|error| format!("a URL is malformed: {error}"))?;
        url.set_fragment(None);
        Ok(Self::Web(url))
    }

    /// A key is taken as written, as the AWS command line takes it.
    fn s3(bucket: &str, key: &str) -> Result<Self, String> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
        if bucket.is_empty() || !bucket.bytes().all(is_allowed) {
            return Err("expected s3://BUCKET/KEY, with credentials in the AWS variables".into());
        }
        if key.contains('?') && key.contains("Signature=") {
            return Err("a presigned URL starts with https://, not s3://".into());
        }
        // URL parsers resolve these, and so would ask for another key.
        if key.split('/').any(|part| matches!(part, "." | "..")) {
            return Err(format!("s3://{bucket}/{key}: a key cannot have a . or .. part"));
        }
        Ok(Self::S3 { bucket: bucket.to_owned(), key: key.to_owned() })
    }

    /// What is at a relative path under this. It inherits the user and, lacking one, the query.
    pub fn join(&self, relative: &str) -> Result<Self, String> {
        match self {
            Self::Web(base) => {
                let folder = base[..Position::AfterPath].trim_end_matches('/');
                let mut joined = Self::web(&format!("{folder}/{relative}"))?;
                if let Self::Web(url) = &mut joined
                    && url.query().is_none()
                {
                    url.set_query(base.query());
                }
                Ok(joined)
            }
            Self::S3 { bucket, key } => {
                let slash = if self.is_prefix() { "" } else { "/" };
                Self::s3(bucket, &format!("{key}{slash}{relative}"))
            }
        }
    }

    /// Whether it names a folder.
    pub fn is_prefix(&self) -> bool {
        match self {
            Self::Web(url) => url.path().ends_with('/') && url.query().is_none(),
            Self::S3 { key, .. } => key.is_empty() || key.ends_with('/'),
        }
    }

    /// Whether more is needed to reach it than is shown.
    pub fn has_secret(&self) -> bool {
        matches!(self, Self::Web(url) if url.as_str() != self.to_string())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Web(url) => {
                write!(f, "{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
            }
            Self::S3 { bucket, key } => write!(f, "s3://{bucket}/{key}"),
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
