//! Points the lines of an earlier patch back to their captures, which the tables have.

use super::{
    ledger::{sorter, sorting},
    lines::{Index, base_name, moment_of_line, moment_of_row, place_of_line, place_of_row},
};
use crate::{
    find::Collection,
    garbled::{self, Fate, Policy},
};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use warcset_archive::cdx::{Line, Parser, Pointer};
use warcset_captures::context::originals::{is_fix, is_revisit};
use warcset_store::{Error, Result};
use warcset_tables::RecordRow;

pub(super) struct Stale<'a> {
    pub collection: &'a Collection,
    /// The base names of earlier patches.
    pub names: HashSet<&'a str>,
}

/// What there is at the URL and second of a stale line.
#[derive(Serialize, Deserialize)]
enum Clue {
    /// With its fix's offset. Fixes are written in the order of their captures.
    Stale(Option<u64>, Vec<u8>),
    /// The place of a capture that has a line of its own.
    Indexed(Option<u64>),
    Capture {
        place: u64,
        is_sound: bool,
        pointer: Pointer,
    },
}

fn capture(row: &RecordRow) -> Option<Clue> {
    let mime =
        if is_revisit(row) { Some("warc/revisit") } else { row.content_mime_type.as_deref() };
    let labelled = |it: &str| if it.contains(':') { it.into() } else { format!("sha1:{it}") };
    let pointer = Pointer {
        file: base_name(&row.warc_filename).into(),
        offset: row.warc_record_offset?.cast_unsigned(),
        length: row.warc_record_length?.cast_unsigned(),
        mime: mime.unwrap_or("unk").into(),
        digest: row.content_digest.as_deref().map(labelled),
        record_digest: None,
    };
    let is_sound = garbled::fate(row, Policy::default()) == Fate::Sound;
    Some(Clue::Capture { place: place_of_row(row)?, is_sound, pointer })
}

impl Stale<'_> {
    fn has(&self, line: &Line) -> bool {
        line.file().is_some_and(|file| self.names.contains(base_name(&file)))
    }

    /// Gives the lines as they were before any patch. One that an indexer added for a fix goes.
    pub fn restore(
        &self,
        index: &Index,
        mut emit: impl FnMut(&[u8], Option<Line>) -> Result<()>,
    ) -> Result<()> {
        let (mut clues, mut moments, mut parser) = (sorter(), HashSet::new(), Parser::default());
        index.each(|bytes, line| match line {
            Some(line) if self.has(&line) => {
                moments.insert(moment_of_line(&line));
                let clue = Clue::Stale(line.offset(), bytes.to_vec());
                clues.push(moment_of_line(&line), &clue).map_err(sorting)
            }
            Some(line) => emit(bytes, Some(line)),
            None => emit(bytes, parser.line(bytes).ok().flatten()),
        })?;
        if moments.is_empty() {
            return Ok(());
        }
        index.each(|_, line| {
            let Some(line) = line.filter(|line| !self.has(line)) else { return Ok(()) };
            let moment = Some(moment_of_line(&line)).filter(|it| moments.contains(it));
            moment.map_or(Ok(()), |it| {
                clues.push(it, &Clue::Indexed(place_of_line(&line))).map_err(sorting)
            })
        })?;
        self.collection.each_row(|row| {
            let moment =
                moment_of_row(&row).filter(|&it| moments.contains(&Some(it)) && !is_fix(&row));
            let clue = moment.and_then(|_| capture(&row));
            clue.map_or(Ok(()), |clue| clues.push(moment, &clue).map_err(sorting))
        })?;

        let clues = clues.finish().map_err(sorting)?;
        let mut clues = clues.cursor().map_err(sorting)?;
        while let Some(&moment) = clues.peek() {
            let (mut stale, mut indexed, mut missing) = (Vec::new(), HashSet::new(), Vec::new());
            while let Some((_, clue)) = clues.pop_if(|&own| own == moment).map_err(sorting)? {
                match clue {
                    Clue::Stale(offset, bytes) => stale.push((offset, bytes)),
                    Clue::Indexed(place) => drop(indexed.insert(place)),
                    Clue::Capture { place, .. } if indexed.contains(&Some(place)) => {}
                    Clue::Capture { is_sound, pointer, .. } => missing.push((is_sound, pointer)),
                }
            }
            stale.sort();
            missing.sort_by_key(|(is_sound, it)| (*is_sound, it.file.clone(), it.offset));
            for (at, (_, bytes)) in stale.iter().enumerate() {
                let Ok(Some(line)) = parser.line(bytes) else { continue };
                if let Some((_, pointer)) = missing.get(at) {
                    let restored = line.pointing_to(pointer);
                    emit(&restored, parser.line(&restored).ok().flatten())?;
                } else if indexed.is_empty() && missing.is_empty() {
                    return Err(Error::Usage(format!(
                        "{}: {} points to an earlier patch, and the tables lack its capture; give the index from before any patch",
                        index.name,
                        line.url().unwrap_or_default()
                    )));
                }
            }
        }
        Ok(())
    }
}
