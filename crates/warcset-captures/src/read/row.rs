//! A capture's row of `records`, which is made once its answers are final.

use super::{capture::Capture, header::owned};
use warcset_charset::{Charset, Label, Source};
use warcset_tables::{Candidate, RecordRow, Text, Timestamp};

fn name(charset: Charset) -> Text {
    charset.name().into()
}

impl Capture {
    /// Its row of `records`.
    pub fn into_row(mut self) -> RecordRow {
        let mut row = RecordRow::default();
        self.add_analysis(&mut row);
        let header = self.header;
        row.warc_filename = self.filename;
        row.warc_record_index = self.index.cast_signed();
        row.warc_record_offset = header.span.map(|span| span.offset.cast_signed());
        row.warc_record_length = header.span.map(|span| span.length.cast_signed());
        row.warc_type = header.kind.map(|kind| kind.name().into());
        row.warc_record_urn = header.urn;
        row.url = header.url;
        row.url_host_name = header.host;
        row.url_host_tld = header.tld;
        row.url_host_registered_domain = header.registered_domain;
        row.fetch_time = header.time.map(Timestamp);
        row.unreadable_date = header.unreadable_date;
        row.warc_refers_to_urn = header.refers_to_urn;
        row.warc_refers_to_url = header.refers_to_url;
        row.warc_refers_to_date = header.refers_to_date.map(Timestamp);
        row.fetch_status = header.status.map(u16::cast_signed);
        row.content_digest = header.digest;
        row.content_truncated = header.truncated;
        row.accept_charset = self.neighbours.accept_charset;
        row.crawler_charset = self.neighbours.crawler_charset.or(header.guessed_charset);
        row.role = Some(self.role.name().into());
        row.http_head_hash = self.head_hash;
        row.open_to = self.profile.and_then(|profile| profile.open_to());
        row.sure_charset = self.profile.and_then(|profile| profile.sure).map(name);
        row
    }

    /// The same, for a capture that is still needed.
    pub fn to_row(&self) -> RecordRow {
        self.clone().into_row()
    }

    fn add_analysis(&mut self, row: &mut RecordRow) {
        row.flags = self.flags().map(Into::into).collect();
        let Some(analysis) = &self.analysis else {
            row.content_mime_type = self.declared_type.take();
            row.content_kind = Some("none".into());
            return;
        };
        row.content_mime_type = analysis.declared_type.as_deref().map(owned);
        row.content_mime_detected = Some(owned(&analysis.sniffed_type));
        row.content_kind = Some(analysis.kind.name().into());
        row.payload_bytes = Some(self.payload_bytes.cast_signed());
        let Some(text) = &analysis.text else { return };
        add_evidence(row, &text.evidence);
        add_answers(row, text);
        if text.browser.as_ref().is_some_and(|choice| choice.source == Source::Referrer) {
            row.referrer_url = self.referrer_url().map(owned);
            row.referrer_charset = row.browser_charset.clone();
        }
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
    row.text_language = analysis.text_language.map(Into::into);
    row.repair = (!analysis.repair.is_empty())
        .then(|| analysis.repair.iter().map(|step| owned(step)).collect());
    row.repair_confidence = analysis.repair_confidence;
    row.font_encoding = analysis.font_encoding.map(name);
    row.verdict = Some(analysis.verdict.name().into());
    row.decode_errors = analysis.decode_errors.map(|errors| errors as i64);
    row.text_hash = analysis.text_hash.map(u64::cast_signed);
}
