//! Most legacy pages need no search: they are plainly prose in one encoding, and nothing says otherwise.
//!
//! The counts of a body's characters, its labels and chardetng go wrong on different pages. Where
//! they all name one text, and the whole body decodes without a fault, that text is taken.

use super::{
    Bytes, Decision, faults,
    hypotheses::Hypothesis,
    naming,
    pairs::{PAIRS, Pair},
    priors::Priors,
    twins, variants,
    weights::{Agreed, Confidence, Search},
};
use crate::{
    Charset, Evidence, Resource, Settings, Source,
    bytes::search::next_non_ascii,
    model::{Cost, LANGUAGES},
};
use smallvec::SmallVec;

/// A sample has so many characters, from each of so many places.
const PLACES: usize = 6;
const CHARACTERS: usize = 8;

/// The encoding that a body must still decode in, and chardetng still name.
pub(crate) struct Agreement<'a> {
    pub charset: Charset,
    /// `None` for a double-byte encoding, whose characters only its text shows.
    pair: Option<&'static Pair>,
    bytes: &'a Bytes,
    priors: Priors<'a>,
}

impl<'a> Agreement<'a> {
    /// `guess` is chardetng's first.
    pub fn propose(
        resource: &'a Resource,
        evidence: &'a Evidence,
        settings: &Settings,
        bytes: &'a Bytes,
        guess: Charset,
    ) -> Option<Self> {
        let is_plain = !evidence.is_utf8 && evidence.font.is_none() && !evidence.has_nul;
        if !is_plain || evidence.non_ascii_bytes < Agreed::FewestBytes.count() {
            return None;
        }
        let priors = Priors::new(resource, evidence, settings, bytes);
        let pair = match guess.single_bytes() {
            Some(_) => Some(clear_leader(bytes, &priors)?),
            None => None,
        };
        let charset = pair.map_or(guess, |pair| pair.charset);
        let mut named =
            priors.named.iter().filter(|it| it.is_label() || it.source != Source::Model);
        // Only words tell Hebrew that is stored backwards, which has another name.
        let is_hebrew = bytes.agree(charset, Charset::WINDOWS_1255);
        (named.all(|named| bytes.agree(named.charset, charset))
            && faults::by_bytes(charset, bytes) != Some(true)
            && !is_hebrew)
            .then_some(Self { charset, pair, bytes, priors })
    }

    /// `text` is the whole body, which has decoded without an error.
    pub fn confirm(&self, text: &str) -> Option<Decision> {
        let pair = self.pair.or_else(|| common_characters(text, self.charset))?;
        let language = &LANGUAGES[pair.language];
        let hypothesis = Hypothesis {
            charset: pair.charset,
            language: Some(language),
            is_labelled: false,
            cost: 0,
        };
        let (charset, source) = naming::name(&[&hypothesis], self.bytes, &self.priors);
        // Central European letters that windows-1252 has too may be a Western language's.
        let is_western = self.bytes.agree(charset, Charset::WINDOWS_1252);
        if source == Source::Model && charset != Charset::WINDOWS_1252 && is_western {
            return None;
        }
        let decision = Decision {
            confidence: Confidence::Agreed.value(),
            language: language.tag(),
            ..Decision::sure(charset, source)
        };
        let Priors { body, evidence, .. } = self.priors;
        Some(variants::refine(decision, body, self.bytes, evidence))
    }
}

/// Where some of a text's non-ASCII characters start, from all over it.
fn sample(text: &[u8], is_start: impl Fn(u8) -> bool) -> impl Iterator<Item = usize> {
    let mut from = 0;
    (0..PLACES * CHARACTERS).map_while(move |number| {
        from = from.max(number / CHARACTERS * text.len() / PLACES);
        loop {
            let is_next = !text.get(from)?.is_ascii();
            let at = if is_next { from } else { next_non_ascii(text, from)? };
            from = at + 1;
            if is_start(text[at]) {
                return Some(at);
            }
        }
    })
}

/// The single-byte pair whose letters the bytes are, if it leads all that give another text by far.
fn clear_leader(bytes: &Bytes, priors: &Priors) -> Option<&'static Pair> {
    let (body, non_ascii) = (priors.body, priors.evidence.non_ascii_bytes);
    let is_letter = |at: usize| body.get(at).is_some_and(u8::is_ascii_alphabetic);
    let beside_ascii = sample(body, |_| true).fold((0, 0), |(beside, all), at| {
        (beside + Cost::from(is_letter(at.wrapping_sub(1)) || is_letter(at + 1)), all + 1)
    });
    let mut costs = PAIRS.estimates(bytes, beside_ascii).0;
    costs.iter_mut().zip(&PAIRS.priors).for_each(|(cost, prior)| *cost += prior);
    let least = costs.iter().copied().min()?;
    let column = costs.iter().position(|&cost| cost == least)?;
    let leader = &PAIRS.single_byte[column];
    let is_rare = |byte: u8| Cost::from(PAIRS.costs_of(byte)[column]) >= Search::ForeignByte.cost();
    let rare = || bytes.present.iter().filter(|&&byte| is_rare(byte));
    let (usual, rare) =
        (bytes.present.len() - rare().count(), rare().map(|&it| bytes.count(it) as usize));
    let by_labels = priors.named.iter().filter(|it| it.is_label()).map(|it| it.bonus).max();
    let far = least + Agreed::Lead.cost() - by_labels.unwrap_or(0);
    let mut near = PAIRS.single_byte.iter().zip(&costs).filter(|it| *it.1 < far);
    (usual >= Agreed::FewestLetters.count()
        && rare.sum::<usize>() * Agreed::BytesForRareOne.count() <= non_ascii
        && near.all(|(rival, _)| bytes.agree(rival.charset, leader.charset))
        && twins::of(leader.charset, &LANGUAGES[leader.language], bytes).is_empty())
    .then_some(leader)
}

/// The language of a double-byte encoding, if the text's characters are its common ones. Another
/// encoding's bytes give characters from all over the set, and most of those are rare.
fn common_characters(text: &str, charset: Charset) -> Option<&'static Pair> {
    let starts = sample(text.as_bytes(), |byte| byte >= 0xC0);
    let mut sample =
        SmallVec::<[char; 64]>::from_iter(starts.flat_map(|at| text[at..].chars().next()));
    sample.sort_unstable();
    sample.dedup();
    let cost = |pair: &'static Pair| {
        let language = &LANGUAGES[pair.language];
        let total: Cost = sample.iter().map(|&it| language.character_cost(it)).sum();
        (total + pair.rarity, pair)
    };
    let pairs = PAIRS.others.iter().filter(|pair| pair.charset == charset);
    let (least, pair) = pairs.map(cost).min_by_key(|it| it.0)?;
    (sample.len() >= Agreed::FewestCharacters.count()
        && least <= Agreed::CommonCharacter.cost() * sample.len() as Cost)
        .then_some(pair)
}
