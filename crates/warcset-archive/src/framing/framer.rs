//! Cuts a stream into records, and finds the next one when a header or length is wrong.

use super::{extent::Blocks, layout::Layout, search::Search, stream::Stream};
use crate::{
    damage::{Damage, DamageKind, Oddity},
    limits,
    record::{Record, RecordKind, Span},
    syntax::{
        arc,
        boundary::{Dialect, is_newline},
        fields::Fields,
        header,
    },
};
use std::{borrow::Cow, io};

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

pub(crate) struct Framer {
    blocks: Blocks,
    cursor: u64,
    pending: Option<Damage>,
    /// The current record's header. Its memory serves every record.
    fields: Fields,
    resume_offset: Option<u64>,
}

impl Framer {
    pub fn new(layout: &Layout, offset: u64) -> Self {
        let (blocks, fields) = (Blocks::new(layout, offset), Fields::new());
        Self { blocks, cursor: offset, pending: None, fields, resume_offset: None }
    }

    /// The offset from which a new framer would go on exactly as this one will, if there is one.
    pub fn resume_offset(&self) -> Option<u64> {
        self.resume_offset
            .filter(|_| self.pending.is_none() && !self.blocks.overruns.pass(self.cursor))
    }

    /// How far the file has been read.
    pub fn offset(&self) -> u64 {
        self.blocks.stream.offset()
    }

    /// The position after the last item.
    pub fn position(&self) -> u64 {
        self.cursor
    }

    /// How much has been decompressed beyond the last item.
    pub fn lookahead(&self) -> u64 {
        self.blocks.stream.end().saturating_sub(self.cursor)
    }

    /// How much has been read for false lengths and bad members.
    pub fn wasted(&self) -> u64 {
        self.blocks.wasted + self.blocks.stream.wasted()
    }

    pub fn next(&mut self) -> io::Result<Option<Item<'_>>> {
        if let Some(damage) = self.pending.take() {
            return Ok(Some(Item::Damage(damage)));
        }
        self.resume_offset = None;
        let lead = self.cursor;
        loop {
            self.blocks.stream.release(self.cursor);
            match self.blocks.stream.peek(self.cursor, 1)?.first() {
                Some(&byte) if is_newline(byte) => self.cursor += 1,
                Some(_) => break,
                None => return Ok(self.blocks.stream.take_gap().map(Item::Damage)),
            }
        }
        let member = self.blocks.stream.member_at(self.cursor);
        let offset = member.map_or(self.cursor, |member| member.offset);
        let (dialect, block) = match self.header()? {
            Ok(header) => header,
            Err(unreadable) => return self.skip(offset, unreadable).map(Some),
        };
        let extent = self.blocks.extent(block, self.fields.number("Content-Length"), member)?;
        self.cursor = extent.next;

        let ending = self.blocks.stream.member_ending_at(extent.next)?;
        let end_offset = match ending {
            _ if self.blocks.stream.is_plain() => Some(extent.next),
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
        let told = |kind| kind == DamageKind::Truncated && !sound && self.blocks.stream.has_gap();
        self.pending = (extent.damage.filter(|(kind, _)| !told(*kind)))
            .map(|(kind, message)| Damage::new(kind, offset, 0, message));

        let block_length = extent.end - block;
        let kept = block_length.min(self.blocks.layout.block_limit()) as usize;
        let block = match self.blocks.spill.take() {
            Some(mut spill) => {
                spill.truncate(kept);
                Cow::Owned(spill)
            }
            None => Cow::Borrowed(&self.blocks.stream.from(block)[..kept]),
        };
        let mut kind = RecordKind::of(&self.fields);
        if kind == RecordKind::Unknown
            && let Some(implied) = RecordKind::implied(&self.fields, &block)
        {
            kind = implied;
            let message = format!("a record without a usable WARC-Type, read as {}", kind.name());
            self.pending.get_or_insert(Damage::new(DamageKind::NoType, offset, 0, message));
        }
        Ok(Some(Item::Record(Record {
            kind,
            fields: Cow::Borrowed(&self.fields),
            is_arc: dialect == Dialect::Arc,
            block,
            block_length,
            span,
            oddities,
            payload_limit: self.blocks.layout.payload_limit,
        })))
    }

    /// Reads the header at the cursor, and gives its dialect and the position of its block.
    fn header(&mut self) -> io::Result<Result<(Dialect, u64), Unreadable>> {
        let start = self.cursor;
        if !self.blocks.stream.has_header(start, self.blocks.layout.dialect)? {
            return Ok(Err((DamageKind::StrayBytes, "bytes that belong to no record", 1)));
        }
        if !header::has_version(self.blocks.stream.from(start))
            && let Some(line) = arc::Line::parse(self.blocks.stream.from(start))
        {
            line.write_fields(&mut self.fields);
            return Ok(Ok((Dialect::Arc, start + line.length as u64)));
        }
        let mut held = self.blocks.stream.from(start).len().min(limits::HEADER);
        loop {
            let bytes = self.blocks.stream.peek(start, held)?;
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
        self.cursor = match self.blocks.stream.search(
            start + seen as u64,
            u64::MAX,
            self.blocks.layout.dialect,
            Stream::release,
        )? {
            Search::Found(position) | Search::Stopped(position) => position,
            Search::Exhausted => self.blocks.stream.end(),
        };
        Ok(Item::Damage(Damage::new(kind, offset, self.cursor - start, cause.to_owned())))
    }
}
