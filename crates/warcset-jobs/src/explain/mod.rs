//! Why one capture was decided as it was.

mod evidence;
mod excerpt;
mod explanation;

pub use explanation::{BrowserStep, Candidate, Clue, Explanation, Repair};

use excerpt::Excerpt;
use warcset_archive::RecordKind;
use warcset_captures::read::Capture;
use warcset_charset::{Charset, RepairedSpan, Repairs, Text, repairs};

const MOST_CANDIDATES: usize = 5;

impl Explanation {
    /// Explains a capture whose payload was kept. Give its index only if that is known.
    pub fn of_capture(capture: &Capture, warc_filename: &str, index: Option<u64>) -> Self {
        let mut explanation = Self {
            warc_filename: warc_filename.into(),
            warc_record_index: index,
            warc_record_offset: capture.position().offset,
            warc_type: capture.record_kind().map(RecordKind::name),
            url: capture.url().map(Into::into),
            content_kind: capture.analysis().map_or("none", |analysis| analysis.kind.name()),
            payload_bytes: capture.payload_bytes(),
            flags: capture.flags().collect(),
            role: capture
                .record_kind()
                .is_none_or(RecordKind::is_capture)
                .then(|| capture.role().name()),
            ..Self::default()
        };
        if let Some((resource, text)) = capture.resource().zip(capture.text()) {
            explanation.evidence = evidence::clues(capture, &resource, text);
            explanation.add_answers(resource.body, text);
            let span = |RepairedSpan { before, after, steps }| Repair { before, after, steps };
            if !capture.is_kept() {
                let Repairs { spans, confidence } = repairs(&resource, text);
                explanation.repaired_spans = spans.into_iter().map(span).collect();
                explanation.repair_confidence = confidence;
            }
        }
        explanation
    }

    fn add_answers(&mut self, body: &[u8], text: &Text) {
        let decision = &text.decision;
        let decode = |charset: Charset| charset.decode(body).map(|decoded| decoded.text);
        let meant = decode(decision.charset).unwrap_or_default();
        let mut candidates: Vec<_> =
            decision.candidates.iter().map(|one| (one.charset, one.probability)).collect();
        candidates.extend(candidates.is_empty().then_some((decision.charset, decision.confidence)));
        // The line that tells the leader from the runner-up.
        let rival = candidates.iter().find(|one| one.0 != decision.charset);
        let rival = rival.and_then(|rival| decode(rival.0));
        let excerpt = Excerpt::of(&meant, rival.as_deref());
        let candidate = |(charset, probability)| Candidate {
            charset,
            probability,
            text: decode(charset).map(|text| excerpt.line_of(&text)),
        };
        self.candidates = candidates.into_iter().take(MOST_CANDIDATES).map(candidate).collect();
        if let Some(choice) = &text.browser {
            self.browser_steps = evidence::browser_steps(choice, text);
            self.browser_charset = Some(choice.charset);
            self.browser_source = Some(choice.source.name());
            let shown = decode(choice.charset).filter(|shown| *shown != meant);
            self.browser_mojibake =
                shown.map(|shown| Excerpt::of(&meant, Some(&shown)).line_of(&shown));
        }
        self.charset = Some(decision.charset);
        self.charset_source = Some(decision.source.name());
        self.confidence = Some(decision.confidence);
        self.language = text.language().map(Into::into);
        self.verdict = Some(text.verdict.name());
        self.decode_errors = text.decode_errors;
        self.text_hash = text.text_hash.map(u64::cast_signed);
        (self.text_language, self.browser_is_right) = (text.text_language, text.browser_is_right);
        self.repair = text.repair.clone();
    }
}
