//! The response record that fixes one capture.

use super::head::Head;
use crate::{declarations::declare_utf8, warc};
use std::{borrow::Cow, io};
use warcset_archive::{Oddity, Record};
use warcset_charset::{Charset, analyze};
use warcset_pipeline::{Settings, read::Capture};
use warcset_tables::RecordRow;

/// A capture to fix.
pub(super) struct Wanted {
    pub row: RecordRow,
    /// A revisit's own HTTP head.
    pub head: Option<Vec<u8>>,
    /// Whether a browser gets it right today.
    pub is_pin: bool,
}

pub(super) enum Fix {
    /// A record with the stored body.
    Header(Vec<u8>),
    /// A record with the text in UTF-8.
    Body(Vec<u8>),
    /// The header is true, and only a repair would help.
    NeedsRepair,
    /// A fix would replay only the payload's start.
    OverLimit,
}

/// `original` is the row of `record`, and the wanted row itself unless that is a revisit.
pub(super) fn fix(
    wanted: &Wanted,
    original: &RecordRow,
    record: &Record,
    settings: &Settings,
) -> io::Result<Fix> {
    let (row, capture) = (&wanted.row, Capture::of_row(record, original, settings));
    let (Some(analysis), Some(resource), Some(charset), Some(decoded)) =
        (capture.analysis(), capture.resource(), capture.charset(), capture.decode(false))
    else {
        return Err(io::Error::other("a record is not the text that was scanned"));
    };
    if capture.has(Oddity::PayloadOverLimit) {
        return Ok(Fix::OverLimit);
    }
    let repaired = settings
        .charset
        .repair
        .then(|| capture.decode(true))
        .flatten()
        .filter(|text| *text != decoded);
    let shown = row.browser_charset.as_deref().and_then(Charset::for_label);
    let is_shown_as_decoded = resource.as_served.is_none()
        && shown.is_some_and(|it| it.gives_same_text(charset, resource.body));
    if is_shown_as_decoded && repaired.is_none() && !wanted.is_pin {
        return Ok(Fix::NeedsRepair);
    }

    let head = Head::parse(wanted.head.as_deref().or(record.http_head_bytes()));
    let essence = row
        .content_mime_type
        .as_deref()
        .filter(|it| !it.ends_with("/unknown"))
        .unwrap_or(&analysis.sniffed_type);
    let content_type = |charset: &str| {
        format!("{}; charset={charset}", head.spelling_of(essence).unwrap_or(essence))
    };
    // A BOM, JSON or a module can make a browser deaf to the header, so it is asked.
    let header_would_do = |charset: Charset| {
        let (header, mut asked) = (content_type(charset.name()), resource.clone());
        (asked.content_type, asked.as_served) = (Some(header.as_bytes()), None);
        let choice = analyze(&asked, &Default::default()).text.and_then(|text| text.browser);
        choice.is_some_and(|choice| choice.charset == charset)
    };
    let may_be_module = row.content_kind.as_deref() == Some("js")
        && row.referrer_charset.as_deref() == Some("UTF-8")
        && !wanted.is_pin;
    let named = if wanted.is_pin { shown } else { Some(charset) };
    let named = named.filter(|&it| repaired.is_none() && !may_be_module && header_would_do(it));

    let stored = &record.block()[record.http_head_bytes().map_or(0, <[u8]>::len)..];
    let (body, is_as_stored): (Cow<[u8]>, _) = match named {
        // A revisit's head need not describe how the original is stored.
        Some(_) if resource.as_served.is_none() && wanted.head.is_none() => (stored.into(), true),
        Some(_) => (resource.body.into(), false),
        None => (
            declare_utf8(repaired.unwrap_or(decoded), analysis).into_owned().into_bytes().into(),
            false,
        ),
    };
    let head = head.with(
        &content_type(named.unwrap_or(Charset::UTF_8).name()),
        (!is_as_stored).then_some(body.len()),
    );
    let member = member(row, essence, &head, &body, named.is_some())?;
    Ok(if named.is_some() { Fix::Header(member) } else { Fix::Body(member) })
}

fn member(
    row: &RecordRow,
    essence: &str,
    head: &[u8],
    body: &[u8],
    keeps_payload: bool,
) -> io::Result<Vec<u8>> {
    let block = [head, body].concat();
    let (RecordRow { warc_filename, warc_record_index, .. }, block_digest) =
        (row, warc::digest(&block));
    let fields = [
        ("WARC-Type", Some("response".into())),
        (
            "WARC-Record-ID",
            Some(warc::record_id(&format!(
                "warcset-patch:{warc_filename}\n{warc_record_index}\n{block_digest}"
            ))),
        ),
        ("WARC-Date", Some(warc::date(row.fetch_time))),
        ("WARC-Target-URI", row.url.as_deref().map(warc::target_uri)),
        // Of the records of one URL and second, pywb replays the one whose index line sorts first.
        // This field comes next after the type there, and capitals sort before any other's.
        ("WARC-Identified-Payload-Type", Some(essence.to_ascii_uppercase())),
        ("WARC-Payload-Digest", Some(warc::digest(body))),
        ("WARC-Block-Digest", Some(block_digest)),
        ("WARC-Truncated", row.content_truncated.as_deref().map(Into::into)),
        (warc::SOURCE_FILENAME, Some(warc_filename.to_string())),
        ("Warcset-Source-Index", Some(warc_record_index.to_string())),
        ("Warcset-Source-Charset", row.charset.as_deref().map(Into::into)),
        ("Warcset-Fix", Some(if keeps_payload { "header" } else { "body" }.into())),
        ("Content-Type", Some("application/http; msgtype=response".into())),
    ];
    warc::member(fields, &block)
}
