//! Reads some records of a part again.

use super::{Capture, Context, Keep};
use crate::{
    Settings,
    profile::{Position, charset_named},
};
use rayon::prelude::*;
use std::{io, ops::ControlFlow};
use warcset_archive::{Event, Events, Part, Record};
use warcset_tables::RecordRow;

/// For each thread, how many records are read before their results are handed over. Each may be
/// as large as the payload limit.
const BATCH: usize = 16;
/// Of records that can only be reached in order, a batch holds no more than this.
const BATCH_BYTES: usize = 8 << 20;

/// The record at `offset`, if one starts there.
pub fn record_at(part: &Part, offset: u64) -> io::Result<Option<Record<'static>>> {
    let mut found = None;
    part.read_from(
        offset,
        |record| record.to_static(),
        |event| match event {
            Event::Record { index: 0, value, .. } => {
                found = Some(value);
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        },
    )?;
    Ok(found)
}

/// The error for a record that is no longer where it was.
pub fn changed() -> io::Error {
    io::Error::other("the file has changed since it was read")
}

/// Records to read again, each with what the caller wants to remember of it.
pub struct Reread<W> {
    part: Part,
    /// Sorted by index. Each is taken as it is read.
    wanted: Vec<(Position, Option<W>)>,
    done: usize,
    /// Records that share a member can only be reached from the start.
    in_order: Option<Events<Record<'static>>>,
    /// The records before this index may have passed.
    reached: u64,
}

impl<W: Send> Reread<W> {
    /// Reads nothing yet.
    pub fn new(part: &Part, wanted: impl IntoIterator<Item = (Position, W)>) -> Self {
        let mut new =
            Self { part: part.clone(), wanted: Vec::new(), done: 0, in_order: None, reached: 0 };
        new.want(wanted);
        new
    }

    /// Replaces what is wanted, each position once. Reading in order goes on where it can.
    pub fn want(&mut self, wanted: impl IntoIterator<Item = (Position, W)>) {
        self.wanted = Vec::from_iter(wanted.into_iter().map(|(at, it)| (at, Some(it))));
        self.wanted.sort_by_key(|wanted| wanted.0);
        self.done = 0;
        if self.wanted.iter().all(|wanted| wanted.0.offset.is_some()) {
            self.in_order = None;
        } else if self.in_order.is_none() || self.wanted[0].0.index < self.reached {
            self.in_order = Some(self.part.events(|record: &Record| record.to_static()));
            self.reached = 0;
        }
    }

    /// What `map` makes of the next few records, on the current pool. Empty at the end.
    pub fn next_batch<T: Send>(
        &mut self,
        map: impl Fn(W, &Record) -> T + Sync,
    ) -> io::Result<Vec<T>> {
        let size = (BATCH * rayon::current_num_threads()).min(self.wanted.len() - self.done);
        let Some(events) = &mut self.in_order else {
            let batch = &mut self.wanted[self.done..][..size];
            self.done += size;
            let read = |(position, wanted): &mut (Position, Option<W>)| {
                let record = record_at(&self.part, position.offset.unwrap_or(0))?;
                wanted.take().zip(record).map(|(it, record)| map(it, &record)).ok_or_else(changed)
            };
            return batch.par_iter_mut().map(read).collect();
        };
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < size && bytes < BATCH_BYTES {
            let Event::Record { index, value, .. } = events.next().ok_or_else(changed)?? else {
                continue;
            };
            self.reached = self.reached.max(index + 1);
            let found = self.wanted.binary_search_by_key(&index, |wanted| wanted.0.index);
            if let Some(wanted) = found.ok().and_then(|at| self.wanted[at].1.take()) {
                bytes += value.block().len();
                batch.push((wanted, value));
            }
        }
        self.done += batch.len();
        Ok(batch.into_par_iter().map(|(wanted, record)| map(wanted, &record)).collect())
    }
}

impl Capture {
    /// A record read again, with its payload and with the `charset` that its row has.
    pub fn of_row(record: &Record, row: &RecordRow, settings: &Settings) -> Self {
        let context = Context { imposed: charset_named(&row.charset), ..Context::of_row(row) };
        Self::of_record(record, row.warc_filename.clone(), &context, settings, Keep::Payloads)
            .at_index(row.warc_record_index.cast_unsigned())
    }
}
