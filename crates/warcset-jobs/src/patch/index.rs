//! A new index, in which each fixed capture's line points to its fix. So no order is relied on.

use super::{
    ledger::{Summary, sorter, sorting},
    lines::{Index, place_of_line, place_of_row},
    stale::Stale,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::HashSet,
    io::{self, Write},
};
use warcset_archive::{
    cdx::{Line, Parser, Pointer},
    writer as warc,
};
use warcset_store::{Error, Result, sorter::Sorter};
use warcset_tables::RecordRow;

#[derive(Serialize, Deserialize)]
enum Side {
    /// With the words that name its capture.
    Fix(Pointer, String),
    Line(Vec<u8>),
}

/// The fixes, by where their captures are. All but a hash of each waits on disk.
pub(super) struct Moves {
    places: HashSet<u64>,
    /// At one place, a fix is added before any line.
    join: Sorter<Option<u64>, Side>,
}

impl Moves {
    pub fn new() -> Self {
        Self { places: HashSet::new(), join: sorter() }
    }

    pub fn add(&mut self, row: &RecordRow, fix: Pointer) -> io::Result<()> {
        let (url, date) =
            (row.url.as_deref().unwrap_or_default(), warc::date(row.fetch_time.map(|it| it.0)));
        let place = place_of_row(row);
        self.places.extend(place);
        self.join.push(place, &Side::Fix(fix, format!("{url} at {date}, in {}", row.warc_filename)))
    }

    /// Writes the lines of `old`, sorted, and names each fix that matches none.
    pub fn rewrite(
        self,
        old: &Index,
        stale: &Stale,
        (new, name): (&mut dyn Write, &str),
        summary: &mut Summary,
        unmatched: &mut dyn FnMut(&str),
    ) -> Result<()> {
        let Self { places, mut join } = self;
        let (mut sorted, mut parser, mut legend) = (sorter(), Parser::default(), None);
        stale.restore(old, |bytes, line: Option<Line>| match line {
            Some(line) => match place_of_line(&line).filter(|place| places.contains(place)) {
                Some(place) => join.push(Some(place), &Side::Line(bytes.to_vec())).map_err(sorting),
                None => sorted.push(bytes.to_vec(), &()).map_err(sorting),
            },
            None => {
                let own = bytes.trim_ascii();
                if own.starts_with(b"CDX") && *legend.get_or_insert_with(|| own.to_vec()) != own {
                    let cause = "its lines have several layouts; rewrite each index by itself";
                    return Err(Error::Usage(format!("{}: {cause}", old.name)));
                }
                let _ = parser.line(bytes);
                new.write_all(bytes).map_err(Error::output(name))
            }
        })?;

        let join = join.finish().map_err(sorting)?;
        let mut join = join.cursor().map_err(sorting)?;
        while let Some(&place) = join.peek() {
            let (mut fixes, mut is_matched) = (Vec::new(), false);
            while let Some((_, side)) = join.pop_if(|&own| own == place).map_err(sorting)? {
                match (side, fixes.first()) {
                    (Side::Fix(_, capture), _) if place.is_none() => {
                        summary.without_line += 1;
                        unmatched(&capture);
                    }
                    (Side::Fix(fix, capture), _) => fixes.push((fix, capture)),
                    (Side::Line(bytes), fix) => {
                        let line = parser.line(&bytes).ok().flatten().zip(fix);
                        let moved = line.map(|(line, (fix, _))| line.pointing_to(fix));
                        is_matched |= moved.is_some();
                        summary.lines_replaced += u64::from(moved.is_some());
                        sorted.push(moved.unwrap_or(bytes), &()).map_err(sorting)?;
                    }
                }
            }
            for (_, capture) in fixes.iter().filter(|_| !is_matched) {
                summary.without_line += 1;
                unmatched(capture);
            }
        }

        let sorted = sorted.finish().map_err(sorting)?;
        let mut lines = sorted.cursor().map_err(sorting)?;
        while let Some((line, ())) = lines.pop().map_err(sorting)? {
            new.write_all(&line).map_err(Error::output(name))?;
        }
        Ok(())
    }
}
