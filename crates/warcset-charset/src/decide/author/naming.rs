//! From weighed hypotheses to an answer: one name for each distinct text, and its probability.

use super::{
    Bytes, Candidate, Decision,
    beam::Beam,
    decision::LEAST_LISTED,
    hypotheses::Hypothesis,
    priors::{self, Priors},
    weights::{self, Search, Weight},
};
use crate::{
    Charset, Source,
    bytes::vector::finder,
    model::{Cost, NAT},
};

/// The candidates that are worth a reader's time.
const MOST_LISTED: usize = 5;

/// The hypotheses that give one text, best first.
struct SameText<'a> {
    hypotheses: Vec<&'a Hypothesis>,
    weight: f32,
}

pub(super) fn decide(beam: &Beam, bytes: &Bytes, priors: &Priors, detected: Charset) -> Decision {
    let (least, temperature) = (beam.leader().cost, Weight::Temperature.value());
    let weight =
        |cost: Cost| ((least - cost).min(50 * NAT) as f32 / NAT as f32 / temperature).exp();
    let mut ranked: Vec<&Hypothesis> = beam.alive.iter().collect();
    ranked.sort_by_key(|hypothesis| hypothesis.cost);
    let mut texts: Vec<SameText> = Vec::new();
    for hypothesis in ranked {
        let is_same = |text: &SameText| bytes.agree(text.hypotheses[0].charset, hypothesis.charset);
        let at = texts.iter().position(is_same).unwrap_or_else(|| {
            texts.push(SameText { hypotheses: Vec::new(), weight: 0.0 });
            texts.len() - 1
        });
        texts[at].hypotheses.push(hypothesis);
        let by_detector = weights::cost(priors::by_detector(hypothesis.charset, detected, bytes));
        texts[at].weight += weight(hypothesis.cost + by_detector);
    }
    texts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let known: f32 = texts.iter().map(|text| text.weight).sum();

    // If a label names an encoding that has no decoder, noise is just what its text would look like.
    if let Some(named) = priors.named.iter().find(|named| !named.charset.has_decoder()) {
        let unknown = weight(beam.noise - named.bonus);
        if unknown > known {
            return Decision {
                confidence: unknown / (unknown + known),
                ..Decision::sure(named.charset, named.source)
            };
        }
    }
    let total = known + weight(beam.noise + weights::cost([(Weight::UnknownEncoding, 1.0)]));
    let candidate = |text: &SameText| Candidate {
        charset: name(&text.hypotheses, bytes, priors).0,
        probability: text.weight / total,
    };
    let listed =
        texts.iter().take(MOST_LISTED).take_while(|text| text.weight / known >= LEAST_LISTED);
    let (best, has_rival) = (&texts[0], listed.clone().count() > 1);
    let (charset, source) = name(&best.hypotheses, bytes, priors);
    Decision {
        charset,
        source,
        confidence: best.weight / total,
        candidates: if has_rival || best.weight / total < 1.0 - LEAST_LISTED {
            listed.map(candidate).collect()
        } else {
            Vec::new()
        },
        language: language(best),
    }
}

/// The likeliest language, unless the text is clearly none.
fn language(text: &SameText) -> Option<&'static str> {
    let prose = text.hypotheses.iter().find(|hypothesis| hypothesis.language.is_some())?;
    prose
        .language?
        .tag()
        .filter(|_| prose.cost - text.hypotheses[0].cost < Search::ClearlyNotProse.cost())
}

finder!(fn find_four_bytes, if |[a, ..]| a.within(0x81, 0xFF), |[a, b, c, d]| a.within(0x81, 0xFF) & b.within(b'0', b'9') & c.within(0x81, 0xFF) & d.within(b'0', b'9'));

/// Among encodings that give the same text: the declared one, else the commonest for the language.
pub(super) fn name(text: &[&Hypothesis], bytes: &Bytes, priors: &Priors) -> (Charset, Source) {
    let best = text[0].charset;
    let by_font = priors.evidence.font.as_ref().map(|font| font.encoding);
    let named = priors
        .named
        .iter()
        .find(|named| named.source != Source::Model && bytes.agree(named.charset, best));
    let (charset, source) = match named {
        Some(named) if named.source == Source::Font => (by_font.unwrap_or(best), Source::Font),
        Some(named) => (named.charset, named.source),
        None => (commonest(text, bytes, priors), Source::Model),
    };
    let is_declared = !matches!(source, Source::Model | Source::Site | Source::Referrer);
    match charset {
        Charset::ARMSCII_8_FONT if source == Source::Font && bytes.agree(charset, best) => {
            (best, source)
        }
        Charset::GBK if !is_declared && find_four_bytes(priors.body).is_some() => {
            (Charset::GB18030, source)
        }
        _ => (charset, source),
    }
}

fn commonest(text: &[&Hypothesis], bytes: &Bytes, priors: &Priors) -> Charset {
    let best = text[0];
    let encodings = best.language.into_iter().flat_map(|language| &language.encodings);
    let of_language = encodings.filter(|known| bytes.agree(known.0, best.charset));
    let of_text = text.iter().map(|hypothesis| hypothesis.charset);
    // A tie takes the name that every browser knows.
    let usual =
        of_language.min_by_key(|known| (!known.0.is_standard(), known.1)).map(|known| known.0);
    let charset = usual
        .into_iter()
        .chain(of_text)
        .find(|charset| charset.is_standard())
        .or(usual)
        .unwrap_or(best.charset);
    if matches!(charset, Charset::KOI8_R | Charset::KOI8_U)
        && bytes.agree(Charset::KOI8_R, Charset::KOI8_U)
    {
        // Where the TLD says nothing, KOI8-U is the safe name for a site, as it reads both languages.
        let is_open =
            |tld| matches!(tld, "ua" | "xn--j1amh") || priors.evidence.tld_mode == "Generic";
        return if priors.evidence.tld.as_deref().is_some_and(is_open) {
            Charset::KOI8_U
        } else {
            Charset::KOI8_R
        };
    }
    charset
}
