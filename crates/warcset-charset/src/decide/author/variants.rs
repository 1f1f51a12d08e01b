//! Vendors' variants of an encoding, which go by its label and differ in a few characters.

use super::{
    Bytes, Candidate, Decision,
    weights::{Structure, Weight},
};
use crate::{
    Charset, Evidence, Source,
    model::{Cost, LANGUAGES, Language, NAT},
};
use std::{collections::BTreeSet, sync::LazyLock};

/// The bytes in which a variant must show.
const SAMPLE: usize = 1 << 20;

pub(super) const VARIANTS: [Charset; 2] = [Charset::EUC_JP_MS, Charset::BIG5_UAO];

/// `decision`, with the variant in the place of its encoding if that reads better.
pub(super) fn refine(
    decision: Decision,
    body: &[u8],
    bytes: &Bytes,
    evidence: &Evidence,
) -> Decision {
    let body = &body[..body.len().min(SAMPLE)];
    let (variant, share) = match decision.charset {
        Charset::EUC_JP if bytes.has(0x8F) && is_euc_jp_ms(body) => (Charset::EUC_JP_MS, 1.0),
        // Big5 proper has none of these bytes.
        Charset::BIG5 if (0x81..=0xA0).any(|byte| bytes.has(byte)) => {
            (Charset::BIG5_UAO, probability_of_uao(body, evidence))
        }
        _ => return decision,
    };
    if share <= 0.5 {
        return decision;
    }
    let Decision { charset, confidence, mut candidates, language, .. } = decision;
    candidates.retain(|candidate| candidate.charset != charset);
    candidates.push(Candidate { charset, probability: confidence * (1.0 - share) });
    candidates.retain(Candidate::is_worth_listing);
    let confidence = confidence * share;
    if !candidates.is_empty() {
        candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        candidates.insert(0, Candidate { charset: variant, probability: confidence });
    }
    Decision { charset: variant, source: Source::Model, confidence, candidates, language }
}

/// It has IBM's characters in two rows of JIS X 0212 that are otherwise empty.
fn is_euc_jp_ms(body: &[u8]) -> bool {
    let errors = |charset: Charset| charset.decode(body).map(|decoded| decoded.errors);
    memchr::memchr_iter(0x8F, body)
        .any(|at| matches!(body[at + 1..], [0xF3 | 0xF4, 0xA1..=0xFE, ..]))
        && errors(Charset::EUC_JP_MS) < errors(Charset::EUC_JP)
}

/// Taiwan's Unicode-at-on put Japanese and simplified characters where Hong Kong put its own.
fn probability_of_uao(mut body: &[u8], evidence: &Evidence) -> f32 {
    let mut codes = BTreeSet::new();
    while let [lead, rest @ ..] = body {
        body = match (lead, rest) {
            (0x81..=0xFE, [trail @ (0x40..=0x7E | 0xA1..=0xFE), rest @ ..]) => {
                codes.extend((!(0xA1..=0xF9).contains(lead)).then_some([*lead, *trail]));
                rest
            }
            _ => rest,
        };
    }
    let is_labelled = evidence.labels().any(|it| it.text.to_ascii_lowercase().contains("hkscs"));
    let rarity = match evidence.tld.as_deref() {
        _ if is_labelled => Structure::UaoInHongKong,
        Some("hk" | "mo" | "xn--j6w193g") => Structure::UaoInHongKong,
        Some("tw" | "xn--kpry57d") => Structure::UaoInTaiwan,
        _ => Structure::UaoRarity,
    };
    let gain = |code: &[u8; 2]| {
        cost(Charset::BIG5, code) - cost(Charset::BIG5_UAO, code) - Structure::UaoCharacter.cost()
    };
    let lead = codes.iter().map(gain).sum::<Cost>() - rarity.cost();
    1.0 / (1.0 + (-lead as f32 / NAT as f32 / Weight::Temperature.value()).exp())
}

/// What a character costs in the language of Han characters that uses it most.
fn cost(charset: Charset, code: &[u8]) -> Cost {
    let character = charset.decode(code).and_then(|decoded| decoded.text.chars().next());
    if character == Some(char::REPLACEMENT_CHARACTER) {
        return Structure::NoCharacter.cost();
    }
    static HAN: LazyLock<Vec<&Language>> = LazyLock::new(|| {
        LANGUAGES.iter().filter(|it| it.is_named_by("zh") || it.is_named_by("ja")).collect()
    });
    let costs = HAN.iter().filter_map(|language| Some(language.character_cost(character?)));
    costs.fold(Structure::RareCharacter.cost(), Cost::min)
}
