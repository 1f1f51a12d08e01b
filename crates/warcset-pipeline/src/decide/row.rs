//! A capture's row of `records`.

use super::{Decided, host::Address};
use crate::{Settings, input};
use std::sync::Arc;
use warcset_archive::Oddity;
use warcset_charset::{Charset, Label, Source, declared_type};
use warcset_tables::{Candidate, RecordRow, Text, Timestamp};

/// No real value is longer. A header may hold 1 MiB, and many rows are in memory at once.
const LONGEST_VALUE: usize = 32 << 10;

pub(super) fn text(bytes: &[u8]) -> Text {
    input::text(&bytes[..bytes.len().min(LONGEST_VALUE)]).into()
}

fn owned(value: &str) -> Text {
    text(value.as_bytes())
}

fn name(charset: Charset) -> Text {
    charset.name().into()
}

pub(super) fn of(decided: &Decided, filename: Arc<str>, settings: &Settings) -> RecordRow {
    let Decided { record, content, address, .. } = decided;
    let field = |name| record.fields().get(name);
    let mut row = RecordRow::default();
    row.warc_filename = filename;
    row.warc_record_offset = record.span().map(|span| span.offset as i64);
    row.warc_record_length = record.span().map(|span| span.length as i64);
    row.warc_type = Some(record.kind().name().into());
    row.warc_record_urn = record.uri("WARC-Record-ID").map(text);
    row.url = decided.url.map(owned);
    row.url_host_name = address.and_then(Address::host).map(owned);
    row.url_host_tld = address.and_then(Address::tld).map(owned);
    row.url_host_registered_domain = address.and_then(Address::registered_domain).map(owned);
    row.fetch_time = record.timestamp().map(Timestamp);
    row.unreadable_date = field("WARC-Date").filter(|_| row.fetch_time.is_none()).map(text);
    row.warc_refers_to_urn = record.uri("WARC-Refers-To").map(text);
    row.warc_refers_to_url = record.uri("WARC-Refers-To-Target-URI").map(text);
    row.content_digest = field("WARC-Payload-Digest").map(|digest| text(without_sha1(digest)));
    row.content_truncated = field("WARC-Truncated").map(text);
    if let Some(head) = &content.http {
        row.fetch_status = head.status.map(|status| status as i16);
        row.crawler_charset = head.fields.get("X-Archive-Guessed-Charset").map(text);
    }
    row.flags = content.oddities.iter().map(|oddity| oddity.name().into()).collect();
    if settings.verify_digests && record.has_wrong_digest() {
        row.flags.push(Oddity::DigestMismatch.name().into());
    }
    match decided.analysis {
        Some(analysis) => {
            row.content_mime_type = analysis.declared_type.as_deref().map(owned);
            row.content_mime_detected = Some(owned(&analysis.sniffed_type));
            row.content_kind = Some(analysis.kind.name().into());
            row.payload_bytes = Some(content.payload_length as i64);
        }
        None => {
            row.content_mime_type =
                decided.resource.content_type.and_then(declared_type).as_deref().map(owned);
            row.content_kind = Some("none".into());
        }
    }
    if let Some(analysis) = decided.text() {
        add_evidence(&mut row, &analysis.evidence);
        add_answers(&mut row, analysis);
        if analysis.browser.as_ref().is_some_and(|choice| choice.source == Source::Referrer) {
            row.referrer_url = decided.referrer_url.map(owned);
            row.referrer_charset = row.browser_charset.clone();
        }
    }
    row
}

fn without_sha1(digest: &[u8]) -> &[u8] {
    match digest.split_at_checked("sha1:".len()) {
        Some((label, value)) if label.eq_ignore_ascii_case(b"sha1:") => value,
        _ => digest,
    }
}

fn add_evidence(row: &mut RecordRow, evidence: &warcset_charset::Evidence) {
    let columns = |label: &Option<Label>| {
        label.as_ref().map_or((None, None), |l| (Some(owned(&l.text)), l.charset.map(name)))
    };
    row.non_ascii_bytes = Some(evidence.non_ascii_bytes as i64);
    row.is_utf8 = Some(evidence.is_utf8);
    row.bom_charset = evidence.bom.map(name);
    (row.http_charset_label, row.http_charset) = columns(&evidence.http);
    (row.document_charset_label, row.document_charset) = columns(&evidence.document);
    row.document_charset_offset =
        evidence.document.as_ref().and_then(|label| Some(label.range.as_ref()?.start as i64));
    row.font_face = evidence.font.as_ref().map(|font| owned(&font.face));
    row.font_encoding = evidence.font.as_ref().map(|font| name(font.encoding));
    row.tld_mode = Some(evidence.tld_mode.into());
}

fn add_answers(row: &mut RecordRow, analysis: &warcset_charset::Text) {
    let decision = &analysis.decision;
    row.detected_charset = analysis.detection.map(|detection| name(detection.with_tld));
    row.detected_charset_generic = analysis.detection.map(|detection| name(detection.generic));
    row.browser_charset = analysis.browser.as_ref().map(|choice| name(choice.charset));
    row.browser_source = analysis.browser.as_ref().map(|choice| choice.source.name().into());
    row.browser_is_right = analysis.browser_is_right;
    row.charset = Some(name(decision.charset));
    row.charset_source = Some(decision.source.name().into());
    row.confidence = Some(decision.confidence);
    let candidates =
        decision.candidates.iter().map(|one| Candidate::new(name(one.charset), one.probability));
    row.candidates = (!decision.candidates.is_empty()).then(|| candidates.collect());
    row.language = analysis.language().map(owned);
    row.verdict = Some(analysis.verdict.name().into());
    row.decode_errors = analysis.decode_errors.map(|errors| errors as i64);
    row.text_hash = analysis.text_hash.map(u64::cast_signed);
    row.flags.extend(analysis.findings.iter().map(|finding| finding.name().into()));
}
