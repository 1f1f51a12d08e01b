//! Finding where records start and end in a stream.

use super::stream::Stream;
use crate::{
    limits,
    syntax::{
        arc,
        boundary::{Dialect, WARC_LOOKAHEAD, first_record, is_newline, starts_record},
        header,
    },
};
use std::io;

/// How much is searched at a time: one refill of a plain file.
const SEARCH_STEP: u64 = 256 << 10;

pub(crate) enum Search {
    Found(u64),
    /// There is no record before the end of the searched range.
    Exhausted,
    /// A gap or the end came first, at this position.
    Stopped(u64),
}

impl Stream {
    /// Looks for a record that starts in `from..until`, and tells `passed` how far it has got.
    pub fn search(
        &mut self,
        mut from: u64,
        until: u64,
        dialect: Dialect,
        mut passed: impl FnMut(&mut Self, u64),
    ) -> io::Result<Search> {
        let lookahead = if dialect == Dialect::Arc { limits::ARC_LINE } else { WARC_LOOKAHEAD };
        while from < until {
            let within = (until - from).min(SEARCH_STEP);
            // One byte more, so that a line which starts just after this step is not missed.
            let reach = if from + within < until { within + 1 } else { within };
            let bytes = self.peek(from, reach as usize + lookahead)?;
            let (held, found) = (bytes.len() as u64, first_record(bytes, reach as usize, dialect));
            let found = found.map(|at| from + at as u64);
            let starts = self.member_starts(from, found.unwrap_or(from + within));
            let member = starts.into_iter().find(|&at| starts_record(self.from(at), dialect));
            if let Some(position) = member.or(found) {
                return Ok(Search::Found(position));
            }
            if held < within {
                return Ok(Search::Stopped(from + held));
            }
            from += within;
            passed(self, from);
        }
        Ok(Search::Exhausted)
    }

    /// Whether a header starts at `position`, where one is expected.
    pub fn has_header(&mut self, position: u64, dialect: Dialect) -> io::Result<bool> {
        if header::has_version(self.peek(position, 16)?) {
            return Ok(true);
        }
        // Files of both dialects can be concatenated.
        let line = arc::Line::parse(self.peek(position, limits::ARC_LINE)?);
        Ok(line.is_some_and(|line| dialect == Dialect::Arc || line.is_convincing()))
    }

    /// The position after the newlines at `position`. They stop with their member, so that a
    /// sound record is framed without decompressing the next.
    pub fn after_trailer(&mut self, position: u64) -> io::Result<u64> {
        let mut at = position;
        // A longer run is skipped before the next record, in bounded memory.
        let furthest = position + limits::HEADER as u64;
        while at < furthest && self.fill(at + 1)? {
            let member_end = self.member_at(at).and_then(|member| member.end);
            let stop = member_end.map_or(self.end(), |end| end.position).min(furthest);
            at = self.after_newlines(at, stop);
            if at < stop || self.member_ending_at(at)?.is_some() {
                break;
            }
        }
        Ok(at)
    }

    /// Where the next record would start, if a block can end at `position`.
    pub fn clean_end(&mut self, position: u64, dialect: Dialect) -> io::Result<Option<u64>> {
        if !self.fill(position)? {
            return Ok(None);
        }
        let next = self.after_trailer(position)?;
        let clean = (next > position && self.member_ending_at(next)?.is_some())
            || self.peek(next, 1)?.first().is_none_or(|&byte| is_newline(byte))
            || self.has_header(next, dialect)?;
        Ok(clean.then_some(next))
    }
}
