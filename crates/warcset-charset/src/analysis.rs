//! Both answers for one resource, from one look at its evidence.

use crate::{
    Charset, Choice, Decision, Decoded, Detection, Evidence, Finding, Kind, Resource, Rules,
    Settings, Source, Step, browser,
    detector::{self, Opinion},
    evidence::{self, MimeType},
    findings::{self, Utf8},
    resolver::{self, Resolution},
    vector,
};
use twox_hash::XxHash3_64;

/// Below this confidence, the site's other pages could change an answer.
const DOUBT: f32 = 0.99;

/// What a resource is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The kind of content.
    pub kind: Kind,
    /// The declared type and subtype, in lower case.
    pub declared_type: Option<String>,
    /// The type as sniffed.
    pub sniffed_type: String,
    /// `None` for binary content.
    pub text: Option<Text>,
}

/// The evidence and the answers for a text resource.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// What the resource says and shows.
    pub evidence: Evidence,
    /// chardetng's own guesses. `None` for plain ASCII.
    pub detection: Option<Detection>,
    /// What a browser would use. `None` if it would take the text for binary.
    pub browser: Option<Choice>,
    /// What gives the author's text.
    pub decision: Decision,
    /// Whether the browser's encoding gives the same text. `None` without a browser's answer.
    pub browser_is_right: Option<bool>,
    /// Whether the declaration is true.
    pub verdict: Verdict,
    /// The malformed sequences under the decision. `None` without a decoder.
    pub decode_errors: Option<u64>,
    /// XXH3-64 of the decoded text as UTF-8. `None` without a decoder.
    pub text_hash: Option<u64>,
    /// What its author could do better.
    pub findings: Vec<Finding>,
    /// Whether [`Resource::referrer`] could change the browser's answer.
    pub may_inherit: bool,
}

impl Text {
    /// The model's language, or else the declared one.
    pub fn language(&self) -> Option<&str> {
        self.decision.language.or(self.evidence.language.as_deref())
    }

    /// Whether [`Resource::site`] could change the decision.
    pub fn is_doubtful(&self) -> bool {
        self.decision.confidence < DOUBT && self.decision.candidates.len() > 1
    }

    /// The encoding that this text speaks for when it is one of a site's other pages.
    pub fn site_evidence(&self) -> Option<Charset> {
        let Decision { charset, confidence, .. } = self.decision;
        let is_legacy = !matches!(charset, Charset::US_ASCII | Charset::UTF_8)
            && self.evidence.non_ascii_bytes > 0;
        (is_legacy && confidence >= DOUBT && charset.has_decoder()).then_some(charset)
    }
}

/// On the declaration in force: the BOM, else the header, else the document's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing is declared.
    Absent,
    /// No label is one that a browser knows.
    UnknownLabel,
    /// The text is plain ASCII.
    Untestable,
    /// It gives the author's text.
    Consistent,
    /// It gives another text.
    Contradicted,
}

impl Verdict {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn of(evidence: &Evidence, charset: Charset, is_right: impl Fn(Charset) -> bool) -> Self {
        // A label can be true though a browser refuses to decode it.
        let read = |label: &crate::Label| {
            label.charset.and_then(|read| {
                if read == Charset::REPLACEMENT { label.meant.or(Some(read)) } else { Some(read) }
            })
        };
        match evidence.bom.or_else(|| evidence.labels().find_map(read)) {
            None if evidence.labels().next().is_none() => Self::Absent,
            None => Self::UnknownLabel,
            Some(_) if charset == Charset::US_ASCII => Self::Untestable,
            Some(declared) if is_right(declared) => Self::Consistent,
            Some(_) => Self::Contradicted,
        }
    }
}

/// The type and subtype of a Content-Type header, in lower case.
pub fn declared_type(content_type: &[u8]) -> Option<String> {
    MimeType::extract(content_type).map(|mime_type| mime_type.essence)
}

/// Gathers a resource's evidence and gives both answers. The result depends on nothing else.
pub fn analyze(resource: &Resource, settings: &Settings) -> Analysis {
    let mime_type = resource.content_type.and_then(MimeType::extract);
    let sniffed = evidence::sniff(resource, mime_type.as_ref());
    let text = (sniffed.kind != Kind::Binary).then(|| {
        let survey = vector::survey(resource.body);
        let (evidence, condensed) =
            Evidence::gather(resource, &survey, mime_type.as_ref(), sniffed.kind, settings.rules);
        if condensed.is_empty() {
            // Only valid UTF-8 has a use for it, and a large body should not be held twice.
            drop(survey);
            return analyze_text(resource, evidence, "", sniffed.browser_sees_binary, settings);
        }
        analyze_text(resource, evidence, condensed, sniffed.browser_sees_binary, settings)
    });
    Analysis {
        kind: sniffed.kind,
        declared_type: mime_type.map(|mime_type| mime_type.essence),
        sniffed_type: sniffed.mime_type,
        text,
    }
}

fn analyze_text(
    resource: &Resource,
    evidence: Evidence,
    condensed: &str,
    is_download: bool,
    settings: &Settings,
) -> Text {
    let body = resource.body;
    let (decision, detection, decoded) = decide(resource, &evidence, settings);
    let browser =
        (!is_download).then(|| browser::choose(resource, &evidence, &detection, settings));
    let text = match &decoded {
        Reading::AsStored => Utf8 { whole: Charset::UTF_8.without_bom(body), non_ascii: condensed },
        Reading::Decoded(decoded) => {
            Utf8 { whole: decoded.text.as_bytes(), non_ascii: &decoded.text }
        }
        Reading::NoDecoder => Utf8::default(),
    };
    let findings =
        findings::find(body, &text, &evidence, &decision, browser.as_ref(), settings.rules);
    let decode_errors = decoded.errors();
    let text_hash = decode_errors.map(|_| XxHash3_64::oneshot(text.whole));
    drop(decoded);
    let is_right = |charset: Charset| match decision.charset {
        Charset::US_ASCII
            if charset.standard().is_some_and(|encoding| encoding.is_ascii_compatible()) =>
        {
            true
        }
        decided => charset.gives_same_text(decided, body),
    };
    // Only a link can say that a script is a module, and so UTF-8 whatever it declares.
    let may_be_module = evidence.kind == Kind::Js && settings.rules == Rules::Current;
    let may_inherit = browser.as_ref().is_some_and(|choice| {
        choice.passed.contains(&Step::Referrer)
            || choice.source == Source::Referrer
            || (may_be_module && choice.charset != Charset::UTF_8)
    });
    Text {
        detection: (decision.charset != Charset::US_ASCII).then_some(detection),
        verdict: Verdict::of(&evidence, decision.charset, is_right),
        browser_is_right: browser.as_ref().map(|choice| is_right(choice.charset)),
        evidence,
        browser,
        decision,
        decode_errors,
        text_hash,
        findings,
        may_inherit,
    }
}

/// A body as text.
enum Reading<'a> {
    /// It is valid UTF-8 already.
    AsStored,
    Decoded(Decoded<'a>),
    NoDecoder,
}

impl<'a> Reading<'a> {
    fn of(body: &'a [u8], evidence: &Evidence, charset: Charset) -> Self {
        match charset {
            Charset::UTF_8 | Charset::US_ASCII if evidence.utf8_length == Some(body.len()) => {
                Self::AsStored
            }
            _ => charset.decode(body).map_or(Self::NoDecoder, Self::Decoded),
        }
    }

    fn errors(&self) -> Option<u64> {
        match self {
            Self::AsStored => Some(0),
            Self::Decoded(decoded) => Some(decoded.errors),
            Self::NoDecoder => None,
        }
    }
}

/// The model goes first, so that chardetng can stop early where it agrees. Its guess is then the
/// model's last piece of evidence.
fn decide<'a>(
    resource: &Resource<'a>,
    evidence: &Evidence,
    settings: &Settings,
) -> (Decision, Detection, Reading<'a>) {
    let body = resource.body;
    let resolution = resolver::resolve(resource, evidence, settings);
    let (leader, bytes) = match &resolution {
        Resolution::Decided(decision) => (decision.charset, None),
        Resolution::Weighed(weighed) => (weighed.leader(), Some(&weighed.bytes)),
    };
    let mut reading = Reading::of(body, evidence, leader);
    let is_clean = matches!(&reading, Reading::Decoded(decoded) if decoded.is_whole());
    let detection = detector::detect(
        body,
        evidence,
        (!settings.exact).then_some(Opinion { charset: leader, is_clean, bytes }),
    );
    let decision = match resolution {
        Resolution::Decided(decision) => decision,
        Resolution::Weighed(weighed) => {
            let decision = weighed.conclude(detection.with_tld);
            if !weighed.bytes.agree(leader, decision.charset) {
                // Dropped first, as a large text should not be held twice.
                drop(reading);
                reading = Reading::of(body, evidence, decision.charset);
            }
            decision
        }
    };
    (decision, detection, reading)
}
