//! Streaming decompression of one gzip member or zstd frame.

use super::gzip::GzipMember;
use crate::{bytes::source::Window, limits};
use std::{
    io::{self, Read},
    sync::Arc,
};
use zstd::{
    dict::DecoderDictionary,
    stream::raw::{Decoder as RawZstd, Operation},
};

pub(crate) const ZSTD_DICTIONARY_MAGIC: &[u8] = b"\x5D\x2A\x4D\x18";

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn magic(self) -> &'static [u8] {
        match self {
            Self::Gzip => b"\x1F\x8B\x08",
            Self::Zstd => b"\x28\xB5\x2F\xFD",
        }
    }

    /// The standard's word for one unit of compression.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Gzip => "gzip member",
            Self::Zstd => "zstd frame",
        }
    }
}

/// The whole length of the skippable zstd frame that `bytes` starts with.
pub(crate) fn skippable_frame(bytes: &[u8]) -> Option<u64> {
    match *bytes {
        [0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ..] => {
            Some(8 + u64::from(u32::from_le_bytes([a, b, c, d])))
        }
        _ => None,
    }
}

/// The dictionary in the frame at `offset`, if there is a usable one.
pub(crate) fn dictionary(window: &mut Window, offset: u64) -> io::Result<Option<Vec<u8>>> {
    let start = window.exactly(offset, 8)?;
    let length = skippable_frame(start).filter(|_| start.starts_with(ZSTD_DICTIONARY_MAGIC));
    let Some(length) = length.filter(|&length| length <= limits::DICTIONARY as u64) else {
        return Ok(None);
    };
    let stored = &window.exactly(offset, length as usize)?[8..];
    let mut dictionary = Vec::new();
    if stored.starts_with(Compression::Zstd.magic()) {
        let mut inner = zstd::Decoder::with_buffer(stored)?.take(limits::DICTIONARY as u64);
        if inner.read_to_end(&mut dictionary).is_err() {
            return Ok(None);
        }
    } else {
        dictionary.extend(stored);
    }
    Ok(zstd::zstd_safe::DDict::try_create(&dictionary).is_some().then_some(dictionary))
}

pub(crate) type Dictionary = Option<Arc<DecoderDictionary<'static>>>;

self_cell::self_cell!(
    /// A decoder, with the dictionary that it borrows.
    pub(crate) struct Zstd {
        owner: Dictionary,
        #[not_covariant]
        dependent: RawZstd,
    }
);

pub(crate) enum Decoder {
    Gzip(GzipMember),
    Zstd(Zstd),
}

pub(crate) struct Progress {
    pub read: usize,
    pub written: usize,
    /// Whether the member has ended, or why it cannot go on.
    pub ended: Result<bool, String>,
}

impl Decoder {
    pub fn new(compression: Compression, dictionary: &Dictionary) -> io::Result<Self> {
        Ok(match compression {
            Compression::Gzip => Self::Gzip(GzipMember::new()),
            Compression::Zstd => {
                Self::Zstd(Zstd::try_new(dictionary.clone(), |shared| match shared {
                    Some(shared) => RawZstd::with_prepared_dictionary(shared),
                    None => RawZstd::new(),
                })?)
            }
        })
    }

    /// Gets ready for a new member.
    pub fn reset(&mut self) -> io::Result<()> {
        match self {
            Self::Gzip(member) => member.reset(),
            Self::Zstd(decoder) => decoder.with_dependent_mut(|_, raw| raw.reinit())?,
        }
        Ok(())
    }

    /// Whether a gzip member's data has ended well, so that only its trailer can be wrong.
    pub fn is_in_trailer(&self) -> bool {
        matches!(self, Self::Gzip(member) if member.is_in_trailer())
    }

    pub fn run(&mut self, input: &[u8], output: &mut [u8]) -> Progress {
        match self {
            Self::Gzip(member) => {
                let (mut rest, mut written) = (input, 0);
                let ended = member.run(&mut rest, output, &mut written);
                Progress { read: input.len() - rest.len(), written, ended }
            }
            Self::Zstd(decoder) => {
                match decoder.with_dependent_mut(|_, raw| raw.run_on_buffers(input, output)) {
                    Ok(status) => Progress {
                        read: status.bytes_read,
                        written: status.bytes_written,
                        ended: Ok(status.remaining == 0),
                    },
                    Err(error) => Progress { read: 0, written: 0, ended: Err(error.to_string()) },
                }
            }
        }
    }
}
