//! A file outside any archive. It is wrapped in a record, so that it is decided as a capture is.

use crate::warc::field;
use std::{fs::File, io::Read, path::Path, sync::Arc};
use warcset_archive::Archive;
use warcset_pipeline::{Decided, Error, Found, Result, Settings, decide};
use warcset_tables::RecordRow;

/// What a web server would call the file.
pub(crate) fn type_by_extension(path: &Path) -> Option<&'static str> {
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

pub(crate) fn decide_file<T: Send>(
    path: &Path,
    url: Option<&str>,
    content_type: Option<&str>,
    settings: &Settings,
    derive: impl Fn(&Decided) -> T + Sync,
) -> Result<(RecordRow, T)> {
    let name = path.display().to_string();
    let mut body = Vec::new();
    // One byte more than the limit gets the record its flag.
    File::open(path)
        .and_then(|file| file.take(settings.payload_limit as u64 + 1).read_to_end(&mut body))
        .map_err(Error::read(&name))?;
    let mut header = "WARC/1.1\r\nWARC-Type: resource\r\n".to_owned();
    header.extend(url.map(|url| field("WARC-Target-URI", url)));
    header.extend(content_type.map(|value| field("Content-Type", value)));
    header += &format!("Content-Length: {}\r\n\r\n", body.len());
    let record = [header.as_bytes(), &body, b"\r\n\r\n"].concat();
    let archive = Archive::open(Arc::new(record)).map_err(Error::read(&name))?;
    let mut decided = None;
    let keep = |found: Found<T>| {
        if let Found::Capture(capture) = found {
            decided = Some(capture.row).zip(capture.value);
        }
        Ok(())
    };
    let archive = archive.with_payload_limit(settings.payload_limit);
    decide(&archive, &name, settings, |_| true, derive, keep)?;
    decided.ok_or_else(|| Error::Usage(format!("{name}: the URL or the type is too long")))
}
