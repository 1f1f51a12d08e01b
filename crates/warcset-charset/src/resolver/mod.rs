//! The encoding that gives the text which the author meant.
//!
//! Encodings with a structure of their own are recognised by it. All others compete: what the
//! resource says of itself is the prior, and how much the text looks like language the likelihood.

mod beam;
mod bytes;
mod decision;
pub(crate) mod font;
mod hypotheses;
mod naming;
mod priors;
mod sample;
mod structure;
mod support;

pub(crate) use bytes::Bytes;
pub use decision::{Candidate, Decision};
pub(crate) use font::text_depends_on_font;
pub(crate) use structure::is_seven_bit;
pub use support::Support;

use crate::{Charset, Evidence, Resource, Settings, Source};
use beam::Beam;
use priors::Priors;
use sample::Sampler;

/// Valid UTF-8 with no more non-ASCII bytes than this can be a legacy text by chance.
const CHANCE_UTF8: usize = 12;

pub(crate) enum Resolution<'a> {
    Decided(Decision),
    /// The model has weighed the text, and waits for chardetng's guess.
    Weighed(Box<Weighed<'a>>),
}

pub(crate) struct Weighed<'a> {
    pub bytes: Bytes,
    beam: Beam,
    priors: Priors<'a>,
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
    let non_ascii_utf8 =
        evidence.utf8_length.map(|length| evidence.non_ascii_bytes - (body.len() - length));
    if non_ascii_utf8.is_some_and(|count| {
        count > CHANCE_UTF8 || (count > 0 && !priors::names_rare_legacy(evidence))
    }) {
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
    let mut sampler = Sampler::new(Charset::UTF_8.without_bom(body));
    let first = sampler.first_words();
    let priors = Priors::new(resource, evidence, settings, &sampler.ascii_context(&first));
    let mut beam = Beam::new(hypotheses::shortlist(&bytes, &first, &priors));
    beam.search(first, &mut sampler, &bytes);
    Resolution::Weighed(Box::new(Weighed { bytes, beam, priors }))
}

impl Weighed<'_> {
    /// The best encoding so far.
    pub fn leader(&self) -> Charset {
        self.beam.leader().charset
    }

    pub fn conclude(&self, detected: Charset) -> Decision {
        let decision = naming::decide(&self.beam, &self.bytes, &self.priors, detected);
        font::without_decoder(self.priors.body, self.priors.evidence, &decision).unwrap_or(decision)
    }
}
