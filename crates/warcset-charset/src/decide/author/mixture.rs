//! Whether a body that is partly UTF-8 is a damaged UTF-8 page, or a legacy page with UTF-8 in it.
//!
//! Bytes would be the wrong measure: a title in Russian UTF-8 has more than a whole French page. So
//! each line or text node has a vote of bounded weight.

use super::{Bytes, weights::Structure};
use crate::{
    Charset, Evidence,
    bytes::search::{next_non_ascii, non_ascii_run, non_ascii_runs},
};
use unicode_normalization::char::is_public_assigned;

/// These bound the work: the stretches that vote, and the bytes of each.
const MOST_STRETCHES: usize = 128;
const LONGEST_STRETCH: usize = 512;

pub(super) fn is_default_label(charset: Charset) -> bool {
    matches!(charset, Charset::WINDOWS_1252 | Charset::UTF_8)
}

/// Whether a label names a legacy encoding that is nobody's default.
pub(super) fn names_rare_legacy(evidence: &Evidence) -> bool {
    evidence
        .labels()
        .filter_map(|label| label.meant)
        .any(|charset| !is_default_label(charset) && !charset.is_wide())
}

/// Whether `bytes` could be UTF-8, or nearly, by chance and their label still be true.
pub(super) fn may_be_chance(bytes: &[u8], evidence: &Evidence) -> bool {
    (names_rare_legacy(evidence) || starts_unassigned(bytes, evidence))
        && Bytes::of(bytes).present.len() <= Structure::ChanceUtf8.count()
}

/// Whether the first character is none that Unicode has, as with `×½`, and no label says UTF-8.
fn starts_unassigned(bytes: &[u8], evidence: &Evidence) -> bool {
    let first = || {
        let at = next_non_ascii(bytes, 0)?;
        str::from_utf8(bytes.get(at..at + 2)?).ok()?.chars().next()
    };
    evidence.labels().all(|label| label.meant != Some(Charset::UTF_8))
        && first().is_some_and(|first| !is_public_assigned(first))
}

/// Whether `bytes` start with a character of UTF-8 whose last byte, A0, was taken for a no-break
/// space and made a plain one.
pub(super) fn starts_with_lost_a0(bytes: &[u8]) -> bool {
    matches!(bytes, [0xC2..=0xC5 | 0xCE | 0xD0, b' ', ..] | [0xE0..=0xEF, 0x80..=0xBF, b' ', ..])
}

/// Whether the legacy parts of `body` outweigh those in UTF-8.
pub(super) fn is_mainly_legacy(body: &[u8], evidence: &Evidence) -> bool {
    let (utf8, legacy) = votes(Charset::UTF_8.without_bom(body));
    let mut labels = evidence.bom.into_iter().chain(evidence.labels().filter_map(|l| l.meant));
    let is_labelled = labels.clone().any(|charset| !charset.is_wide());
    legacy >= Structure::LegacyLetter.count()
        && match labels.any(|charset| charset == Charset::UTF_8) {
            true => legacy > Structure::AgainstLabel.count() * utf8,
            false if is_labelled => Structure::AgainstLabel.count() * legacy >= utf8,
            false => legacy >= utf8,
        }
}

fn votes(body: &[u8]) -> (usize, usize) {
    let (mut utf8, mut legacy, mut from) = (0, 0, 0);
    while let Some(at) = next_non_ascii(body, from) {
        let start = non_ascii_run(body, at).start;
        let near = &body[start..body.len().min(start + LONGEST_STRETCH)];
        let end = start + memchr::memchr2(b'<', b'\n', near).unwrap_or(near.len());
        // With the letter before it.
        let (valid, other) = weigh(&body[start.saturating_sub(1)..end], end == start + near.len());
        utf8 += valid.min(Structure::HeaviestVote.count());
        legacy += if valid >= Structure::Mostly.count() * other {
            0
        } else {
            other.min(Structure::HeaviestVote.count())
        };
        let next = end.max(from + body.len() / MOST_STRETCHES).min(body.len());
        from = non_ascii_run(body, next).end;
    }
    (utf8, legacy)
}

/// The UTF-8 characters of a stretch, and the weight of its other non-ASCII bytes.
fn weigh(stretch: &[u8], is_cut: bool) -> (usize, usize) {
    let (mut valid, mut other) = (0, 0);
    for run in non_ascii_runs(stretch) {
        let mut bytes = &stretch[run.clone()];
        if let Err(error) = str::from_utf8(bytes)
            && is_cut
            && run.end == stretch.len()
            && error.error_len().is_none()
        {
            bytes = &bytes[..error.valid_up_to()];
        }
        // That is no sign of legacy text.
        if let Err(error) = str::from_utf8(bytes)
            && starts_with_lost_a0(&stretch[run.start + error.valid_up_to()..])
        {
            bytes = &bytes[..error.valid_up_to()];
        }
        let malformed: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
        let is_letter = |at: usize| stretch.get(at).is_some_and(u8::is_ascii_alphabetic);
        if bytes.len() - malformed >= Structure::Mostly.count() * malformed {
            valid += bytes.utf8_chunks().map(|chunk| chunk.valid().chars().count()).sum::<usize>();
        } else if bytes.len() > 1 || is_letter(run.start.wrapping_sub(1)) || is_letter(run.end) {
            other += Structure::LegacyLetter.count() * bytes.len();
        } else {
            other += 1;
        }
    }
    (valid, other)
}
