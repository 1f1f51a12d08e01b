//! Where a block ends, whatever its length says.

use super::{
    layout::Layout,
    overruns::Overruns,
    search::Search,
    stream::{Member, Stream},
};
use crate::{
    damage::DamageKind,
    syntax::boundary::{Dialect, starts_record},
};
use std::io;

/// A record this close to a declared end is preferred to one that a payload may hold.
/// Chosen to cover a length that is off by a trailer or by a head's converted line ends.
const NEAR: u64 = 64;
/// How far a block may outrun its length. Anything further is more likely another record's:
/// a judgement, of about two headers.
const LONGEST_EXCESS: u64 = 1024;
const TRAILER: &[u8] = b"\r\n\r\n";
/// Each check of an oversized length decompresses the member again, so this many times the file
/// is the most that they cost.
const CHECKS_PER_MEMBER: u32 = 4;

/// Where a block ends, and where the next record may start.
pub(crate) struct Extent {
    pub end: u64,
    pub next: u64,
    pub damage: Option<(DamageKind, String)>,
}

/// A stream, and what is needed to find the ends of its blocks.
pub(crate) struct Blocks {
    pub layout: Layout,
    pub stream: Stream,
    /// The start of a block that is too large to stay in the stream's buffer.
    pub spill: Option<Vec<u8>>,
    /// A member's offset, and how many lengths in it have been checked.
    checks: (u64, u32),
    /// The positions that checks of false lengths reached.
    pub overruns: Overruns,
    pub wasted: u64,
}

impl Blocks {
    pub fn new(layout: &Layout, offset: u64) -> Self {
        Self {
            layout: layout.clone(),
            stream: Stream::new(layout, offset),
            spill: None,
            checks: (offset, 0),
            overruns: Overruns::default(),
            wasted: 0,
        }
    }

    pub fn extent(
        &mut self,
        block: u64,
        length: Option<u64>,
        member: Option<Member>,
    ) -> io::Result<Extent> {
        let dialect = self.layout.dialect;
        // No file reaches this position, and sums on it cannot overflow.
        let end = block + length.unwrap_or(u64::MAX).min(1 << 62);
        let oversized = end - block > self.layout.block_limit();
        if !oversized {
            if let Some(next) = self.stream.clean_end(end, dialect)? {
                return Ok(Extent { end, next, damage: None });
            }
            let near = end.saturating_sub(NEAR).max(block);
            if near < self.stream.end()
                && let Search::Found(next) =
                    self.stream.search(near, end + NEAR, dialect, |_, _| ())?
            {
                // A trailer at the declared end, and none before the next record, is a right length.
                let between = self.stream.peek(end, next.saturating_sub(end) as usize)?;
                if between.starts_with(TRAILER) && !between.ends_with(TRAILER) {
                    return self.followed_by_junk(block, end);
                }
                return Ok(self.ended_by(next, block, length));
            }
        }

        // A plain file can be checked without reading the block.
        let mut confirmed =
            oversized && self.stream.is_plain() && self.confirms(block, end, member)?;
        if !confirmed {
            match self.search_block(block, block, end)? {
                Search::Found(_) if oversized && self.confirms(block, end, member)? => {
                    confirmed = true
                }
                Search::Found(next) => return Ok(self.ended_by(next, block, length)),
                Search::Stopped(stop) => {
                    let Some(length) = length else { return Ok(self.ended_by(stop, block, None)) };
                    let cause =
                        format!("a block of {length} bytes is cut off after {}", stop - block);
                    let damage = Some((DamageKind::Truncated, cause));
                    return Ok(Extent { end: stop, next: stop, damage });
                }
                Search::Exhausted => {}
            }
        }
        if confirmed {
            if self.spill.is_none() {
                self.spill =
                    Some(self.stream.peek(block, self.layout.block_limit() as usize)?.to_vec());
            }
            self.stream.skip_to(end)?;
        }
        if let Some(next) = self.stream.clean_end(end, dialect)? {
            return Ok(Extent { end, next, damage: None });
        }
        self.followed_by_junk(block, end)
    }

    /// The block goes on past its length, or the bytes after it belong to no record.
    fn followed_by_junk(&mut self, block: u64, end: u64) -> io::Result<Extent> {
        let trailers: &[&[u8]] = match self.layout.dialect {
            Dialect::Warc => &[TRAILER, b"\n\n"],
            Dialect::Arc => &[b"\n"],
        };
        let following = self.stream.peek(end, 4)?;
        if trailers.iter().any(|trailer| following.starts_with(trailer)) {
            return Ok(Extent { end, next: self.stream.after_trailer(end)?, damage: None });
        }
        Ok(match self.search_block(block, end, end + LONGEST_EXCESS)? {
            Search::Found(next) | Search::Stopped(next) => {
                self.ended_by(next, block, Some(end - block))
            }
            Search::Exhausted => {
                let cause = format!("no record follows a block of {} bytes", end - block);
                Extent { end, next: end, damage: Some((DamageKind::WrongLength, cause)) }
            }
        })
    }

    /// Searches `from..until` for a record, and keeps the start of the block that it crosses.
    fn search_block(&mut self, block: u64, from: u64, until: u64) -> io::Result<Search> {
        let (limit, spill) = (self.layout.block_limit(), &mut self.spill);
        self.stream.search(from, until, self.layout.dialect, |stream, position| {
            if position > block + limit {
                spill.get_or_insert_with(|| stream.from(block)[..limit as usize].to_vec());
                stream.release(position - NEAR);
            }
        })
    }

    /// The extent of a block that ends, less its trailer, where the next record starts.
    fn ended_by(&self, next: u64, block: u64, declared: Option<u64>) -> Extent {
        let mut end = next;
        if self.spill.is_none() {
            let bytes = &self.stream.from(block)[..(next - block) as usize];
            let trailers: [&[u8]; 3] = [TRAILER, b"\n\n", b"\n"];
            let trailer = trailers.iter().find(|trailer| bytes.ends_with(trailer));
            end -= trailer.map_or(0, |trailer| trailer.len() as u64);
        }
        let declared = declared.map_or("no usable length".into(), |n| format!("a length of {n}"));
        let cause = format!("a block of {} bytes has {declared}", end - block);
        Extent { end, next, damage: Some((DamageKind::WrongLength, cause)) }
    }

    /// Whether an oversized block really ends at `end`. A second stream looks, as this one could
    /// not come back.
    fn confirms(&mut self, block: u64, end: u64, member: Option<Member>) -> io::Result<bool> {
        let dialect = self.layout.dialect;
        let Some(member) = member else {
            let reachable = end <= self.layout.size();
            return Ok(
                reachable && Stream::new(&self.layout, end).clean_end(end, dialect)?.is_some()
            );
        };
        let used = if self.checks.0 == member.offset { self.checks.1 } else { 0 };
        self.checks = (member.offset, used + 1);
        if used >= CHECKS_PER_MEMBER || block < self.overruns.used_up_before() {
            return Ok(false);
        }
        let mut ahead = Stream::new(&self.layout, member.offset);
        let end = end - member.position + member.offset;
        let mut at = member.offset;
        let is_confirmed = loop {
            if ahead.end() >= end {
                break ahead.clean_end(end, dialect)?.is_some();
            }
            at = ahead.end();
            ahead.release(at);
            let new_member = ahead.member_ending_at(at)?.is_some();
            // A member that starts with a header is a record of its own, whatever a length says.
            if !ahead.fill(at + 1)? || (new_member && starts_record(ahead.from(at), dialect)) {
                break false;
            }
        };
        if !is_confirmed {
            self.overruns.add(at - member.offset + member.position);
            self.wasted += at - member.offset;
        }
        Ok(is_confirmed)
    }
}
