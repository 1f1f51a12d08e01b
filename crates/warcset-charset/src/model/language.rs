//! The languages of data/languages.tsv, and what a word costs in each.

use super::{
    Cost, UNLIMITED, cost,
    file::{LANGUAGES_TSV, Section},
    ngrams::Ngrams,
    script::Script,
    token::Token,
    weights::Weight,
};
use crate::{Charset, data, encoding::labels};
use std::sync::LazyLock;

pub(crate) struct Language {
    tag: &'static str,
    pub is_latin: bool,
    pub(super) script: Script,
    pub prior: Cost,
    pub tlds: Vec<&'static str>,
    /// Its legacy encodings, with the cost of each given the language.
    pub encodings: Vec<(Charset, Cost)>,
    /// Its column in the table of ASCII trigrams.
    pub lane: usize,
    pub index: usize,
    ngrams: Ngrams,
}

pub(crate) static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let encoding = |cell: &str| {
        cell.split_once(':').and_then(|(name, nats)| Some((labels::named(name)?, cost(nats))))
    };
    let mut lanes = 0..;
    let rows = data::rows(LANGUAGES_TSV).enumerate();
    rows.map(|(index, [tag, script, prior, tlds, encodings])| Language {
        tag: tag.trim_end_matches("-x-visual"),
        is_latin: script == "Latn",
        script: script.parse().expect("a known script in data/"),
        prior: cost(prior),
        tlds: tlds.split_whitespace().collect(),
        encodings: encodings
            .split_whitespace()
            .map(|cell| encoding(cell).expect("a known encoding in data/"))
            .collect(),
        lane: if script == "Latn" { lanes.next().unwrap_or(0) } else { 0 },
        index,
        ngrams: Ngrams::of(Section::Language(index)),
    })
    .collect()
});

/// What is known of the cost of some letters in each language, as encodings often read a word alike.
pub(crate) struct Known(Vec<(Cost, bool)>);

impl Default for Known {
    fn default() -> Self {
        Self(vec![(0, false); LANGUAGES.len()])
    }
}

impl Known {
    pub fn clear(&mut self) {
        self.0.fill((0, false));
    }

    fn or_work_out(
        &mut self,
        language: &Language,
        limit: Cost,
        work: impl FnOnce() -> Cost,
    ) -> Cost {
        let (cost, is_whole) = &mut self.0[language.index];
        if !*is_whole && *cost < limit {
            *cost = work();
            *is_whole = *cost < limit;
        }
        *cost
    }
}

/// The model of all Latin-script languages together, which is the last.
fn pooled() -> &'static Language {
    &LANGUAGES[LANGUAGES.len() - 1]
}

/// Whether two tags are of languages in one script, other than Latin, that differ in few letters.
pub(crate) fn share_an_alphabet(first: &str, second: &str) -> bool {
    let script = |tag: &str| LANGUAGES.iter().find(|it| it.tag == tag).map(|it| it.script);
    first != second
        && script(first).is_some_and(|it| it != Script::Latn && Some(it) == script(second))
}

/// The common punctuation of Chinese, Japanese and Korean, and ASCII's in full width.
fn is_wide_sign(letter: &char) -> bool {
    *letter > '\u{3000}'
        && matches!(letter, '、' | '。' | '《'..='】' | '〜' | '・' | '！'..='／' | '：'..='＠' | '［'..='＿')
}

impl Language {
    /// The BCP 47 tag. `None` for the pooled model.
    pub fn tag(&self) -> Option<&'static str> {
        Some(self.tag).filter(|&tag| tag != "und")
    }

    pub fn has_script_of(&self, other: &Self) -> bool {
        self.script == other.script
    }

    /// Whether a declared tag names this language.
    pub fn is_named_by(&self, tag: &str) -> bool {
        let primary = |tag: &'_ str| -> [u8; 3] {
            let mut bytes =
                tag.bytes().take_while(u8::is_ascii_alphabetic).map(|b| b.to_ascii_lowercase());
            match std::array::from_fn(|_| bytes.next().unwrap_or(0)) {
                [b'n', b'o', 0] => *b"nb\0",
                [b'i', b'w', 0] => *b"he\0",
                other => other,
            }
        };
        primary(self.tag) == primary(tag)
    }

    /// What a character costs out of context.
    pub fn character_cost(&self, character: char) -> Cost {
        match Token::of(character) {
            Token::Letter { letter: '\'', extra, .. } => Weight::Apostrophe.cost() + extra,
            Token::Letter { letter, is_upper, .. } => {
                self.ngrams.letter_cost(letter) + Cost::from(is_upper) * Weight::Capital.cost()
            }
            Token::Symbol(symbol) => symbol.cost - Weight::SymbolAmongLetters.cost(),
            Token::Space => 0,
        }
    }

    /// The cost of a word's letters. From `limit` up, it is only known to be no less.
    pub fn cost_of(&self, letters: &[char], limit: Cost, known: &mut Known) -> Cost {
        if !self.is_latin {
            return known.or_work_out(self, limit, || self.cost_of_mixed(letters, limit));
        }
        if letters.iter().any(is_wide_sign) {
            return known.or_work_out(self, limit, || self.cost_among_wide_signs(letters, limit));
        }
        let mut in_model = |language: &Self, limit| {
            known.or_work_out(language, limit, || language.ngrams.cost_of(letters, limit))
        };
        // Only a poor fit can be bettered by calling the word foreign.
        let poor =
            Weight::PoorLetter.cost() * letters.len() as Cost + Weight::ForeignWord.cost() + 1;
        match in_model(self, limit.max(poor)) {
            own if own < poor => own,
            own => own.min(Weight::ForeignWord.cost() + in_model(pooled(), limit)),
        }
    }

    /// To the languages that have them these signs are letters. In Latin text they divide words.
    fn cost_among_wide_signs(&self, letters: &[char], limit: Cost) -> Cost {
        let of_part = |part: &[char]| {
            let (word, sign) = match part {
                [word @ .., last] if is_wide_sign(last) => (word, Weight::WideSign.cost()),
                _ => (part, 0),
            };
            let word = word.strip_prefix(&[' ']).unwrap_or(word);
            let end = (sign > 0 && word.last().is_some_and(|&last| last != ' ')).then_some(' ');
            let word = Vec::from_iter(word.iter().copied().chain(end));
            let foreign = Weight::ForeignWord.cost() + pooled().ngrams.cost_of(&word, UNLIMITED);
            sign + self.ngrams.cost_of(&word, foreign).min(foreign)
        };
        let add = |total, part| if total < limit { total + of_part(part) } else { total };
        letters.split_inclusive(is_wide_sign).fold(0, add)
    }

    /// Runs of ASCII letters go to the pooled model, and pay for touching the script's own.
    fn cost_of_mixed(&self, mut letters: &[char], limit: Cost) -> Cost {
        let touch = if self.script.is_unspaced() {
            Weight::UnspacedTouch.cost()
        } else {
            Weight::Touch.cost()
        };
        let mut total = 0;
        while let Some(first) = letters.first() {
            let is_ascii = first.is_ascii();
            let switches = |letter: &char| {
                if is_ascii { !letter.is_ascii() } else { letter.is_ascii_alphabetic() }
            };
            let run;
            (run, letters) =
                letters.split_at(letters.iter().position(switches).unwrap_or(letters.len()));
            total += if is_ascii {
                Weight::LatinWord.cost() + pooled().ngrams.cost_of(run, limit - total)
            } else {
                self.ngrams.cost_of(run, limit - total)
            };
            if !letters.is_empty() && run.last() != Some(&' ') {
                total += touch;
            }
        }
        total
    }
}
