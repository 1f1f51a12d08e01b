//! A capture's text as a WARC conversion record.

use std::io;
use warcset_archive::{Oddity, writer as warc};
use warcset_captures::VERSION;
use warcset_tables::RecordRow;

fn has(row: &RecordRow, oddity: Oddity) -> bool {
    row.flags.iter().any(|flag| flag == oddity.name())
}

/// The record, compressed.
pub(super) fn record(original: &RecordRow, text: &str) -> io::Result<Vec<u8>> {
    member(original, text, format!("{}; charset=utf-8", media_type(original)))
}

/// The same for WET, whose readers know its records by this very type.
pub(super) fn extract(original: &RecordRow, text: &str) -> io::Result<Vec<u8>> {
    member(original, text, "text/plain".into())
}

fn member(original: &RecordRow, text: &str, content_type: String) -> io::Result<Vec<u8>> {
    let RecordRow { warc_filename, warc_record_index, warc_record_urn, .. } = original;
    let digest = warc::digest(text.as_bytes());
    // The same text of the same capture always has the same id.
    let urn = warc_record_urn.as_deref().unwrap_or_default();
    let id = format!("warcset:{warc_filename}\n{warc_record_index}\n{urn}\n{digest}");
    let truncated = (has(original, Oddity::PayloadOverLimit).then_some("length"))
        .or(original.content_truncated.as_deref())
        .or(has(original, Oddity::RecordDamaged).then_some("unspecified"));
    let url = original.url.as_deref().unwrap_or("about:blank");
    let fields = [
        ("WARC-Type", Some("conversion".into())),
        ("WARC-Record-ID", Some(warc::record_id(&id))),
        ("WARC-Date", Some(warc::date(original.fetch_time.map(|time| time.0)))),
        ("WARC-Target-URI", Some(warc::target_uri(url))),
        ("WARC-Refers-To", warc_record_urn.as_ref().map(|id| format!("<{id}>"))),
        ("WARC-Truncated", truncated.map(Into::into)),
        ("WARC-Block-Digest", Some(digest)),
        (warc::SOURCE_FILENAME, Some(warc_filename.to_string())),
        ("Warcset-Source-Index", Some(warc_record_index.to_string())),
        ("Warcset-Source-Offset", original.warc_record_offset.map(|at| at.to_string())),
        ("Warcset-Source-Status", original.fetch_status.map(|status| status.to_string())),
        ("Warcset-Source-Charset", original.charset.as_deref().map(Into::into)),
        ("Content-Type", Some(content_type)),
    ];
    warc::member(fields, text.as_bytes())
}

/// What an export without captures holds, as a WARC needs a record.
pub(super) fn warcinfo(input: &str) -> io::Result<Vec<u8>> {
    let fields = [
        ("WARC-Type", "warcinfo".into()),
        ("WARC-Record-ID", warc::record_id(&format!("warcset:{input}"))),
        ("WARC-Date", warc::date(None)),
        (warc::VERSION, VERSION.into()),
        ("Content-Type", "application/warc-fields".into()),
    ];
    let block = format!("software: warcset/{VERSION}\r\n");
    warc::member(fields.map(|(name, value)| (name, Some(value))), block.as_bytes())
}

/// The declared type, unless it says nothing of what the text is.
fn media_type(original: &RecordRow) -> &str {
    let is_telling = |declared: &&str| {
        declared.starts_with("text/")
            || ["xml", "json", "script"].iter().any(|end| declared.ends_with(end))
    };
    let declared = original.content_mime_type.as_deref().filter(is_telling);
    declared.unwrap_or(match original.content_kind.as_deref() {
        Some("html") => "text/html",
        Some("xml") => "application/xml",
        _ => "text/plain",
    })
}
