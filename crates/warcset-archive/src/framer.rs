//! Cuts a stream into records, and finds the next one when a header or length is wrong.

use crate::{
    arc,
    boundary::{Dialect, is_newline, starts_record},
    damage::{Damage, DamageKind, Oddity},
    fields::Fields,
    header,
    layout::Layout,
    limits,
    overruns::Overruns,
    record::{Record, RecordKind, Span},
    search::Search,
    stream::{Member, Stream},
};
use std::{borrow::Cow, io};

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

pub(crate) enum Item<'a> {
    Record(Record<'a>),
    Damage(Damage),
}

impl Item<'_> {
    pub fn into_static(self) -> Item<'static> {
        match self {
            Self::Record(record) => Item::Record(record.into_static()),
            Self::Damage(damage) => Item::Damage(damage),
        }
    }

    /// The bytes that a copy holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Record(record) => record.block.len() + record.fields.size(),
            Self::Damage(damage) => damage.message.len(),
        }
    }
}

/// Why there is no header where one should be, and how many bytes on the next may start.
type Unreadable = (DamageKind, &'static str, usize);

/// Where a block ends, and where the next record may start.
struct Extent {
    end: u64,
    next: u64,
    damage: Option<(DamageKind, String)>,
}

pub(crate) struct Framer {
    layout: Layout,
    stream: Stream,
    cursor: u64,
    pending: Option<Damage>,
    /// The start of a block that is too large to stay in the stream's buffer.
    spill: Option<Vec<u8>>,
    /// The current record's header. Its memory serves every record.
    fields: Fields,
    /// A member's offset, and how many lengths in it have been checked.
    checks: (u64, u32),
    /// The positions that checks of false lengths reached.
    overruns: Overruns,
    wasted: u64,
    resume_offset: Option<u64>,
}

impl Framer {
    pub fn new(layout: &Layout, offset: u64) -> Self {
        Self {
            layout: layout.clone(),
            stream: Stream::new(layout, offset),
            cursor: offset,
            pending: None,
            spill: None,
            fields: Fields::new(),
            checks: (offset, 0),
            overruns: Overruns::default(),
            wasted: 0,
            resume_offset: None,
        }
    }

    /// The offset from which a new framer would go on exactly as this one will, if there is one.
    pub fn resume_offset(&self) -> Option<u64> {
        self.resume_offset.filter(|_| self.pending.is_none() && !self.overruns.pass(self.cursor))
    }

    /// How far the file has been read.
    pub fn offset(&self) -> u64 {
        self.stream.offset()
    }

    /// The position after the last item.
    pub fn position(&self) -> u64 {
        self.cursor
    }

    /// How much has been decompressed beyond the last item.
    pub fn lookahead(&self) -> u64 {
        self.stream.end().saturating_sub(self.cursor)
    }

    /// How much has been read for false lengths and bad members.
    pub fn wasted(&self) -> u64 {
        self.wasted + self.stream.wasted()
    }

    pub fn next(&mut self) -> io::Result<Option<Item<'_>>> {
        if let Some(damage) = self.pending.take() {
            return Ok(Some(Item::Damage(damage)));
        }
        self.resume_offset = None;
        let lead = self.cursor;
        loop {
            self.stream.release(self.cursor);
            match self.stream.peek(self.cursor, 1)?.first() {
                Some(&byte) if is_newline(byte) => self.cursor += 1,
                Some(_) => break,
                None => return Ok(self.stream.take_gap().map(Item::Damage)),
            }
        }
        let member = self.stream.member_at(self.cursor);
        let offset = member.map_or(self.cursor, |member| member.offset);
        let (dialect, block) = match self.header()? {
            Ok(header) => header,
            Err(unreadable) => return self.skip(offset, unreadable).map(Some),
        };
        let extent = self.extent(block, self.fields.number("Content-Length"), member)?;
        self.cursor = extent.next;

        let ending = self.stream.member_ending_at(extent.next)?;
        let end_offset = match ending {
            _ if self.stream.is_plain() => Some(extent.next),
            ending => ending.filter(|end| end.seekable).map(|end| end.offset),
        };
        let sound = ending.is_none_or(|end| end.sound);
        self.resume_offset = end_offset.filter(|_| ending.is_none_or(|end| end.resumable));
        let span = end_offset
            .filter(|_| member.is_none_or(|member| member.position >= lead))
            .map(|end| Span { offset, length: end - offset });

        let mut oddities = Vec::new();
        if !sound || extent.damage.is_some() {
            oddities.push(Oddity::RecordDamaged);
        }
        // A block that a bad member cut short is told of by that member's damage.
        let told = |kind| kind == DamageKind::Truncated && !sound && self.stream.has_gap();
        self.pending = (extent.damage.filter(|(kind, _)| !told(*kind)))
            .map(|(kind, message)| Damage::new(kind, offset, 0, message));

        let block_length = extent.end - block;
        let kept = block_length.min(self.layout.block_limit()) as usize;
        let block = match self.spill.take() {
            Some(mut spill) => {
                spill.truncate(kept);
                Cow::Owned(spill)
            }
            None => Cow::Borrowed(&self.stream.from(block)[..kept]),
        };
        Ok(Some(Item::Record(Record {
            kind: RecordKind::of(&self.fields),
            fields: Cow::Borrowed(&self.fields),
            is_arc: dialect == Dialect::Arc,
            block,
            block_length,
            span,
            oddities,
            payload_limit: self.layout.payload_limit,
        })))
    }

    /// Reads the header at the cursor, and gives its dialect and the position of its block.
    fn header(&mut self) -> io::Result<Result<(Dialect, u64), Unreadable>> {
        let start = self.cursor;
        if !self.stream.has_header(start, self.layout.dialect)? {
            return Ok(Err((DamageKind::StrayBytes, "bytes that belong to no record", 1)));
        }
        if !header::has_version(self.stream.from(start))
            && let Some(line) = arc::Line::parse(self.stream.from(start))
        {
            line.write_fields(&mut self.fields);
            return Ok(Ok((Dialect::Arc, start + line.length as u64)));
        }
        let mut held = self.stream.from(start).len().min(limits::HEADER);
        loop {
            let bytes = self.stream.peek(start, held)?;
            // Trying each version line in turn would read the same bytes once for each.
            let bad = |cause, seen| {
                Err((DamageKind::BadHeader, cause, header::last_version(seen).unwrap_or(0).max(1)))
            };
            return Ok(match header::parse(bytes, &mut self.fields) {
                Some(length) if header::holds_another(&bytes[..length]) => {
                    bad("a header that runs into the next record", &bytes[..length])
                }
                Some(length) => Ok((Dialect::Warc, start + length as u64)),
                None if bytes.len() < held => bad("a header that is cut off", bytes),
                None if held == limits::HEADER => bad("a header over 1 MiB", bytes),
                None => {
                    held = (2 * held).min(limits::HEADER);
                    continue;
                }
            });
        }
    }

    /// Gives up on the bytes at the cursor, as far as the next record.
    fn skip(&mut self, offset: u64, (kind, cause, seen): Unreadable) -> io::Result<Item<'static>> {
        let start = self.cursor;
        self.cursor = match self.stream.search(
            start + seen as u64,
            u64::MAX,
            self.layout.dialect,
            Stream::release,
        )? {
            Search::Found(position) | Search::Stopped(position) => position,
            Search::Exhausted => self.stream.end(),
        };
        Ok(Item::Damage(Damage::new(kind, offset, self.cursor - start, cause.to_owned())))
    }

    fn extent(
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
        let mut confirmed = oversized && self.stream.is_plain() && self.confirms(end, member)?;
        if !confirmed {
            match self.search_block(block, block, end)? {
                Search::Found(_) if oversized && self.confirms(end, member)? => confirmed = true,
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
    fn confirms(&mut self, end: u64, member: Option<Member>) -> io::Result<bool> {
        let dialect = self.layout.dialect;
        let Some(member) = member else {
            let reachable = end <= self.layout.size();
            return Ok(
                reachable && Stream::new(&self.layout, end).clean_end(end, dialect)?.is_some()
            );
        };
        let used = if self.checks.0 == member.offset { self.checks.1 } else { 0 };
        self.checks = (member.offset, used + 1);
        if used >= CHECKS_PER_MEMBER || self.cursor < self.overruns.used_up_before() {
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
