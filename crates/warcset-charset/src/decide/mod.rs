//! The author's encoding, chardetng's guess and the decoded body, each of which spares the others
//! work.

pub(crate) mod author;
pub(crate) mod browser;
pub(crate) mod decoded;
pub(crate) mod detector;
pub(crate) mod verdict;

use crate::{
    Charset, Decision, Detection, Evidence, Resource, Settings,
    decide::{
        author::{Agreement, Bytes, Confidence},
        decoded::{DecodedBody, Reading},
        detector::{Detector, Opinion},
    },
};

/// What settled an encoding.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    /// None does, as the bytes are random.
    Noise,
    Structure,
    /// The labels, the counts of the characters and chardetng.
    Agreement,
    /// The model has read words of the text.
    Model,
}

pub(crate) struct Decided {
    pub decision: Decision,
    pub detection: Detection,
    pub decoded: DecodedBody,
    pub way: Way,
}

/// `bytes` are the body's, if they have been counted.
pub(crate) fn decide(
    resource: &Resource,
    evidence: &Evidence,
    bytes: Option<&Bytes>,
    settings: &Settings,
) -> Decided {
    let weigh = |resource| weigh(resource, evidence, bytes, settings);
    let without_site = Resource { site: &[], ..resource.clone() };
    let alone = (!resource.site.is_empty()).then(|| weigh(&without_site).decision);
    let mut decided = weigh(resource);
    let decision = &mut decided.decision;
    if let Some(alone) = alone {
        decision.limit(ceiling_by_site(resource, &alone, decision.charset));
    }
    if resource.is_cut && !speaks_for_the_rest(decision, evidence) {
        decision.limit(Confidence::ByStart.value());
    }
    decided
}

/// A site can choose among a page's readings. It cannot make nonsense likelier, nor be surer of a
/// page than its other pages are alike.
fn ceiling_by_site(resource: &Resource, alone: &Decision, charset: Charset) -> f32 {
    let is_same = |other: Charset| other.gives_same_text(charset, resource.body);
    let (own, known) = match &alone.candidates[..] {
        [] => (if is_same(alone.charset) { alone.confidence } else { 0.0 }, alone.confidence),
        all => (
            all.iter().find(|it| is_same(it.charset)).map_or(0.0, |it| it.probability),
            all.iter().map(|it| it.probability).sum(),
        ),
    };
    let pages = resource.site.iter().map(|&(charset, pages)| (charset, pages as f32));
    let alike: f32 = pages.clone().filter(|it| is_same(it.0)).map(|it| it.1).sum();
    // Half a page of each kind is assumed, so that one page is not a whole site.
    let share = (alike + 0.5) / (pages.map(|it| it.1).sum::<f32>() + 1.0);
    own.max((own + (known - own) * share).min(Confidence::BySite.value()))
}

/// Whether the start of a payload has enough to tell its encoding from all others.
fn speaks_for_the_rest(decision: &Decision, evidence: &Evidence) -> bool {
    let is_ascii = evidence.non_ascii_bytes == 0
        && matches!(decision.charset, Charset::US_ASCII | Charset::UTF_8);
    (decision.charset.is_evident() && !is_ascii)
        || evidence.non_ascii_bytes >= Confidence::TellingBytes.count()
}

/// Each way is tried only if the cheaper ones before it fail. chardetng gets the favourite of each,
/// so that it can stop early where it agrees.
fn weigh(
    resource: &Resource,
    evidence: &Evidence,
    bytes: Option<&Bytes>,
    settings: &Settings,
) -> Decided {
    let (body, mut detector) = (resource.body, Detector::new(resource.body, evidence));
    let first_guess = detector.guess().with_tld;
    let mut detect = |charset, decoded: &DecodedBody, bytes: Option<&Bytes>| {
        let opinion = Opinion { charset, is_clean: decoded.if_clean().is_some(), bytes };
        detector.conclude((!settings.exact).then_some(opinion))
    };
    let noise = bytes.and_then(|bytes| author::noise::recognise(body, evidence, bytes));
    let is_noise = noise.is_some();
    if let Some(decision) = noise.or_else(|| author::recognise(body, evidence)) {
        let decoded = DecodedBody::of(body, evidence, decision.charset);
        let detection = detect(decision.charset, &decoded, bytes);
        let way = match decision.language {
            _ if is_noise => Way::Noise,
            Some(_) => Way::Model,
            None => Way::Structure,
        };
        return Decided { decision, detection, decoded, way };
    }

    let counted = std::cell::OnceCell::new();
    let bytes = bytes.unwrap_or_else(|| counted.get_or_init(|| Bytes::of(body)));
    let mut text = Reading::new(body, evidence, bytes);
    if let Some(agreement) = Agreement::propose(resource, evidence, settings, bytes, first_guess)
        && let decoded = text.read_as(agreement.charset)
        && let Some(decision) = decoded.if_clean().and_then(|text| agreement.confirm(text))
        && let detection = detect(decision.charset, decoded, Some(bytes))
        && bytes.agree(detection.with_tld, decision.charset)
    {
        let decoded = text.into_decoded(decision.charset);
        return Decided { decision, detection, decoded, way: Way::Agreement };
    }

    let mut weighed = author::search(resource, evidence, settings, bytes);
    let decoded = text.read_as(weighed.leader());
    let detection = detect(weighed.leader(), decoded, Some(bytes));
    weighed.review(decoded.errors() > Some(0));
    let decision = weighed.conclude(detection.with_tld);
    Decided { decoded: text.into_decoded(decision.charset), decision, detection, way: Way::Model }
}
