//! What all requests of one storage share, and when they are tried again.

use crate::{
    access::Options,
    remote::{
        client,
        fault::{Fault, Result, Retry},
        hosts::{Hosts, PACE},
        runtime::LazyRuntime,
    },
};
use reqwest::Client;
use std::{
    sync::{OnceLock, atomic::AtomicU64},
    time::Duration,
};

/// After a broken connection, which is seldom the server's load. A refusal waits for [`PACE`].
const FIRST_PAUSE: Duration = Duration::from_millis(150);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Bytes a second. An upload has no answer until it is sent, so it gets time for this rate.
const SLOWEST_UPLOAD: usize = 64 << 10;

#[derive(Default)]
pub struct Network {
    pub options: Options,
    pub runtime: LazyRuntime,
    pub hosts: Hosts,
    /// Sources that are being read, which share the threads and so the memory.
    pub open_sources: AtomicU64,
    web_client: OnceLock<Result<Client>>,
}

impl Network {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn web_client(&self) -> Result<Client> {
        self.web_client.get_or_init(|| client::build(|builder| builder)).clone()
    }

    /// Blocks this thread until requests are done.
    pub fn wait<T>(&self, requests: impl Future<Output = Result<T>>) -> Result<T> {
        self.runtime.get()?.block_on(requests)
    }

    /// Gives a step the timeout, and more if it has `sent` bytes to upload first.
    pub async fn timed<T, E: Into<Fault>>(
        &self,
        sent: usize,
        step: impl Future<Output = Result<T, E>>,
    ) -> Result<T> {
        let upload = Duration::from_secs((sent / SLOWEST_UPLOAD) as u64);
        let limit = self.options.timeout.saturating_add(upload);
        match tokio::time::timeout(limit, step).await {
            Ok(result) => result.map_err(Into::into),
            Err(_) => Err(Fault::passing(format_args!("timed out after {} s", limit.as_secs()))),
        }
    }

    /// Pauses before the next try, or gives the fault back if there is to be none. `tries` have
    /// failed in a row, with this one.
    pub async fn back_off(&self, tries: u32, mut fault: Fault) -> Result<()> {
        if fault.retry == Retry::Never {
            return Err(fault);
        }
        if self.hosts.is_last_try(&fault, tries, self.options.retries) {
            fault.message += &format!("; gave up after try {tries}");
            fault.retry = Retry::Never;
            return Err(fault);
        }
        let first = if fault.status.is_some() { PACE } else { FIRST_PAUSE };
        let pause = (first * (1 << (tries - 1).min(16))).min(LONGEST_PAUSE);
        // Jitter keeps the workers of a cluster from coming back together.
        let pause = pause.mul_f64(1.0 + fastrand::f64() / 3.0);
        let host = fault.host.as_deref().unwrap_or("a request");
        log::info!("{host}: try {tries} failed: {fault}; retrying in {pause:.1?}");
        tokio::time::sleep(pause).await;
        Ok(())
    }

    pub async fn retried<T, F>(&self, request: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let mut tries = 0;
        loop {
            tries += 1;
            match request().await {
                Ok(answer) => return Ok(answer),
                Err(fault) => self.back_off(tries, fault).await?,
            }
        }
    }
}
