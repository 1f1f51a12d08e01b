//! The second stage: from decoded text to the text that its author meant.

mod edit;
mod fonts;
pub(crate) mod mixed;
mod mojibake;
mod prose;
mod unescaped;

use crate::{Charset, Evidence, Kind, encoding::unicode::find_cesu8_pair};
use edit::{Change, Edit, Step};
use mojibake::Scope;
use std::borrow::Cow;
use unescaped::UNESCAPE;

/// Each round undoes one misreading. Each of those at least doubles a character's bytes, so no
/// text under 64 MB has more.
const MOST_ROUNDS: usize = 26;
pub(crate) const SPLIT_MIXED: &str = "split-mixed";
pub(crate) const DECODE_CESU_8: &str = "decode:CESU-8";

/// A text after its repair.
pub(crate) struct Repaired<'a> {
    pub text: Cow<'a, str>,
    /// From the text as it was given. Empty unless they were asked for.
    pub changes: Vec<Change>,
    /// Each name once, in the order of first use.
    steps: Vec<String>,
    font_encoding: Option<Charset>,
    font_confidence: Option<f32>,
    keeps_changes: bool,
}

impl<'a> Repaired<'a> {
    /// Repairs `text` until nothing is left to repair. `body` is what `charset` decoded it from.
    pub fn of(
        text: Cow<'a, str>,
        body: Option<&[u8]>,
        charset: Charset,
        kind: Kind,
        keeps_changes: bool,
    ) -> Self {
        let (changes, steps) = (Vec::new(), Vec::new());
        let mut repaired = Self {
            text,
            changes,
            steps,
            font_encoding: None,
            font_confidence: None,
            keeps_changes,
        };
        // Glyph codes look like mojibake, so fonts go first, unless the whole page is mojibake.
        let mut rounds = 0..MOST_ROUNDS;
        while mojibake::is_all_double_encoded(&repaired.text)
            && rounds.next().is_some()
            && repaired.apply(kind, mojibake::propose(&repaired.text, kind, Scope::Utf8))
        {}
        loop {
            let (text, body) = (&*repaired.text, body.filter(|_| repaired.steps.is_empty()));
            let fonts::Conversion { edits, encoding: font_encoding, confidence } =
                fonts::propose(text, body, charset, kind);
            let misread = as_misread_utf8(text, kind, &edits).filter(|_| rounds.next().is_some());
            if !misread.is_some_and(|misread| repaired.apply(kind, misread)) {
                repaired.font_encoding = font_encoding;
                repaired.font_confidence = font_encoding.map(|_| confidence);
                repaired.apply(kind, edits);
                break;
            }
        }
        while rounds.next().is_some()
            && repaired.apply(kind, mojibake::propose(&repaired.text, kind, Scope::All))
        {}
        repaired
    }

    /// Whether the text changed.
    fn apply(&mut self, kind: Kind, edits: Vec<Edit>) -> bool {
        let Some((text, changes)) = edit::apply(&self.text, kind, edits) else { return false };
        self.text = text.into();
        add_steps(&mut self.steps, changes.iter().flat_map(|change| &change.steps));
        if self.keeps_changes {
            self.changes = edit::compose(std::mem::take(&mut self.changes), changes);
        }
        true
    }
}

/// The repairs of misread UTF-8, if they account for most of what `as_font` takes for glyphs. Few
/// glyph codes are valid UTF-8, while its two-byte patterns can pass for a script's conjuncts.
fn as_misread_utf8(text: &str, kind: Kind, as_font: &[Edit]) -> Option<Vec<Edit>> {
    let non_ascii = |edits: &[Edit]| -> usize {
        let replaced = edits.iter().filter_map(|edit| text.get(edit.range.clone()));
        replaced.map(|old| old.chars().filter(|character| !character.is_ascii()).count()).sum()
    };
    let glyphs = Some(non_ascii(as_font)).filter(|&count| count > 0)?;
    let edits = mojibake::propose(text, kind, Scope::Utf8);
    (4 * non_ascii(&edits) >= 3 * glyphs).then_some(edits)
}

fn add_steps(names: &mut Vec<String>, steps: impl IntoIterator<Item = impl AsRef<str>>) {
    for step in steps {
        if !names.iter().any(|name| name == step.as_ref()) {
            names.push(step.as_ref().into());
        }
    }
}

/// The step that a body takes before its text is looked at, as one decoder does not read it all.
pub(crate) fn decoding_step(
    body: &[u8],
    evidence: &Evidence,
    charset: Charset,
) -> Option<&'static str> {
    match charset {
        _ if evidence.is_utf8 => None,
        Charset::UTF_8 if find_cesu8_pair(body).is_some() => Some(DECODE_CESU_8),
        _ => (mixed::is_mixed(body, charset)
            && (charset == Charset::UTF_8 || !fonts::is_glyph_codes(body, evidence.kind)))
        .then_some(SPLIT_MIXED),
    }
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

/// `whole` is `body` as `charset` decodes it, and `non_ascii` at least its runs of non-ASCII
/// characters. Unless `is_thorough`, only what is cheap to suspect is looked into.
pub(crate) fn diagnose(
    body: &[u8],
    whole: &[u8],
    non_ascii: &str,
    evidence: &Evidence,
    charset: Charset,
    is_thorough: bool,
) -> Diagnosis {
    let (kind, font) = (evidence.kind, evidence.font.as_ref());
    let first_step = decoding_step(body, evidence, charset);
    let mut diagnosis = Diagnosis {
        steps: first_step.into_iter().map(String::from).collect(),
        is_mixed: first_step == Some(SPLIT_MIXED),
        ..Diagnosis::default()
    };
    if diagnosis.is_mixed && charset != Charset::UTF_8 {
        // Its UTF-8 stretches would only be found a second time.
        return diagnosis;
    }
    let text = || simdutf8::basic::from_utf8(whole).unwrap_or_default();
    let suspicion = match charset {
        Charset::UTF_8 if !is_thorough => mojibake::Suspicion::of(non_ascii),
        _ => mojibake::Suspicion::default(),
    };
    let may_be_font = font.is_some() || suspicion.has_myanmar;
    if is_thorough
        || (may_be_font && fonts::is_suspect(non_ascii, font, kind))
        || fonts::may_be_unnamed(body, whole, charset, kind)
    {
        let repaired = Repaired::of(text().into(), Some(body), charset, kind, false);
        diagnosis.font_encoding = repaired.font_encoding;
        diagnosis.confidence = repaired.font_confidence;
        add_steps(&mut diagnosis.steps, repaired.steps);
    } else if suspicion.is_double_encoded {
        // The first few repairs show the steps, and their results show any deeper ones.
        let edits = mojibake::propose(text(), kind, Scope::FirstFew);
        add_steps(&mut diagnosis.steps, edits.iter().flat_map(|edit| &edit.steps));
        let results: String = edits.iter().flat_map(|edit| [&edit.text, "\n"]).collect();
        let deeper = Repaired::of(results.into(), None, charset, Kind::Text, false);
        add_steps(&mut diagnosis.steps, deeper.steps);
    }
    diagnosis.is_double_encoded = diagnosis.steps.iter().any(|step| step == "decode:UTF-8");
    diagnosis
}
