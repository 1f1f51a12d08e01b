//! Which captures replay garbled, and which of those a patch leaves out, as far as a row tells.

use serde::{Deserialize, Serialize};
use warcset_archive::Oddity;
use warcset_captures::{KEPT, MIN_CONFIDENCE};
use warcset_charset::{Finding, Source};
use warcset_tables::RecordRow;

/// What a patch may impose on a replay.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// The least confidence of a `charset`, and of a repair.
    pub min_confidence: f32,
    /// Whether mojibake and font encodings are undone too.
    pub repair: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self { min_confidence: MIN_CONFIDENCE, repair: false }
    }
}

/// What a patch does about a capture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It replays as it should, or has no text to garble.
    Sound,
    /// It gets a fix, unless its record or its twins show a reason not to.
    Fix(Fault),
    /// It stays garbled.
    LeftOut(Reason),
}

/// Why a capture replays garbled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    /// A browser gets it wrong even outside a replay.
    Misread,
    /// It leaves a browser to guess, and in a replay's frame none does: it inherits UTF-8.
    Undeclared,
    /// ReplayWeb.page obeys a `<meta charset=utf-8>` even under a true header.
    FalseMeta,
    /// Rewriters take the bytes of ISO-2022-JP's characters for tags and quotes.
    Escapes,
}

/// Why a garbled capture gets no fix. No row alone gives the last four.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Reason {
    Unsure,
    UnsureRepair,
    NeedsRepair,
    NoDecoder,
    TextLost,
    OverLimit,
    Partial,
    Undated,
    Kept,
    AddsMarkup,
    Hidden,
    Revisited,
    Unreachable,
}

impl Reason {
    /// A stable code.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The reason in words, to follow "a garbled capture".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Unsure => {
                "with an unsure charset; lower --min-confidence, or merge with --overrides"
            }
            Self::UnsureRepair => "with an unsure repair; lower --min-confidence",
            Self::NeedsRepair => "that only --repair can fix",
            Self::NoDecoder => "in an encoding or font without a decoder",
            Self::TextLost => "whose text was lost before it was archived",
            Self::OverLimit => "over the payload limit",
            Self::Partial => "with only a range of its body",
            Self::Undated => "without a date to replay it at",
            Self::Kept => "that an overrides row says to keep",
            Self::AddsMarkup => "whose fix would bring markup or script to life",
            Self::Hidden => "whose fix would oust another capture of that URL and second",
            Self::Revisited => "whose revisits would lose their payload; patch a merge",
            Self::Unreachable => "in an archive that could not be read",
        }
    }
}

/// What a patch with this policy does about a row of `records`.
pub fn fate(row: &RecordRow, policy: Policy) -> Fate {
    let in_replay = replay_fault(row);
    let misread = (row.browser_is_right == Some(false)).then_some(Fault::Misread);
    // A label can be the best guess, and still show U+FFFD where another encoding has letters.
    let is_in_doubt = row.decode_errors > Some(0) && row.confidence < Some(policy.min_confidence);
    let fault = match misread.or(in_replay) {
        _ if !is_replayed(row) => return Fate::Sound,
        Some(fault) => fault,
        None if is_in_doubt => return Fate::LeftOut(obstacle(row).unwrap_or(Reason::Unsure)),
        None if has_flag(row, Finding::TextLost.name()) => return Fate::LeftOut(Reason::TextLost),
        None => return Fate::Sound,
    };
    let needs_repair = has_flag(row, Finding::NeedsRepair.name());
    let is_wrapped = WRAPPERS.iter().any(|wrapper| has_flag(row, wrapper.name()));
    let is_label_true = is_ascii(row) || row.browser_charset == row.charset;
    let only_repair_helps = needs_repair && is_label_true && in_replay.is_none() && !is_wrapped;
    // Repair reads a font's glyph codes through whatever `charset` they were given.
    let is_in_font = policy.repair && needs_repair && row.font_encoding.is_some();
    let is_repair_unsure = row.repair_confidence.is_some_and(|it| it < policy.min_confidence);
    Fate::LeftOut(match obstacle(row) {
        Some(reason) => reason,
        None if row.text_hash.is_none() => Reason::NoDecoder,
        None if !is_in_font && !is_sure(row, policy) => Reason::Unsure,
        None if only_repair_helps && !policy.repair => Reason::NeedsRepair,
        None if only_repair_helps && is_repair_unsure => Reason::UnsureRepair,
        None => return Fate::Fix(fault),
    })
}

const WRAPPERS: [Oddity; 2] = [Oddity::UndeclaredContentCoding, Oddity::UndeclaredChunks];
const GUESSES: [Source; 4] = [Source::Detector, Source::Tld, Source::Locale, Source::Default];

/// What replay would spoil even if a browser alone got the capture right.
pub(crate) fn replay_fault(row: &RecordRow) -> Option<Fault> {
    let shown = row.browser_charset.as_deref().filter(|&it| it != "UTF-8" && !is_ascii(row))?;
    let is_by = |source: &Source| row.browser_source.as_deref() == Some(source.name());
    let kind = row.content_kind.as_deref()?;
    let says_utf8 = kind == "html" && row.document_charset.as_deref() == Some("UTF-8");
    match shown {
        "ISO-2022-JP" if matches!(kind, "html" | "css" | "js") => Some(Fault::Escapes),
        _ if GUESSES.iter().any(is_by) => Some(Fault::Undeclared),
        _ => (says_utf8 && is_by(&Source::Http)).then_some(Fault::FalseMeta),
    }
}

/// To declare what a browser reads it as anyway imposes nothing.
pub(crate) fn is_sure(row: &RecordRow, policy: Policy) -> bool {
    row.confidence >= Some(policy.min_confidence) || row.browser_is_right == Some(true)
}

/// Whether a replay serves it with a body. A 304 has none, and pywb fails on one that has.
pub(crate) fn is_replayed(row: &RecordRow) -> bool {
    let is_page = (row.role.as_deref())
        .map_or(row.warc_type.as_deref() != Some("conversion"), |role| role == "page");
    is_page && row.url.is_some() && row.fetch_status != Some(304)
}

/// What rules out any fix, whatever the text.
pub(crate) fn obstacle(row: &RecordRow) -> Option<Reason> {
    let obstacles = [
        (has_flag(row, KEPT.0), Reason::Kept),
        (has_flag(row, Oddity::PayloadOverLimit.name()), Reason::OverLimit),
        (row.fetch_status == Some(206), Reason::Partial),
        (row.fetch_time.is_none(), Reason::Undated),
    ];
    obstacles.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

pub(crate) fn has_flag(row: &RecordRow, name: &str) -> bool {
    row.flags.iter().any(|flag| flag == name)
}

pub(crate) fn is_ascii(row: &RecordRow) -> bool {
    row.charset.as_deref() == Some("US-ASCII")
}
