//! What one vector pass over a text's non-ASCII characters gives reason to look into.

use super::{code_pages::CodePageSet, survey};
use crate::{
    search::{non_ascii_run, non_ascii_runs},
    vector::finder,
};

/// This many runs stand for a page. Glyph codes are never all valid UTF-8 for so long.
const RUNS_OF_A_PAGE: usize = 16;
/// A shorter text needs this many non-ASCII characters, as one sequence can be valid by chance.
const FEWEST_CHARACTERS: usize = 4;

finder!(
    /// How UTF-8 starts when it is read as windows-1252, -1250, -1251 or macintosh: a letter that
    /// stands for a lead byte, before a sign that stands for a trail byte. Or a Myanmar letter.
    fn find_suspect, if |a| a.within(0xC3, 0xE2), |[a, b, c, d]| (a.is(0xC3) & (c.is(0xC2) | c.is(0xCB) | c.is(0xE2) | (c.within(0xC4, 0xC6) & b.within(0, 0x85))))
        | (a.is(0xC4) & (b.is(0x82) | b.is(0xB9)) & c.within(0xC2, 0xFF))
        | (a.is(0xD0) & b.within(0xA0, 0xA1) & (c.is(0xC2) | c.is(0xE2) | (c.is(0xD1) & d.within(0x92, 0xFF))))
        | (a.is(0xD0) & b.is(0xB2) & c.is(0xD0) & d.is(0x82))
        | (a.is(0xE2) & ((b.is(0x88) & c.is(0x9A)) | (b.is(0x80) & c.is(0x9A) & d.is(0xC3))))
        | (a.is(0xE1) & b.is(0x80))
);

#[derive(Default)]
pub(in crate::repair) struct Suspicion {
    pub is_double_encoded: bool,
    /// Zawgyi is written in these letters.
    pub has_myanmar: bool,
}

impl Suspicion {
    /// Stops at the first Myanmar letter or double encoding.
    pub fn of(text: &str) -> Self {
        let (bytes, mut from) = (text.as_bytes(), 0);
        while let Some(at) = find_suspect(&bytes[from..]).map(|at| from + at) {
            if bytes[at] == 0xE1 {
                // The page may be double-encoded elsewhere, in its Latin text.
                let is_double_encoded = ["Ã", "â€"]
                    .iter()
                    .any(|start| memchr::memmem::find(&bytes[at..], start.as_bytes()).is_some());
                return Self { is_double_encoded, has_myanmar: true };
            }
            let run = non_ascii_run(bytes, at);
            if !is_lone_letter(&text[at..run.end]) && survey::may_be_utf8(&text[run.clone()]) {
                let has_myanmar = memchr::memmem::find(&bytes[at..], b"\xE1\x80").is_some();
                return Self { is_double_encoded: true, has_myanmar };
            }
            from = run.end;
        }
        Self::default()
    }
}

/// Whether a run could at most be one letter of Armenian, Hebrew, Arabic or the like, whose words
/// have more. German's `ß` before a soft hyphen or a quotation mark is such a run.
fn is_lone_letter(run: &str) -> bool {
    run.starts_with(|lead| ('Ò'..='ß').contains(&lead)) && run.chars().nth(3).is_none()
}

/// Whether a text starts as if all of it were UTF-8 that was read in one single-byte code page.
pub(in crate::repair) fn is_all_double_encoded(text: &str) -> bool {
    let (mut pages, mut characters) = (CodePageSet::MAX, 0);
    non_ascii_runs(text.as_bytes()).take(RUNS_OF_A_PAGE).all(|run| {
        pages = survey::whole_in(&text[run.clone()], pages);
        characters += text[run].chars().take(FEWEST_CHARACTERS).count();
        pages != 0
    }) && characters >= FEWEST_CHARACTERS
}
