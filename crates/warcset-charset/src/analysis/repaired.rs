//! The text that an author meant, where no one decoder gives it.

use crate::{
    Kind, Resource, Text,
    repair::{Repaired, Source},
};
use std::borrow::Cow;

/// A span of text that a repair changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepairedSpan {
    /// As it was decoded.
    pub before: String,
    /// As it is repaired.
    pub after: String,
    /// The names of the steps between the two, such as `encode:windows-1252` and `decode:UTF-8`.
    pub steps: Vec<String>,
}

/// The text of `resource`, with its mojibake, mixed encodings and font encodings repaired. Sound
/// text is as [`Charset::decode`](crate::Charset::decode) gives it. `None` if there is no decoder.
pub fn repair<'a>(resource: &Resource<'a>, analysis: &Text) -> Option<Cow<'a, str>> {
    let source = Source::of_body(resource.body, &analysis.evidence, analysis.decision.charset)?;
    Some(Repaired::of(source, false).text)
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
    Repaired::of(Source::of_text(text.into(), Kind::Text), false).text
}

/// What [`repair`] changes, and how sure it is of that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repairs {
    /// In the order of the text. The lines of a mixed body that are decoded anew come first.
    pub spans: Vec<RepairedSpan>,
    /// The probability that they make the text better. `None` if there are none.
    pub confidence: Option<f32>,
}

/// What [`repair`] changes.
pub fn repairs(resource: &Resource, analysis: &Text) -> Repairs {
    let (body, charset) = (resource.body, analysis.decision.charset);
    let Some((source, plain)) =
        Source::of_body(body, &analysis.evidence, charset).zip(charset.decode(body))
    else {
        return Repairs::default();
    };
    let text = source.text.clone();
    let lines = plain.text.lines().zip(text.lines()).filter(|(before, after)| before != after);
    let mut spans = Vec::from_iter(lines.map(|(before, after)| RepairedSpan {
        before: before.into(),
        after: after.into(),
        steps: source.steps.names.clone(),
    }));
    let repaired = Repaired::of(source, true);
    spans.extend(repaired.changes.into_iter().map(|change| RepairedSpan {
        before: text[change.before].into(),
        after: repaired.text[change.after].into(),
        steps: change.steps.into_iter().map(String::from).collect(),
    }));
    Repairs { confidence: (!spans.is_empty()).then_some(repaired.steps.confidence), spans }
}
