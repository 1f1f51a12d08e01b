//! Pairs of an encoding and a language, and the few that byte counts leave worth weighing.

use super::{Bytes, priors::Priors, sample::Piece};
use crate::{
    Charset,
    model::{Cost, LANGUAGES, Language, NAT},
    vector::vectorised,
};
use std::sync::LazyLock;

/// One rare byte must not rule an encoding out.
const DEAREST_BYTE: Cost = 13 * NAT;
const MARGIN: Cost = 16 * NAT;
const MOST_PAIRS: usize = 36;
const MOST_LANGUAGES: usize = 6;
/// For a named encoding, in a language that is not known to use it.
const UNLISTED: Cost = 2 * NAT;
/// UTF-8 only competes when it is damaged or very short.
const UTF8: Cost = NAT;

#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    pub charset: Charset,
    pub language: &'static Language,
    /// The prior, and then the cost of each word weighed.
    pub cost: Cost,
}

struct Pair {
    charset: Charset,
    language: usize,
    cost: Cost,
}

struct Pairs {
    /// Where a byte is a letter, so that its count says something.
    single_byte: Vec<Pair>,
    /// For each non-ASCII byte, its cost under each of `single_byte`.
    byte_costs: Vec<Vec<u8>>,
    others: Vec<Pair>,
}

static PAIRS: LazyLock<Pairs> = LazyLock::new(|| {
    let all = LANGUAGES.iter().enumerate().flat_map(|(language, known)| {
        known.encodings.iter().map(move |&(charset, cost)| Pair { charset, language, cost })
    });
    let is_plain = |pair: &Pair| {
        pair.charset.single_bytes().is_some() && pair.charset.name() != "windows-1258"
    };
    let (single_byte, others): (Vec<_>, Vec<_>) = all.partition(is_plain);
    let mut byte_costs = vec![vec![0; single_byte.len()]; 128];
    for (column, pair) in single_byte.iter().enumerate() {
        let characters = pair.charset.single_bytes().into_iter().flatten().skip(128);
        for (row, &character) in byte_costs.iter_mut().zip(characters) {
            row[column] =
                LANGUAGES[pair.language].character_cost(character).min(DEAREST_BYTE) as u8;
        }
    }
    Pairs { single_byte, byte_costs, others }
});

/// The hypotheses to weigh, with those of one encoding together.
pub(super) fn shortlist(bytes: &Bytes, sample: &[Piece], priors: &Priors) -> Vec<Hypothesis> {
    let prior = |pair: &Pair| {
        priors.languages[pair.language] + priors.encoding_cost(pair.charset, pair.cost)
    };
    let hypothesis = |pair: &Pair| Hypothesis {
        charset: pair.charset,
        language: &LANGUAGES[pair.language],
        cost: prior(pair),
    };

    // Counts are damped, so that a thousand no-break spaces cannot drown out the letters.
    let (mut totals, mut weights) = (vec![0u32; PAIRS.single_byte.len()], 0);
    vectorised(
        #[inline(always)]
        || {
            for &byte in &bytes.present {
                let weight = 1 + bytes.count(byte).ilog(4);
                weights += weight as Cost;
                for (total, &cost) in
                    totals.iter_mut().zip(&PAIRS.byte_costs[usize::from(byte & 0x7F)])
                {
                    *total += weight * u32::from(cost);
                }
            }
        },
    );
    let (beside_ascii, non_ascii) = beside_ascii_letters(sample);
    let in_latin_words = weights * beside_ascii / non_ascii.max(1);
    let estimate = |(pair, &total): (&Pair, &u32)| {
        let misplaced = if LANGUAGES[pair.language].is_latin {
            (weights - in_latin_words) / 2
        } else {
            3 * in_latin_words
        };
        prior(pair) + total as Cost + misplaced * NAT
    };
    let estimates: Vec<Cost> = PAIRS.single_byte.iter().zip(&totals).map(estimate).collect();
    let limit = estimates.iter().min().unwrap_or(&0) + MARGIN + weights * NAT / 2;
    let is_named = |charset| priors.named.iter().any(|named| named.charset == charset);
    let mut ranked: Vec<(Cost, &Pair)> = (estimates.into_iter().zip(&PAIRS.single_byte))
        .filter(|&(estimate, pair)| estimate <= limit || is_named(pair.charset))
        .collect();
    ranked.sort_by_key(|ranked| ranked.0);

    let mut chosen: Vec<Hypothesis> = Vec::with_capacity(2 * MOST_PAIRS);
    for (estimate, pair) in ranked {
        let fellows = chosen.iter().filter(|chosen| chosen.charset == pair.charset).count();
        let room = if chosen.len() < MOST_PAIRS / 2 { MOST_LANGUAGES } else { 2 };
        let is_wanted = estimate <= limit && chosen.len() < MOST_PAIRS && fellows < room;
        if is_wanted || (fellows < 2 && is_named(pair.charset)) {
            chosen.push(hypothesis(pair));
        }
    }
    chosen.extend(PAIRS.others.iter().map(hypothesis));

    // These may hold any language.
    let mut open = Vec::from_iter(has_utf8_sequence(sample).then_some((Charset::UTF_8, UTF8)));
    // Without one valid sequence, UTF-8 cannot be right whatever a label says.
    for named in priors
        .named
        .iter()
        .filter(|named| named.charset.has_decoder() && named.charset != Charset::UTF_8)
    {
        let is_listed = chosen
            .iter()
            .any(|chosen| bytes.agree(chosen.charset, named.charset) && is_named(chosen.charset))
            || (named.charset == Charset::GB18030);
        if !is_listed && open.iter().all(|open| open.0 != named.charset) {
            open.push((named.charset, UNLISTED));
        }
    }
    for (charset, cost) in open {
        chosen.extend(
            (0..LANGUAGES.len()).map(|language| hypothesis(&Pair { charset, language, cost })),
        );
    }
    chosen.sort_by_key(|hypothesis| hypothesis.charset);
    chosen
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

/// Whether some word is UTF-8 as far as it goes.
fn has_utf8_sequence(sample: &[Piece]) -> bool {
    sample.iter().any(|piece| match str::from_utf8(piece.bytes) {
        Ok(_) => true,
        Err(error) => piece.is_cut && error.error_len().is_none(),
    })
}
