//! The second stage: from decoded text to the text that its author meant.

mod body;
mod csv;
mod edit;
mod fonts;
mod mojibake;
mod prose;
mod steps;
mod surrogates;
mod undecoded;
mod unescaped;
mod wide;

use crate::{Charset, Evidence, Kind, bytes::surveyed::Surveyed};
use edit::{Change, Edit, Step};
use mojibake::{Mending, Scope};
use prose::Format;
use std::borrow::Cow;
use steps::{SPLIT_MIXED, Steps};
use unescaped::UNESCAPE;

/// Each round undoes one misreading. Each of those at least doubles a character's bytes, so no
/// text under 64 MB has more.
const MOST_ROUNDS: usize = 26;

/// A body's text before its repair.
pub(crate) struct Source<'a> {
    pub text: Cow<'a, str>,
    /// What gave it, if `charset` alone did not.
    pub steps: Steps,
    /// What `charset` decoded it from, if it did.
    body: Option<&'a [u8]>,
    charset: Charset,
    kind: Kind,
}

impl<'a> Source<'a> {
    /// `None` if there is no decoder.
    pub fn of_body(body: &'a [u8], evidence: &Evidence, charset: Charset) -> Option<Self> {
        let plain = charset.decode(body)?;
        Some(match Self::decoded_anew(body, evidence, charset, || plain.errors > 0) {
            Some(source) => source,
            None => Self { body: Some(body), charset, ..Self::of_text(plain.text, evidence.kind) },
        })
    }

    pub fn of_text(text: Cow<'a, str>, kind: Kind) -> Self {
        Self { text, steps: Steps::default(), body: None, charset: Charset::UTF_8, kind }
    }

    fn decoded_anew(
        body: &[u8],
        evidence: &Evidence,
        charset: Charset,
        has_errors: impl FnOnce() -> bool,
    ) -> Option<Self> {
        let (text, steps) = body::decode(body, evidence, charset, has_errors)?;
        Some(Self { text: text.into(), steps, body: None, charset, kind: evidence.kind })
    }
}

/// A text after its repair.
pub(crate) struct Repaired<'a> {
    pub text: Cow<'a, str>,
    /// From the source's text. Empty unless they were asked for.
    pub changes: Vec<Change>,
    pub steps: Steps,
    font_encoding: Option<Charset>,
    kind: Kind,
    keeps_changes: bool,
}

impl<'a> Repaired<'a> {
    /// Repairs a text until nothing is left to repair.
    pub fn of(source: Source<'a>, keeps_changes: bool) -> Self {
        let Source { text, steps, body, charset, kind } = source;
        let format = Format::of(&text, kind);
        let mut repaired =
            Self { text, changes: Vec::new(), steps, font_encoding: None, kind, keeps_changes };
        // Glyph codes look like mojibake, so fonts go first, unless the whole page is mojibake.
        let mut rounds = 0..MOST_ROUNDS;
        while mojibake::is_all_double_encoded(&repaired.text)
            && rounds.next().is_some()
            && repaired.mend(mojibake::propose(&repaired.text, format, Scope::Utf8))
        {}
        loop {
            let (text, body) = (&*repaired.text, body.filter(|_| repaired.steps.names.is_empty()));
            let conversion = fonts::propose(text, body, charset, kind);
            let misread = as_misread_utf8(text, format, &conversion.edits);
            if !(rounds.next().is_some() && repaired.mend(misread)) {
                repaired.font_encoding = conversion.encoding;
                repaired.apply(conversion.edits, conversion.confidence);
                break;
            }
        }
        while rounds.next().is_some()
            && repaired.mend(mojibake::propose(&repaired.text, format, Scope::All))
        {}
        repaired.apply(surrogates::propose(&repaired.text, format), 1.0);
        repaired
    }

    fn mend(&mut self, mending: Option<Mending>) -> bool {
        mending.is_some_and(|mending| self.apply(mending.edits, mending.confidence))
    }

    /// Whether the text changed.
    fn apply(&mut self, edits: Vec<Edit>, confidence: f32) -> bool {
        let Some((text, changes)) = edit::apply(&self.text, self.kind, edits) else { return false };
        self.text = text.into();
        self.steps.add(changes.iter().flat_map(|change| &change.steps), confidence);
        if self.keeps_changes {
            self.changes = edit::compose(std::mem::take(&mut self.changes), changes);
        }
        true
    }
}

/// The repairs of misread UTF-8, if they account for most of what `as_font` takes for glyphs. Few
/// glyph codes are valid UTF-8, while its two-byte patterns can pass for a script's conjuncts.
fn as_misread_utf8(text: &str, format: Format, as_font: &[Edit]) -> Option<Mending> {
    let non_ascii = |edits: &[Edit]| -> usize {
        let replaced = edits.iter().filter_map(|edit| text.get(edit.range.clone()));
        replaced.map(|old| old.chars().filter(|character| !character.is_ascii()).count()).sum()
    };
    let glyphs = Some(non_ascii(as_font)).filter(|&count| count > 0)?;
    let mending = mojibake::propose(text, format, Scope::Utf8)?;
    (4 * non_ascii(&mending.edits) >= 3 * glyphs).then_some(mending)
}

/// How hard damage is looked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    None,
    /// Only in parts of the text, as the whole is known to read as a language.
    Parts,
    /// At a few places too, in case all of it is garbled.
    Glance,
    Thorough,
}

/// What a repair would do.
#[derive(Default)]
pub(crate) struct Diagnosis {
    /// Empty if the text would not change, as far as it was looked at.
    pub steps: Vec<String>,
    pub confidence: Option<f32>,
    pub font_encoding: Option<Charset>,
    pub is_double_encoded: bool,
    pub is_mixed: bool,
}

/// `text` is `body` as `charset` decodes it. Unless `effort` is thorough, it is repaired only if a
/// cheap look gives a reason.
pub(crate) fn diagnose(
    body: &[u8],
    text: &Surveyed,
    evidence: &Evidence,
    charset: Charset,
    effort: Effort,
) -> Diagnosis {
    if effort == Effort::None {
        return Diagnosis::default();
    }
    let Surveyed { whole, non_ascii, .. } = *text;
    let kind = evidence.kind;
    // A cut last character is no error.
    let has_errors = || {
        let text = non_ascii.trim_end_matches('\u{FFFD}');
        memchr::memmem::find(text.as_bytes(), "\u{FFFD}".as_bytes()).is_some()
    };
    let is_language = effort == Effort::Parts;
    let is_suspect = || {
        !body::is_noise(whole)
            && (mojibake::is_suspect(text, kind, is_language)
                || fonts::is_suspect(non_ascii, evidence.font.as_ref(), kind)
                || (!is_language && fonts::may_be_unnamed(body, whole, charset, kind)))
    };
    let source = match Source::decoded_anew(body, evidence, charset, has_errors) {
        Some(source) => source,
        None if effort == Effort::Thorough || is_suspect() => {
            let text = simdutf8::basic::from_utf8(whole).unwrap_or_default();
            Source { body: Some(body), charset, ..Source::of_text(text.into(), kind) }
        }
        None => return Diagnosis::default(),
    };
    let Repaired { steps, font_encoding, .. } = Repaired::of(source, false);
    Diagnosis {
        confidence: (!steps.names.is_empty()).then_some(steps.confidence),
        font_encoding,
        is_double_encoded: steps.has("decode:UTF-8"),
        is_mixed: steps.has(SPLIT_MIXED),
        steps: steps.names,
    }
}
