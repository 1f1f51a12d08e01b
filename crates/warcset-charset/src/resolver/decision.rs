//! The resolver's answer.

use crate::{Charset, Source};

/// The encoding that gives the author's text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
}

/// One reading of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The name that stands for all the encodings that give this text.
    pub charset: Charset,
    /// The probability that the text is right.
    pub probability: f32,
}
