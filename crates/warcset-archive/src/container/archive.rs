//! Opening a file.

use super::{wacz, zip_file};
use crate::{
    bytes::source::{Source, Window},
    compression::decoder::Compression,
    damage::Damage,
    framing::recognise,
    reading::part::Part,
    syntax::boundary::Dialect,
};
use std::{io, sync::Arc};

/// A WARC, ARC or WACZ file.
pub struct Archive {
    parts: Vec<Part>,
    damage: Vec<Damage>,
    format: &'static str,
}

impl Archive {
    /// Recognises the format. Fails with [`io::ErrorKind::InvalidData`] if there is no archive.
    pub fn open(source: Arc<dyn Source>) -> io::Result<Self> {
        let mut window = Window::new(source.clone());
        let start = window.exactly(0, 4)?;
        let not_an_archive = |cause| io::Error::new(io::ErrorKind::InvalidData, cause);
        if start.is_empty() {
            return Err(not_an_archive("the file is empty"));
        }
        if start.starts_with(zip_file::MAGIC) {
            let (parts, damage) = wacz::open(&source)?;
            return Ok(Self { parts, damage, format: "wacz" });
        }
        let layout = recognise::layout(source)?;
        let layout = layout.ok_or_else(|| not_an_archive("not a WARC, ARC or WACZ file"))?;
        let format = match (layout.dialect, layout.compression) {
            (Dialect::Warc, None) => "warc",
            (Dialect::Warc, Some(Compression::Gzip)) => "warc.gz",
            (Dialect::Warc, Some(Compression::Zstd)) => "warc.zst",
            (Dialect::Arc, None) => "arc",
            (Dialect::Arc, Some(Compression::Gzip)) => "arc.gz",
            (Dialect::Arc, Some(Compression::Zstd)) => "arc.zst",
        };
        Ok(Self { parts: vec![Part { name: None, layout, crc: None }], damage: Vec::new(), format })
    }

    /// Keeps up to `bytes` of each payload, in place of [`limits::PAYLOAD`](crate::limits::PAYLOAD).
    pub fn with_payload_limit(mut self, bytes: usize) -> Self {
        self.parts.iter_mut().for_each(|part| part.layout.payload_limit = bytes.min(1 << 40));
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
