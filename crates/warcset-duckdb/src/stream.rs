//! The rows of several inputs, read ahead in bounded batches.
//!
//! A feeder keeps a thread of the query's pool, and takes one input at a time. The other threads
//! read ahead for it, so one large file and many small ones both fill the cores.

use crate::{Result, capi::guarded};
use arrow_array::{ArrayRef, LargeStringArray, RecordBatch};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant},
};
use warcset_captures::{
    Settings,
    context::InContext,
    read::{Capture, Captures, Item, Keep},
};
use warcset_jobs::inputs::Input;
use warcset_store::Error;
use warcset_tables::{RecordRow, Row, record_batch};

const BATCH_BYTES: usize = 4 << 20;
/// DuckDB sees a LIMIT only between batches, and in Python Ctrl-C only after fifty of them.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// The index of the column `text`.
const TEXT: usize = RecordRow::COLUMNS.len();

pub struct Request {
    pub settings: Settings,
    /// Indices into the columns of `records` and then `text`.
    pub columns: Vec<usize>,
    pub most_rows: usize,
    pub ignores_errors: bool,
}

struct Work {
    request: Request,
    inputs: Vec<Input>,
    taken: AtomicUsize,
    is_stopped: AtomicBool,
}

/// Where one of DuckDB's threads waits for a batch.
type Reply = Sender<Result<RecordBatch>>;

/// DuckDB's threads are served in turn. Were they to race for a lock, the one that listens for
/// Ctrl-C could lose for ever.
struct Queue(Mutex<Receiver<Reply>>);

impl Queue {
    /// Waits until it is asked for. False if it never will be.
    fn serve(&self, batch: Result<RecordBatch>) -> bool {
        let reply = self.0.lock().unwrap_or_else(PoisonError::into_inner).recv();
        reply.is_ok_and(|reply| reply.send(batch).is_ok())
    }
}

pub struct Stream {
    queue: Sender<Reply>,
    work: Arc<Work>,
    _pool: ThreadPool,
}

impl Stream {
    pub fn start(inputs: Vec<Input>, request: Request, threads: usize) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let queue = Arc::new(Queue(Mutex::new(receiver)));
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        let work = Arc::new(Work { request, inputs, taken: 0.into(), is_stopped: false.into() });
        for _ in 0..threads.min(work.inputs.len()) {
            let (work, queue) = (work.clone(), queue.clone());
            pool.spawn(move || {
                if let Err(error) = guarded(|| work.feed(&queue)) {
                    queue.serve(Err(error));
                    work.is_stopped.store(true, Relaxed);
                }
            });
        }
        Ok(Self { queue: sender, work, _pool: pool })
    }

    pub fn next(&self) -> Result<Option<RecordBatch>> {
        let (reply, batch) = mpsc::channel();
        // The queue, and each reply in it, is dropped with the last feeder.
        self.queue.send(reply).ok().and_then(|()| batch.recv().ok()).transpose()
    }
}

impl Drop for Stream {
    /// The feeders are not waited for, as one may be waiting for a server.
    fn drop(&mut self) {
        self.work.is_stopped.store(true, Relaxed);
    }
}

/// A batch that was slow in coming counts as the many that its time would have given.
fn pieces(batch: &RecordBatch, time: Duration) -> impl Iterator<Item = RecordBatch> {
    let (rows, count) = (batch.num_rows(), time.div_duration_f32(BATCH_TIME) as usize);
    let size = rows.div_ceil(count.max(1));
    (0..rows).step_by(size).map(move |start| batch.slice(start, size.min(rows - start)))
}

impl Work {
    fn feed(&self, queue: &Queue) -> Result<()> {
        let (settings, wants_text) = (&self.request.settings, self.request.columns.contains(&TEXT));
        let keep = if wants_text { Keep::Texts } else { Keep::Nothing };
        while !self.is_stopped.load(Relaxed)
            && let Some(input) = self.inputs.get(self.taken.fetch_add(1, Relaxed))
        {
            let mut items = match input.open(settings) {
                Ok(archive) => Captures::new(&archive, &input.name, settings, keep).in_context(),
                Err(error) => {
                    self.tolerate(Error::read(&input.name)(error))?;
                    continue;
                }
            };
            let mut started = Instant::now();
            while let Some(batch) = self.next_batch(&mut items)? {
                if !pieces(&batch, started.elapsed()).all(|piece| queue.serve(Ok(piece))) {
                    return Ok(());
                }
                started = Instant::now();
            }
        }
        Ok(())
    }

    fn tolerate(&self, fault: impl std::fmt::Display) -> Result<()> {
        match self.request.ignores_errors {
            true => Ok(()),
            false => Err(format!("{fault}; ignore_errors := true reads on").into()),
        }
    }

    fn next_batch(&self, items: &mut InContext) -> Result<Option<RecordBatch>> {
        let (mut captures, mut bytes, started) = (Vec::new(), 0, Instant::now());
        while captures.len() < self.request.most_rows
            && bytes < BATCH_BYTES
            && (captures.is_empty() || started.elapsed() < BATCH_TIME)
            && !self.is_stopped.load(Relaxed)
            && let Some(item) = items.next()
        {
            match item {
                Ok(Item::Capture(capture)) => {
                    bytes += capture.heap_bytes();
                    captures.push(*capture);
                }
                Ok(Item::Damage(name, damage)) => {
                    let (kind, offset, length) = (damage.kind.name(), damage.offset, damage.length);
                    let message = damage.message;
                    self.tolerate(format!(
                        "{name}: {message} ({kind}, {length} bytes at {offset})"
                    ))?;
                }
                Ok(Item::Progress(_)) => {}
                Err(error) => self.tolerate(error)?,
            }
        }
        (!captures.is_empty()).then(|| self.batch(captures)).transpose()
    }

    fn batch(&self, captures: Vec<Capture>) -> Result<RecordBatch> {
        let Request { settings, columns, .. } = &self.request;
        let text = |capture: &Capture| capture.table_text(settings);
        let texts: Vec<_> = match columns.contains(&TEXT) {
            true => captures.par_iter().map(text).collect(),
            false => Vec::new(),
        };
        let texts: ArrayRef = Arc::new(LargeStringArray::from(texts));
        let rows = record_batch(&Vec::from_iter(captures.into_iter().map(Capture::into_row)))?;
        let column = |&index: &usize| match index {
            TEXT => ("text", texts.clone()),
            _ => (RecordRow::COLUMNS[index].name, rows.column(index).clone()),
        };
        Ok(RecordBatch::try_from_iter(columns.iter().map(column))?)
    }
}
