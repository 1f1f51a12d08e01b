//! Each hypothesis's cost, taken apart into what the weights give and what they do not.

use super::{
    Bytes,
    beam::Beam,
    language_priors::LanguagePriors,
    priors::{self, Priors},
    weights::{self, Term, Weight},
};
use crate::{
    Charset,
    model::{Cost, NAT},
};

/// A hypothesis that was still alive when the answer was given.
pub struct Weighing {
    /// `None` for an encoding that no hypothesis has.
    pub charset: Option<Charset>,
    /// The language, if the text is taken for prose.
    pub language: Option<&'static str>,
    /// The cost of the words and of the pair's rarity, which no weight changes.
    pub fixed_nats: f32,
    /// The names of the weights that apply, and how many times each does.
    pub terms: Vec<(&'static str, f32)>,
}

pub(super) fn weighings(
    beam: &Beam,
    bytes: &Bytes,
    priors: &Priors,
    languages: &LanguagePriors,
    detected: Charset,
) -> Vec<Weighing> {
    let weighing = |charset, language, fixed: Cost, terms: Vec<Term>| {
        let terms = terms.into_iter().filter(|term| term.1 != 0.0);
        let terms = terms.map(|(weight, times)| (weight.into(), times)).collect();
        Weighing { charset, language, fixed_nats: fixed as f32 / NAT as f32, terms }
    };
    let known = beam.alive.iter().map(|hypothesis| {
        let mut terms = Vec::from_iter(priors.terms(hypothesis.charset));
        match hypothesis.language {
            Some(language) => terms.extend(languages.terms(language).1),
            None => terms.push((Weight::NonProse, 1.0)),
        }
        let fixed = hypothesis.cost - weights::cost(terms.iter().copied());
        terms.extend(priors::by_detector(hypothesis.charset, detected, bytes));
        let language = hypothesis.language.map(|language| language.tag().unwrap_or("und"));
        weighing(Some(hypothesis.charset), language, fixed, terms)
    });
    known.chain([weighing(None, None, beam.noise, vec![(Weight::UnknownEncoding, 1.0)])]).collect()
}
