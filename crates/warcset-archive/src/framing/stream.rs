//! A file's decompressed bytes, buffered, with the places where its members start and end.
//!
//! A *position* counts decompressed bytes; an *offset* counts bytes of the file. In a plain file
//! they are the same.

use super::{
    layout::Layout,
    members::{Members, Step},
};
use crate::{
    bytes::{
        buffer,
        source::{self, Refill, Source},
    },
    damage::Damage,
    syntax::boundary::is_newline,
};
use std::{
    collections::{BTreeMap, VecDeque},
    io, mem,
    sync::Arc,
};

/// A run of newlines is remembered from this length on: far longer than any real trailer.
const LONG_BLANK: u64 = 256;

/// A member that holds data.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub position: u64,
    pub offset: u64,
    pub end: Option<MemberEnd>,
}

#[derive(Clone, Copy)]
pub(crate) struct MemberEnd {
    pub position: u64,
    pub offset: u64,
    pub sound: bool,
    /// Whether a new stream could start at this member or the next.
    pub seekable: bool,
    /// Whether a new stream that started at the next would also go on as this one does.
    pub resumable: bool,
}

pub(crate) struct Stream {
    source: Arc<dyn Source>,
    decoder: Option<Members>,
    buffer: Vec<u8>,
    most_buffered: usize,
    /// The starts of long runs of newlines, by their ends. Many false lengths may point into one.
    blanks: BTreeMap<u64, u64>,
    /// The position of the buffer's first byte.
    base: u64,
    members: VecDeque<Member>,
    /// Nothing more is read until this is taken, so the buffer never spans a gap.
    gap: Option<Damage>,
    ended: bool,
    refill: Refill,
}

impl Drop for Stream {
    fn drop(&mut self) {
        buffer::keep(&buffer::DECOMPRESSED, mem::take(&mut self.buffer), self.most_buffered);
    }
}

impl Stream {
    pub fn new(layout: &Layout, offset: u64) -> Self {
        let mut buffer = buffer::take(&buffer::DECOMPRESSED);
        buffer.clear();
        Self {
            source: layout.source.clone(),
            decoder: layout
                .compression
                .map(|compression| Members::new(layout, compression, offset)),
            buffer,
            most_buffered: 0,
            blanks: BTreeMap::new(),
            base: offset,
            members: VecDeque::new(),
            gap: None,
            ended: false,
            refill: Refill::default(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.decoder.is_none()
    }

    /// The position after the last buffered byte.
    pub fn end(&self) -> u64 {
        self.base + self.buffer.len() as u64
    }

    /// How far the file has been read.
    pub fn offset(&self) -> u64 {
        self.decoder.as_ref().map_or(self.end(), |members| members.offset)
    }

    /// The buffered bytes from `position` on.
    pub fn from(&self, position: u64) -> &[u8] {
        self.buffer.get((position - self.base) as usize..).unwrap_or_default()
    }

    /// The bytes that were decompressed, or run over, for members that then failed.
    pub fn wasted(&self) -> u64 {
        self.decoder.as_ref().map_or(0, |members| members.wasted)
    }

    /// The position after the newlines in `from..until`, which is buffered.
    pub fn after_newlines(&mut self, from: u64, until: u64) -> u64 {
        let (mut start, mut at) = (from, from);
        loop {
            let known = self.blanks.range(at..).next().map(|(&end, &start)| start..end);
            let stop = known.as_ref().map_or(until, |known| known.start.clamp(at, until));
            let bytes = self.from(at).iter().take((stop - at) as usize);
            at += bytes.take_while(|&&byte| is_newline(byte)).count() as u64;
            let Some(known) = known.filter(|known| known.start <= at) else { break };
            self.blanks.remove(&known.end);
            (start, at) = (start.min(known.start), known.end);
            if at >= until {
                break;
            }
        }
        if at - start >= LONG_BLANK {
            self.blanks.insert(at, start);
        }
        at.min(until)
    }

    /// Up to `count` bytes from `position`; fewer only at a gap or the end.
    pub fn peek(&mut self, position: u64, count: usize) -> io::Result<&[u8]> {
        self.fill(position + count as u64)?;
        let bytes = self.from(position);
        Ok(&bytes[..count.min(bytes.len())])
    }

    /// Buffers everything before `position`. False if a gap or the end comes first.
    pub fn fill(&mut self, position: u64) -> io::Result<bool> {
        while self.end() < position {
            if !self.step()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads a little more. False at a gap or the end.
    pub fn step(&mut self) -> io::Result<bool> {
        if self.ended || self.gap.is_some() {
            return Ok(false);
        }
        let before = self.end();
        let Some(decoder) = &mut self.decoder else {
            self.ended =
                source::append(&*self.source, before, self.refill.next(), &mut self.buffer)? == 0;
            self.most_buffered = self.most_buffered.max(self.buffer.len());
            return Ok(true);
        };
        let step = decoder.step(&mut self.buffer)?;
        self.most_buffered = self.most_buffered.max(self.buffer.len());
        let position = self.base + self.buffer.len() as u64;
        if position > before && self.members.back().is_none_or(|last| last.end.is_some()) {
            self.members.push_back(Member { position: before, offset: decoder.start, end: None });
        }
        if !matches!(step, Step::Data)
            && let Some(open) = self.members.back_mut().filter(|last| last.end.is_none())
        {
            let (sound, seekable) = (matches!(step, Step::MemberEnd), decoder.seekable);
            let resumable = sound && decoder.is_resumable();
            open.end =
                Some(MemberEnd { position, offset: decoder.offset, sound, seekable, resumable });
        }
        match step {
            Step::Fault(damage) => self.gap = Some(damage),
            Step::End => self.ended = true,
            Step::Data | Step::MemberEnd => {}
        }
        Ok(true)
    }

    pub fn has_gap(&self) -> bool {
        self.gap.is_some()
    }

    /// Hands over the damage that stopped the stream, and lets it go on.
    pub fn take_gap(&mut self) -> Option<Damage> {
        self.gap.take()
    }

    /// Allows everything before `position` to be dropped.
    pub fn release(&mut self, position: u64) {
        let done = |member: &Member| member.end.is_some_and(|end| end.position < position);
        while self.members.front().is_some_and(done) {
            self.members.pop_front();
        }
        while let Some(blank) = self.blanks.first_entry().filter(|blank| *blank.key() < position) {
            blank.remove();
        }
        // Moving no more than is dropped keeps the copying linear.
        let used = (position.saturating_sub(self.base) as usize).min(self.buffer.len());
        if used >= self.buffer.len() - used {
            self.buffer.drain(..used);
            self.base += used as u64;
        }
    }

    /// Moves on to `position` without keeping what lies between. False if it cannot be reached.
    pub fn skip_to(&mut self, position: u64) -> io::Result<bool> {
        if self.is_plain() && (self.end()..=self.source.size()).contains(&position) {
            self.buffer.clear();
            self.base = position;
        }
        while self.end() < position {
            self.release(self.end());
            if !self.step()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The member that holds the byte at `position`.
    pub fn member_at(&self, position: u64) -> Option<Member> {
        if let Some(&last) = self.members.back().filter(|last| last.position <= position) {
            return Some(last);
        }
        let after = self.members.partition_point(|member| member.position <= position);
        self.members.get(after.checked_sub(1)?).copied()
    }

    /// The positions in `from..until` at which members start.
    pub fn member_starts(&self, from: u64, until: u64) -> Vec<u64> {
        let first = self.members.partition_point(|member| member.position < from);
        let positions = self.members.range(first..).map(|member| member.position);
        positions.take_while(|&position| position < until).collect()
    }

    /// The end of the member whose last byte comes just before `position`.
    pub fn member_ending_at(&mut self, position: u64) -> io::Result<Option<MemberEnd>> {
        loop {
            let Some(member) = self.member_at(position.wrapping_sub(1)) else { return Ok(None) };
            if member.end.is_some() || self.end() > position || !self.step()? {
                return Ok(member.end.filter(|end| end.position == position));
            }
        }
    }
}
