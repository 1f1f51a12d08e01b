//! Takes an input's captures to its tables, until they end or the run is stopped.

use super::tables::Tables;
use std::io;
use warcset_captures::{
    Settings,
    read::{Capture, Captures, Item, Mapped, map_in_order},
};
use warcset_store::{Output, Result};

/// How often idle threads are looked for: a thousand rows dwarf a join, and take under 2 MB.
const ITEMS_IN_A_ROUND: usize = 1024;

/// What the thread that reads an input knows of the run.
pub(super) trait Lane {
    /// Hears how many more bytes are read, and gives false if the run is to stop.
    fn go_on(&mut self, bytes: u64) -> bool;
    fn has_idle_threads(&self) -> bool;
}

/// Each method gives false if it was stopped.
pub(super) struct Sink<'a> {
    pub tables: &'a mut Tables,
    pub output: &'a Output,
    pub lane: &'a mut dyn Lane,
}

impl Sink<'_> {
    pub fn read(&mut self, captures: Captures) -> Result<bool> {
        let mut rows = captures.in_columns();
        let is_whole = self.write(&mut rows, Tables::rows)?;
        self.tables.counts.records = rows.records();
        Ok(is_whole)
    }

    pub fn read_with_text(&mut self, captures: Captures, settings: &Settings) -> Result<bool> {
        let mut resolved = captures.in_context();
        let mut items = resolved.by_ref().peekable();
        let rows = |capture: Capture| Box::new((capture.text_row(settings), capture.into_row()));
        let alone = |item| match item {
            Item::Capture(capture) => Mapped::Capture(rows(*capture)),
            Item::Damage(name, damage) => Mapped::Damage(name, damage),
            Item::Progress(bytes) => Mapped::Progress(bytes),
        };
        while items.peek().is_some() {
            // Sharing takes a batch's memory, which is wasted while each thread has an input.
            let round = items.by_ref().take(ITEMS_IN_A_ROUND);
            let round: Box<dyn Iterator<Item = _>> = match self.lane.has_idle_threads() {
                true => Box::new(map_in_order(round, rows)),
                false => Box::new(round.map(|item| item.map(alone))),
            };
            if !self.write(round, |tables, rows| tables.capture(&rows.1, rows.0.as_ref()))? {
                return Ok(false);
            }
        }
        self.tables.counts.records = resolved.records();
        Ok(true)
    }

    fn write<T>(
        &mut self,
        items: impl Iterator<Item = Result<Mapped<T>>>,
        add: impl Fn(&mut Tables, T) -> io::Result<()>,
    ) -> Result<bool> {
        for item in items {
            let mut bytes = 0;
            let written = match item? {
                Mapped::Capture(rows) => add(self.tables, rows),
                Mapped::Damage(name, damage) => {
                    let stretch = (damage.offset, damage.length);
                    self.tables.problem(name, damage.kind.name(), damage.message, stretch)
                }
                Mapped::Progress(more) => {
                    bytes = more;
                    Ok(())
                }
            };
            written.map_err(self.output.error())?;
            if !self.lane.go_on(bytes) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
