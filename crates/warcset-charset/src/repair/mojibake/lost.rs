//! Sequences of UTF-8 that lost a byte while they were misread, and what they may have been.

use super::{
    characters::{Character, LanguageSet, likely_languages},
    code_pages::{CodePage, trail_count},
    scorer::Scorer,
    weights::Weight,
};
use crate::model::Cost;

/// Stands for U+FFFD among a line's bytes. It is no part of any UTF-8.
pub(super) const REPLACED: u8 = 0xC0;
/// Programs take these for white space, or lack them, whatever the code page.
const FRAIL: [u8; 3] = [0xA0, 0x85, 0x98];
/// The commonest guesses are weighed in their word, with this many characters on either side.
const MOST_GUESSES: usize = 24;
const CONTEXT: usize = 6;

#[derive(Clone, Copy)]
struct Guess {
    character: char,
    /// How many bytes it accounts for.
    length: usize,
    /// The last of those, if it stays in the text.
    kept: Option<char>,
    cost: Cost,
}

impl Guess {
    fn write(&self, text: &mut String) {
        text.push(self.character);
        text.extend(self.kept);
    }
}

/// The bytes that a line may have lost. A program that loses a byte always loses it, in one way.
pub(super) struct Losses {
    /// What stands in the place of a byte, that byte, and what the loss costs.
    marked: Vec<(u8, u8, Cost)>,
    dropped: Vec<u8>,
    /// What it costs that a byte's space became one with the next.
    merged_space: Cost,
}

impl Losses {
    /// `keeps_spaces` says that the document has two spaces in a row where a byte may be lost.
    pub fn of(bytes: &[u8], page: &CodePage, keeps_spaces: bool) -> Self {
        // Half of a double-byte character, or a byte of sound UTF-8, says nothing of the others.
        let is_single_byte = !page.is_double_byte() && !page.is_utf8();
        let has = |wanted: &[u8]| is_single_byte && wanted.iter().any(|byte| bytes.contains(byte));
        let unmapped =
            if has(&page.unmapped) || has(&[REPLACED]) { &[][..] } else { &page.unmapped };
        let (usual, rare) = (Weight::LostAsStandIn.cost(), Weight::LostRarely.cost());
        let replaced = Weight::LostAsReplacement.cost();
        let mut marked =
            Vec::from_iter(page.unmapped.iter().map(|&byte| (REPLACED, byte, replaced)));
        marked.extend(unmapped.iter().map(|&byte| (b'?', byte, usual)));
        marked.extend(page.stand_ins.iter().map(|&(mark, byte)| (mark, byte, usual)));
        for (mark, byte) in FRAIL.into_iter().flat_map(|byte| [(b' ', byte), (b'?', byte)]) {
            let is_new = !marked.iter().any(|loss| (loss.0, loss.1) == (mark, byte));
            if is_new && !page.is_double_byte() && !has(&[byte]) {
                marked.push((mark, byte, rare));
            }
        }
        let mut dropped = if is_single_byte { unmapped.to_vec() } else { Vec::new() };
        dropped.extend(page.soft_hyphen.filter(|&byte| !has(&[byte])));
        Self {
            marked,
            dropped,
            merged_space: Cost::from(keeps_spaces) * Weight::MergedSpace.cost(),
        }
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
    losses: &'a Losses,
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
            // One that reads a byte less leaves that byte as it is.
            if bytes[guess.length].is_ascii() && bytes[guess.length] != b'?' {
                (guess.length, guess.kept) = (length, Some(bytes[guess.length].into()));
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
        let Losses { marked, dropped, .. } = self.losses;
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
        let no_trace = Weight::LostWithoutTrace.cost();
        for &(mark, byte, cost) in marked {
            if next == Some(mark) {
                let bonus = Cost::from(has_two_spaces) * Weight::FirstOfTwoSpaces.cost();
                go_on(&[byte], 1, cost + bonus, (losses, drops));
            } else if (mark, byte) == (b' ', 0xA0)
                && filled == used
                && matches!(next, None | Some(b'\r' | b'\n'))
            {
                // A line's last space is often trimmed.
                go_on(&[byte], 0, no_trace, (0, 0));
            }
        }
        if drops > 0 && next != Some(REPLACED) {
            go_on(dropped, 0, no_trace, (losses.min(drops - 1), drops - 1));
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
        if Character::of(character).cost < Weight::RarestGuess.cost() {
            let guess = Guess { character, length, kept: None, cost };
            let is_space = self.bytes[length - 1] == b' ';
            let joins_number = is_space && self.bytes.get(length).is_some_and(u8::is_ascii_digit);
            self.guesses.extend((!joins_number).then_some(guess));
            if is_space && self.bytes.get(length) != Some(&b' ') {
                self.guesses.push(Guess {
                    kept: Some(' '),
                    cost: cost + self.losses.merged_space,
                    ..guess
                });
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
            penalty += Weight::LostAsReplacement.cost();
            continue;
        };
        let lead = match best.character {
            '\u{4E00}'..'\u{A000}' => Weight::ClearIdeograph.cost(),
            // One dash or quote does for another.
            '–'..='„' => 0,
            _ => Weight::ClearGuess.cost(),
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
