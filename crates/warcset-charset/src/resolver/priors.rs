//! What is believed before the text is read. All of it is evidence, and none of it a veto.

use super::sample::Context;
use crate::{
    Charset, Evidence, Resource, Settings, Source,
    evidence::declaration::label_after,
    model::{self, ASCII_LANES, Cost, LANGUAGES, Language, NAT},
    vector::vectorised,
};

/// A label that someone chose is seldom wrong. ISO-8859-1 and UTF-8 are what servers and editors
/// write unasked.
const CHOSEN_LABEL: Cost = 8 * NAT;
const DEFAULT_LABEL: Cost = 4 * NAT;
/// A label in a place where no browser looks.
const STRAY_LABEL: Cost = 3 * NAT;
const FONT: Cost = 8 * NAT;
const REFERRER: Cost = 4 * NAT;
const SITE: Cost = 4 * NAT;
const LOCALE: Cost = 3 * NAT / 2;
const DECLARED_LANGUAGE: Cost = 3 * NAT;
/// The cost of a language on its own country's TLD, and what other languages pay there.
const AT_HOME: Cost = NAT / 2;
const ABROAD: Cost = 2 * NAT;
/// The most that the ASCII words around the sample can say against a language.
const OTHER_LATIN: Cost = 8 * NAT;
const OTHER_SCRIPT: Cost = 12 * NAT;
/// What another script pays when the sample has no word that could be in it, only lone letters.
const NO_OWN_WORD: Cost = 3 * NAT;
const STRAY_LABEL_REACH: usize = 2048;

/// An encoding that some evidence names.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub charset: Charset,
    pub bonus: Cost,
    pub source: Source,
}

pub(super) struct Priors<'a> {
    pub body: &'a [u8],
    pub evidence: &'a Evidence,
    /// With the evidence that best names a source first.
    pub named: Vec<Named>,
    /// The cost of each of `LANGUAGES`.
    pub languages: Vec<Cost>,
}

fn is_default_label(charset: Charset) -> bool {
    matches!(charset, Charset::WINDOWS_1252 | Charset::UTF_8)
}

/// Whether a label names a legacy encoding that is nobody's default.
pub(super) fn names_rare_legacy(evidence: &Evidence) -> bool {
    evidence
        .labels()
        .filter_map(|label| label.meant)
        .any(|charset| !is_default_label(charset) && !charset.is_wide())
}

impl<'a> Priors<'a> {
    pub fn new(
        resource: &'a Resource,
        evidence: &'a Evidence,
        settings: &Settings,
        context: &Context,
    ) -> Self {
        let mut named = Vec::new();
        let mut name = |charset, bonus, source| named.push(Named { charset, bonus, source });
        if evidence.bom == Some(Charset::UTF_8) {
            name(Charset::UTF_8, CHOSEN_LABEL, Source::Bom);
        }
        for label in evidence.labels() {
            let Some(charset) = label.meant else { continue };
            name(
                charset,
                if is_default_label(charset) { DEFAULT_LABEL } else { CHOSEN_LABEL },
                label.source,
            );
        }
        if let Some(font) = evidence.font.as_ref().filter(|font| font.encoding.has_decoder()) {
            name(super::font::plain_twin(font.encoding), FONT, Source::Font);
        }
        if let Some(referrer) = resource.referrer {
            let mut lent = vec![referrer.charset.unwrap_or(referrer.lent), referrer.lent];
            lent.dedup();
            lent.into_iter()
                .zip([REFERRER, REFERRER / 2])
                .for_each(|(charset, bonus)| name(charset, bonus, Source::Referrer));
        }
        let pages: u64 = resource.site.iter().map(|&(_, pages)| u64::from(pages)).sum();
        for &(charset, own) in resource.site {
            name(
                charset,
                (SITE as u64 * u64::from(own) * 2 / (2 * pages + 1)) as Cost,
                Source::Site,
            );
        }
        if evidence.document.as_ref().is_none_or(|label| label.meant.is_none())
            && let Some(charset) = stray_label(resource)
        {
            name(charset, if is_default_label(charset) { NAT } else { STRAY_LABEL }, Source::Model);
        }
        if let Some(locale) = &settings.locale {
            name(settings.locale_table.default_charset(locale), LOCALE, Source::Model);
        }
        // These are recognised by their structure or not at all.
        named.retain(|named| {
            !named.charset.is_wide() && !super::structure::is_seven_bit(named.charset)
        });
        Self {
            body: resource.body,
            evidence,
            named,
            languages: language_costs(evidence, settings, context),
        }
    }

    /// The cost of an encoding that costs `usual` in some language when nothing names it.
    pub fn encoding_cost(&self, charset: Charset, usual: Cost) -> Cost {
        let is_gbk = |charset| matches!(charset, Charset::GBK | Charset::GB18030);
        let names =
            |named: &&Named| named.charset == charset || (is_gbk(charset) && is_gbk(named.charset));
        let (sum, most) = self
            .named
            .iter()
            .filter(names)
            .fold((0, 0), |(sum, most), named| (sum + named.bonus, named.bonus.max(most)));
        // A strong name makes a rare encoding ordinary. More names add less, as they share causes.
        (usual - usual * most.min(FONT) / FONT) - most - (sum - most) / 3
    }
}

/// A label that its author meant as one, though it is malformed or misplaced.
fn stray_label(resource: &Resource) -> Option<Charset> {
    let start = &resource.body[..resource.body.len().min(STRAY_LABEL_REACH)];
    let places = [
        (resource.content_type.unwrap_or_default(), "charset"),
        (start, "charset"),
        (start, "encoding"),
    ];
    places.into_iter().find_map(|(text, name)| {
        let label = label_after(text, name)?;
        let label = label.split(|byte| b"\"'>\\?/".contains(byte)).next()?;
        Charset::for_label(str::from_utf8(label).ok()?).filter(|charset| charset.has_decoder())
    })
}

fn language_costs(evidence: &Evidence, settings: &Settings, context: &Context) -> Vec<Cost> {
    let is_home = |language: &Language| {
        evidence.tld.as_deref().is_some_and(|tld| language.tlds.contains(&tld))
    };
    let homes: Vec<bool> = LANGUAGES.iter().map(is_home).collect();
    let likeliest_at_home =
        LANGUAGES.iter().zip(&homes).filter(|(_, home)| **home).map(|(l, _)| l.prior).min();

    let mut lanes = [0 as Cost; ASCII_LANES];
    let mut letters = 0;
    vectorised(
        #[inline(always)]
        || {
            for word in context.words.iter().take(60) {
                let mut trigram = [b' ', b' ', word[0].to_ascii_lowercase()];
                for byte in word[1..].iter().map(u8::to_ascii_lowercase).chain([b' ']) {
                    trigram = [trigram[1], trigram[2], byte];
                    for (lane, &cost) in lanes.iter_mut().zip(model::ascii_costs(trigram)) {
                        *lane += Cost::from(cost);
                    }
                }
                letters += word.len() as Cost;
            }
        },
    );
    let best_lane = lanes.iter().copied().min().unwrap_or(0);
    let other_script = OTHER_SCRIPT * letters / (letters + 6 * context.non_ascii as Cost + 10)
        + Cost::from(context.non_ascii == 0) * NO_OWN_WORD;

    let cost = |(language, &is_home): (&Language, &bool)| {
        let is_english = language.tag() == Some("en");
        let by_tld = match likeliest_at_home {
            Some(likeliest) if is_home => AT_HOME + (language.prior - likeliest) / 4,
            Some(_) if !is_english => language.prior + ABROAD,
            _ => language.prior + NAT / 2,
        };
        let is_named =
            |tag: &Option<String>| tag.as_deref().is_some_and(|tag| language.is_named_by(tag));
        // Templates declare English whatever their text is in.
        let declared = Cost::from(is_named(&evidence.language))
            * if is_english { NAT } else { DECLARED_LANGUAGE };
        // Overlapping trigrams count each letter three times.
        let by_context = match language.is_latin {
            true => ((lanes[language.lane] - best_lane) / 4).min(OTHER_LATIN),
            false => other_script,
        };
        by_tld + by_context - declared - Cost::from(is_named(&settings.locale)) * LOCALE
    };
    LANGUAGES.iter().zip(&homes).map(cost).collect()
}
