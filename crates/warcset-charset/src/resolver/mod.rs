//! The encoding that gives the text which the author meant.
//!
//! Encodings with a structure of their own are recognised by it. All others compete: what the
//! resource says of itself is the prior, and how much the text looks like language the likelihood.

mod beam;
mod bytes;
mod decision;
#[cfg(feature = "fit")]
pub(crate) mod fit;
pub(crate) mod font;
mod hypotheses;
mod language_priors;
mod mixture;
mod naming;
mod non_prose;
mod priors;
mod sample;
mod spelling;
mod structure;
mod support;
mod weights;

pub(crate) use bytes::Bytes;
pub use decision::{Candidate, Decision};
pub(crate) use font::text_depends_on_font;
pub(crate) use structure::is_seven_bit;
pub use support::Support;

use crate::{Charset, Evidence, Resource, Settings, Source};
use beam::Beam;
use hypotheses::Shortlist;
use language_priors::LanguagePriors;
use priors::Priors;
use sample::{Piece, Sampler};

pub(crate) enum Resolution<'a> {
    Decided(Decision),
    /// The model has weighed the text, and waits for chardetng's guess.
    Weighed(Box<Weighed<'a>>),
}

pub(crate) struct Weighed<'a> {
    pub bytes: Bytes,
    beam: Beam,
    priors: Priors<'a>,
    #[cfg(feature = "fit")]
    languages: LanguagePriors,
}

pub(crate) fn resolve<'a>(
    resource: &'a Resource,
    evidence: &'a Evidence,
    settings: &'a Settings,
) -> Resolution<'a> {
    let body = resource.body;
    if let Some(decision) = structure::recognise(body, evidence) {
        return Resolution::Decided(decision);
    }
    if is_surely_utf8(body, evidence) {
        return Resolution::Decided(Decision::sure(Charset::UTF_8, Source::Utf8));
    }
    if let Some(decision) = font::in_ascii_letters(body, evidence) {
        return Resolution::Decided(decision);
    }
    if evidence.non_ascii_bytes == 0 {
        return Resolution::Decided(match evidence.has_nul {
            true => Decision::sure(Charset::UTF_8, Source::Utf8),
            false => Decision::sure(Charset::US_ASCII, Source::Ascii),
        });
    }
    let bytes = Bytes::of(body);
    let mut sampler = Sampler::new(Charset::UTF_8.without_bom(body), evidence.non_ascii_bytes);
    let mut sample = sampler.first_words();
    let may_be_utf8 = sample.iter().any(Piece::may_be_utf8)
        && (evidence.is_utf8 || !mixture::is_mainly_legacy(body, evidence));
    sampler.skips_utf8 = !may_be_utf8;
    let legacy_bytes = (!may_be_utf8).then(|| replace_utf8(&mut sample, &mut sampler)).flatten();
    let priors = Priors::new(resource, evidence, settings);
    let languages = LanguagePriors::new(evidence, settings, &sampler.ascii_context(&sample));
    let shortlist = Shortlist {
        bytes: legacy_bytes.as_ref().unwrap_or(&bytes),
        sample: &sample,
        priors: &priors,
        languages: &languages.costs(),
        may_be_utf8,
    };
    let mut beam = Beam::new(shortlist.hypotheses());
    beam.search(sample, &mut sampler, &bytes);
    Resolution::Weighed(Box::new(Weighed {
        bytes,
        beam,
        priors,
        #[cfg(feature = "fit")]
        languages,
    }))
}

fn is_surely_utf8(body: &[u8], evidence: &Evidence) -> bool {
    let Some(length) = evidence.utf8_length else { return false };
    let has_character = evidence.non_ascii_bytes > body.len() - length;
    has_character && !mixture::may_be_chance(&body[..length], evidence)
}

/// Draws other words in place of those in UTF-8. If they were no chance, the body's bytes would
/// mislead the shortlist, and the sample's own are given.
fn replace_utf8<'a>(sample: &mut Vec<Piece<'a>>, sampler: &mut Sampler<'a>) -> Option<Bytes> {
    let size = |pieces: &[Piece]| pieces.iter().map(|piece| piece.bytes.len()).sum::<usize>();
    let before = size(sample);
    sample.retain(|piece| !piece.is_utf8());
    let lost = before - size(sample);
    sample.extend(sampler.more_words(lost));
    let joined = || Vec::from_iter(sample.iter().flat_map(|piece| piece.bytes).copied());
    (lost > mixture::CHANCE_UTF8).then(|| Bytes::of(&joined()))
}

impl Weighed<'_> {
    /// The best encoding so far.
    pub fn leader(&self) -> Charset {
        self.beam.leader().charset
    }

    #[cfg(feature = "fit")]
    pub fn explain(&self, detected: Charset) -> Vec<fit::Weighing> {
        fit::weighings(&self.beam, &self.bytes, &self.priors, &self.languages, detected)
    }

    pub fn conclude(&self, detected: Charset) -> Decision {
        let decision = naming::decide(&self.beam, &self.bytes, &self.priors, detected);
        font::without_decoder(self.priors.body, self.priors.evidence, &decision).unwrap_or(decision)
    }
}
