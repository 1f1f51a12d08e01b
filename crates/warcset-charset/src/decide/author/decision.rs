//! The answer for `charset`.

use super::weights::Confidence;
use crate::{Charset, Source};

/// A candidate that is less likely is not worth a reader's time. A round figure.
pub(super) const LEAST_LISTED: f32 = 0.001;

/// The encoding that gives the author's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The encoding.
    pub charset: Charset,
    /// The strongest evidence for it.
    pub source: Source,
    /// The probability that it gives the right text.
    pub confidence: f32,
    /// The encodings that give other texts too, best first. Empty where there was no doubt.
    pub candidates: Vec<Candidate>,
    /// The language that the model found.
    pub language: Option<&'static str>,
}

impl Decision {
    pub(crate) fn sure(charset: Charset, source: Source) -> Self {
        Self { charset, source, confidence: 1.0, candidates: Vec::new(), language: None }
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.confidence >= Confidence::Sure.value()
    }

    /// Whether an encoding that gives another text is surely wrong. Any doubt must lie between
    /// readings that all differ from its own, which `is_its_text` tells.
    pub(crate) fn rules_out(&self, is_its_text: impl Fn(Charset) -> bool) -> bool {
        let others = || self.candidates.iter().filter(|candidate| !is_its_text(candidate.charset));
        self.is_sure() || others().map(|it| it.probability).sum::<f32>() >= Confidence::Sure.value()
    }

    /// Lowers the confidence to `ceiling`. Its rivals fall with it.
    pub(crate) fn limit(&mut self, ceiling: f32) {
        if self.confidence > ceiling {
            let share = ceiling / self.confidence;
            self.candidates.iter_mut().for_each(|candidate| candidate.probability *= share);
            self.confidence = ceiling;
        }
    }
}

/// One reading of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The name that stands for all the encodings that give this text.
    pub charset: Charset,
    /// The probability that the text is right.
    pub probability: f32,
}

impl Candidate {
    pub(super) fn is_worth_listing(&self) -> bool {
        self.probability >= LEAST_LISTED
    }
}
