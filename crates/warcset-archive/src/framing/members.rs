//! A compressed file as a run of members, and the search for the next one after a bad one.
//!
//! What a step yields depends only on where its member starts and on the overruns that reach it,
//! never on buffering. So workers that start at different members agree on every byte and fault.

use super::{layout::Layout, overruns::Overruns};
use crate::{
    bytes::source::Window,
    compression::{
        decoder::{self, Compression, Decoder},
        libdeflate::{self, Refusal},
    },
    damage::{Damage, DamageKind},
    syntax::boundary,
};
use memchr::memmem;
use std::{
    io,
    sync::{Arc, LazyLock},
};
use zstd::dict::DecoderDictionary;

/// Input sizes to offer libdeflate in turn: most pages, most images, and what a thread may spend
/// on one member. It cannot resume, so larger members are streamed.
const WHOLE_INPUTS: [usize; 3] = [64 << 10, 1 << 20, 8 << 20];
/// The size for a reader's first member, which may be its last: a typical page.
const FIRST_INPUT: usize = 16 << 10;
/// Room for the largest input at a ratio of three. Only what is used is ever touched.
const WHOLE_OUTPUT: usize = 24 << 20;
/// A member is taken to be small if another seems to start within this many bytes: a quarter of
/// `SMALL_OUTPUT`, as text shrinks about that much.
const SMALL_INPUT: usize = 2 << 10;
/// Given more room, libdeflate builds larger tables than a small member repays.
const SMALL_OUTPUT: usize = (8 << 10) - 1;
/// What one streamed step reads at a time, and yields: round sizes that fit a core's cache.
const STEP_INPUT: usize = 64 << 10;
const STEP_OUTPUT: usize = 1 << 20;
/// How far a corrupt member may have run over the next ones before its decoder noticed: twice the
/// largest zstd block, and four times the largest stored deflate block.
const OVERRUN: u64 = 256 << 10;
/// What is decompressed to judge a possible member: more than shows a record's header.
const TRIAL_OUTPUT: usize = 4 << 10;

static GZIP_MAGIC: LazyLock<memmem::Finder> =
    LazyLock::new(|| memmem::Finder::new(Compression::Gzip.magic()));

pub(crate) enum Step {
    /// The member goes on.
    Data,
    MemberEnd,
    /// A stretch was lost. The next step starts a new member.
    Fault(Damage),
    End,
}

pub(crate) struct Members {
    layout: Layout,
    compression: Compression,
    window: Window,
    /// Where the current member starts.
    pub start: u64,
    /// The next byte to read.
    pub offset: u64,
    inside: bool,
    is_under_way: bool,
    decoder: Option<Decoder>,
    /// False once a concatenated file has brought its own dictionary, which a seek would miss.
    pub seekable: bool,
    scratch: Vec<u8>,
    /// How far members that failed ran over the ones after them.
    overruns: Overruns,
    /// The offset that the current member may not pass.
    stop: u64,
    pub wasted: u64,
}

impl Members {
    pub fn new(layout: &Layout, compression: Compression, offset: u64) -> Self {
        Self {
            layout: layout.clone(),
            compression,
            window: Window::new(layout.source.clone()),
            start: offset,
            offset,
            inside: false,
            is_under_way: false,
            decoder: None,
            seekable: true,
            scratch: Vec::new(),
            overruns: Overruns::default(),
            stop: u64::MAX,
            wasted: 0,
        }
    }

    /// Whether a new reader at `offset` would go on as this one will.
    pub fn is_resumable(&self) -> bool {
        self.seekable && !self.overruns.pass(self.offset)
    }

    /// Appends the next piece of data to `output`.
    pub fn step(&mut self, output: &mut Vec<u8>) -> io::Result<Step> {
        if !self.inside {
            if let Some(step) = self.begin(output)? {
                return Ok(step);
            }
            self.fresh_decoder()?;
        }
        let (from, filled) = (self.offset, output.len());
        let outcome = self.stream(output, self.stop)?;
        self.inside = outcome == Ok(false);
        match outcome {
            Ok(false) => Ok(Step::Data),
            Ok(true) => Ok(Step::MemberEnd),
            Err(cause) => self.recover(cause, from, filled, output).map(Step::Fault),
        }
    }

    /// Deals with whatever is at `offset`, unless it is a member that must be streamed.
    fn begin(&mut self, output: &mut Vec<u8>) -> io::Result<Option<Step>> {
        self.start = self.offset;
        let size = self.window.size();
        let head = self.window.exactly(self.offset, 8)?;
        if head.is_empty() {
            return Ok(Some(Step::End));
        }
        let skippable = decoder::skippable_frame(head)
            .filter(|length| self.compression == Compression::Zstd && self.start + length <= size);
        if let Some(length) = skippable {
            if self.start > 0
                && let Some(dictionary) = decoder::dictionary(&mut self.window, self.start)?
            {
                self.layout.dictionary = Some(Arc::new(DecoderDictionary::copy(&dictionary)));
                (self.decoder, self.seekable) = (None, false);
            }
            self.offset += length;
            return Ok(Some(Step::MemberEnd));
        }
        if !head.starts_with(self.compression.magic()) {
            self.offset = self.find(self.start + 1, size, false)?.unwrap_or(size);
            let message = format!("bytes that belong to no {}", self.compression.unit());
            let length = self.offset - self.start;
            let damage = Damage::new(DamageKind::StrayBytes, self.start, length, message);
            return Ok(Some(Step::Fault(damage)));
        }
        self.stop = u64::MAX;
        if let Some(next) = self.next_if_overrun()? {
            self.stop = next;
        } else if self.compression == Compression::Gzip {
            let near = self.window.exactly(self.offset, SMALL_INPUT)?;
            if GZIP_MAGIC.find(&near[1..]).is_some()
                && let Ok(length) = libdeflate::inflate(near, output, SMALL_OUTPUT)
            {
                self.offset += length as u64;
                return Ok(Some(Step::MemberEnd));
            }
            let first = !std::mem::replace(&mut self.is_under_way, true);
            for wanted in first.then_some(FIRST_INPUT).into_iter().chain(WHOLE_INPUTS) {
                let input = self.window.at_least(self.offset, wanted)?;
                match libdeflate::inflate(input, output, WHOLE_OUTPUT) {
                    Ok(length) => {
                        self.offset += length as u64;
                        return Ok(Some(Step::MemberEnd));
                    }
                    Err(Refusal::BadData) if input.len() >= wanted => {}
                    Err(_) => break,
                }
            }
        }
        Ok(None)
    }

    /// Where the next member seems to start, if several have run over this one in vain. It may
    /// be cut as they were, and so is not followed further.
    fn next_if_overrun(&mut self) -> io::Result<Option<u64>> {
        let (start, until) = (self.start, self.overruns.used_up_before());
        if start >= until {
            return Ok(None);
        }
        // Among records, any other member is a compressed payload.
        let is_record = self.find(start, start + 1, true)?.is_some();
        self.find(start + 1, until, is_record)
    }

    fn fresh_decoder(&mut self) -> io::Result<()> {
        match &mut self.decoder {
            Some(decoder) => decoder.reset()?,
            none => *none = Some(Decoder::new(self.compression, &self.layout.dictionary)?),
        }
        Ok(())
    }

    /// Decodes about one step's output from the input before `stop`, and says if the member ended.
    /// An error without a cause means that the input ran out.
    fn stream(&mut self, output: &mut Vec<u8>, stop: u64) -> io::Result<Result<bool, Cause>> {
        let Some(decoder) = &mut self.decoder else { return Ok(Err(None)) };
        self.scratch.resize(STEP_OUTPUT / 4, 0);
        let goal = output.len() + STEP_OUTPUT;
        while output.len() < goal {
            let count = (stop - self.offset).min(STEP_INPUT as u64) as usize;
            let progress = decoder.run(self.window.exactly(self.offset, count)?, &mut self.scratch);
            output.extend_from_slice(&self.scratch[..progress.written]);
            self.offset += progress.read as u64;
            match progress.ended {
                Ok(false) if progress.read + progress.written == 0 => return Ok(Err(None)),
                Ok(false) => {}
                other => return Ok(other.map_err(Some)),
            }
        }
        Ok(Ok(false))
    }

    /// Moves to the member after the one that failed in the step that began at `from`.
    fn recover(
        &mut self,
        cause: Cause,
        from: u64,
        filled: usize,
        output: &mut Vec<u8>,
    ) -> io::Result<Damage> {
        let (size, failed_at) = (self.window.size(), self.offset);
        let next = match self.end_after_trailer(cause.is_some())? {
            Some(end) => end,
            None if failed_at == self.stop => failed_at,
            None => {
                let earliest = failed_at.saturating_sub(OVERRUN).max(self.start + 1);
                self.find(earliest, size, false)?.unwrap_or(size)
            }
        };
        // zstd does not say how much of its input it took before an error.
        let unknown =
            if self.compression == Compression::Zstd && cause.is_some() { STEP_INPUT } else { 0 };
        let reached = (failed_at + unknown as u64).min(self.stop).min(size);
        self.overruns.add(reached);
        self.wasted += reached.saturating_sub(next);
        if next < failed_at && from == self.start {
            // The decoder took the next members for data: keep only what this one holds.
            output.truncate(filled);
            self.offset = self.start;
            self.fresh_decoder()?;
            let _ = self.stream(output, next)?;
        }
        self.offset = next;
        let (unit, start, from) = (self.compression.unit(), self.start, from.min(next));
        let (kind, message) = match cause {
            Some(cause) => (DamageKind::CorruptMember, format!("is corrupt: {cause}")),
            None if next < size => (DamageKind::CorruptMember, "stops before its end".into()),
            None => (DamageKind::Truncated, "is cut off by the end of the file".into()),
        };
        Ok(Damage::new(kind, from, next - from, format!("the {unit} at {start} {message}")))
    }

    /// Where the gzip member that has just failed ends, if only its trailer is wrong. Its end is
    /// then known, and members inside it are payload.
    fn end_after_trailer(&mut self, is_corrupt: bool) -> io::Result<Option<u64>> {
        let (size, failed_at) = (self.window.size(), self.offset);
        if !is_corrupt || !self.decoder.as_ref().is_some_and(Decoder::is_in_trailer) {
            return Ok(None);
        }
        // The decoder stops after the CRC, or after the four bytes of length that follow it.
        let next = self.find(failed_at.max(self.start + 1), failed_at + 5, false)?;
        Ok(next.or((failed_at + 4 >= size).then_some(size)))
    }

    /// The first offset in `from..until` where a member seems to start.
    /// With `record`, its data must start with a record's header.
    pub fn find(&mut self, mut from: u64, until: u64, record: bool) -> io::Result<Option<u64>> {
        let magic = self.compression.magic();
        let until = until.min(self.window.size());
        let mut trial = [0; TRIAL_OUTPUT];
        while from < until {
            let bytes = self.window.exactly(from, STEP_INPUT)?;
            let bytes = &bytes[..bytes.len().min((until - from) as usize + magic.len())];
            let Some(found) = memmem::find(bytes, magic) else {
                from += (STEP_INPUT - magic.len()) as u64;
                continue;
            };
            from += found as u64;
            if from >= until {
                break;
            }
            self.fresh_decoder()?;
            let Some(decoder) = &mut self.decoder else { break };
            // zstd yields nothing until it has a whole block, of up to 128 KiB. A false gzip
            // header would take all that it is offered for a file name.
            let offered = match self.compression {
                Compression::Gzip => 2 * TRIAL_OUTPUT,
                Compression::Zstd => 3 * STEP_INPUT,
            };
            let progress = decoder.run(self.window.exactly(from, offered)?, &mut trial);
            let data = &trial[..progress.written];
            let sound = progress.ended.is_ok_and(|ended| ended || !data.is_empty());
            if boundary::starts_record(data, self.layout.dialect) || (sound && !record) {
                return Ok(Some(from));
            }
            from += 1;
        }
        Ok(None)
    }
}

type Cause = Option<String>;
