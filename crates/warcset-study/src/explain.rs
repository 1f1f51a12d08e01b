//! Why one capture was decided as it was.

use crate::{excerpt::Excerpt, plain_file};
use serde::Serialize;
use std::path::Path;
use warcset_archive::Oddity;
use warcset_charset::{Charset, Choice, Finding, Label, Source, Step, Text};
use warcset_pipeline::{Decided, LINKS_OVER_LIMIT, Result, Settings};

const MOST_CANDIDATES: usize = 5;

/// The evidence and both answers. A field that `records` has too has its name and value.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Explanation {
    pub warc_filename: String,
    /// `None` if the record was reached by a seek, or is a plain file.
    pub warc_record_index: Option<u64>,
    pub warc_record_offset: Option<u64>,
    pub warc_type: Option<&'static str>,
    pub url: Option<String>,
    pub content_kind: &'static str,
    pub payload_bytes: Option<u64>,
    /// What was looked for, found or not.
    pub evidence: Vec<Clue>,
    /// The browser's order of precedence, up to the step that answered.
    pub browser_steps: Vec<BrowserStep>,
    pub browser_charset: Option<Charset>,
    pub browser_source: Option<&'static str>,
    /// A line as the browser shows it, if that is not the author's text.
    pub browser_mojibake: Option<String>,
    pub charset: Option<Charset>,
    pub charset_source: Option<&'static str>,
    pub confidence: Option<f32>,
    /// Best first. Where there was no doubt, `charset` alone.
    pub candidates: Vec<Candidate>,
    pub language: Option<String>,
    pub verdict: Option<&'static str>,
    pub decode_errors: Option<u64>,
    pub text_hash: Option<i64>,
    pub flags: Vec<&'static str>,
}

/// A piece of evidence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clue {
    /// Where it was looked for, such as `http` or `meta`.
    pub source: &'static str,
    /// What was found there.
    pub found: Option<String>,
    /// The encoding that it speaks for.
    pub charset: Option<Charset>,
    /// Where it starts in the payload.
    pub offset: Option<usize>,
}

/// One step of the browser's.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BrowserStep {
    /// Its name, as in `browser_source`.
    pub step: &'static str,
    /// Its answer, which only the last step has.
    pub charset: Option<Charset>,
    /// Why a label that is there was passed over.
    pub note: Option<&'static str>,
}

/// A candidate for `charset`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The encoding.
    pub charset: Charset,
    /// The probability that it gives the right text.
    pub probability: f32,
    /// A line of the text as it would read. `None` without a decoder.
    pub text: Option<String>,
}

/// The former name of [`Candidate`].
#[deprecated = "use `Candidate`"]
pub type Reading = Candidate;

impl Explanation {
    /// Explains a record of an archive.
    pub fn of_record(decided: &Decided, warc_filename: &str, index: Option<u64>) -> Self {
        let mut explanation = Self {
            warc_filename: warc_filename.into(),
            warc_record_index: index,
            warc_record_offset: decided.record.span().map(|span| span.offset),
            warc_type: Some(decided.record.kind().name()),
            url: decided.url.map(Into::into),
            content_kind: decided.analysis.map_or("none", |analysis| analysis.kind.name()),
            payload_bytes: decided.analysis.map(|_| decided.content.payload_length),
            flags: decided.content.oddities.iter().map(|oddity| oddity.name()).collect(),
            ..Self::default()
        };
        if let Some(text) = decided.text() {
            explanation.evidence = clues(decided, text);
            explanation.add_answers(decided.resource.body, text);
        }
        explanation
    }

    /// Explains a plain file as if it had been served from `url` with `content_type`. Without a
    /// type, its extension gives one.
    pub fn of_file(
        path: &Path,
        url: Option<&str>,
        content_type: Option<&str>,
        settings: &Settings,
    ) -> Result<Self> {
        let content_type = content_type.or(plain_file::type_by_extension(path));
        let explain = |decided: &Decided| Self::of_record(decided, &path.to_string_lossy(), None);
        let (_, explanation) = plain_file::decide_file(path, url, content_type, settings, explain)?;
        Ok(Self { warc_record_offset: None, warc_type: None, ..explanation })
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
            self.browser_steps = steps(choice, text);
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
        self.flags.extend(text.findings.iter().map(|finding| finding.name()));
    }
}

/// What a value of `flags` means. Empty for one that this version does not know.
pub fn flag_meaning(flag: &str) -> String {
    let finding = Finding::ALL.iter().find(|it| it.name() == flag).map(|it| it.description());
    let oddity = Oddity::ALL.iter().find(|it| it.name() == flag).map(|it| it.description());
    let other = oddity.or((flag == LINKS_OVER_LIMIT.0).then_some(LINKS_OVER_LIMIT.1));
    finding.or(other.map(|text| text.replace('\n', " "))).unwrap_or_default()
}

fn clues(decided: &Decided, text: &Text) -> Vec<Clue> {
    let (evidence, resource) = (&text.evidence, decided.resource);
    let clue =
        |source, found: Option<String>, charset| Clue { source, found, charset, offset: None };
    let label = |absent, label: &Option<Label>| match label {
        Some(label) => Clue {
            offset: label.range.as_ref().map(|range| range.start),
            ..clue(label.source.name(), Some(label.text.clone()), label.charset.or(label.meant))
        },
        None => clue(absent, None, None),
    };
    let bytes = match (evidence.non_ascii_bytes, evidence.is_utf8) {
        (0, _) => "all 7-bit".into(),
        (count, true) => format!("{count} non-ASCII, valid UTF-8"),
        (count, false) => format!("{count} non-ASCII, not UTF-8"),
    };
    let mode = format!("{} mode", evidence.tld_mode);
    let tld = resource.tld.map(|tld| format!(".{tld}, {mode}"));
    let bom = evidence.bom.map(|_| "a byte order mark".into());
    let mut clues = vec![
        clue("bytes", Some(bytes), None),
        Clue { offset: evidence.bom.map(|_| 0), ..clue("bom", bom, evidence.bom) },
        label("http", &evidence.http),
        label("document", &evidence.document),
        clue("tld", tld, None),
    ];
    clues.extend(evidence.language.clone().map(|tag| clue("language", Some(tag), None)));
    if let Some(font) = &evidence.font {
        clues.push(clue("font", Some(font.face.clone()), Some(font.encoding)));
    }
    if let Some(referrer) = resource.referrer {
        clues.push(clue("referrer", decided.referrer_url.map(Into::into), Some(referrer.lent)));
    }
    for &(charset, pages) in resource.site {
        clues.push(clue("site", Some(format!("{pages} of its other pages")), Some(charset)));
    }
    if let Some(detection) = text.detection {
        clues.push(clue("chardetng", Some(mode), Some(detection.with_tld)));
        clues.push(clue("chardetng", Some("without the TLD".into()), Some(detection.generic)));
    }
    clues
}

fn steps(choice: &Choice, text: &Text) -> Vec<BrowserStep> {
    let passed = choice.passed.iter().map(|&step| {
        let mut labels = text.evidence.http.iter().chain(&text.evidence.document);
        let note = match labels.find(|label| label.source.name() == step.name()) {
            Some(label) if !label.is_seen => Some("a browser never reaches the declaration"),
            Some(label) if label.charset.is_none() => Some("a browser does not know the label"),
            _ => (step == Step::Detector).then_some("turned off, or nothing to go on"),
        };
        BrowserStep { step: step.name(), charset: None, note }
    });
    let note = (choice.source == Source::Tld).then_some("the detector saw only ASCII");
    let last = BrowserStep { step: choice.source.name(), charset: Some(choice.charset), note };
    passed.chain([last]).collect()
}
