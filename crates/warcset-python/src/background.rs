//! Work on other threads, while Python's own waits without the GIL and hears Ctrl-C.
//!
//! Each call has a pool of its own, as a global one would have no threads after a fork.

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    process,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

/// Too short for a person to notice after Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Work that takes longer is waiting for a server, or is far past making its tables.
const SETTLE_TIME: Duration = Duration::from_secs(2);

static POOLS: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());

fn pools() -> MutexGuard<'static, Vec<Weak<Pool>>> {
    POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads that run one job at a time.
pub struct Pool {
    threads: ThreadPool,
    is_busy: Arc<AtomicBool>,
    process: u32,
}

impl Pool {
    /// 0 is a thread for each core. The GIL keeps a fork from copying `POOLS` while it is locked.
    pub fn new(_: Python, threads: usize) -> PyResult<Arc<Self>> {
        let threads = (ThreadPoolBuilder::new().num_threads(threads).build())
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let pool = Arc::new(Self { threads, is_busy: Arc::default(), process: process::id() });
        let mut all = pools();
        all.retain(|pool| pool.strong_count() > 0);
        all.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        let (sender, receiver) = mpsc::channel();
        let is_busy = self.is_busy.clone();
        is_busy.store(true, Ordering::SeqCst);
        self.threads.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(work));
            is_busy.store(false, Ordering::SeqCst);
            // After a panic nothing is sent, which the waiter reports.
            let _ = result.map(|value| sender.send(value));
        });
        Job { receiver: Some(Mutex::new(receiver)), process: self.process }
    }
}

/// Lets work that runs ahead of open readers end. A child that is forked while a thread is making
/// one of the lazily built tables would wait for that thread for ever.
#[pyfunction]
pub fn settle(py: Python) {
    let mut open = Vec::from_iter(pools().iter().filter_map(Weak::upgrade));
    open.retain(|pool| pool.process == process::id());
    py.detach(|| {
        let started = Instant::now();
        for pool in open {
            let is_busy = || pool.is_busy.load(Ordering::SeqCst);
            while is_busy() && started.elapsed() < SETTLE_TIME {
                thread::sleep(Duration::from_millis(1));
            }
            if !is_busy() {
                pool.threads.broadcast(|_| while rayon::yield_now() == Some(Yield::Executed) {});
            }
        }
    });
}

/// A result to come.
pub struct Job<T> {
    receiver: Option<Mutex<Receiver<T>>>,
    process: u32,
}

impl<T: Send> Job<T> {
    /// Fails with what a signal's handler raises, and can then be called again.
    pub fn wait(&self, py: Python) -> PyResult<T> {
        loop {
            if let Some(value) = self.wait_for(py, SIGNAL_INTERVAL)? {
                return Ok(value);
            }
        }
    }

    /// The same, but gives `None` after `time`.
    pub fn wait_for(&self, py: Python, time: Duration) -> PyResult<Option<T>> {
        let Some(receiver) = self.receiver.as_ref().filter(|_| self.process == process::id())
        else {
            return Err(PyRuntimeError::new_err("this reader was opened before the fork"));
        };
        py.check_signals()?;
        let receive = || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time);
        match py.detach(receive) {
            Ok(value) => Ok(Some(value)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("an internal error; please report it"))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        // The result may own threads, which a forked child does not have and must not wait for.
        if self.process != process::id() {
            std::mem::forget(self.receiver.take());
        }
    }
}
