//! The author's encoding, chardetng's guess and the decoded body, each of which spares the others
//! work.

pub(crate) mod author;
pub(crate) mod browser;
pub(crate) mod detector;
pub(crate) mod verdict;

use crate::{
    Charset, Decision, Decoded, Detection, Evidence, Resource, Settings,
    decide::{
        author::{Confidence, Judgement},
        detector::Opinion,
    },
};

/// A body as text.
pub(crate) enum DecodedBody<'a> {
    /// It is valid UTF-8 already.
    AsStored,
    Decoded(Decoded<'a>),
    NoDecoder,
}

impl<'a> DecodedBody<'a> {
    pub fn of(body: &'a [u8], evidence: &Evidence, charset: Charset) -> Self {
        match charset {
            Charset::US_ASCII if evidence.non_ascii_bytes == 0 => Self::AsStored,
            Charset::UTF_8 if evidence.utf8_length == Some(body.len()) => Self::AsStored,
            _ => charset.decode(body).map_or(Self::NoDecoder, Self::Decoded),
        }
    }

    pub fn as_str(&self, body: &'a [u8]) -> Option<&str> {
        match self {
            Self::AsStored => simdutf8::basic::from_utf8(Charset::UTF_8.without_bom(body)).ok(),
            Self::Decoded(decoded) => Some(&decoded.text),
            Self::NoDecoder => None,
        }
    }

    pub fn errors(&self) -> Option<u64> {
        match self {
            Self::AsStored => Some(0),
            Self::Decoded(decoded) => Some(decoded.errors),
            Self::NoDecoder => None,
        }
    }
}

pub(crate) struct Decided<'a> {
    pub decision: Decision,
    pub detection: Detection,
    pub decoded: DecodedBody<'a>,
    pub has_model_run: bool,
}

pub(crate) fn decide<'a>(
    resource: &Resource<'a>,
    evidence: &Evidence,
    settings: &Settings,
) -> Decided<'a> {
    let alone = (!resource.site.is_empty())
        .then(|| weigh(&Resource { site: &[], ..resource.clone() }, evidence, settings).decision);
    let mut decided = weigh(resource, evidence, settings);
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

/// The model goes first, so that chardetng can stop early where it agrees. Its guess is then the
/// model's last piece of evidence.
fn weigh<'a>(resource: &Resource<'a>, evidence: &Evidence, settings: &Settings) -> Decided<'a> {
    let body = resource.body;
    let judgement = author::judge(resource, evidence, settings);
    let (leader, bytes) = match &judgement {
        Judgement::Decided(decision) => (decision.charset, None),
        Judgement::Weighed(weighed) => (weighed.leader(), Some(&weighed.bytes)),
    };
    let mut decoded = DecodedBody::of(body, evidence, leader);
    let is_clean = matches!(&decoded, DecodedBody::Decoded(text) if text.is_whole());
    let detection = detector::detect(
        body,
        evidence,
        (!settings.exact).then_some(Opinion { charset: leader, is_clean, bytes }),
    );
    let was_weighed = bytes.is_some();
    let decision = match judgement {
        Judgement::Decided(decision) => decision,
        Judgement::Weighed(mut weighed) => {
            weighed.review(decoded.errors() > Some(0));
            let decision = weighed.conclude(detection.with_tld);
            if !weighed.bytes.agree_exactly(leader, decision.charset) {
                // Dropped first, as a large text should not be held twice.
                drop(decoded);
                decoded = DecodedBody::of(body, evidence, decision.charset);
            }
            decision
        }
    };
    let has_model_run = was_weighed || decision.language.is_some();
    Decided { decision, detection, decoded, has_model_run }
}
