//! What each piece of evidence is worth, from data/weights.tsv. scripts/fit-priors writes that file,
//! which also says what each weight weighs.

use crate::{
    data,
    model::{Cost, NAT},
};
use std::sync::LazyLock;
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Weight {
    ChosenLabel,
    DefaultLabel,
    StrayLabel,
    StrayDefaultLabel,
    Font,
    Referrer,
    Site,
    Locale,
    AtHome,
    RarityAtHome,
    Abroad,
    DeclaredLanguage,
    DeclaredEnglish,
    EnglishContext,
    OtherLatinContext,
    OtherScriptContext,
    NoOwnWord,
    NonProse,
    Detector,
    BeyondDetector,
    UnknownEncoding,
    Temperature,
}

/// A weight, and how many times it applies.
pub(super) type Term = (Weight, f32);

static VALUES: LazyLock<[f32; Weight::VARIANTS.len()]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let wanted: &str = Weight::VARIANTS[index].into();
        let mut rows = data::rows(include_str!("../../data/weights.tsv"));
        let row = rows.find(|&[name, _]| name == wanted);
        row.and_then(|[_, value]| value.parse().ok()).expect("every weight in data/")
    })
});

impl Weight {
    /// In nats. Evidence in favour is negative.
    pub fn value(self) -> f32 {
        VALUES[self as usize]
    }
}

#[inline]
pub(super) fn cost(terms: impl IntoIterator<Item = Term>) -> Cost {
    let values = &*VALUES;
    let nats: f32 = terms.into_iter().map(|(weight, times)| values[weight as usize] * times).sum();
    (nats * NAT as f32) as Cost
}
