//! The threads that move bytes. They start at the first request.

use crate::remote::fault::{Fault, Result};
use std::{mem, process, sync::OnceLock, thread};
use tokio::runtime::{Builder, Runtime};

/// Moving a byte costs under a fifth of scanning it, as `scripts/speed/benchmark_http.py` shows.
const CORES_PER_THREAD: usize = 4;

/// With the process that started them.
#[derive(Default)]
pub struct LazyRuntime(OnceLock<(Result<Runtime>, u32)>);

impl LazyRuntime {
    pub fn get(&self) -> Result<&Runtime> {
        let (runtime, owner) = self.0.get_or_init(|| {
            let cores = thread::available_parallelism().map_or(1, usize::from);
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(cores.div_ceil(CORES_PER_THREAD)).thread_name("warcset-storage");
            (builder.enable_all().build().map_err(Fault::fatal), process::id())
        });
        match *owner == process::id() {
            true => runtime.as_ref().map_err(Fault::clone),
            false => Err(Fault::fatal("this URL was opened before a fork; open it again")),
        }
    }
}

impl Drop for LazyRuntime {
    fn drop(&mut self) {
        match self.0.take() {
            // A plain drop waits for the threads, and this may be one of them.
            Some((Ok(runtime), owner)) if owner == process::id() => runtime.shutdown_background(),
            // A forked child has none of the threads, and shares their descriptors with its parent.
            inherited => mem::forget(inherited),
        }
    }
}
