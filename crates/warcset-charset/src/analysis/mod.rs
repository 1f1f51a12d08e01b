//! Both answers for one resource, from one look at its evidence.

#[cfg(feature = "fit")]
pub mod fit;
mod pass;
pub(crate) mod repaired;

use crate::{
    Charset, Choice, Decision, Detection, Evidence, Finding, Kind, LinkKind, Resource, Settings,
    Source, Verdict,
    bytes::survey::Survey,
    decide::{
        Decided, Way,
        author::{Bytes, Confidence},
        browser::{LinkKinds, Response},
        decide,
        decoded::DecodedBody,
        detector::{Detector, Opinion},
    },
    evidence::{self, MimeType, Sniffed, declaration},
    model,
    repair::{self, Effort},
    text::{findings, visible},
};
use compact_str::CompactString;
use pass::Pass;
use smallvec::SmallVec;
use std::ops::Range;

/// What a resource is.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The kind of content.
    pub kind: Kind,
    /// The declared type and subtype, in lower case.
    pub declared_type: Option<CompactString>,
    /// The type as sniffed.
    pub sniffed_type: CompactString,
    /// `None` for binary content.
    pub text: Option<Text>,
}

/// The evidence and the answers for a text resource.
#[derive(Clone, Debug)]
pub struct Text {
    /// What the resource says and shows.
    pub evidence: Evidence,
    /// chardetng's own guesses. `None` for plain ASCII.
    pub detection: Option<Detection>,
    /// What a browser would use. `None` if it would take the text for binary.
    pub browser: Option<Choice>,
    /// What gives the author's text.
    pub decision: Decision,
    /// Whether the browser shows the author's text. `None` without a browser's answer, or if the
    /// start of a cut body leaves it open.
    pub browser_is_right: Option<bool>,
    /// Whether the declaration is true.
    pub verdict: Verdict,
    /// The malformed sequences under the decision. `None` without a decoder.
    pub decode_errors: Option<u64>,
    /// XXH3-64 of the decoded text as UTF-8. `None` without a decoder.
    pub text_hash: Option<u64>,
    /// What its author could do better.
    pub findings: SmallVec<[Finding; 16]>,
    /// Whether [`Resource::referrer`] could change the browser's answer.
    pub may_inherit: bool,
    /// The visible text's language as a primary subtag, whatever the resource declares. It is
    /// sought where the model ran, and everywhere with [`Settings::language`].
    pub text_language: Option<&'static str>,
    /// The steps that a repair takes. Empty without [`Finding::NeedsRepair`].
    pub repair: Vec<String>,
    /// The probability that those steps make the text better. `None` without steps.
    pub repair_confidence: Option<f32>,
    /// The font encoding that a repair found, or else that of [`Evidence::font`].
    pub font_encoding: Option<Charset>,
    reached_by: LinkKinds,
}

impl Text {
    /// The model's language, or else the declared one.
    pub fn language(&self) -> Option<&str> {
        self.decision.language.or(self.evidence.language.as_deref())
    }

    /// Whether a link of this kind could change the browser's answer. A sheet with another type than
    /// CSS also needs a link of its own origin, with [`in_quirks_mode`](crate::Link::in_quirks_mode).
    pub fn is_reached_by(&self, link: LinkKind) -> bool {
        self.reached_by.contains(link)
    }

    /// Whether [`Resource::site`] could change the decision.
    pub fn is_doubtful(&self) -> bool {
        self.decision.confidence < Confidence::Doubt.value() && self.decision.candidates.len() > 1
    }

    /// The encoding that this text speaks for when it is one of a site's other pages.
    pub fn site_evidence(&self) -> Option<Charset> {
        let Decision { charset, confidence, .. } = self.decision;
        let is_legacy = !matches!(charset, Charset::US_ASCII | Charset::UTF_8)
            && self.evidence.non_ascii_bytes > 0;
        (is_legacy && confidence >= Confidence::Doubt.value() && charset.has_decoder())
            .then_some(charset)
    }
}

/// The type and subtype of a Content-Type header, in lower case.
pub fn declared_type(content_type: &[u8]) -> Option<String> {
    MimeType::extract(content_type).map(|mime_type| mime_type.essence.into())
}

/// Every meta, XML declaration and `@charset` rule in `body` that names an encoding, in order.
/// `body` is the analysed resource's, as it was or decoded to UTF-8.
pub fn declarations(body: &[u8], analysis: &Analysis) -> Vec<(Source, Range<usize>)> {
    // XHTML is often served again as HTML, where its metas count.
    let is_xhtml = analysis.kind == Kind::Xml
        && analysis.declared_type.as_deref() == Some("application/xhtml+xml");
    declaration::all(body, if is_xhtml { Kind::Html } else { analysis.kind })
}

/// Gathers a resource's evidence and gives both answers. The result depends on nothing else.
pub fn analyze(resource: &Resource, settings: &Settings) -> Analysis {
    let mime_type = resource.content_type.and_then(MimeType::extract);
    let sniffed = evidence::sniff(resource, mime_type.as_ref());
    let text = (sniffed.kind != Kind::Binary).then(|| {
        let survey = Survey::of(resource.body);
        let (mut evidence, condensed) =
            Evidence::gather(resource, &survey, mime_type.as_ref(), sniffed.kind, settings.rules);
        evidence.is_mistyped = sniffed.is_mistyped;
        if evidence.utf8_length == Some(resource.body.len()) {
            return analyze_text(
                resource,
                evidence,
                Pass::Utf8(&survey, condensed),
                &sniffed,
                settings,
            );
        }
        let bytes = Bytes::of(&survey.condensed);
        // A large body should not be held twice.
        drop(survey);
        analyze_text(resource, evidence, Pass::Other(&bytes), &sniffed, settings)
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
    pass: Pass,
    sniffed: &Sniffed,
    settings: &Settings,
) -> Text {
    let body = resource.body;
    let Decided { mut decision, detection, mut decoded, way } =
        decide(resource, &evidence, pass.bytes(), settings);
    let is_plain_ascii = decision.charset == Charset::US_ASCII;
    if let Some(charset) = imposed(resource, &evidence, decision.charset) {
        let language =
            decision.language.filter(|_| charset.gives_same_text(decision.charset, body));
        decision = Decision { language, ..Decision::sure(charset, Source::Override) };
        drop(decoded);
        decoded = DecodedBody::of(body, &evidence, charset);
    }
    let (browser, reached_by) = match resource.as_served {
        Some(body) => replay_as_served(&Resource { body, ..resource.clone() }, settings),
        None => {
            let detection = &|| detection;
            Response { resource, sniffed, evidence: &evidence, detection, settings }.replay()
        }
    };
    let mut second_pass = None;
    let text = pass.text(body, &decoded, &evidence, &mut second_pass);
    let effort = effort(way, &decision, settings);
    let diagnosis = repair::diagnose(body, &text, &evidence, decision.charset, effort);
    let (choice, rules) = (browser.as_ref(), settings.rules);
    let findings = findings::find(body, &text, &evidence, &decision, choice, &diagnosis, rules);
    let text_language = (matches!(way, Way::Agreement | Way::Model) || settings.language)
        .then(|| visible::text_language(decoded.as_str(body)?, evidence.kind))
        .flatten();
    // Counts of letters cannot tell Russian from Bulgarian, and the text's words can.
    if let (Way::Agreement, Some(counted), Some(read)) = (way, decision.language, text_language)
        && model::share_an_alphabet(counted, read)
    {
        decision.language = text_language;
    }
    let decode_errors = decoded.errors();
    let text_hash = decode_errors.and(text.hash);
    drop(decoded);
    let is_right = |charset: Charset| match decision.charset {
        Charset::US_ASCII
            if is_plain_ascii
                && charset.standard().is_some_and(|encoding| encoding.is_ascii_compatible()) =>
        {
            true
        }
        decided => charset.gives_same_text(decided, body),
    };
    let lacks_table = findings.contains(&Finding::FontEncoding)
        && evidence.font.as_ref().is_some_and(|font| !font.encoding.has_decoder());
    // No encoding makes the author's text of a body that is still wrapped, needs repair, or is in a
    // font without a table.
    let is_readable = resource.as_served.is_none() && diagnosis.steps.is_empty() && !lacks_table;
    let is_shown = |choice: &Choice| is_readable && is_right(choice.charset);
    let is_untestable = is_plain_ascii && is_right(Charset::US_ASCII);
    let is_ruled_out = |label: Charset| decision.rules_out(|it| it.gives_same_text(label, body));
    Text {
        detection: (!is_plain_ascii).then_some(detection),
        verdict: Verdict::of(&evidence, is_untestable, is_right, is_ruled_out),
        browser_is_right: browser
            .as_ref()
            .filter(|_| !resource.is_cut || decision.is_sure())
            .map(is_shown),
        font_encoding: diagnosis.font_encoding.or(evidence.font.as_ref().map(|font| font.encoding)),
        evidence,
        browser,
        decision,
        decode_errors,
        text_hash,
        findings,
        may_inherit: reached_by != LinkKinds::default(),
        text_language,
        repair_confidence: diagnosis.confidence,
        repair: diagnosis.steps,
        reached_by,
    }
}

fn effort(way: Way, decision: &Decision, settings: &Settings) -> Effort {
    // Counts of non-ASCII letters say nothing of a Latin text's ASCII, which may be glyph codes.
    let is_all_counted = !decision.charset.is_latin() && decision.source != Source::Override;
    match way {
        _ if settings.repair => Effort::Thorough,
        Way::Noise => Effort::None,
        Way::Agreement if is_all_counted => Effort::Parts,
        _ => Effort::Glance,
    }
}

/// The user's encoding, unless it spares one that was `found` by its structure.
fn imposed(resource: &Resource, evidence: &Evidence, found: Charset) -> Option<Charset> {
    let imposed = resource.imposed?;
    let is_evident = evidence.utf8_length == Some(resource.body.len())
        // One bad byte under a label does not make a text UTF-8.
        || (found.is_evident() && (found != Charset::UTF_8 || evidence.non_ascii_bytes > 1));
    (!(imposed.spares_unicode && is_evident)).then_some(imposed.charset)
}

/// A browser makes what it can of a body in undeclared gzip or chunks.
fn replay_as_served(resource: &Resource, settings: &Settings) -> (Option<Choice>, LinkKinds) {
    let mime_type = resource.content_type.and_then(MimeType::extract);
    let sniffed = &evidence::sniff(resource, mime_type.as_ref());
    let kind = sniffed.browser_kind.unwrap_or(Kind::Text);
    let survey = Survey::of(resource.body);
    let evidence = &Evidence::gather(resource, &survey, mime_type.as_ref(), kind, settings.rules).0;
    let no_opinion = || Opinion { charset: Charset::US_ASCII, is_clean: false, bytes: None };
    let detection =
        &|| Detector::new(resource.body, evidence).conclude((!settings.exact).then(no_opinion));
    Response { resource, sniffed, evidence, detection, settings }.replay()
}
