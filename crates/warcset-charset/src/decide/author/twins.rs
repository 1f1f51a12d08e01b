//! Encodings that add a language's letters to a commoner one's alphabet, as Kazakh's do to Russian's.
//!
//! A page in one may be mostly in the commoner language. Those words read alike in both encodings,
//! and must not decide between them.

use super::{
    Bytes,
    beam::Beam,
    hypotheses::Shortlist,
    pairs::{PAIRS, distinct},
    sample::Sampler,
    weights::Search,
};
use crate::{
    Charset,
    model::{Cost, LANGUAGES, Language},
};

/// So many words are drawn for each byte that differs, and so many weighed. Fewer than the least may be junk.
const WORDS_EACH: usize = 3;
const WORDS: std::ops::RangeInclusive<usize> = 3..=12;

/// The weighing that replaces `beam`, if a twin clearly beats its leader.
pub(super) fn overrule(beam: &Beam, shortlist: &Shortlist, sampler: &Sampler) -> Option<Beam> {
    let leader = beam.leader().charset;
    let mut twins = of(leader, beam.leader().language?, shortlist.bytes);
    // Alone first, as the words that tell one twin may say nothing of another.
    twins.retain(|&twin| beaten_by(leader, &[twin], shortlist, sampler).is_some());
    beaten_by(leader, &twins, shortlist, sampler)
}

/// Weighs only the words that `leader` and `twins` read differently. `None` unless it clearly loses.
fn beaten_by(
    leader: Charset,
    twins: &[Charset],
    shortlist: &Shortlist,
    sampler: &Sampler,
) -> Option<Beam> {
    let bytes = shortlist.bytes;
    let mut telling =
        Vec::from_iter(twins.iter().filter_map(|&it| bytes.differences(leader, it)).flatten());
    telling.sort_unstable_by_key(|&byte| (std::cmp::Reverse(bytes.count(byte)), byte));
    telling.dedup();
    let mut sampler = sampler.anew();
    let words = telling.repeat(WORDS_EACH).into_iter().filter_map(|byte| sampler.word_with(byte));
    let words = Vec::from_iter(words.filter(|word| !word.is_lone_byte()).take(*WORDS.end()));
    let hypotheses =
        WORDS.contains(&words.len()).then(|| shortlist.of_only(&[twins, &[leader]].concat()))?;
    hypotheses.iter().find(|it| it.charset == leader)?;
    let mut closer = Beam::new(hypotheses);
    closer.weigh_all(&words);
    let lost = closer.leader().cost + Search::Settled.cost();
    let is_beaten = closer.alive.iter().all(|it| it.charset != leader || it.cost >= lost);
    is_beaten.then_some(closer)
}

/// The encodings that read most bytes as `charset` does, and have a usual letter of their own
/// language at a byte that `language` does not write. For the Latin script, `Shortlist` has its own way.
pub(super) fn of(charset: Charset, language: &Language, bytes: &Bytes) -> Vec<Charset> {
    let mut pairs = PAIRS.single_byte.iter();
    let own = pairs.position(|pair| (pair.charset, pair.language) == (charset, language.index));
    let Some(own) = own.filter(|_| !language.is_latin) else { return Vec::new() };
    let rows = bytes.present.iter().map(|&byte| (byte, PAIRS.costs_of(byte)));
    let foreign = rows.filter(|row| Cost::from(row.1[own]) >= Search::ForeignByte.cost());
    let homes = foreign.flat_map(|(byte, costs)| {
        let read = move |charset: Charset| charset.single_bytes().map(|map| map[usize::from(byte)]);
        let usual = PAIRS.single_byte.iter().zip(costs);
        let usual = usual.filter(|it| Cost::from(*it.1) < Search::UsualByte.cost()).map(|it| it.0);
        usual.filter(move |pair| {
            LANGUAGES[pair.language].has_script_of(language)
                && read(pair.charset) != read(charset)
                && read(pair.charset).is_some_and(char::is_alphabetic)
        })
    });
    let total =
        |some: &mut dyn Iterator<Item = u8>| some.map(|it| u64::from(bytes.count(it))).sum::<u64>();
    let all = total(&mut bytes.present.iter().copied());
    let is_near = |twin: &Charset| {
        let mut differences = bytes.differences(charset, *twin).into_iter().flatten();
        total(&mut differences) * Search::BytesForTwins.count() as u64 <= all
    };
    distinct(homes.map(|pair| pair.charset).filter(is_near))
}
