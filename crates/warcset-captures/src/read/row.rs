//! A capture's row of `records`, which is made once its answers are final.

use super::{
    capture::{Capture, CaptureView},
    header::{Header, bounded, owned},
};
use std::{borrow::Cow, mem};
use warcset_charset::{Charset, Label, Source};
use warcset_tables::{Candidate, RecordRow, RecordView, Text, Timestamp};

fn name(charset: Charset) -> Text {
    charset.name().into()
}

impl Capture {
    /// Its row of `records`.
    pub fn into_row(mut self) -> RecordRow {
        let mut row = RecordRow::default();
        mem::take(&mut self.header).move_to(&mut row);
        self.add_to(&mut row, |value| owned(bounded(value)));
        row.warc_filename = self.filename;
        row.warc_record_index = self.index.cast_signed();
        let [accept, crawler] = self.neighbours.into_columns();
        (row.accept_charset, row.crawler_charset) = (accept, crawler.or(row.crawler_charset));
        row
    }

    /// The same, for a capture that is still needed.
    pub fn to_row(&self) -> RecordRow {
        self.clone().into_row()
    }
}

impl<'a> Header<'a> {
    pub fn move_to(self, row: &mut RecordView<'a>) {
        row.warc_record_offset = self.span.map(|span| span.offset.cast_signed());
        row.warc_record_length = self.span.map(|span| span.length.cast_signed());
        row.warc_type = self.kind.map(|kind| kind.name().into());
        row.warc_record_urn = self.urn;
        row.url = self.url;
        row.url_host_name = self.host;
        row.url_host_tld = self.tld;
        row.url_host_registered_domain = self.registered_domain;
        row.fetch_time = self.time.map(Timestamp);
        row.unreadable_date = self.unreadable_date;
        row.warc_refers_to_urn = self.refers_to_urn;
        row.warc_refers_to_url = self.refers_to_url;
        row.warc_refers_to_date = self.refers_to_date.map(Timestamp);
        row.fetch_status = self.status.map(u16::cast_signed);
        row.content_digest = self.digest;
        row.content_truncated = self.truncated;
        row.crawler_charset = self.guessed_charset;
    }
}

impl CaptureView<'_> {
    /// Fills the columns that do not come from its header or its place. `keep` borrows or copies.
    pub(super) fn add_to<'a, 'r>(
        &'a self,
        row: &mut RecordView<'r>,
        keep: impl Fn(&'a str) -> Cow<'r, str> + Copy,
    ) {
        row.role = Some(self.role.name().into());
        row.http_head_hash = self.head_hash;
        row.open_to = self.profile.and_then(|profile| profile.open_to());
        row.sure_charset = self.profile.and_then(|profile| profile.sure).map(name);
        row.flags.extend(self.flags().map(Text::from));
        let Some(analysis) = &self.analysis else {
            row.content_mime_type = self.declared_type.as_deref().map(keep);
            row.content_kind = Some("none".into());
            return;
        };
        row.content_mime_type = analysis.declared_type.as_deref().map(keep);
        row.content_mime_detected = Some(keep(&analysis.sniffed_type));
        row.content_kind = Some(analysis.kind.name().into());
        row.payload_bytes = Some(self.payload_bytes.cast_signed());
        let Some(text) = &analysis.text else { return };
        add_evidence(row, &text.evidence, keep);
        add_answers(row, text, keep);
        if text.browser.as_ref().is_some_and(|choice| choice.source == Source::Referrer) {
            row.referrer_url = self.referrer_url().map(keep);
            row.referrer_charset = row.browser_charset.clone();
        }
    }
}

fn add_evidence<'a, 'r>(
    row: &mut RecordView<'r>,
    evidence: &'a warcset_charset::Evidence,
    keep: impl Fn(&'a str) -> Cow<'r, str> + Copy,
) {
    let columns = |label: &'a Option<Label>| {
        label.as_ref().map_or((None, None), |l| (Some(keep(&l.text)), l.charset.map(name)))
    };
    row.non_ascii_bytes = Some(evidence.non_ascii_bytes as i64);
    row.is_utf8 = Some(evidence.is_utf8);
    row.bom_charset = evidence.bom.map(name);
    (row.http_charset_label, row.http_charset) = columns(&evidence.http);
    (row.document_charset_label, row.document_charset) = columns(&evidence.document);
    row.document_charset_offset =
        evidence.document.as_ref().and_then(|label| Some(label.range.as_ref()?.start as i64));
    row.font_face = evidence.font.as_ref().map(|font| keep(&font.face));
    row.tld_mode = Some(evidence.tld_mode.into());
}

fn add_answers<'a, 'r>(
    row: &mut RecordView<'r>,
    analysis: &'a warcset_charset::Text,
    keep: impl Fn(&'a str) -> Cow<'r, str> + Copy,
) {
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
    row.language = analysis.language().map(keep);
    row.text_language = analysis.text_language.map(Into::into);
    row.repair = (!analysis.repair.is_empty())
        .then(|| analysis.repair.iter().map(|step| step.clone().into()).collect());
    row.repair_confidence = analysis.repair_confidence;
    row.font_encoding = analysis.font_encoding.map(name);
    row.verdict = Some(analysis.verdict.name().into());
    row.decode_errors = analysis.decode_errors.map(|errors| errors as i64);
    row.text_hash = analysis.text_hash.map(u64::cast_signed);
}
