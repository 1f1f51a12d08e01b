//! Every pair of an encoding and a language that data/languages.tsv lists.

use super::{Bytes, weights::Search};
use crate::{
    Charset,
    bytes::vector::vectorised,
    model::{Cost, LANGUAGES},
};
use smallvec::{SmallVec, smallvec};
use std::sync::LazyLock;

pub(super) struct Pair {
    pub charset: Charset,
    pub language: usize,
    pub rarity: Cost,
}

pub(super) struct Pairs {
    /// Where a byte is a letter, so that its count says something.
    pub single_byte: Vec<Pair>,
    byte_costs: Vec<Vec<u8>>,
    is_latin: Vec<bool>,
    /// What each costs where nothing is known of the page.
    pub priors: Vec<Cost>,
    pub others: Vec<Pair>,
}

impl Pairs {
    /// The cost of each single-byte pair by the bytes alone, and how many bytes that counts. Of some
    /// `sampled` non-ASCII bytes, `beside_ascii` touch an ASCII letter.
    pub fn estimates(
        &self,
        bytes: &Bytes,
        (beside_ascii, sampled): (Cost, Cost),
    ) -> (SmallVec<[Cost; 512]>, Cost) {
        let (mut totals, mut weight): (SmallVec<_>, _) = (smallvec![0; self.single_byte.len()], 0);
        let sums: &mut [Cost] = &mut totals;
        vectorised(
            #[inline(always)]
            || {
                for &byte in &bytes.present {
                    // Damped, so that a thousand no-break spaces cannot drown out the letters.
                    let times = 1 + bytes.count(byte).ilog(4) as u16;
                    weight += Cost::from(times);
                    for (sum, &cost) in sums.iter_mut().zip(self.costs_of(byte)) {
                        *sum += Cost::from(times * u16::from(cost));
                    }
                }
            },
        );
        let in_latin_words = weight * beside_ascii / sampled.max(1);
        let apart = (weight - in_latin_words) * Search::ByteApart.cost();
        let touching = in_latin_words * Search::ByteTouching.cost();
        for (total, &is_latin) in totals.iter_mut().zip(&self.is_latin) {
            *total += if is_latin { apart } else { touching };
        }
        (totals, weight)
    }

    /// A non-ASCII byte's cost under each of `single_byte`.
    #[inline]
    pub fn costs_of(&self, byte: u8) -> &[u8] {
        &self.byte_costs[usize::from(byte & 0x7F)]
    }
}

pub(super) static PAIRS: LazyLock<Pairs> = LazyLock::new(|| {
    let all = LANGUAGES.iter().enumerate().flat_map(|(language, known)| {
        known.encodings.iter().map(move |&(charset, rarity)| Pair { charset, language, rarity })
    });
    let is_plain = |pair: &Pair| {
        pair.charset.single_bytes().is_some() && pair.charset.name() != "windows-1258"
    };
    let (single_byte, others): (Vec<_>, Vec<_>) = all.partition(is_plain);
    let mut byte_costs = vec![vec![0; single_byte.len()]; 128];
    for (column, pair) in single_byte.iter().enumerate() {
        let characters = pair.charset.single_bytes().into_iter().flatten().skip(128);
        for (row, &character) in byte_costs.iter_mut().zip(characters) {
            row[column] = LANGUAGES[pair.language]
                .character_cost(character)
                .min(Search::DearestByte.cost()) as u8;
        }
    }
    let languages = || single_byte.iter().map(|pair| (&LANGUAGES[pair.language], pair.rarity));
    let is_latin = languages().map(|(language, _)| language.is_latin).collect();
    let priors = languages().map(|(language, rarity)| language.prior + rarity).collect();
    Pairs { single_byte, byte_costs, is_latin, priors, others }
});

pub(super) static IDEOGRAPHIC: LazyLock<Vec<Charset>> = LazyLock::new(|| {
    ["Big5", "EUC-JP", "EUC-KR", "GBK", "Shift_JIS"]
        .into_iter()
        .filter_map(Charset::for_label)
        .collect()
});

/// What a text is taken to be in if nothing fits.
pub(super) static COMMON: LazyLock<Vec<Charset>> = LazyLock::new(|| {
    let is_common =
        |pair: &&Pair| LANGUAGES[pair.language].prior + pair.rarity <= Search::CommonRarity.cost();
    distinct(PAIRS.single_byte.iter().chain(&PAIRS.others).filter(is_common).map(|it| it.charset))
});

pub(super) fn distinct(charsets: impl Iterator<Item = Charset>) -> Vec<Charset> {
    let mut charsets = Vec::from_iter(charsets);
    charsets.sort_unstable();
    charsets.dedup();
    charsets
}
