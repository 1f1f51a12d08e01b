//! Picks the words to weigh: distinct ones that hold a non-ASCII byte, from all over the body.

use crate::bytes::search::{count_non_ascii, next_non_ascii, starts_with_ignoring_case};
use std::ops::Range;

// These bound the work. They were set by judgement, and checked on the tuning pages.
/// Words are drawn in turn from this many parts, so that one odd stretch cannot decide.
const PARTS: usize = 6;
/// Each part is far from the one before it, and the title, which is often foreign, is not first.
const ORDER: [usize; PARTS] = [3, 0, 4, 1, 5, 2];
/// Into how many steps a short body is cut, to find where its parts start.
const STEPS: usize = 128;
/// The bytes of the first draw.
const FIRST_BYTES: usize = 96;
/// The bytes of a word that are weighed, and how many of them may come before the one sought.
const LONGEST_WORD: usize = 24;
const LONGEST_LEAD: usize = 16;
/// How many words may be passed over as repeats in one draw.
const MOST_REPEATS: usize = 200;
/// How far to each side of a word its ASCII neighbours are read.
const CONTEXT_BYTES: usize = 48;

#[derive(Clone)]
pub(super) struct Piece<'a> {
    pub bytes: &'a [u8],
    /// Whether the word goes on past these bytes.
    pub is_cut: bool,
    /// Whether a number stands just before or after it.
    pub is_beside_number: bool,
    start: usize,
}

impl Piece<'_> {
    /// A piece of a long word may start inside a character of UTF-8.
    fn after_half_character(&self) -> &[u8] {
        let trail = self.bytes.iter().take(3).take_while(|byte| matches!(byte, 0x80..0xC0));
        &self.bytes[if self.bytes.len() > LONGEST_LEAD { trail.count() } else { 0 }..]
    }

    /// Whether it is one byte that is part of no word and no number.
    pub fn is_lone_byte(&self) -> bool {
        matches!(self.bytes, [_] | [0x80..=0xFF, b':'..=b'?']) && !self.is_beside_number
    }

    /// Whether it is UTF-8 as far as it goes, which may be half a character.
    pub fn may_be_utf8(&self) -> bool {
        let error = str::from_utf8(self.after_half_character()).err();
        error.is_none_or(|error| self.is_cut && error.error_len().is_none())
    }

    /// Whether it is, with a whole character that is not ASCII.
    pub fn is_utf8(&self) -> bool {
        let first = self.after_half_character().utf8_chunks().next();
        self.may_be_utf8() && first.is_some_and(|chunk| !chunk.valid().is_ascii())
    }
}

/// The ASCII words of the running text beside the sampled ones.
#[derive(Default)]
pub(super) struct Context<'a> {
    pub words: Vec<&'a [u8]>,
    /// The bytes of the words there that could be in another script.
    pub non_ascii: usize,
}

pub(super) struct Sampler<'a> {
    body: &'a [u8],
    /// What is left of each part.
    parts: [Range<usize>; PARTS],
    /// For each non-ASCII byte, where to look for its next occurrence.
    next_with: [usize; 128],
    drawn: Vec<(&'a [u8], bool)>,
    /// In a legacy page, a word in UTF-8 says nothing of which encoding the rest is in.
    pub skips_utf8: bool,
}

/// Vietnamese encodings put letters on control bytes.
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, 0x80.. | b'\'' | 1..=6 | 0x10..=0x19 | 0x1C..=0x1E)
}

/// Parts with about as many of the body's `non_ascii` bytes each, as text is often in one place.
fn parts(body: &[u8], non_ascii: usize) -> [Range<usize>; PARTS] {
    let step = (body.len() / STEPS).clamp(8, 128);
    let (mut counted, mut passed, mut end) = (0, 0, 0);
    std::array::from_fn(|part| {
        let (start, is_last) = (end, part + 1 == PARTS);
        while !is_last && counted < non_ascii * (part + 1) / PARTS && passed < body.len() {
            let chunk = &body[passed..body.len().min(passed + step)];
            counted += count_non_ascii(chunk);
            passed += chunk.len();
        }
        // Below 0x30 no byte is part of a longer character, so parts start there.
        let from = if is_last { body.len() } else { passed.max(start) };
        end = body[from..].iter().position(|&byte| byte < 0x30).map_or(body.len(), |at| from + at);
        start..end
    })
}

impl<'a> Sampler<'a> {
    pub fn new(body: &'a [u8], non_ascii: usize) -> Self {
        let parts = parts(body, non_ascii);
        Self { body, parts, next_with: [0; 128], drawn: Vec::new(), skips_utf8: false }
    }

    /// One that may draw the same words again by their bytes.
    pub fn anew(&self) -> Self {
        Self { parts: self.parts.clone(), next_with: [0; 128], drawn: Vec::new(), ..*self }
    }

    pub fn first_words(&mut self) -> Vec<Piece<'a>> {
        self.more_words(FIRST_BYTES)
    }

    /// Words of about `budget` bytes in all.
    pub fn more_words(&mut self, budget: usize) -> Vec<Piece<'a>> {
        let (mut pieces, mut size, mut repeats) = (Vec::new(), 0, 0);
        for part in ORDER.into_iter().cycle() {
            if size >= budget || repeats > MOST_REPEATS || self.parts.iter().all(Range::is_empty) {
                break;
            }
            let Range { start, end } = self.parts[part];
            let Some(at) = next_non_ascii(&self.body[..end], start) else {
                self.parts[part].start = end;
                continue;
            };
            let (piece, word_end) = self.word_at(at);
            self.parts[part].start = word_end.min(end);
            if self.is_new(&piece) {
                size += piece.bytes.len();
                pieces.push(piece);
            } else {
                repeats += 1;
            }
        }
        pieces
    }

    /// A new word that holds `byte`.
    pub fn word_with(&mut self, byte: u8) -> Option<Piece<'a>> {
        let slot = usize::from(byte & 0x7F);
        for _ in 0..MOST_REPEATS / 8 {
            let from = std::mem::replace(&mut self.next_with[slot], self.body.len());
            let at = from + memchr::memchr(byte, &self.body[from..])?;
            let piece = self.piece_at(at);
            self.next_with[slot] = piece.start + piece.bytes.len();
            if self.is_new(&piece) {
                return Some(piece);
            }
        }
        None
    }

    fn is_new(&mut self, piece: &Piece<'a>) -> bool {
        let key = (piece.bytes, piece.is_beside_number && piece.bytes.len() == 1);
        let is_new = !(self.drawn.contains(&key) || (self.skips_utf8 && piece.is_utf8()));
        self.drawn.extend(is_new.then_some(key));
        is_new
    }

    /// After a non-ASCII byte, a digit or sign may be the rest of its character.
    fn is_in_word(&self, at: usize) -> bool {
        let byte = self.body[at];
        is_letter(byte) || (byte >= 0x30 && at > 0 && !self.body[at - 1].is_ascii())
    }

    fn piece_at(&self, at: usize) -> Piece<'a> {
        let start = (at.saturating_sub(LONGEST_LEAD)..at)
            .rev()
            .take_while(|&at| self.is_in_word(at))
            .last()
            .unwrap_or(at);
        let limit = self.body.len().min(start + LONGEST_WORD);
        let end = (at..limit).find(|&at| !self.is_in_word(at)).unwrap_or(limit);
        // A body may itself be cut, so its last word is never taken to be whole.
        let is_cut = end == limit;
        // At a word's ends an apostrophe is a quotation mark, as around a script's strings.
        let start = (start..at).find(|&at| self.body[at] != b'\'').unwrap_or(at);
        let end =
            (at..end).rfind(|&at| is_cut || self.body[at] != b'\'').map_or(end, |last| last + 1);
        let is_beside_number =
            matches!(self.body[..start], [.., b'0'..=b'9'] | [.., b'0'..=b'9', b' '])
                || matches!(self.body[at + 1..], [b'0'..=b'9', ..] | [b' ', b'0'..=b'9', ..]);
        Piece { bytes: &self.body[start..end], is_cut, is_beside_number, start }
    }

    /// The piece at `at`, and where its whole word ends.
    fn word_at(&self, at: usize) -> (Piece<'a>, usize) {
        let piece = self.piece_at(at);
        let end =
            (piece.start + piece.bytes.len()..self.body.len()).find(|&at| !self.is_in_word(at));
        (piece, end.unwrap_or(self.body.len()))
    }

    pub fn ascii_context(&self, pieces: &[Piece]) -> Context<'a> {
        let is_markup = |byte: &u8| b"<>={}".contains(byte);
        // With fewer words, more of the text around each is needed.
        let reach = CONTEXT_BYTES * (6 / pieces.len().max(1)).max(1);
        let mut starts: Vec<usize> = pieces.iter().map(|piece| piece.start).collect();
        starts.sort_unstable();
        let (mut context, mut done) = (Context::default(), 0);
        for at in starts.into_iter().take(12) {
            let from = at.saturating_sub(reach).max(done).min(at);
            let start = self.body[from..at]
                .iter()
                .rposition(is_markup)
                .map_or(from, |found| from + found + 1)
                .max(done);
            let limit = self.body.len().min(at + reach);
            done = self.body[at..limit]
                .iter()
                .position(is_markup)
                .map_or(limit, |found| at + found)
                .max(start);
            for token in self.body[start..done].split(u8::is_ascii_whitespace) {
                let word = token.strip_suffix(b".").or(token.strip_suffix(b",")).unwrap_or(token);
                if word.len() > 1
                    && word.iter().all(u8::is_ascii_alphabetic)
                    && !starts_with_ignoring_case(word, "http")
                {
                    context.words.push(word);
                }
                // Chinese and Japanese put ASCII letters in their second bytes.
                let non_ascii = word.iter().filter(|byte| !byte.is_ascii()).count();
                if word.len() > 1 && 2 * non_ascii >= word.len() {
                    context.non_ascii += non_ascii;
                }
            }
        }
        context
    }
}
