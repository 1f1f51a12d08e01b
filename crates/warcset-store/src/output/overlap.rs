//! Waiting for several syncs or uploads at once.

use std::{io, panic::resume_unwind, thread};

/// A journalling file system serves all syncs that are waiting with one write, and S3's latency
/// is per request. The threads only wait, so their number need not follow the cores'.
const THREADS: usize = 16;

pub(super) fn overlap<T: Sync>(
    items: &[T],
    wait: impl Fn(&T) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let mut shares = items.chunks(items.len().div_ceil(THREADS).max(1));
    let work = |share: &[T]| share.iter().try_for_each(&wait);
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let start = |share| thread::Builder::new().spawn_scoped(scope, move || work(share));
        let others = shares.map(start).collect::<io::Result<Vec<_>>>()?;
        work(own)?;
        others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|p| resume_unwind(p)))
    })
}
