//! Streaming one gzip member (RFC 1952).
//!
//! flate2 tells a wrong trailer from corrupt data only in its message, and recovery turns on the
//! difference. So flate2 inflates, and the header and trailer are read here.

use flate2::{Decompress, FlushDecompress, Status};

const FHCRC: u8 = 2;
const FEXTRA: u8 = 4;
const FNAME: u8 = 8;
const FCOMMENT: u8 = 16;
const RESERVED: u8 = 0xE0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    /// The flags of the header's fields that are still to come, after `skipped` more bytes.
    Header {
        flags: u8,
        skipped: usize,
    },
    Data,
    Crc,
    Length,
    End,
}

pub(crate) struct GzipMember {
    stage: Stage,
    inflater: Decompress,
    sum: crc32fast::Hasher,
}

impl GzipMember {
    pub fn new() -> Self {
        Self { stage: Stage::Start, inflater: Decompress::new(false), sum: Default::default() }
    }

    pub fn reset(&mut self) {
        self.stage = Stage::Start;
        self.inflater.reset(false);
        self.sum.reset();
    }

    /// Whether the data has ended well.
    pub fn is_in_trailer(&self) -> bool {
        matches!(self.stage, Stage::Crc | Stage::Length)
    }

    /// Moves `input` past what was read and adds to `written`. True at the member's end.
    pub fn run(
        &mut self,
        input: &mut &[u8],
        output: &mut [u8],
        written: &mut usize,
    ) -> Result<bool, String> {
        while self.stage != Stage::End {
            let next = match self.stage {
                Stage::Start => match take(input) {
                    Some([_, _, _, flags, _, _, _, _, _, _]) if flags & RESERVED != 0 => {
                        return Err("unknown header flags set".into());
                    }
                    fixed => fixed.map(|fixed| Stage::Header { flags: fixed[3], skipped: 0 }),
                },
                Stage::Header { flags, skipped } => header_step(input, flags, skipped),
                Stage::Data => self.inflate(input, output, written)?.then_some(Stage::Crc),
                Stage::Crc => expect(input, self.sum.clone().finalize(), "incorrect data check")?
                    .then_some(Stage::Length),
                Stage::Length | Stage::End => {
                    expect(input, self.inflater.total_out() as u32, "incorrect length check")?
                        .then_some(Stage::End)
                }
            };
            let Some(next) = next else { return Ok(false) };
            self.stage = next;
        }
        Ok(true)
    }

    fn inflate(
        &mut self,
        input: &mut &[u8],
        output: &mut [u8],
        written: &mut usize,
    ) -> Result<bool, String> {
        let before = (self.inflater.total_in(), self.inflater.total_out());
        let status = self.inflater.decompress(input, output, FlushDecompress::None);
        *input = &input[(self.inflater.total_in() - before.0) as usize..];
        *written = (self.inflater.total_out() - before.1) as usize;
        self.sum.update(&output[..*written]);
        let status = status.map_err(|error| error.message().unwrap_or("invalid data").to_owned());
        Ok(status? == Status::StreamEnd)
    }
}

/// Passes some of the header's optional fields. `None` if that needs more input.
fn header_step(input: &mut &[u8], flags: u8, skipped: usize) -> Option<Stage> {
    let next = [FEXTRA, FNAME, FCOMMENT, FHCRC].into_iter().find(|flag| flags & flag != 0);
    let (passed, skipped) = match next {
        None if skipped == 0 => return Some(Stage::Data),
        _ if input.is_empty() => return None,
        _ if skipped > 0 => {
            let count = skipped.min(input.len());
            *input = &input[count..];
            (0, skipped - count)
        }
        Some(FEXTRA) => (FEXTRA, u16::from_le_bytes(take(input)?).into()),
        Some(text @ (FNAME | FCOMMENT)) => {
            let end = memchr::memchr(0, input);
            *input = &input[end.map_or(input.len(), |at| at + 1)..];
            (end.map_or(0, |_| text), 0)
        }
        // Not checked, as libdeflate does not check it either.
        _ => (FHCRC, 2),
    };
    Some(Stage::Header { flags: flags & !passed, skipped })
}

/// Reads one of the trailer's numbers. False if that needs more input.
fn expect(input: &mut &[u8], expected: u32, cause: &str) -> Result<bool, String> {
    match take(input).map(u32::from_le_bytes) {
        Some(found) if found != expected => Err(cause.into()),
        found => Ok(found.is_some()),
    }
}

fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    let (bytes, rest) = input.split_first_chunk()?;
    *input = rest;
    Some(*bytes)
}
