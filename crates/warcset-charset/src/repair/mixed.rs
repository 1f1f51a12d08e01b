//! Bodies that hold both UTF-8 and a legacy encoding.

use crate::{
    Charset,
    encoding::Output,
    model,
    search::{non_ascii_run, non_ascii_runs},
    vector::finder,
};
use std::ops::Range;

/// A longer stretch is judged by its start.
const SAMPLE: usize = 32;

finder!(
    /// An ASCII byte, and then what looks like a UTF-8 sequence.
    fn find_sequence, |[a, b, c, d]| a.within(0, 0x7F)
        & b.within(0xC2, 0xF0)
        & c.within(0x80, 0xBF)
        & !(d.within(0x80, 0xBF) ^ b.within(0xE0, 0xFF))
);

pub(crate) fn is_mixed(body: &[u8], charset: Charset) -> bool {
    match charset {
        Charset::UTF_8 => has_legacy_stretch(body),
        _ if charset.is_wide() || charset == Charset::CESU_8 || !charset.has_decoder() => false,
        _ => has_utf8_stretch(body, charset),
    }
}

fn has_utf8_stretch(body: &[u8], charset: Charset) -> bool {
    let body = Charset::UTF_8.without_bom(body);
    let mut run = non_ascii_run(body, 0);
    while !is_utf8_stretch(body, &run, charset) {
        let Some(at) = find_sequence(&body[run.end..]) else { return false };
        run = non_ascii_run(body, run.end + at + 1);
    }
    true
}

/// Whether a run of non-ASCII bytes in `legacy` text is UTF-8, and not just valid by chance.
fn is_utf8_stretch(body: &[u8], run: &Range<usize>, legacy: Charset) -> bool {
    let Ok(text) = str::from_utf8(&body[run.clone()]) else { return false };
    let is_known =
        |c: char| model::is_common(c) || matches!(c, '\u{A0}'..='\u{BF}' | '\u{2010}'..='\u{2122}');
    if text.is_empty() || !text.chars().take(SAMPLE).all(is_known) {
        return false;
    }
    let is_lower = |at: usize| body.get(at).is_some_and(u8::is_ascii_lowercase);
    let (before, after) = (is_lower(run.start.wrapping_sub(1)), is_lower(run.end));
    let is_latin = text.chars().all(|c| matches!(c, ..'\u{180}' | '\u{1EA0}'..='\u{1EF9}'));
    // A legacy encoding whose own letters are all non-ASCII has many chances to look valid.
    let is_dense = !legacy.is_latin();
    let first_block = text.chars().next().map(|c| c as u32 >> 8);
    match text.chars().take(SAMPLE).count() {
        _ if text.starts_with(|c| ('\u{2010}'..='\u{2122}').contains(&c)) => {
            legacy.single_bytes().is_some() || before || after
        }
        _ if is_latin && is_dense => {
            before && after && legacy.single_bytes().is_some_and(|_| legacy.is_standard())
        }
        _ if is_latin => before || after || text.starts_with(|c| c < 'À'),
        ..3 => false,
        _ => {
            text.chars().take(SAMPLE).all(|c| c >= '\u{2010}' || Some(c as u32 >> 8) == first_block)
        }
    }
}

/// Whether UTF-8 text holds legacy words. A stray byte or a character cut short is not one.
fn has_legacy_stretch(body: &[u8]) -> bool {
    let (mut from, mut weight) = (0, 0);
    while let Err(error) = simdutf8::compat::from_utf8(&body[from..]) {
        let (at, Some(length)) = (from + error.valid_up_to(), error.error_len()) else { break };
        let run = non_ascii_run(body, at);
        let is_letter = |at: usize| body.get(at).is_some_and(u8::is_ascii_alphabetic);
        let malformed: usize =
            body[run.clone()].utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
        weight += match run.len() {
            // A snippet is often cut in mid-character, before its ellipsis.
            _ if body[run.end..].starts_with(b"..") => 0,
            1 if is_letter(run.end) || is_letter(at.wrapping_sub(1)) => {
                1 + usize::from(body[at] >= 0xC0 && body[at] < 0xFF)
            }
            _ if at + length == run.end && (length > 1 || at > run.start) => 0,
            _ if 2 * malformed >= run.len() => malformed,
            _ => 0,
        };
        if weight >= 2 {
            return true;
        }
        from = run.end;
    }
    false
}

/// Decodes each stretch by its own encoding. `decide` gives the encoding of some bytes.
pub(crate) fn decode(
    body: &[u8],
    charset: Charset,
    decide: impl FnOnce(&[u8]) -> Option<Charset>,
) -> String {
    let body = Charset::UTF_8.without_bom(body);
    let is_valid = |run: &Range<usize>| str::from_utf8(&body[run.clone()]).is_ok();
    // The UTF-8 stretches are blanked, so that the rest speaks for itself.
    let mut rest = body.to_vec();
    let is_utf8 = |run: &Range<usize>| {
        if charset == Charset::UTF_8 { is_valid(run) } else { is_utf8_stretch(body, run, charset) }
    };
    non_ascii_runs(body).filter(is_utf8).for_each(|run| rest[run].fill(b' '));
    let is_legacy = |found: &Charset| {
        !matches!(*found, Charset::UTF_8 | Charset::US_ASCII) && found.has_decoder()
    };
    let legacy = decide(&rest).filter(is_legacy).unwrap_or(Charset::WINDOWS_1252);

    let (mut output, mut done) = (Output::default(), 0);
    // A short run that is valid either way goes with the run before it.
    let mut in_utf8 = charset == Charset::UTF_8;
    for run in non_ascii_runs(body) {
        in_utf8 =
            is_valid(&run) && (in_utf8 || legacy.is_latin() || is_utf8_stretch(body, &run, legacy));
        if in_utf8 {
            legacy.decode_into(&body[done..run.start], &mut output);
            Charset::UTF_8.decode_into(&body[run.clone()], &mut output);
            done = run.end;
        }
    }
    legacy.decode_into(&body[done..], &mut output);
    output.text
}
