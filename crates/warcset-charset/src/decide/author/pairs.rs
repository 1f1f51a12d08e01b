//! Every pair of an encoding and a language that data/languages.tsv lists.

use super::weights::Search;
use crate::{
    Charset,
    model::{Cost, LANGUAGES},
};
use std::sync::LazyLock;

pub(super) struct Pair {
    pub charset: Charset,
    pub language: usize,
    pub rarity: Cost,
}

pub(super) struct Pairs {
    /// Where a byte is a letter, so that its count says something.
    pub single_byte: Vec<Pair>,
    /// For each non-ASCII byte, its cost under each of `single_byte`.
    pub byte_costs: Vec<Vec<u8>>,
    pub others: Vec<Pair>,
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
    Pairs { single_byte, byte_costs, others }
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
