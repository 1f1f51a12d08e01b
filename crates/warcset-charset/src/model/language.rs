//! The languages of data/languages.tsv, and what a word costs in each.

use super::{
    cost::{Cost, NAT, cost},
    file::{LANGUAGES_TSV, Section},
    ngrams::Ngrams,
    script::Script,
    token::Token,
};
use crate::{Charset, data, encoding::labels};
use std::sync::LazyLock;

// These were set by judgement, as the odds of what they name, and checked on held-out pages.
/// A word of another language costs this, and its cost in the pooled model.
const FOREIGN_WORD: Cost = 4 * NAT;
/// A Latin word in text of another script.
const LATIN_WORD: Cost = 2 * NAT;
/// A Latin letter that touches one of another script, where words are spaced and where they are not.
const TOUCH: Cost = 8 * NAT;
const UNSPACED_TOUCH: Cost = 3 * NAT;
/// A word whose letters cost less than this each is never taken for foreign.
const POOR_LETTER: Cost = 3 * NAT;
/// Out of context: an apostrophe, and what a capital adds to its letter.
const APOSTROPHE: Cost = 4 * NAT;
const CAPITAL: Cost = NAT;
/// What a symbol costs less among non-ASCII characters than among words, which its row counts by.
const SYMBOL_AMONG_LETTERS: Cost = NAT;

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

impl Language {
    /// The BCP 47 tag. `None` for the pooled model.
    pub fn tag(&self) -> Option<&'static str> {
        Some(self.tag).filter(|&tag| tag != "und")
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
            Token::Letter { letter: '\'', extra, .. } => APOSTROPHE + extra,
            Token::Letter { letter, is_upper, .. } => {
                self.ngrams.letter_cost(letter) + Cost::from(is_upper) * CAPITAL
            }
            Token::Symbol(symbol) => symbol.cost - SYMBOL_AMONG_LETTERS,
            Token::Space => 0,
        }
    }

    /// The cost of a word's letters. From `limit` up, it is only known to be no less.
    pub fn cost_of(&self, letters: &[char], limit: Cost, known: &mut Known) -> Cost {
        if !self.is_latin {
            return known.or_work_out(self, limit, || self.cost_of_mixed(letters, limit));
        }
        let mut in_model = |language: &Self, limit| {
            known.or_work_out(language, limit, || language.ngrams.cost_of(letters, limit))
        };
        // Only a poor fit can be bettered by calling the word foreign.
        let poor = POOR_LETTER * letters.len() as Cost + FOREIGN_WORD + 1;
        match in_model(self, limit.max(poor)) {
            own if own < poor => own,
            own => own.min(FOREIGN_WORD + in_model(pooled(), limit)),
        }
    }

    /// Runs of ASCII letters go to the pooled model, and pay for touching the script's own.
    fn cost_of_mixed(&self, mut letters: &[char], limit: Cost) -> Cost {
        let touch = if self.script.is_unspaced() { UNSPACED_TOUCH } else { TOUCH };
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
                LATIN_WORD + pooled().ngrams.cost_of(run, limit - total)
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
