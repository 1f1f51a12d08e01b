//! HTTP and S3. Nothing here is started until a URL is used.

mod address;
mod fault;
mod object;
mod ranges;
mod s3;
mod web;

pub(crate) use address::Address;
pub(crate) use fault::{Fault, Result};
pub(crate) use object::Object;
pub(crate) use s3::{Bucket, Head};

use std::{
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::runtime::{Builder, Runtime};

/// How this process reaches URLs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Access {
    /// Requests to S3 go unsigned.
    pub anonymous: bool,
    /// Without keys, the machine's or container's metadata service may be asked for some.
    pub instance_metadata: bool,
    /// How often a request that brings nothing is tried again.
    pub retries: u32,
    /// How long a server may stay silent.
    pub timeout: Duration,
}

static ACCESS: Mutex<Access> = Mutex::new(Access::DEFAULT);

impl Access {
    /// What holds until [`apply`](Self::apply) is called.
    pub const DEFAULT: Self = Self {
        anonymous: false,
        instance_metadata: false,
        retries: 7,
        timeout: Duration::from_secs(30),
    };

    /// Sets it for the whole process. Call it before the first URL is used.
    pub fn apply(self) {
        *lock(&ACCESS) = self;
    }

    fn current() -> Self {
        *lock(&ACCESS)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The threads that move bytes. One keeps several workers fed.
fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<Result<Runtime>> = LazyLock::new(|| {
        (Builder::new_multi_thread().worker_threads(rayon::current_num_threads().div_ceil(4)))
            .enable_all()
            .build()
            .map_err(Fault::fatal)
    });
    RUNTIME.as_ref().map_err(Fault::clone)
}

/// Blocks this thread until requests are done.
pub(crate) fn wait<T>(requests: impl Future<Output = Result<T>>) -> Result<T> {
    runtime()?.block_on(requests)
}
