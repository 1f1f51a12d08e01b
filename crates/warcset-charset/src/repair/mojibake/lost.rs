//! Sequences of UTF-8 that lost a byte while they were misread, and what they may have been.

use super::{
    characters::{Character, LanguageSet, likely_languages},
    code_pages::{CodePage, trail_count},
    scorer::Scorer,
};
use crate::model::{Cost, NAT};

/// Stands for U+FFFD among a line's bytes. It is no part of any UTF-8.
pub(super) const REPLACED: u8 = 0xC0;
/// What each way of losing a byte costs. The less trace it leaves, the more sound text has it.
const AS_REPLACEMENT: Cost = NAT / 2;
const AS_QUESTION_MARK: Cost = 2 * NAT;
const AS_SPACE: Cost = 2 * NAT;
const DROPPED: Cost = 4 * NAT;
/// A no-break space became a space, and then one with the space after it.
const MERGED_SPACE: Cost = 2 * NAT;
/// Two spaces in a row are seldom sound, so they speak for the loss.
const AS_FIRST_SPACE: Cost = -NAT;
/// A rarer character is never guessed.
const RAREST_GUESS: Cost = 12 * NAT;
/// The commonest guesses are weighed in their word, with this many characters on either side.
const MOST_GUESSES: usize = 24;
const CONTEXT: usize = 6;
/// A guess stands if it is this much likelier than any other. Otherwise the gap is U+FFFD.
/// The model knows less of how ideographs follow each other.
const CLEAR_LEAD: Cost = NAT / 2;
const CLEAR_IDEOGRAPH_LEAD: Cost = 3 * NAT / 2;

#[derive(Clone, Copy)]
struct Guess {
    character: char,
    /// How many bytes it accounts for.
    length: usize,
    /// Whether the last of those is a space that stays.
    keeps_space: bool,
    cost: Cost,
}

impl Guess {
    fn write(&self, text: &mut String) {
        text.push(self.character);
        text.extend(self.keeps_space.then_some(' '));
    }
}

/// The bytes that a line may have lost. A program that loses a byte always loses it, in one way.
pub(super) struct Losses<'a> {
    page: &'a CodePage,
    as_question_mark: &'a [u8],
    dropped: Vec<u8>,
}

impl<'a> Losses<'a> {
    pub fn of(bytes: &[u8], page: &'a CodePage) -> Self {
        let has =
            |wanted: &[u8]| bytes.iter().any(|byte| !byte.is_ascii() && wanted.contains(byte));
        let is_kept = !page.is_double_byte() && (has(&page.unmapped) || has(&[REPLACED]));
        let as_question_mark = if is_kept { &[][..] } else { &page.unmapped };
        let mut dropped =
            if page.is_double_byte() { Vec::new() } else { as_question_mark.to_vec() };
        dropped.extend(page.soft_hyphen.filter(|&byte| !has(&[byte])));
        Self { page, as_question_mark, dropped }
    }
}

/// A sequence with lost bytes.
pub(super) struct Gap {
    pub length: usize,
    /// The commonest first.
    guesses: Vec<Guess>,
}

struct Search<'a> {
    bytes: &'a [u8],
    losses: &'a Losses<'a>,
    /// Of the whole sequence.
    length: usize,
    guesses: Vec<Guess>,
    /// The length of a sequence whose every lost byte is a U+FFFD.
    replaced: Option<usize>,
}

impl Gap {
    /// The gap that `bytes` start with. `follows_one` says that a sequence came right before.
    pub fn at(bytes: &[u8], losses: &Losses, follows_one: bool) -> Option<Self> {
        let length = 1 + trail_count(bytes[0])?;
        let mut search = Search { bytes, losses, length, guesses: Vec::new(), replaced: None };
        // Two bytes gone without a trace would let any accented letter be a Chinese one.
        let drops = if follows_one && losses.dropped.len() < 8 { 2 } else { 1 };
        search.extend([bytes[0], 0, 0, 0], 1, 1, 0, (2, drops));
        let Search { mut guesses, replaced, .. } = search;
        let length = guesses.iter().map(|guess| guess.length).max().max(replaced)?;
        for guess in guesses.iter_mut().filter(|guess| guess.length + 1 == length) {
            if bytes[guess.length] == b' ' {
                (guess.length, guess.keeps_space) = (length, true);
            }
        }
        guesses.retain(|guess| guess.length == length);
        guesses.sort_by_key(|guess| guess.cost + Character::of(guess.character).cost);
        guesses.truncate(MOST_GUESSES);
        Some(Self { length, guesses })
    }
}

impl Search<'_> {
    /// Tries each way to go on from `filled` bytes of a sequence, for which `used` were read, with
    /// at most so many more bytes lost, and so many of those dropped.
    fn extend(
        &mut self,
        sequence: [u8; 4],
        filled: usize,
        used: usize,
        cost: Cost,
        most: (u8, u8),
    ) {
        if filled == self.length {
            return self.add(&sequence[..filled], used, cost);
        }
        let Losses { page, as_question_mark, dropped } = self.losses;
        let (next, (losses, drops)) = (self.bytes.get(used).copied(), most);
        let has_two_spaces = self.bytes[used..].starts_with(b"  ");
        let mut go_on = |bytes: &[u8], read: usize, added: Cost, most: (u8, u8)| {
            for &byte in bytes {
                let mut sequence = sequence;
                sequence[filled] = byte;
                self.extend(sequence, filled + 1, used + read, cost + added, most);
            }
        };
        if let Some(byte @ 0x80..0xC0) = next {
            go_on(&[byte], 1, 0, most);
        }
        let Some(losses) = losses.checked_sub(1) else { return };
        match next {
            Some(REPLACED) => go_on(&page.unmapped, 1, AS_REPLACEMENT, (losses, drops)),
            Some(b'?') => go_on(as_question_mark, 1, AS_QUESTION_MARK, (losses, drops)),
            Some(b' ') if has_two_spaces => {
                go_on(page.no_break_space.as_slice(), 1, AS_FIRST_SPACE, (losses, drops))
            }
            Some(b' ') => go_on(page.no_break_space.as_slice(), 1, AS_SPACE, (losses, drops)),
            // A line's last space is often trimmed.
            None | Some(b'\r' | b'\n') if filled == used => {
                go_on(page.no_break_space.as_slice(), 0, DROPPED, (0, 0));
            }
            _ => {}
        }
        if drops > 0 && next != Some(REPLACED) {
            go_on(dropped, 0, DROPPED, (losses.min(drops - 1), drops - 1));
        }
    }

    fn add(&mut self, sequence: &[u8], length: usize, cost: Cost) {
        let Some(character) = str::from_utf8(sequence).ok().and_then(|text| text.chars().next())
        else {
            return;
        };
        if length == sequence.len() && self.bytes[..length].contains(&REPLACED) {
            self.replaced = Some(length);
        }
        if Character::of(character).cost < RAREST_GUESS {
            let guess = Guess { character, length, keeps_space: false, cost };
            let is_space = self.bytes[length - 1] == b' ';
            let joins_number = is_space && self.bytes.get(length).is_some_and(u8::is_ascii_digit);
            self.guesses.extend((!joins_number).then_some(guess));
            if is_space && self.bytes.get(length) != Some(&b' ') {
                self.guesses.push(Guess { keeps_space: true, cost: cost + MERGED_SPACE, ..guess });
            }
        }
    }
}

/// Writes `word` with a character at the offset of each gap, and gives the cost of the losses.
/// With `is_elided`, an apostrophe follows it.
pub(super) fn fill(
    word: &str,
    gaps: &[(usize, Gap)],
    is_elided: bool,
    language: LanguageSet,
    scorer: &mut Scorer,
    output: &mut String,
) -> Cost {
    let (start, mut done, mut penalty) = (output.len(), 0, 0);
    for (number, (at, gap)) in gaps.iter().enumerate() {
        output.push_str(&word[done..*at]);
        done = *at;
        let before = &output[start..];
        let before = &before[before.char_indices().nth_back(CONTEXT - 1).map_or(0, |c| c.0)..];
        let mut after = first_guesses(word, *at, &gaps[number + 1..]);
        after.extend((is_elided && word.len() < at + CONTEXT).then_some('\''));
        let mut weigh = |guess: &Guess| {
            let mut text = String::from(before);
            guess.write(&mut text);
            text.push_str(&after);
            let foreign = match likely_languages(&text) & language {
                0 => Scorer::rivals(&text, ""),
                _ => 0,
            };
            // Trigrams make too much of a rare letter that starts one common word.
            let rarity = if text.len() > 8 { Character::of(guess.character).cost / 2 } else { 0 };
            (guess.cost + rarity + scorer.cost(&text, language, foreign), *guess)
        };
        let mut weighed: Vec<_> = gap.guesses.iter().map(&mut weigh).collect();
        weighed.sort_by_key(|pair| pair.0);
        let Some(&(least, mut best)) = weighed.first() else {
            output.push(char::REPLACEMENT_CHARACTER);
            penalty += AS_REPLACEMENT;
            continue;
        };
        let lead = if ('\u{4E00}'..'\u{A000}').contains(&best.character) {
            CLEAR_IDEOGRAPH_LEAD
        } else {
            CLEAR_LEAD
        };
        let rival = weighed.iter().find(|pair| pair.1.character != best.character);
        if rival.is_some_and(|rival| rival.0 < least + lead) {
            best.character = char::REPLACEMENT_CHARACTER;
        }
        best.write(output);
        penalty += best.cost;
    }
    output.push_str(&word[done..]);
    penalty
}

/// The next few characters of a word from `at`, with the commonest guess for each gap in them.
fn first_guesses(word: &str, mut at: usize, gaps: &[(usize, Gap)]) -> String {
    let (mut text, mut gaps) = (String::new(), gaps.iter().peekable());
    for _ in 0..CONTEXT {
        if let Some((_, gap)) = gaps.next_if(|gap| gap.0 == at) {
            text.extend(gap.guesses.first().map(|guess| guess.character));
        } else if let Some(character) = word[at..].chars().next() {
            text.push(character);
            at += character.len_utf8();
        }
    }
    text
}
