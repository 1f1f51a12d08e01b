//! Asks each detector about one capture.

use super::request::Eval;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use warcset_captures::{declarations, read::Capture};
use warcset_charset::{
    Analysis, Charset, Evidence, Kind, Label, Resource, Settings, Verdict, analyze,
};

/// The built-in detectors, in the order of [`Trial::answers`].
pub(super) const DETECTORS: [&str; 5] =
    ["warcset", "browser", "declared", "chardetng", "chardetng-generic"];
const LONGEST_CHARACTER: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub charset: Option<Charset>,
    pub is_right: bool,
}

/// The answers for one body, whole or cut.
pub(super) struct Trial {
    pub length: Option<usize>,
    pub label: Charset,
    pub tld_mode: &'static str,
    pub non_ascii_bytes: usize,
    pub confidence: Option<f32>,
    pub answers: Vec<Answer>,
}

fn declared(evidence: &Evidence) -> Option<Charset> {
    let named = |label: &Label| label.charset.filter(|it| it.name() != "replacement");
    let labels = || evidence.http.iter().chain(&evidence.document);
    let known = labels().find_map(|label| label.charset.and(named(label).or(label.meant)));
    evidence.bom.or(known).or_else(|| labels().find_map(|label| label.meant))
}

/// The declared encoding, if the bytes bear it out and the declaration can be hidden.
pub(super) fn borne_out(capture: &Capture) -> Option<Charset> {
    let text = capture.text()?;
    let is_sound = text.verdict == Verdict::Consistent && text.decode_errors == Some(0);
    declared(&text.evidence).filter(|_| is_sound && text.evidence.bom.is_none())
}

/// The trial of the whole body, and then one for each length.
pub(super) fn run(
    eval: &Eval,
    settings: &Settings,
    capture: &Capture,
    label: Charset,
    outside: &[Option<Charset>],
) -> Vec<Trial> {
    let Some((scanned, mut resource)) = capture.analysis().zip(capture.resource()) else {
        return Vec::new();
    };
    resource.tld = eval.tld.as_deref().or(resource.tld);
    let hidden = eval.hides_declarations().then(|| declarations::hide(resource.body, scanned));
    if let Some(hidden) = &hidden {
        resource = alone(&resource, hidden);
        resource.content_type = Some(bare_type(scanned).as_bytes());
    }
    let again = (hidden.is_some() || eval.tld.is_some()).then(|| analyze(&resource, settings));
    let whole = judge(&resource, again.as_ref().unwrap_or(scanned), label, outside);
    let cut = eval.truncate.iter().map(|&length| {
        let resource = alone(&resource, truncate(resource.body, length, label));
        Trial {
            length: Some(length),
            ..judge(&resource, &analyze(&resource, settings), label, &[])
        }
    });
    std::iter::once(whole).chain(cut).collect()
}

/// A referrer or the site's other pages would give away what is hidden or cut.
fn alone<'a>(resource: &Resource<'a>, body: &'a [u8]) -> Resource<'a> {
    let mut alone = resource.clone();
    (alone.body, alone.referrer, alone.site) = (body, None, &[]);
    alone.as_served = None;
    alone
}

/// A type without a charset, under which the capture stays the kind that it is.
fn bare_type(analysis: &Analysis) -> &'static str {
    match analysis.kind {
        Kind::Html => "text/html",
        Kind::Xml => "text/xml",
        Kind::Css => "text/css",
        Kind::Js => "text/javascript",
        Kind::Json => "application/json",
        _ => "text/plain",
    }
}

/// Keeps `length` bytes from the first that is not plain ASCII, as the markup before that tells no
/// encoding from another. The last character is kept whole.
fn truncate(body: &[u8], length: usize, label: Charset) -> &[u8] {
    let start = body.iter().position(|&byte| matches!(byte, 0 | 0x1B | 0x80..)).unwrap_or(0);
    let end = start.saturating_add(length).min(body.len());
    let is_whole = |&end: &usize| {
        label.decode(&body[..end]).is_some_and(|it| !it.text.ends_with(char::REPLACEMENT_CHARACTER))
    };
    &body[..(end..=body.len()).take(LONGEST_CHARACTER).find(is_whole).unwrap_or(end)]
}

fn judge(
    resource: &Resource,
    analysis: &Analysis,
    label: Charset,
    outside: &[Option<Charset>],
) -> Trial {
    let (body, text) = (resource.body, analysis.text.as_ref());
    let [with_tld, generic] = chardetng(body, resource.tld);
    let own = [
        text.map(|text| text.decision.charset),
        text.and_then(|text| Some(text.browser.as_ref()?.charset)),
        text.and_then(|text| declared(&text.evidence)),
        with_tld,
        generic,
    ];
    let mut answers: Vec<Answer> = Vec::new();
    for &charset in own.iter().chain(outside) {
        let is_right = match answers.iter().find(|earlier| earlier.charset == charset) {
            Some(earlier) => earlier.is_right,
            None => charset.is_some_and(|charset| charset.gives_same_text(label, body)),
        };
        answers.push(Answer { charset, is_right });
    }
    Trial {
        length: None,
        label,
        tld_mode: text.map_or("not text", |text| text.evidence.tld_mode),
        non_ascii_bytes: body.iter().filter(|byte| !byte.is_ascii()).count(),
        confidence: text.map(|text| text.decision.confidence),
        answers,
    }
}

/// With the TLD and without. It is asked directly, so that its score owes nothing to our shortcuts.
fn chardetng(body: &[u8], tld: Option<&str>) -> [Option<Charset>; 2] {
    // This is its own first rule, which it is slow to apply.
    if !body.is_ascii() && str::from_utf8(body).is_ok() {
        return [Some(Charset::UTF_8); 2];
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(body, true);
    // It panics on any other TLD.
    let tld = tld.filter(|tld| tld.is_ascii() && !tld.contains('.')).map(str::to_ascii_lowercase);
    [tld.as_deref().map(str::as_bytes), None]
        .map(|tld| Charset::for_label(detector.guess(tld, Utf8Detection::Allow).name()))
}
