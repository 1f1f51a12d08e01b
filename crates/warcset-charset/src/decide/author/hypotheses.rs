//! The few pairs of an encoding and a language that byte counts leave worth weighing.

use super::{
    Bytes,
    mixture::names_rare_legacy,
    pairs::{COMMON, IDEOGRAPHIC, PAIRS, Pair, distinct},
    priors::Priors,
    sample::Piece,
    weights::{self, Search, Weight},
};
use crate::{
    Charset,
    model::{Cost, LANGUAGES, Language, NAT, UNLIMITED},
};

/// The single-byte pairs that are weighed, named encodings aside.
const MOST_PAIRS: usize = 36;
/// The languages of one encoding among the better half of those, and among the rest.
const MOST_LANGUAGES: [usize; 2] = [6, 2];

#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub charset: Charset,
    /// `None` for text that is not prose.
    pub language: Option<&'static Language>,
    /// Whether a header or a declaration names the encoding.
    pub is_labelled: bool,
    /// The prior, and then the cost of each word weighed.
    pub cost: Cost,
}

/// What is known of a body before any word of it is weighed.
pub(super) struct Shortlist<'a> {
    pub bytes: &'a Bytes,
    pub sample: &'a [Piece<'a>],
    pub priors: &'a Priors<'a>,
    /// The prior cost of each of `LANGUAGES`.
    pub languages: &'a [Cost],
    pub may_be_utf8: bool,
    /// Leaves out the rare encodings that nothing names.
    pub is_common_only: bool,
}

impl Shortlist<'_> {
    /// The hypotheses to weigh, with those of one encoding together, and non-prose last.
    pub fn hypotheses(&self) -> Vec<Hypothesis> {
        let mut chosen = self.likely_single_byte();
        // The counts of single bytes say little about these.
        chosen.extend(
            PAIRS.others.iter().filter(|pair| self.admits(pair)).map(|pair| self.prose(pair)),
        );
        chosen.extend(self.for_two_languages(&chosen));
        for charset in self.named_but_unlisted(&chosen) {
            chosen.extend(self.in_any_language(charset, Search::Unlisted.cost()));
        }
        if self.may_be_utf8 {
            chosen.extend(self.in_any_language(Charset::UTF_8, Search::Utf8.cost()));
        }
        chosen.extend(self.non_prose());
        chosen.sort_by_key(|hypothesis| hypothesis.charset);
        chosen
    }

    /// Each of these single-byte encodings in all its languages, and as no prose if it is labelled.
    pub fn of_only(&self, charsets: &[Charset]) -> Vec<Hypothesis> {
        let pairs = PAIRS.single_byte.iter().filter(|pair| self.admits(pair));
        let all = pairs.map(|pair| self.prose(pair)).chain(self.non_prose());
        let mut chosen = Vec::from_iter(all.filter(|it| charsets.contains(&it.charset)));
        chosen.sort_by_key(|hypothesis| hypothesis.charset);
        chosen
    }

    fn admits(&self, pair: &Pair) -> bool {
        !self.is_common_only || self.priors.is_named(pair.charset) || COMMON.contains(&pair.charset)
    }

    fn prior(&self, pair: &Pair) -> Cost {
        self.languages[pair.language] + self.priors.cost(pair.charset, pair.rarity)
    }

    fn prose(&self, pair: &Pair) -> Hypothesis {
        Hypothesis {
            charset: pair.charset,
            language: Some(&LANGUAGES[pair.language]),
            is_labelled: self.priors.is_labelled(pair.charset),
            cost: self.prior(pair),
        }
    }

    fn in_any_language(&self, charset: Charset, rarity: Cost) -> impl Iterator<Item = Hypothesis> {
        (0..LANGUAGES.len()).map(move |language| self.prose(&Pair { charset, language, rarity }))
    }

    /// The pairs whose letters the bytes suit best, and the best two of each named encoding.
    fn likely_single_byte(&self) -> Vec<Hypothesis> {
        let (mut estimates, weight) =
            PAIRS.estimates(self.bytes, beside_ascii_letters(self.sample));
        for (estimate, pair) in estimates.iter_mut().zip(&PAIRS.single_byte) {
            *estimate = if self.admits(pair) { *estimate + self.prior(pair) } else { UNLIMITED };
        }
        let limit = estimates.iter().min().unwrap_or(&0) + Search::Margin.cost() + weight * NAT / 2;
        let mut ranked: Vec<(Cost, &Pair)> = (estimates.into_iter().zip(&PAIRS.single_byte))
            .filter(|&(estimate, pair)| estimate <= limit || self.priors.is_named(pair.charset))
            .collect();
        ranked.sort_by_key(|ranked| ranked.0);
        let mut chosen: Vec<Hypothesis> = Vec::with_capacity(2 * MOST_PAIRS);
        for (estimate, pair) in ranked {
            let fellows = chosen.iter().filter(|chosen| chosen.charset == pair.charset).count();
            let room = MOST_LANGUAGES[usize::from(chosen.len() >= MOST_PAIRS / 2)];
            let is_likely = estimate <= limit && chosen.len() < MOST_PAIRS && fellows < room;
            if is_likely || (fellows < MOST_LANGUAGES[1] && self.priors.is_named(pair.charset)) {
                chosen.push(self.prose(pair));
            }
        }
        chosen
    }

    /// A few names in a second language suit the counts no better than the signs that they read as.
    /// So the language of the ASCII words is weighed in its usual encoding, and in each that differs
    /// from that in only some bytes. Where nothing fits, so are all Latin languages together.
    fn for_two_languages(&self, chosen: &[Hypothesis]) -> Vec<Hypothesis> {
        let latin = LANGUAGES.iter().filter(|language| language.is_latin);
        let likeliest = latin.min_by_key(|language| self.languages[language.index]);
        let pooled = LANGUAGES.last().filter(|_| self.is_common_only);
        let pairs = likeliest.into_iter().chain(pooled).flat_map(|language| {
            let is_near = move |charset| {
                let own = language.encodings[0].0;
                let differences = self.bytes.differences(own, charset);
                charset == own
                    || differences
                        .is_some_and(|it| (1..self.bytes.present.len()).contains(&it.count()))
            };
            let usual = language.encodings.iter().filter(|it| it.1 <= Search::UsualRarity.cost());
            usual
                .filter(move |it| self.is_common_only || is_near(it.0))
                .map(|&(charset, rarity)| Pair { charset, language: language.index, rarity })
        });
        let is_new = |pair: &Pair| {
            let mut fellows = chosen.iter().filter(|it| it.charset == pair.charset);
            fellows.all(|it| it.language.is_none_or(|it| it.index != pair.language))
        };
        pairs.filter(|pair| self.admits(pair) && is_new(pair)).map(|it| self.prose(&it)).collect()
    }

    /// The named legacy encodings that no language is known to use.
    fn named_but_unlisted(&self, listed: &[Hypothesis]) -> Vec<Charset> {
        let is_listed = |charset| {
            let mut listed = listed.iter().map(|hypothesis| hypothesis.charset);
            listed.any(|listed| self.priors.is_named(listed) && self.bytes.agree(listed, charset))
        };
        let named = self.priors.named.iter().map(|named| named.weighed_as());
        distinct(named.filter(|&charset| is_legacy(charset) && !is_listed(charset)))
    }

    /// A label may be true of text that no language explains. So may DOS art have none.
    fn non_prose(&self) -> impl Iterator<Item = Hypothesis> {
        let labels = self.priors.named.iter().filter(|named| named.is_label());
        let labelled = labels.map(|named| named.weighed_as()).filter(|&charset| is_legacy(charset));
        let is_open = !names_rare_legacy(self.priors.evidence);
        // Else a server's default would win a table of rare ideographs, as only it could be no prose.
        let has_default = is_open && self.priors.is_labelled(Charset::WINDOWS_1252);
        let ideographic = IDEOGRAPHIC.iter().copied().filter(|_| has_default);
        let is_art = is_open && has_dos_rule(self.sample);
        let art = is_art.then(|| Charset::for_label("IBM437")).flatten();
        distinct(labelled.chain(art).chain(ideographic)).into_iter().map(|charset| {
            let is_labelled = self.priors.is_labelled(charset);
            let cost = self
                .priors
                .cost(charset, if is_labelled { 0 } else { Search::UnlabelledNonProse.cost() })
                + weights::cost([(Weight::NonProse, 1.0)]);
            Hypothesis { charset, language: None, is_labelled, cost }
        })
    }
}

fn is_legacy(charset: Charset) -> bool {
    charset.has_decoder() && charset != Charset::UTF_8
}

/// Whether some word repeats a byte that DOS draws as a line, a shade or a block.
fn has_dos_rule(sample: &[Piece]) -> bool {
    let is_rule = |run: &[u8]| {
        matches!(run[0], 0xB0..=0xB2 | 0xC4 | 0xCD | 0xDB | 0xDC | 0xDF)
            && run.iter().all(|&byte| byte == run[0])
    };
    sample.iter().any(|piece| piece.bytes.windows(4).any(is_rule))
}

/// How many of the sample's non-ASCII bytes touch an ASCII letter, and how many it has.
fn beside_ascii_letters(sample: &[Piece]) -> (Cost, Cost) {
    let mut counts = (0, 0);
    for Piece { bytes, .. } in sample {
        for at in (0..bytes.len()).filter(|&at| !bytes[at].is_ascii()) {
            let is_letter = |at| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
            counts = (
                counts.0 + Cost::from(is_letter(at.wrapping_sub(1)) || is_letter(at + 1)),
                counts.1 + 1,
            );
        }
    }
    counts
}
