//! A remote object as a [`Source`]: a bounded cache of ranges, which reads ahead of a scan.
//!
//! A seek fetches little more than it asks for. Read-ahead is earned by reading on, so that
//! looking up one record, or a few that lie far apart, stays cheap.

use super::{Fault, Object, Result, lock, object::Version, runtime, wait};
use bytes::Bytes;
use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use std::{
    collections::BTreeMap,
    io,
    ops::Range,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};
use tokio::task::AbortHandle;
use warcset_archive::Source;

const MIB: u64 = 1 << 20;
const SMALLEST_REQUEST: u64 = 64 << 10;
const LARGEST_REQUEST: u64 = 4 * MIB;
/// How much must be read in a row before anything is read ahead.
const WARM_UP: u64 = MIB;
const AHEAD_PER_THREAD: u64 = 3 * LARGEST_REQUEST;
const MOST_AHEAD: u64 = 32 * LARGEST_REQUEST;

/// Open sources, which share the threads and so the memory.
static OPEN: AtomicU64 = AtomicU64::new(0);

type Pending = Shared<BoxFuture<'static, Result<Bytes>>>;

/// One request's bytes, arrived or not.
struct Extent {
    end: u64,
    bytes: Pending,
    last_use: u64,
    request: AbortHandle,
}

/// Where reading has got to, and how steadily.
#[derive(Default)]
struct Streak {
    start: u64,
    frontier: u64,
    /// Bytes read, less half of those jumped over.
    credit: u64,
}

impl Streak {
    /// Notes a read, and says how far past the frontier reading is likely to go on. Workers are
    /// up to `spread` bytes apart.
    fn note(&mut self, read: &Range<u64>, spread: u64) -> u64 {
        let cost = read.start.saturating_sub(self.frontier) / 2;
        if read.start + spread < self.frontier || cost > self.credit {
            *self = Self { start: read.start, frontier: read.start, credit: 0 };
        } else {
            self.credit -= cost;
        }
        self.start = self.start.min(read.start);
        self.frontier = self.frontier.max(read.end);
        self.credit = (self.credit + (read.end - read.start))
            .min(self.frontier - self.start)
            .min(WARM_UP + MOST_AHEAD);
        self.credit.saturating_sub(WARM_UP)
    }
}

/// How much to ask for at `at`. All before `wanted` is about to be read, by one worker or another.
fn request_size(wanted: u64, ahead: u64, at: u64) -> u64 {
    wanted.saturating_sub(at).max(ahead).clamp(SMALLEST_REQUEST, LARGEST_REQUEST)
}

#[derive(Default)]
struct Cache {
    /// By start. They do not overlap.
    extents: BTreeMap<u64, Extent>,
    streak: Streak,
    clock: u64,
}

impl Cache {
    /// Drops the least recently used extents outside `kept`, until those are within `budget`.
    fn evict(&mut self, kept: Range<u64>, budget: u64) {
        let mut others: Vec<_> = (self.extents.iter())
            .filter(|&(&start, extent)| extent.end <= kept.start || start >= kept.end)
            .map(|(&start, extent)| (extent.last_use, start, extent.end - start))
            .collect();
        others.sort_unstable();
        let mut held = 0;
        for (_, start, length) in others.into_iter().rev() {
            held += length;
            if held > budget {
                self.extents.remove(&start);
            }
        }
    }
}

pub(super) struct Ranges {
    object: Arc<Object>,
    version: Version,
    cache: Mutex<Cache>,
    /// Kept, so that retries which have run out are not gone through again by every worker.
    fault: OnceLock<Fault>,
}

impl Ranges {
    pub fn new(object: Arc<Object>, version: Version) -> Self {
        OPEN.fetch_add(1, Ordering::Relaxed);
        Self { object, version, cache: Mutex::default(), fault: OnceLock::new() }
    }

    fn request(&self, range: Range<u64>) -> Result<Extent> {
        let (object, version, end) = (self.object.clone(), self.version.clone(), range.end);
        let task = runtime()?.spawn(async move {
            let mut all = Vec::with_capacity((range.end - range.start) as usize);
            let keep = |bytes: &[u8]| {
                all.extend_from_slice(bytes);
                Ok(())
            };
            object.read(&version, range, keep).await?;
            Ok(Bytes::from(all))
        });
        let request = task.abort_handle();
        let bytes = task.map(|joined| joined.map_err(Fault::fatal)?).boxed().shared();
        Ok(Extent { end, bytes, last_use: 0, request })
    }

    /// Asks for what is missing of `read` and ahead of it, and gives the extents that cover it.
    fn cover(&self, read: Range<u64>) -> Result<Vec<(u64, Pending)>> {
        let threads = (rayon::current_num_threads() as u64).div_ceil(OPEN.load(Ordering::Relaxed));
        let spread = (2 * threads + 4) * MIB;
        let cache = &mut *lock(&self.cache);
        let ahead = cache.streak.note(&read, spread).min(threads * AHEAD_PER_THREAD);
        let until = if ahead > 0 { cache.streak.frontier + ahead } else { read.end };
        cache.clock += 1;
        let (mut at, mut covering, mut has_grown) = (read.start, Vec::new(), false);
        while at < until.min(self.version.size) {
            let before = cache.extents.range_mut(..=at).next_back();
            if let Some((&start, extent)) = before.filter(|(_, extent)| extent.end > at) {
                extent.last_use = cache.clock;
                covering.extend((at < read.end).then(|| (start, extent.bytes.clone())));
                at = extent.end;
                continue;
            }
            let next = cache.extents.range(at..).next().map_or(self.version.size, |next| *next.0);
            let end = next.min(at + request_size(until - ahead, ahead, at));
            if at >= read.end && end > until {
                break;
            }
            cache.extents.insert(at, self.request(at..end)?);
            has_grown = true;
        }
        if has_grown {
            cache.evict(read.start..at, spread);
        }
        Ok(covering)
    }

    fn read(&self, mut buffer: &mut [u8], mut offset: u64) -> Result<()> {
        for (start, pending) in self.cover(offset..offset + buffer.len() as u64)? {
            let bytes = pending.peek().cloned().unwrap_or_else(|| wait(pending))?;
            let bytes = &bytes[(offset - start) as usize..];
            let (filled, rest) = buffer.split_at_mut(bytes.len().min(buffer.len()));
            filled.copy_from_slice(&bytes[..filled.len()]);
            (buffer, offset) = (rest, offset + filled.len() as u64);
        }
        if buffer.is_empty() { Ok(()) } else { Err(Fault::fatal("read past the object's end")) }
    }
}

impl Source for Ranges {
    fn size(&self) -> u64 {
        self.version.size
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        // In pieces, so that a huge record is not held twice.
        let step = LARGEST_REQUEST as usize;
        for (piece, offset) in buffer.chunks_mut(step).zip((offset..).step_by(step)) {
            let read =
                self.fault.get().map_or_else(|| self.read(piece, offset), |f| Err(f.clone()));
            read.map_err(|fault| self.fault.get_or_init(|| fault).clone())?;
        }
        Ok(())
    }
}

impl Drop for Ranges {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, Ordering::Relaxed);
        lock(&self.cache).extents.values().for_each(|extent| extent.request.abort());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECE: u64 = 256 << 10;

    /// The most read-ahead that pieces at these offsets earn.
    fn earned(offsets: impl IntoIterator<Item = u64>) -> u64 {
        let mut streak = Streak::default();
        offsets.into_iter().map(|at| streak.note(&(at..at + PIECE), 8 * MIB)).max().unwrap()
    }

    #[test]
    fn a_scan_earns_read_ahead() {
        assert!(earned((0..60).map(|piece| piece * PIECE)) >= AHEAD_PER_THREAD);
        let two_workers = |pair: u64| {
            (0..4).flat_map(move |piece| [0, MIB].map(|at| pair * 2 * MIB + at + piece * PIECE))
        };
        assert!(earned((0..20).flat_map(two_workers)) >= AHEAD_PER_THREAD);
    }

    #[test]
    fn a_gap_between_workers_is_filled_in_large_requests() {
        assert_eq!(request_size(13 * MIB, 1, 4 * MIB), LARGEST_REQUEST);
        assert_eq!(request_size(13 * MIB, MIB, 13 * MIB), MIB);
        assert_eq!(request_size(100, 0, 0), SMALLEST_REQUEST);
    }

    #[test]
    fn seeks_earn_none() {
        assert_eq!(earned([0, 0, 0, 0, 0, 500 * MIB]), 0);
        assert_eq!(earned((0..100).map(|record| record * 2 * MIB)), 0);
    }
}
