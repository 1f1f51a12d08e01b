//! A remote object as a [`Source`]: a bounded cache of extents, which reads ahead of a scan.
//!
//! A seek fetches little more than it asks for. Reading on earns a stream: one long request, whose
//! body is cut into extents as the scan nears them. Between extents, TCP holds the server back.

use crate::remote::{
    fault::{Fault, Result},
    streak::{MIB, Streak},
    sync::lock,
    transfer::{Endpoint, Transfer, Version},
};
use bytes::Bytes;
use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use std::{
    collections::BTreeMap,
    io,
    ops::Range,
    sync::{Arc, Mutex, OnceLock, atomic::Ordering},
};
use tokio::{sync::oneshot, task::AbortHandle};
use warcset_archive::Source;

// These weigh requests against wasted bytes and memory. They are judgements, checked by the
// counts in tests/remote and by scripts/speed/benchmark_http.py.
/// Holds most single records.
const SMALLEST_REQUEST: u64 = 64 << 10;
/// Of those that are not streams.
const LARGEST_REQUEST: u64 = 4 * MIB;
/// Until a stream is earned, a request is for this many times what has been read in a row.
const GROWTH: u64 = 4;
/// A reader waits for a whole extent.
const STREAMED_EXTENT: u64 = MIB;
/// About a tenth of a second's work for a thread.
const AHEAD_PER_THREAD: u64 = 12 * MIB;
/// The length of a stream where several run at once. One connection to S3 feeds about one core.
const STRIPE: u64 = 16 * MIB;

type Pending = Shared<BoxFuture<'static, Result<Bytes>>>;

/// Some bytes, arrived or not.
struct Extent {
    end: u64,
    bytes: Pending,
    last_use: u64,
    task: AbortHandle,
}

/// The rest of a request, which each extent hands to the next.
struct Stream {
    rest: Range<u64>,
    transfer: BoxFuture<'static, Result<Transfer>>,
}

#[derive(Default)]
struct Cache {
    /// By start. They do not overlap.
    extents: BTreeMap<u64, Extent>,
    stream: Option<Stream>,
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

pub struct Ranges {
    endpoint: Arc<dyn Endpoint>,
    version: Version,
    cache: Mutex<Cache>,
    /// Kept, so that retries which have run out are not gone through again by every worker.
    fault: OnceLock<Fault>,
}

impl Ranges {
    pub fn new(endpoint: Arc<dyn Endpoint>, version: Version) -> Self {
        endpoint.network().open_sources.fetch_add(1, Ordering::Relaxed);
        Self { endpoint, version, cache: Mutex::default(), fault: OnceLock::new() }
    }

    fn request(&self, range: Range<u64>) -> Stream {
        let transfer = Transfer::new(self.endpoint.clone(), self.version.clone(), range.clone());
        Stream { rest: range, transfer: async { Ok(transfer) }.boxed() }
    }

    /// Starts to fetch a stream's bytes up to `end`, and gives what is left of it.
    fn cut(&self, stream: Stream, end: u64) -> Result<(Extent, Option<Stream>)> {
        let length = (end - stream.rest.start) as usize;
        let (hand_on, handed) = oneshot::channel();
        let fetch = async move {
            let mut transfer = stream.transfer.await?;
            let mut all = Vec::with_capacity(length);
            while all.len() < length {
                all.extend_from_slice(&transfer.next(length - all.len()).await?);
            }
            Ok::<_, Fault>((Bytes::from(all), transfer))
        };
        let task = self.endpoint.network().runtime.get()?.spawn(fetch.map(|fetched| {
            let bytes = fetched.as_ref().map(|(bytes, _)| bytes.clone()).map_err(Fault::clone);
            // If nobody wants the rest, its connection closes.
            let _ = hand_on.send(fetched.map(|(_, transfer)| transfer));
            bytes
        }));
        let abort = task.abort_handle();
        let bytes = task.map(|joined| joined.map_err(Fault::fatal)?).boxed().shared();
        let transfer = handed.map(|handed| handed.map_err(Fault::fatal)?).boxed();
        let rest = Stream { rest: end..stream.rest.end, transfer };
        Ok((
            Extent { end, bytes, last_use: 0, task: abort },
            Some(rest).filter(|s| !s.rest.is_empty()),
        ))
    }

    /// Asks for what is missing of `read` and ahead of it, and gives the extents that cover it.
    fn cover(&self, read: Range<u64>) -> Result<Vec<(u64, Pending)>> {
        let open_sources = self.endpoint.network().open_sources.load(Ordering::Relaxed);
        let threads = (rayon::current_num_threads() as u64).div_ceil(open_sources);
        let spread = (2 * threads + 4) * MIB;
        let is_striped = threads > 1 && self.endpoint.welcomes_parallel_reads();
        let cache = &mut *lock(&self.cache);
        let ahead = cache.streak.note(&read, spread).min(threads * AHEAD_PER_THREAD);
        let until = if ahead > 0 { cache.streak.frontier + ahead } else { read.end };
        cache.clock += 1;
        // A worker that is a little ahead of the stream waits for it, as others need the gap.
        let stream_at = cache.stream.as_ref().map(|stream| stream.rest.start);
        let first = stream_at.filter(|&at| at < read.start && read.start <= at + spread);
        let first = first.unwrap_or(read.start);
        let (mut at, mut covering, mut has_grown) = (first, Vec::new(), false);
        while at < until.min(self.version.size) {
            let before = cache.extents.range_mut(..=at).next_back();
            if let Some((&start, extent)) = before.filter(|(_, extent)| extent.end > at) {
                extent.last_use = cache.clock;
                let is_read = at < read.end && extent.end > read.start;
                covering.extend(is_read.then(|| (start, extent.bytes.clone())));
                at = extent.end;
                continue;
            }
            let next = cache.extents.range(at..).next().map_or(self.version.size, |next| *next.0);
            let stream = cache.stream.take_if(|stream| stream.rest.start == at).or_else(|| {
                let end = if is_striped { next.min(at + STRIPE) } else { next };
                (ahead > 0 && end - at > LARGEST_REQUEST).then(|| self.request(at..end))
            });
            let extent = match stream {
                Some(stream) => {
                    let end = next.min(stream.rest.end).min(at + STREAMED_EXTENT);
                    let extent;
                    (extent, cache.stream) = self.cut(stream, end)?;
                    extent
                }
                None => {
                    let earned = GROWTH * cache.streak.credit.saturating_sub(read.end - read.start);
                    let size = (until - at).max(earned).clamp(SMALLEST_REQUEST, LARGEST_REQUEST);
                    let end = next.min(at + size);
                    self.cut(self.request(at..end), end)?.0
                }
            };
            cache.extents.insert(at, extent);
            has_grown = true;
        }
        if has_grown {
            cache.evict(first..at, spread);
        }
        Ok(covering)
    }

    fn read(&self, mut buffer: &mut [u8], mut offset: u64) -> Result<()> {
        for (start, pending) in self.cover(offset..offset + buffer.len() as u64)? {
            let arrived = pending.peek().cloned();
            let bytes = arrived.unwrap_or_else(|| self.endpoint.network().wait(pending))?;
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
        let network = self.endpoint.network();
        network.open_sources.fetch_sub(1, Ordering::Relaxed);
        let extents = &lock(&self.cache).extents;
        // Without extents there may be no runtime yet, and after a fork its tasks are not ours.
        if !extents.is_empty() && network.runtime.get().is_ok() {
            extents.values().for_each(|extent| extent.task.abort());
        }
    }
}

#[cfg(test)]
mod tests;
