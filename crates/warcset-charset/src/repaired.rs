//! The text that an author meant, where no one decoder gives it.

use crate::{
    Charset, Kind, Resource, Settings, Text, analyze,
    repair::{self, DECODE_CESU_8, Repaired, mixed},
};
use std::borrow::Cow;

/// A span of text that a repair changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepairedSpan {
    /// As it was decoded.
    pub before: String,
    /// As it is repaired.
    pub after: String,
    /// The names of the steps between the two, such as `encode:windows-1252` and `decode:UTF-8`.
    pub steps: Vec<String>,
}

/// The text of `resource`, with its mojibake, mixed encodings and font encodings repaired. Sound
/// text is as [`Charset::decode`] gives it. `None` if there is no decoder.
pub fn repair<'a>(resource: &Resource<'a>, analysis: &Text) -> Option<Cow<'a, str>> {
    let (text, step) = decode(resource, analysis)?;
    let body = step.is_none().then_some(resource.body);
    Some(Repaired::of(text, body, analysis.decision.charset, analysis.evidence.kind, false).text)
}

/// Repairs plain text. Sound text comes back borrowed.
///
/// ```
/// use warcset_charset::repair_text;
///
/// assert_eq!(repair_text("Viele GrÃ¼ÃŸe aus KÃ¶ln"), "Viele Grüße aus Köln");
/// assert_eq!(repair_text("Γ(1/2) = √π"), "Γ(1/2) = √π");
/// ```
pub fn repair_text(text: &str) -> Cow<'_, str> {
    Repaired::of(text.into(), None, Charset::UTF_8, Kind::Text, false).text
}

/// What [`repair`] changes, in the order of the text. The lines of a mixed body that are decoded
/// anew come first.
pub fn repairs(resource: &Resource, analysis: &Text) -> Vec<RepairedSpan> {
    let charset = analysis.decision.charset;
    let Some((text, step)) = decode(resource, analysis) else { return Vec::new() };
    let mut spans = Vec::new();
    if let Some(step) = step
        && let Some(plain) = charset.decode(resource.body)
    {
        let lines = plain.text.lines().zip(text.lines()).filter(|(before, after)| before != after);
        spans.extend(lines.map(|(before, after)| RepairedSpan {
            before: before.into(),
            after: after.into(),
            steps: vec![step.into()],
        }));
    }
    let body = step.is_none().then_some(resource.body);
    let repaired = Repaired::of(Cow::Borrowed(&text), body, charset, analysis.evidence.kind, true);
    spans.extend(repaired.changes.into_iter().map(|change| RepairedSpan {
        before: text[change.before].into(),
        after: repaired.text[change.after].into(),
        steps: change.steps.into_iter().map(String::from).collect(),
    }));
    spans
}

/// The text, and the step that gave it if the decided charset did not.
fn decode<'a>(
    resource: &Resource<'a>,
    analysis: &Text,
) -> Option<(Cow<'a, str>, Option<&'static str>)> {
    let (body, charset) = (resource.body, analysis.decision.charset);
    let decide = |rest: &[u8]| {
        let resource = Resource { body: rest, ..resource.clone() };
        analyze(&resource, &Settings::default()).text.map(|text| text.decision.charset)
    };
    let step = repair::decoding_step(body, &analysis.evidence, charset);
    let text = match step {
        None => charset.decode(body)?.text,
        Some(DECODE_CESU_8) => Charset::CESU_8.decode(body)?.text,
        Some(_) => mixed::decode(body, charset, decide).into(),
    };
    Some((text, step))
}
