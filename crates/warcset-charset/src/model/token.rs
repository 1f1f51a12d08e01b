//! Splits a word into what the n-grams see, which is its letters in lower case, and what is the
//! same in every language: its letter case and its symbols.
//!
//! scripts/model/ngrams.py cuts and folds the training text in the same way.

use super::{Cost, cost, weights::Weight};
use crate::data;
use std::{collections::BTreeSet, ops::RangeInclusive, sync::LazyLock};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

const SOFT_HYPHEN: char = '\u{AD}';

pub(super) fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{200B}'..='\u{200D}')
}

/// The scripts of South and South-East Asia, but for Thai and Tibetan.
fn is_brahmic(letter: char) -> bool {
    matches!(letter, '\u{900}'..'\u{E00}' | '\u{E80}'..'\u{F00}' | '\u{1000}'..'\u{10A0}' | '\u{1780}'..'\u{1800}')
}

/// Whether NFC, which the training text is in, is likely to write a word with this otherwise.
fn needs_nfc(character: char) -> bool {
    // windows-1258 writes Vietnamese tones as marks of their own.
    matches!(character, '\u{300}'..='\u{323}')
        // Keyboards give a letter and its nukta as one character, and a two-part vowel as two.
        || (matches!(character, '\u{958}'..'\u{DE0}')
            && is_nfc_quick(std::iter::once(character)) != IsNormalized::Yes)
}

/// A row of data/symbols.tsv: the cost for each word of text, and what its neighbours add.
pub(super) struct Symbol {
    ranges: Vec<RangeInclusive<char>>,
    pub cost: Cost,
    after_letter: Cost,
    before_letter: Cost,
    inside_word: Cost,
    /// What it costs less next to a number.
    beside_digit: Cost,
}

static SYMBOLS: LazyLock<Vec<Symbol>> = LazyLock::new(|| {
    let range = |span: &str| {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        data::code_point(first)..=data::code_point(last)
    };
    let symbol = |[spans, own, after, before, inside, digit]: [&str; 6]| Symbol {
        ranges: spans.split(' ').map(range).collect(),
        cost: cost(own),
        after_letter: cost(after),
        before_letter: cost(before),
        inside_word: cost(inside),
        beside_digit: cost(digit),
    };
    data::rows(include_str!("../../data/symbols.tsv")).map(symbol).collect()
});

/// Where each run of characters starts that have the same row, or none. The first row wins.
static RUNS: LazyLock<Vec<(u32, Option<&Symbol>)>> = LazyLock::new(|| {
    let ranges = || {
        SYMBOLS.iter().flat_map(|symbol| {
            symbol
                .ranges
                .iter()
                .map(move |range| (u32::from(*range.start())..u32::from(*range.end()) + 1, symbol))
        })
    };
    let starts: BTreeSet<u32> = ranges().flat_map(|(range, _)| [range.start, range.end]).collect();
    let mut runs: Vec<_> = starts.into_iter().map(|start| (start, None)).collect();
    for (range, symbol) in ranges() {
        let first = runs.partition_point(|run| run.0 < range.start);
        for run in runs[first..].iter_mut().take_while(|run| run.0 < range.end) {
            run.1.get_or_insert(symbol);
        }
    }
    runs
});

impl Symbol {
    fn of(character: char) -> Option<&'static Self> {
        RUNS[..RUNS.partition_point(|run| run.0 <= character.into())].last()?.1
    }
}

/// The commonest characters that have letter case or are symbols.
static LOW_TOKENS: LazyLock<Vec<Token>> =
    LazyLock::new(|| ('\0'..'\u{600}').map(Token::classify).collect());
static SIGN_TOKENS: LazyLock<Vec<Token>> =
    LazyLock::new(|| ('\u{2000}'..'\u{2130}').map(Token::classify).collect());
static HIGH_TOKENS: LazyLock<Vec<Token>> =
    LazyLock::new(|| ('\u{FE00}'..='\u{FFFF}').map(Token::classify).collect());

#[derive(Clone, Copy)]
pub(super) enum Token {
    Letter { letter: char, is_upper: bool, is_lower: bool, extra: Cost },
    Symbol(&'static Symbol),
    Space,
}

impl Token {
    #[inline(always)]
    pub fn of(character: char) -> Self {
        match LOW_TOKENS.get(character as usize) {
            Some(&token) => token,
            None => Self::of_high(character),
        }
    }

    fn of_high(character: char) -> Self {
        match character {
            '\u{2000}'..'\u{2130}' => SIGN_TOKENS[character as usize - 0x2000],
            '\u{FE00}'..='\u{FFFF}' => HIGH_TOKENS[character as usize - 0xFE00],
            '\u{600}'..'\u{6A9}'
            | '\u{700}'..='\u{E3E}'
            | '\u{E40}'..'\u{10A0}'
            | '\u{1780}'..'\u{1800}'
            | '\u{3001}'..'\u{A000}'
            | '\u{AC00}'..'\u{D7A4}' => {
                Self::Letter { letter: character, is_upper: false, is_lower: false, extra: 0 }
            }
            _ => Self::classify(character),
        }
    }

    fn classify(character: char) -> Self {
        let (letter, extra) = match character.to_lowercase().next().unwrap_or(character) {
            '’' => ('\'', Weight::CurlyApostrophe.cost()),
            '´' => ('\'', Weight::AcuteAsApostrophe.cost()),
            'ș' => ('ş', 0),
            'ț' => ('ţ', 0),
            'ی' => ('ي', 0),
            'ک' => ('ك', 0),
            letter => (letter, 0),
        };
        match Symbol::of(letter) {
            Some(symbol) => Self::Symbol(symbol),
            None if letter.is_ascii() && !letter.is_ascii_alphabetic() && letter != '\'' => {
                Self::Space
            }
            None => Self::Letter {
                letter,
                is_upper: character.is_uppercase(),
                is_lower: character.is_lowercase(),
                extra,
            },
        }
    }
}

/// The letter case of a word so far.
#[derive(Clone, Copy)]
enum Case {
    Start,
    Lower,
    Capital,
    Capitals,
}

impl Case {
    /// The next state, and the cost of the step: the odds of a capital or a small letter there.
    fn next(self, is_upper: bool) -> (Self, Cost) {
        match (self, is_upper) {
            (Self::Start, false) => (Self::Lower, 3),
            (Self::Start, true) => (Self::Capital, 14),
            (Self::Lower, false) => (Self::Lower, 0),
            (Self::Lower, true) => (Self::Capital, 60),
            (Self::Capital, false) => (Self::Lower, 2),
            (Self::Capital, true) => (Self::Capitals, 20),
            (Self::Capitals, false) => (Self::Lower, 45),
            (Self::Capitals, true) => (Self::Capitals, 0),
        }
    }
}

#[derive(Default)]
pub(crate) struct Word {
    /// With a space at its end, and wherever a symbol divides it.
    pub letters: Vec<char>,
    /// The cost of its letter case and its symbols.
    pub extra: Cost,
}

impl Word {
    /// Replaces the word. With `is_cut`, it goes on past `text`.
    pub fn read(&mut self, text: impl Iterator<Item = char> + Clone, is_cut: bool) {
        match text.clone().any(needs_nfc) {
            true => self.read_composed(text.nfc(), is_cut),
            false => self.read_composed(text, is_cut),
        }
    }

    fn read_composed(&mut self, text: impl Iterator<Item = char>, is_cut: bool) {
        self.letters.clear();
        self.extra = 0;

        let mut case = Case::Start;
        // The symbol just read, and whether a letter came right before it.
        let mut last_symbol: Option<(&Symbol, bool)> = None;
        let mut last_sign = ' ';
        for character in text {
            let after_letter = self.letters.last().is_some_and(|&last| last != ' ');
            match Token::of(character) {
                Token::Letter { letter, is_upper, is_lower, extra } => {
                    let case_cost;
                    (case, case_cost) =
                        if is_upper || is_lower { case.next(is_upper) } else { (Case::Start, 0) };
                    let touch = last_symbol.take().map_or(0, |(symbol, is_inside)| {
                        symbol.before_letter + if is_inside { symbol.inside_word } else { 0 }
                    });
                    self.extra += extra + case_cost + touch;
                    self.letters.push(letter);
                    continue;
                }
                Token::Symbol(symbol) if character == SOFT_HYPHEN && after_letter => {
                    self.extra += symbol.cost;
                    continue;
                }
                Token::Symbol(_)
                    if is_zero_width(character)
                        && self.letters.last().is_some_and(|&last| is_brahmic(last)) =>
                {
                    self.extra += Weight::ZeroWidth.cost();
                    continue;
                }
                Token::Symbol(symbol) => {
                    let is_alike = last_symbol.is_some_and(|last| std::ptr::eq(last.0, symbol))
                        && symbol.cost <= Weight::DearestRepeatable.cost();
                    self.extra += match std::mem::replace(&mut last_sign, character) {
                        _ if !is_alike => symbol.cost,
                        last if last == character => Weight::Repeat.cost(),
                        _ => Weight::LikeSymbol.cost(),
                    };
                    self.extra += if after_letter { symbol.after_letter } else { 0 };
                    last_symbol = Some((symbol, after_letter));
                }
                Token::Space => last_symbol = None,
            }
            case = Case::Start;
            self.letters.extend(after_letter.then_some(' '));
        }
        if !is_cut && self.letters.last().is_some_and(|&last| last != ' ') {
            self.letters.push(' ');
        }
    }

    /// Takes into account that `character` starts or ends the word, next to a number.
    pub fn beside_digit(&mut self, character: Option<char>) {
        if let Some(Token::Symbol(symbol)) = character.map(Token::of) {
            self.extra -= symbol.beside_digit;
        }
    }
}
