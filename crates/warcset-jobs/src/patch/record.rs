//! The response record that fixes one capture.

use super::inert::{self, Reading};
use std::{borrow::Cow, io};
use warcset_archive::{Oddity, Record, StoredHead, writer as warc};
use warcset_captures::{Settings, declarations::declare_utf8, read::Capture};
use warcset_charset::{Analysis, Charset, Kind, Resource, analyze};
use warcset_tables::RecordRow;

/// The most of a body that a browser sniffs.
const SNIFFED: usize = 1445;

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
    /// Its charset, or the repair that it needs, is under the least confidence.
    Unsure,
    /// The header is true, and only a repair would help.
    NeedsRepair,
    /// A fix would replay only the payload's start.
    OverLimit,
    /// A fix would bring markup or script to life. One that inherits has a record that keeps it as
    /// it was, or its page's fix would do the same.
    AddsMarkup(Vec<u8>),
}

/// `original` is the row of `record`, and the wanted row itself unless that is a revisit.
pub(super) fn fix(
    wanted: &Wanted,
    original: &RecordRow,
    record: &Record,
    settings: &Settings,
    min_confidence: f32,
) -> io::Result<Fix> {
    let (row, capture) = (&wanted.row, Capture::of_row(record, original, settings));
    let (Some(analysis), Some(resource), Some(text), Some(decoded)) =
        (capture.analysis(), capture.resource(), capture.text(), capture.decode(false))
    else {
        return Err(io::Error::other("a record is not the text that was scanned"));
    };
    if capture.has(Oddity::PayloadOverLimit) {
        return Ok(Fix::OverLimit);
    }
    let head = StoredHead::parse(wanted.head.as_deref().or(record.http_head_bytes()));
    let essence = row
        .content_mime_type
        .as_deref()
        .filter(|it| !it.ends_with("/unknown"))
        .unwrap_or(&analysis.sniffed_type);
    let (charset, shown) =
        (text.decision.charset, row.browser_charset.as_deref().and_then(Charset::for_label));
    let fixer = Fixer { wanted, record, resource: &resource, head, essence, shown };

    let repaired = settings.charset.repair.then(|| capture.decode(true)).flatten();
    let repaired = repaired.filter(|text| *text != decoded);
    // Tables of format versions 1 and 2 have no confidence for a repair.
    let is_sure = row.repair_confidence.or(text.repair_confidence).unwrap_or(0.0) >= min_confidence;
    let lacking = match repaired {
        Some(_) if !is_sure => Fix::Unsure,
        Some(text) if fixer.adds_markup(&text) => Fix::AddsMarkup(Vec::new()),
        Some(text) => return fixer.with_text(text, analysis).map(Fix::Body),
        None => Fix::NeedsRepair,
    };
    let is_shown_as_decoded = resource.as_served.is_none()
        && shown.is_some_and(|it| it.gives_same_text(charset, resource.body));
    let may_be_module = row.content_kind.as_deref() == Some("js")
        && row.referrer_charset.as_deref() == Some("UTF-8");
    let named = if wanted.is_pin { shown } else { Some(charset).filter(|_| !may_be_module) };
    if is_shown_as_decoded && !wanted.is_pin {
        Ok(lacking)
    } else if row.confidence < Some(min_confidence) && !wanted.is_pin {
        Ok(Fix::Unsure)
    } else if fixer.adds_markup(&decoded) {
        let pin = shown.filter(|_| row.referrer_url.is_some() && resource.as_served.is_none());
        Ok(Fix::AddsMarkup(pin.map(|it| fixer.with_header(it)).transpose()?.unwrap_or_default()))
    } else if let Some(named) = named.filter(|&it| fixer.header_would_do(it)) {
        fixer.with_header(named).map(Fix::Header)
    } else {
        fixer.with_text(decoded, analysis).map(Fix::Body)
    }
}

/// A capture as it is replayed today.
struct Fixer<'a> {
    wanted: &'a Wanted,
    record: &'a Record<'a>,
    resource: &'a Resource<'a>,
    head: StoredHead<'a>,
    /// The fix's media type.
    essence: &'a str,
    /// What a browser reads it as.
    shown: Option<Charset>,
}

impl Fixer<'_> {
    fn content_type(&self, charset: Charset) -> String {
        let essence = self.head.spelling_of(self.essence).unwrap_or(self.essence);
        format!("{essence}; charset={}", charset.name())
    }

    /// A BOM, JSON or a module can make a browser deaf to the header, so it is asked.
    fn header_would_do(&self, charset: Charset) -> bool {
        let (header, mut asked) = (self.content_type(charset), self.resource.clone());
        (asked.content_type, asked.as_served) = (Some(header.as_bytes()), None);
        let choice = analyze(&asked, &Default::default()).text.and_then(|text| text.browser);
        choice.is_some_and(|choice| choice.charset == charset)
    }

    /// Whether a browser would find in this text what it does not in the capture.
    fn adds_markup(&self, text: &str) -> bool {
        let served = self.resource.as_served.unwrap_or(self.resource.body);
        // Replay sends the stored type, and not one that the head has under a prefix.
        let stored = self.head.get("Content-Type");
        let has_head = self.wanted.head.is_some() || self.record.http_head_bytes().is_some();
        let content_type = if has_head { stored.as_deref() } else { self.resource.content_type };
        let archived = self.shown.and_then(|shown| shown.decode(served)).map(|it| it.text);
        inert::adds_markup(
            Reading { kind: self.kind(served, content_type), text: &archived.unwrap_or_default() },
            Reading { kind: self.kind(text.as_bytes(), Some(self.essence.as_bytes())), text },
        )
    }

    /// What a browser takes a body for.
    fn kind(&self, body: &[u8], content_type: Option<&[u8]>) -> Kind {
        let mut start = Resource::new(&body[..body.len().min(SNIFFED)]);
        (start.content_type, start.nosniff) = (content_type, self.resource.nosniff);
        let Analysis { kind, declared_type, .. } = analyze(&start, &Default::default());
        let is_text = |it: &[u8]| it.to_ascii_lowercase().starts_with(b"text/");
        let row = &self.wanted.row;
        let is_run =
            row.referrer_url.is_some() && row.open_to.iter().flatten().any(|it| it == "script");
        match kind {
            // Firefox shows as plain text what is malformed only after `text/`.
            _ if declared_type.is_none() && content_type.is_some_and(is_text) => Kind::Text,
            Kind::Text | Kind::Json if is_run => Kind::Js,
            kind => kind,
        }
    }

    /// A record with the payload as it is.
    fn with_header(&self, charset: Charset) -> io::Result<Vec<u8>> {
        let Self { wanted, record, resource, .. } = self;
        // A revisit's head need not describe how the original is stored.
        let is_as_stored = resource.as_served.is_none() && wanted.head.is_none();
        let stored = &record.block()[record.http_head_bytes().map_or(0, <[u8]>::len)..];
        let body = if is_as_stored { stored } else { resource.body };
        let head =
            self.head.with(&self.content_type(charset), (!is_as_stored).then_some(body.len()));
        member(&wanted.row, self.essence, &head, body, true)
    }

    /// A record with the text in UTF-8.
    fn with_text(&self, text: Cow<str>, analysis: &Analysis) -> io::Result<Vec<u8>> {
        let text = declare_utf8(text, analysis);
        let head = self.head.with(&self.content_type(Charset::UTF_8), Some(text.len()));
        member(&self.wanted.row, self.essence, &head, text.as_bytes(), false)
    }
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
        ("WARC-Date", Some(warc::date(row.fetch_time.map(|time| time.0)))),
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
