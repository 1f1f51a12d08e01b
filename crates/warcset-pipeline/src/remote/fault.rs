//! What goes wrong on a network, in words that hold no secret, and when to try again.

use super::Access;
use http::{HeaderMap, StatusCode, header::RETRY_AFTER};
use std::{error::Error, fmt::Display, io, iter, time::Duration};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Fault {
    pub message: String,
    pub status: Option<StatusCode>,
    /// The least pause before another try, if another may help.
    retry_after: Option<Duration>,
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| error.source())
}

impl Fault {
    pub fn fatal(message: impl Display) -> Self {
        Self { message: message.to_string(), status: None, retry_after: None }
    }

    pub fn passing(message: impl Display) -> Self {
        Self { retry_after: Some(Duration::ZERO), ..Self::fatal(message) }
    }

    pub fn changed() -> Self {
        Self::fatal("the object changed while it was read")
    }

    /// Of an answer's body only S3's error code is shown, as the rest may quote the request.
    pub fn of_status(status: StatusCode, headers: &HeaderMap, code: Option<&str>) -> Self {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let reason = status.canonical_reason().unwrap_or_default();
        let mut message = format!("HTTP {} {reason}", status.as_u16()).trim_end().to_owned();
        message.extend(code.map(|code| format!(" ({code})")));
        if let (301 | 400, Some(region)) = (status.as_u16(), header("x-amz-bucket-region")) {
            message += &format!("; AWS_REGION must be {region} for this bucket");
        }
        let is_passing = matches!(status.as_u16(), 408 | 429 | 500 | 502..=599)
            || code == Some("RequestTimeout");
        let pause = header(RETRY_AFTER.as_str()).and_then(|seconds| seconds.parse().ok());
        let retry_after = is_passing.then(|| Duration::from_secs(pause.unwrap_or(0)));
        Self { message, status: Some(status), retry_after }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.status, Some(StatusCode::NOT_FOUND | StatusCode::GONE))
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = causes(&error).last().map(ToString::to_string).unwrap_or_default();
        if error.is_builder() || error.is_redirect() || cause.contains("certificate") {
            Self::fatal(cause)
        } else if error.is_connect() {
            Self::passing(format_args!("cannot connect: {cause}"))
        } else {
            Self::passing(format_args!("the connection broke: {cause}"))
        }
    }
}

impl From<object_store::Error> for Fault {
    fn from(error: object_store::Error) -> Self {
        if let Some(own) = causes(&error).find_map(|cause| cause.downcast_ref::<Self>()) {
            return own.clone();
        }
        let cause = causes(&error).last().map(ToString::to_string).unwrap_or_default();
        // S3 can report a fault in the body of a 200 answer.
        if cause.contains("<Error>") {
            Self::passing("the server failed in mid-request")
        } else {
            Self::fatal(cause)
        }
    }
}

/// Never of a kind that the archive reader takes for a bad archive.
impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        let kind = match fault.status {
            _ if fault.is_missing() => io::ErrorKind::NotFound,
            Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                io::ErrorKind::PermissionDenied
            }
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, fault.message)
    }
}

/// Counts the tries that have failed in a row.
#[derive(Default)]
pub(super) struct Backoff(u32);

impl Backoff {
    /// Pauses before the next try, or gives the fault back if there is to be none.
    pub async fn after(&mut self, mut fault: Fault) -> Result<()> {
        let Some(least) = fault.retry_after else { return Err(fault) };
        if self.0 >= Access::current().retries {
            fault.message += &format!("; gave up after try {}", self.0 + 1);
            fault.retry_after = None;
            return Err(fault);
        }
        // Jitter keeps the workers of a cluster from coming back together.
        let pause = (FIRST_PAUSE * (1 << self.0.min(16))).min(LONGEST_PAUSE);
        let pause = pause.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.0 += 1;
        tokio::time::sleep(pause.max(least.min(LONGEST_PAUSE))).await;
        Ok(())
    }
}

pub(super) async fn retried<T, F>(request: impl Fn() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    let mut backoff = Backoff::default();
    loop {
        match request().await {
            Ok(answer) => return Ok(answer),
            Err(fault) => backoff.after(fault).await?,
        }
    }
}

/// Gives a step the timeout, and more if it has `sent` bytes to upload first.
pub(super) async fn timed<T, E: Into<Fault>>(
    sent: usize,
    step: impl Future<Output = std::result::Result<T, E>>,
) -> Result<T> {
    const SLOWEST_UPLOAD: usize = 64 << 10;
    let limit = Access::current().timeout + Duration::from_secs((sent / SLOWEST_UPLOAD) as u64);
    match tokio::time::timeout(limit, step).await {
        Ok(result) => result.map_err(Into::into),
        Err(_) => Err(Fault::passing(format_args!("timed out after {} s", limit.as_secs()))),
    }
}
