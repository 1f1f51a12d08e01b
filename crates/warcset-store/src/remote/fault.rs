//! What goes wrong on a network, in words that hold no secret.

use http::StatusCode;
use std::{error::Error, fmt::Display, io, iter, time::Duration};

/// A result with a request's error.
pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why a request failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// The cause.
    pub message: String,
    /// The status of the server's answer, if there was one.
    pub status: Option<StatusCode>,
    pub(crate) retry: Retry,
    /// The host whose state it counts towards.
    pub(crate) host: Option<Box<str>>,
    /// Where S3 says that the bucket is.
    pub(crate) region: Option<Box<str>>,
}

/// Whether another try may help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retry {
    Never,
    /// This request alone pauses first.
    Alone,
    /// The host is overloaded, so every request to it pauses, for at least this long.
    Together(Duration),
}

/// An `io::Error` leaves the error that it wraps out of its sources.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as _),
            None => error.source(),
        }
    })
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().map(ToString::to_string).unwrap_or_default()
}

impl Fault {
    /// A fault that another try would not mend.
    pub fn fatal(message: impl Display) -> Self {
        let message = message.to_string();
        Self { message, status: None, retry: Retry::Never, host: None, region: None }
    }

    pub(crate) fn passing(message: impl Display) -> Self {
        Self { retry: Retry::Alone, ..Self::fatal(message) }
    }

    pub(crate) fn changed() -> Self {
        Self::fatal("the object changed while it was read")
    }

    /// Whether the server says that there is no such object.
    pub fn is_missing(&self) -> bool {
        matches!(self.status, Some(StatusCode::NOT_FOUND | StatusCode::GONE))
    }

    pub(crate) fn is_denied(&self) -> bool {
        matches!(self.status, Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN))
    }

    pub(crate) fn is_past_the_end(&self) -> bool {
        self.status == Some(StatusCode::RANGE_NOT_SATISFIABLE)
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = root_cause(&error);
        match causes(&error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
            Some(tls @ rustls::Error::InvalidCertificate(_)) => Self::fatal(format_args!(
                "{tls}; SSL_CERT_FILE, or AWS_CA_BUNDLE for S3, names the authorities to trust"
            )),
            _ if error.is_builder() => Self::fatal(cause),
            _ if error.is_connect() => Self::passing(format_args!("cannot connect: {cause}")),
            _ => Self::passing(format_args!("the connection broke: {cause}")),
        }
    }
}

impl From<object_store::Error> for Fault {
    fn from(error: object_store::Error) -> Self {
        let own = causes(&error).find_map(|cause| cause.downcast_ref::<Self>());
        own.cloned().unwrap_or_else(|| Self::fatal(root_cause(&error)))
    }
}

/// Never of a kind that the archive reader takes for a bad archive.
impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        let kind = match fault.status {
            _ if fault.is_missing() => io::ErrorKind::NotFound,
            _ if fault.is_denied() => io::ErrorKind::PermissionDenied,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, fault.message)
    }
}
