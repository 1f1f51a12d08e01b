//! A file outside any archive.

use crate::{Settings, read::Capture};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};
use warcset_store::{Error, Result};

/// A file's bytes, ready to be decided as a capture is.
#[derive(Clone, Debug)]
pub struct PlainFile {
    bytes: Vec<u8>,
    type_by_extension: Option<&'static str>,
}

impl PlainFile {
    /// Reads a file or a pipe, up to the payload limit.
    pub fn open(path: &Path, settings: &Settings) -> Result<Self> {
        let file = File::open(path).and_then(|file| Self::read(file, settings));
        let file = file.map_err(Error::read(path.display()))?;
        Ok(Self { type_by_extension: type_by_extension(path), ..file })
    }

    /// The same for bytes without a name.
    pub fn read(source: impl Read, settings: &Settings) -> io::Result<Self> {
        let mut bytes = Vec::new();
        // One byte more than the limit gets the capture its flag.
        source.take((settings.payload_limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(Self { bytes, type_by_extension: None })
    }

    /// Decides it as if it had been served from `url` with `content_type`. Without a type, its
    /// extension gives one, or else it is sniffed.
    pub fn decide(
        &self,
        url: Option<&str>,
        content_type: Option<&str>,
        settings: &Settings,
    ) -> Capture {
        Capture::of_bytes(&self.bytes, url, content_type.or(self.type_by_extension), settings)
    }
}

/// What a web server would call the file.
fn type_by_extension(path: &Path) -> Option<&'static str> {
    Some(match &*path.extension()?.to_str()?.to_ascii_lowercase() {
        "html" | "htm" | "shtml" => "text/html",
        "xhtml" => "application/xhtml+xml",
        "xml" | "rss" | "atom" | "svg" => "application/xml",
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" => "application/json",
        "txt" | "srt" | "csv" | "md" => "text/plain",
        _ => return None,
    })
}
