//! From an archive's records to decided captures.
//!
//! Most captures are final once their record is read. Request and metadata records are joined to
//! them as they pass. Those that a referrer or the rest of their site could change are set aside,
//! and finished when the input ends.

mod aside;
mod capture;
mod host;
mod inherit;
mod neighbours;
mod reread;
mod row;

pub use aside::LINKS_OVER_LIMIT;
pub(crate) use capture::Context;
pub use capture::Decided;
pub(crate) use reread::record_at;

use crate::{Error, Result, Settings};
use aside::Aside;
use neighbours::{Neighbour, Neighbours, Seen};
use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};
use warcset_archive::{Archive, Damage, Event, Part, Record};
use warcset_tables::RecordRow;

/// A capture's final row, and what the caller derived from it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Capture<T> {
    /// Its row of `records`.
    pub row: RecordRow,
    /// `None` if the row was not wanted.
    pub value: Option<T>,
}

/// What [`decide`] reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Found<T> {
    /// A capture. Their order is the same for any number of threads, but is not the file's.
    Capture(Box<Capture<T>>),
    /// Damage, with the `warc_filename` that it is in.
    Damage(Arc<str>, Damage),
    /// This many more bytes of the input have been read.
    Progress(u64),
}

/// Decides every capture of an archive on the current rayon pool, and gives the number of records.
///
/// `derive` runs on any thread, for the rows that `wants` accepts, and sees the answer that the
/// row has. `wants` is asked before the row's index and neighbours are known.
pub fn decide<T: Send>(
    archive: &Archive,
    name: &str,
    settings: &Settings,
    wants: impl Fn(&RecordRow) -> bool + Sync,
    derive: impl Fn(&Decided) -> T + Sync,
    mut sink: impl FnMut(Found<T>) -> Result<()> + Send,
) -> Result<u64> {
    for damage in archive.damage() {
        sink(Found::Damage(name.into(), damage.clone()))?;
    }
    let job = |part| Job {
        part,
        name: part_name(name, part).into(),
        settings,
        wants: &wants,
        derive: &derive,
    };
    archive.parts().iter().map(|part| job(part).run(&mut sink)).sum()
}

pub(crate) fn part_name(input: &str, part: &Part) -> String {
    part.name().map_or_else(|| input.to_owned(), |member| format!("{input}#{member}"))
}

pub(crate) struct Job<'a, T> {
    pub part: &'a Part,
    pub name: Arc<str>,
    pub settings: &'a Settings,
    pub wants: &'a (dyn Fn(&RecordRow) -> bool + Sync),
    pub derive: &'a (dyn Fn(&Decided) -> T + Sync),
}

impl<T: Send> Job<'_, T> {
    pub fn run(&self, sink: &mut (dyn FnMut(Found<T>) -> Result<()> + Send)) -> Result<u64> {
        // Links cost more to find than all else on a modern crawl, so they are looked for only once
        // some capture is waiting for one. Pages read before that are read again.
        let needs_links = AtomicBool::new(false);
        let map = |record: &Record| match record.kind().is_capture() {
            true => Decided::with(record, &Context::default(), self.settings, |decided| {
                let standing = aside::Standing::of(
                    decided,
                    self.settings,
                    needs_links.load(Ordering::Relaxed),
                );
                Seen::capture(record, (self.capture(decided), standing))
            }),
            false => Neighbour::of(record),
        };
        let (mut neighbours, mut aside) = (Neighbours::default(), Aside::default());
        let (mut records, mut read, mut failure) = (0, 0, None);
        let mut handle = |event| match event {
            Event::Record { index, value, .. } => {
                records += 1;
                let Some((capture, standing)) = neighbours.push(index, value) else {
                    return Ok(());
                };
                let done = aside.take(capture, standing);
                if aside.needs_links() && !needs_links.load(Ordering::Relaxed) {
                    needs_links.store(true, Ordering::Relaxed);
                }
                done.map_or(Ok(()), |capture| sink(Found::Capture(capture)))
            }
            Event::Damage(damage) => sink(Found::Damage(self.name.clone(), damage)),
            Event::Progress(offset) if offset > read => {
                sink(Found::Progress(offset - std::mem::replace(&mut read, offset)))
            }
            _ => Ok(()),
        };
        let sink_events = |event| {
            failure = handle(event).err();
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.part.read(map, sink_events).map_err(Error::read(&self.name))?;
        failure.map_or(Ok(()), Err)?;
        for (capture, standing) in neighbours.finish() {
            aside
                .take(capture, standing)
                .map_or(Ok(()), |capture| sink(Found::Capture(capture)))?;
        }
        aside.finish(self, &mut |capture| sink(Found::Capture(capture)))?;
        Ok(records)
    }

    fn capture(&self, decided: &Decided) -> Box<Capture<T>> {
        let row = row::of(decided, self.name.clone(), self.settings);
        Box::new(Capture { value: (self.wants)(&row).then(|| (self.derive)(decided)), row })
    }
}
