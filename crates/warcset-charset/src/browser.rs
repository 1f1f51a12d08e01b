//! The encoding that a browser would use, right or wrong.

use crate::{Charset, Detection, Evidence, Kind, LinkKind, Resource, Rules, Settings, detector};

/// What decided an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// A byte order mark.
    Bom,
    /// The charset parameter of Content-Type.
    Http,
    /// A meta element.
    Meta,
    /// The XML declaration.
    XmlDeclaration,
    /// A style sheet's `@charset` rule.
    CssCharset,
    /// The page or sheet that links to the resource.
    Referrer,
    /// chardetng.
    Detector,
    /// The TLD's default, because the detector saw only ASCII.
    Tld,
    /// The locale's default.
    Locale,
    /// The default of the format, the browser or its user.
    Default,
    /// The text is plain ASCII.
    Ascii,
    /// The bytes are valid UTF-8.
    Utf8,
    /// The language model, or the encoding's own byte structure.
    Model,
    /// A font that the page names.
    Font,
    /// The site's other pages.
    Site,
}

impl Source {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A browser's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The encoding.
    pub charset: Charset,
    /// The step that gave it.
    pub source: Source,
    /// The steps before that one, none of which had an answer.
    pub passed: &'static [Step],
}

/// One step of an order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Step {
    Bom,
    Http,
    Meta,
    XmlDeclaration,
    CssCharset,
    Referrer,
    Detector,
    Locale,
}

impl Step {
    /// The name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The steps for a kind of resource, and what is used when none of them answers.
fn precedence(kind: Kind, rules: Rules, is_module: bool) -> (&'static [Step], Charset) {
    use Step::*;
    match (rules, kind) {
        (_, Kind::Json) => (&[Bom], Charset::UTF_8),
        (Rules::Current, Kind::Js) if is_module => (&[Bom], Charset::UTF_8),
        (Rules::Current, Kind::Html) => {
            (&[Bom, Http, Meta, XmlDeclaration, Referrer, Detector, Locale], Charset::WINDOWS_1252)
        }
        (Rules::Current, Kind::Xml) => (&[Bom, Http, XmlDeclaration], Charset::UTF_8),
        (Rules::Current, Kind::Css) => (&[Bom, Http, CssCharset, Referrer], Charset::UTF_8),
        (Rules::Current, Kind::Js) => (&[Bom, Http, Referrer, Locale], Charset::WINDOWS_1252),
        (Rules::Current, _) => (&[Bom, Http, Referrer, Detector, Locale], Charset::WINDOWS_1252),
        (Rules::Of2009, Kind::Html) => (&[Http, Bom, Meta, Detector, Locale], Charset::US_ASCII),
        (Rules::Of2009, Kind::Xml) => (&[Http, Bom, XmlDeclaration], Charset::UTF_8),
        (Rules::Of2009, Kind::Css) => (&[Http, Bom, CssCharset, Referrer], Charset::UTF_8),
        (Rules::Of2009, _) => (&[Http, Bom, Detector, Locale], Charset::US_ASCII),
    }
}

pub(crate) fn choose(
    resource: &Resource,
    evidence: &Evidence,
    detection: &Detection,
    settings: &Settings,
) -> Choice {
    let kind = evidence.kind;
    let is_module = resource.referrer.is_some_and(|referrer| referrer.kind == LinkKind::Module);
    let (steps, default) = precedence(kind, settings.rules, is_module);
    let in_document = |source| {
        let mut labels = evidence.document.iter().chain(&evidence.outranked);
        let label = labels.find(|label| label.source == source && label.is_seen)?;
        Some((label.charset?, source))
    };
    let utf16 = utf16_declaration(resource.body, kind)
        .filter(|_| settings.rules == Rules::Current || kind == Kind::Xml);
    let answer = |step| match step {
        // To a browser the BOM of UTF-32LE is that of UTF-16LE.
        Step::Bom => Some(match evidence.bom? {
            Charset::UTF_32LE => Charset::UTF_16LE,
            bom => bom,
        })
        .filter(|&bom| bom == Charset::UTF_8 || (steps.len() > 1 && bom != Charset::UTF_32BE))
        .map(|bom| (bom, Source::Bom)),
        Step::Http => Some((evidence.http.as_ref()?.charset?, Source::Http)),
        Step::Meta => in_document(Source::Meta).filter(|_| utf16.is_none()),
        Step::XmlDeclaration => utf16
            .map(|charset| (charset, Source::XmlDeclaration))
            .or(in_document(Source::XmlDeclaration)),
        Step::CssCharset => in_document(Source::CssCharset),
        Step::Referrer => Some((resource.referrer?.passed_on()?, Source::Referrer)),
        Step::Detector => detect(evidence, detection, settings),
        Step::Locale => {
            settings.default_charset.map(|charset| (charset, Source::Default)).or_else(|| {
                Some((
                    settings.locale_table.default_charset(settings.locale.as_ref()?),
                    Source::Locale,
                ))
            })
        }
    };
    let first = steps.iter().enumerate().find_map(|(at, &step)| Some((at, answer(step)?)));
    let fallback = if is_module && steps.len() == 1 { Source::Referrer } else { Source::Default };
    let (passed, (charset, source)) = first.unwrap_or((steps.len(), (default, fallback)));
    Choice { charset, source, passed: &steps[..passed] }
}

/// An XML declaration's first characters show UTF-16 even without a BOM.
fn utf16_declaration(body: &[u8], kind: Kind) -> Option<Charset> {
    let length = if kind == Kind::Xml { 4 } else { 6 };
    let starts = |start: &[u8]| body.starts_with(&start[..length]);
    (starts(b"<\0?\0x\0").then_some(Charset::UTF_16LE))
        .or(starts(b"\0<\0?\0x").then_some(Charset::UTF_16BE))
}

fn detect(
    evidence: &Evidence,
    detection: &Detection,
    settings: &Settings,
) -> Option<(Charset, Source)> {
    let is_exempt = evidence.tld.as_ref().is_some_and(|tld| settings.no_detect_tld.contains(tld));
    if settings.no_detect || is_exempt {
        return None;
    }
    let is_current = settings.rules == Rules::Current;
    match detection.with_tld {
        // Markup can hide in ISO-2022-JP, so it is not detected in pages.
        Charset::ISO_2022_JP if evidence.kind != Kind::Html || !is_current => {
            Some((Charset::ISO_2022_JP, Source::Detector))
        }
        _ if evidence.non_ascii_bytes == 0 => {
            is_current.then(|| (detector::tld_default(evidence), Source::Tld))
        }
        // UTF-8 is never guessed on the web, lest authors come to rely on it.
        Charset::UTF_8 => Some((detector::tld_default(evidence), Source::Detector)),
        guess => Some((guess, Source::Detector)),
    }
}
