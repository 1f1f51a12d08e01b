//! The encoding that a browser would use, right or wrong.

use crate::{
    Charset, Detection, Evidence, Kind, LinkKind, Referrer, Resource, Rules, Settings, Source,
    decide::detector,
    evidence::{Sniffed, declaration::css_charset},
};

/// A browser's answer.
#[derive(Clone, Debug, PartialEq)]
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

/// A response as a browser gets it.
pub(crate) struct Response<'a> {
    pub resource: &'a Resource<'a>,
    pub sniffed: &'a Sniffed,
    pub evidence: &'a Evidence,
    pub detection: &'a dyn Fn() -> Detection,
    pub settings: &'a Settings,
}

/// The kinds of link that could change a browser's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LinkKinds(u8);

impl LinkKinds {
    pub fn contains(self, kind: LinkKind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }
}

impl Response<'_> {
    /// The answer, which is `None` for a download, and the links that bear on it.
    pub fn replay(&self) -> (Option<Choice>, LinkKinds) {
        let alone = self.sniffed.browser_kind.map(|kind| choose(self, kind, false, None));
        let mut reached_by = LinkKinds::default();
        for link in [LinkKind::StyleSheet, LinkKind::Script, LinkKind::Module, LinkKind::Frame] {
            let Some(kind) = self.loaded_as(link) else { continue };
            let linked = match &alone {
                Some(alone) if link == LinkKind::Frame => alone.clone(),
                _ => choose(self, kind, link == LinkKind::Module, None),
            };
            let could_change = linked.passed.contains(&Step::Referrer)
                || alone.as_ref().is_none_or(|alone| alone.charset != linked.charset);
            reached_by.0 |= u8::from(could_change) << link as u8;
        }
        let Some(referrer) = self.resource.referrer else { return (alone, reached_by) };
        let is_module = referrer.kind == LinkKind::Module;
        let kind = self.loaded_as(referrer.kind).or(self.sniffed.browser_kind);
        (kind.map(|kind| choose(self, kind, is_module, Some(referrer))), reached_by)
    }

    /// The kind whose order of precedence applies when such a link loads the response, if one can.
    fn loaded_as(&self, link: LinkKind) -> Option<Kind> {
        let Sniffed { browser_kind, may_be_script, may_be_sheet, .. } = *self.sniffed;
        let is_current = self.settings.rules == Rules::Current;
        let as_typed = |kind| browser_kind.filter(|&typed| typed == kind);
        match link {
            LinkKind::Script if is_current && may_be_script => Some(Kind::Js),
            LinkKind::StyleSheet if is_current && may_be_sheet => Some(Kind::Css),
            LinkKind::Script | LinkKind::Module => as_typed(Kind::Js),
            LinkKind::StyleSheet => as_typed(Kind::Css),
            LinkKind::Frame => as_typed(Kind::Html).or(as_typed(Kind::Text)),
            LinkKind::Base => None,
        }
    }
}

fn choose(response: &Response, kind: Kind, is_module: bool, referrer: Option<Referrer>) -> Choice {
    let Response { resource, evidence, detection, settings, .. } = *response;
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
        Step::CssCharset => {
            Some((css_charset(resource.body, settings.rules)?.charset?, Source::CssCharset))
        }
        Step::Referrer => Some((referrer?.passed_on()?, Source::Referrer)),
        Step::Detector => detect(evidence, kind, detection, settings),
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
    kind: Kind,
    detection: &dyn Fn() -> Detection,
    settings: &Settings,
) -> Option<(Charset, Source)> {
    let is_exempt = settings.no_detect_tld.iter().any(|tld| evidence.tld.as_deref() == Some(tld));
    if settings.no_detect || is_exempt {
        return None;
    }
    let is_current = settings.rules == Rules::Current;
    match detection().with_tld {
        // Markup can hide in ISO-2022-JP, so it is not detected in pages.
        Charset::ISO_2022_JP if kind != Kind::Html || !is_current => {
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
