//! The encoding that gives the text which the author meant.
//!
//! Encodings with a structure of their own are recognised by it. All others compete: what the
//! resource says of itself is the prior, and how much the text looks like language the likelihood.

mod agreement;
mod beam;
mod bytes;
mod decision;
mod faults;
#[cfg(feature = "fit")]
pub(crate) mod fit;
pub(crate) mod font;
mod hypotheses;
mod language_priors;
mod mixture;
mod naming;
pub(crate) mod noise;
mod non_prose;
mod pairs;
mod priors;
mod runs;
mod sample;
mod spelling;
mod structure;
mod support;
mod twins;
mod variants;
mod weights;

pub(crate) use agreement::Agreement;
pub(crate) use bytes::Bytes;
pub use decision::{Candidate, Decision};
pub(crate) use font::text_depends_on_font;
pub use support::Support;
pub(crate) use weights::Confidence;

use crate::{Charset, Evidence, Resource, Settings, Source};
use beam::Beam;
use faults::Faults;
use hypotheses::Shortlist;
use language_priors::LanguagePriors;
use priors::Priors;
use sample::{Piece, Sampler};
use weights::Structure;

/// The model has weighed the text, and waits for chardetng's guess.
pub(crate) struct Weighed<'a> {
    bytes: &'a Bytes,
    beam: Beam,
    sampler: Sampler<'a>,
    priors: Priors<'a>,
    has_faults: bool,
    #[cfg(feature = "fit")]
    languages: LanguagePriors,
}

/// The decision, where the body's structure gives it.
pub(crate) fn recognise(body: &[u8], evidence: &Evidence) -> Option<Decision> {
    let utf8 = || Decision::sure(Charset::UTF_8, Source::Utf8);
    let ascii = || match evidence.has_nul {
        true => utf8(),
        false => Decision::sure(Charset::US_ASCII, Source::Ascii),
    };
    structure::recognise(body, evidence)
        .or_else(|| is_surely_utf8(body, evidence).then(utf8))
        .or_else(|| font::in_ascii_letters(body, evidence))
        .or_else(|| (evidence.non_ascii_bytes == 0).then(ascii))
}

pub(crate) fn search<'a>(
    resource: &'a Resource,
    evidence: &'a Evidence,
    settings: &'a Settings,
    bytes: &'a Bytes,
) -> Weighed<'a> {
    let weighed = weigh(resource, evidence, settings, bytes, false);
    // Among readings that are all nonsense, a rare encoding wins by chance.
    let is_chance = weighed.beam.fits_nothing();
    if is_chance { weigh(resource, evidence, settings, bytes, true) } else { weighed }
}

fn weigh<'a>(
    resource: &'a Resource,
    evidence: &'a Evidence,
    settings: &'a Settings,
    bytes: &'a Bytes,
    is_common_only: bool,
) -> Weighed<'a> {
    let body = resource.body;
    let mut sampler = Sampler::new(Charset::UTF_8.without_bom(body), evidence.non_ascii_bytes);
    let mut sample = sampler.first_words();
    let priors = Priors::new(resource, evidence, settings, bytes);
    let may_be_junk = evidence.non_ascii_bytes == 1
        && sample.iter().all(Piece::is_lone_byte)
        && priors.is_labelled(Charset::UTF_8);
    let may_be_utf8 = may_be_junk
        || (sample.iter().any(Piece::may_be_utf8)
            && (evidence.is_utf8 || !mixture::is_mainly_legacy(body, evidence)));
    sampler.skips_utf8 = !may_be_utf8;
    let legacy_bytes = (!may_be_utf8).then(|| replace_utf8(&mut sample, &mut sampler)).flatten();
    let languages = LanguagePriors::new(evidence, settings, &sampler.ascii_context(&sample));
    let shortlist = Shortlist {
        bytes: legacy_bytes.as_ref().unwrap_or(bytes),
        sample: &sample,
        priors: &priors,
        languages: &languages.costs(),
        may_be_utf8,
        is_common_only,
    };
    let mut beam = Beam::new(shortlist.hypotheses());
    beam.search(sample.clone(), &mut sampler, bytes);
    let beam = twins::overrule(&beam, &shortlist, &sampler).unwrap_or(beam);
    Weighed {
        bytes,
        beam,
        sampler,
        priors,
        has_faults: false,
        #[cfg(feature = "fit")]
        languages,
    }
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
    (lost > Structure::ChanceUtf8.count()).then(|| Bytes::of(&joined()))
}

impl Weighed<'_> {
    /// The best encoding so far.
    pub fn leader(&self) -> Charset {
        self.beam.leader().charset
    }

    /// Gives the whole body the last word, if the leader has malformed bytes or C1 controls in it.
    pub fn review(&mut self, has_errors: bool) {
        self.has_faults = faults::by_bytes(self.leader(), self.bytes).unwrap_or(has_errors);
        if self.has_faults {
            let cost = |charset| Faults::of(charset, self.priors.body, self.bytes).cost();
            self.beam.charge(cost, &mut self.sampler, self.bytes);
        }
    }

    #[cfg(feature = "fit")]
    pub fn explain(&self, detected: Charset) -> Vec<fit::Weighing> {
        fit::weighings(&self.beam, self.bytes, &self.priors, &self.languages, detected)
    }

    pub fn conclude(&self, detected: Charset) -> Decision {
        let decision = naming::decide(&self.beam, self.bytes, &self.priors, detected);
        let Priors { body, evidence, .. } = self.priors;
        let mut decision = variants::refine(decision, body, self.bytes, evidence);
        if self.has_faults {
            decision.limit(Faults::of(decision.charset, body, self.bytes).ceiling());
        }
        font::without_decoder(body, evidence, &decision).unwrap_or(decision)
    }
}
