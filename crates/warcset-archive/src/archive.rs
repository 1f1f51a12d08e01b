//! Opening a file: its bytes decide its format, never its name.

use crate::{
    Damage, Source,
    boundary::{self, Dialect},
    decoder::{self, Compression},
    limits,
    members::Members,
    source::Window,
    stream::Stream,
    wacz,
};
use std::{io, sync::Arc};
use zstd::dict::DecoderDictionary;

/// A WARC, ARC or WACZ file.
pub struct Archive {
    parts: Vec<Part>,
    damage: Vec<Damage>,
    format: &'static str,
}

impl Archive {
    /// Recognises the format. Fails with [`io::ErrorKind::InvalidData`] if there is no archive.
    pub fn open(source: Arc<dyn Source>) -> io::Result<Self> {
        let mut window = Window::new(&*source);
        let start = window.exactly(0, 4)?;
        let not_an_archive = |cause| io::Error::new(io::ErrorKind::InvalidData, cause);
        if start.is_empty() {
            return Err(not_an_archive("the file is empty"));
        }
        if start.starts_with(wacz::MAGIC) {
            let (parts, damage) = wacz::open(&source)?;
            if parts.is_empty() && !damage.is_empty() {
                return Err(not_an_archive(&damage[0].message));
            }
            return Ok(Self { parts, damage, format: "wacz" });
        }
        let part = Part::open(source.clone(), None)?;
        let part = part.ok_or_else(|| not_an_archive("not a WARC, ARC or WACZ file"))?;
        let format = match (part.dialect, part.compression) {
            (Dialect::Warc, None) => "warc",
            (Dialect::Warc, Some(Compression::Gzip)) => "warc.gz",
            (Dialect::Warc, Some(Compression::Zstd)) => "warc.zst",
            (Dialect::Arc, None) => "arc",
            (Dialect::Arc, Some(Compression::Gzip)) => "arc.gz",
            (Dialect::Arc, Some(Compression::Zstd)) => "arc.zst",
        };
        Ok(Self { parts: vec![part], damage: Vec::new(), format })
    }

    /// Keeps up to `bytes` of each payload, in place of [`limits::PAYLOAD`].
    pub fn with_payload_limit(mut self, bytes: usize) -> Self {
        self.parts.iter_mut().for_each(|part| part.payload_limit = bytes.min(1 << 40));
        self
    }

    /// `warc`, `warc.gz`, `warc.zst`, `arc`, `arc.gz`, `arc.zst` or `wacz`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// The runs of records: the file itself, or each archive in a WACZ, by name.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// What is wrong with a WACZ itself. Damage within a part is reported as it is read.
    pub fn damage(&self) -> &[Damage] {
        &self.damage
    }
}

/// One run of records, with offsets and indexes of its own.
pub struct Part {
    name: Option<String>,
    pub(crate) source: Arc<dyn Source>,
    pub(crate) compression: Option<Compression>,
    pub(crate) dictionary: Option<DecoderDictionary<'static>>,
    pub(crate) dialect: Dialect,
    pub(crate) payload_limit: usize,
}

impl Part {
    /// The path inside a WACZ.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size as stored.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// A block holds a payload and its HTTP head.
    pub(crate) fn block_limit(&self) -> u64 {
        (self.payload_limit + limits::HEADER) as u64
    }

    pub(crate) fn open(source: Arc<dyn Source>, name: Option<String>) -> io::Result<Option<Self>> {
        let mut window = Window::new(&*source);
        let start = window.exactly(0, 8)?;
        let compression = match decoder::skippable_frame(start) {
            Some(_) => Some(Compression::Zstd),
            None => [Compression::Gzip, Compression::Zstd]
                .into_iter()
                .find(|compression| start.starts_with(compression.magic())),
        };
        let dictionary = decoder::dictionary(&mut window, 0)?;
        let mut part = Self {
            name,
            source,
            compression,
            dictionary: dictionary.map(|dictionary| DecoderDictionary::copy(&dictionary)),
            dialect: Dialect::Warc,
            payload_limit: limits::PAYLOAD,
        };
        let found = part.first_record()?;
        let mut best = found.map(|(position, dialect)| (position, compression, dialect));
        if compression.is_none() && found.is_none_or(|(position, _)| position > 0) {
            // The damage may have taken the first member's signature.
            for compression in [Compression::Gzip, Compression::Zstd] {
                for dialect in [Dialect::Warc, Dialect::Arc] {
                    part.dialect = dialect;
                    let until = best.map_or(limits::LEADING_JUNK as u64, |best| best.0);
                    if let Some(offset) =
                        Members::new(&part, compression, 0).find(0, until, true)?
                    {
                        best = Some((offset, Some(compression), dialect));
                    }
                }
            }
        }
        Ok(best.map(|(_, compression, dialect)| Self { compression, dialect, ..part }))
    }

    /// The position and dialect of the first record.
    fn first_record(&self) -> io::Result<Option<(u64, Dialect)>> {
        let mut stream = Stream::new(self, 0);
        let mut position = 0;
        while position < limits::LEADING_JUNK as u64 {
            if crate::header::has_version(stream.peek(position, 16)?) {
                return Ok(Some((position, Dialect::Warc)));
            }
            let bytes = stream.peek(position, 2 * limits::ARC_LINE)?;
            if bytes.starts_with(b"filedesc:") || boundary::starts_record(bytes, Dialect::Arc) {
                return Ok(Some((position, Dialect::Arc)));
            }
            let within = bytes.len().min(limits::ARC_LINE);
            let found = [Dialect::Warc, Dialect::Arc].into_iter().filter_map(|dialect| {
                Some((
                    position + boundary::first_record(bytes, within + 1, dialect)? as u64,
                    dialect,
                ))
            });
            if let Some(first) = found.min_by_key(|found| found.0) {
                return Ok(Some(first));
            }
            position += within as u64;
            if within == 0 && stream.take_gap().is_none() {
                break;
            }
        }
        Ok(None)
    }
}
