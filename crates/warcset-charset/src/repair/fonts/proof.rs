//! Whether a document is in a font that it does not name.
//!
//! Some words of any long log or table read as some language by chance. So the document decides: most
//! of its different words must read, or most of a substantial part, and they must be real words.

use super::{
    choice::{self, Choice, Prior, Weighed},
    layout::Layout,
    weights::Weight,
    words::Words,
};
use crate::{Charset, model::NAT};
use std::collections::HashSet;
use twox_hash::XxHash3_64;

/// This many different words settle a document, which bounds the memory.
const MOST_WORDS: usize = 1 << 16;

/// The case for one layout, over the batches of a document so far. A word counts once, as logs and
/// tables repeat theirs.
#[derive(Clone, Default)]
pub(super) struct Proof {
    seen: HashSet<u64>,
    /// The words in stretches that read in the layout, and the others.
    inside: usize,
    outside: usize,
    /// Those inside that have a capital after their first letter.
    with_capitals: usize,
    /// What the former show by being real words or not, what they gain, and their characters.
    evidence: i64,
    gain: i64,
    length: i64,
}

impl Proof {
    /// Takes in a batch's `weighed` words, and gives those to convert if the font is proved.
    pub fn choose(&mut self, words: &Words, mut weighed: Vec<Weighed>, layout: &Layout) -> Choice {
        let slot = |word: &Weighed| words.list[word.index].slot;
        weighed.sort_by_key(slot);
        let (mut all, length) = (Choice::default(), |words: &[Weighed]| -> i64 {
            words.iter().map(|word| i64::from(word.converted.length)).sum()
        });
        for of_slot in weighed.chunk_by(|one, other| slot(one) == slot(other)) {
            let mut choice = choice::choose(words, of_slot, Prior::Doubted);
            self.add(words, of_slot, &choice, layout);
            if 2 * length(&choice.words) > length(of_slot) {
                choice = choice::choose(words, of_slot, Prior::Shown);
            }
            all.gain += choice.gain;
            all.words.extend(choice.words);
        }
        all.words.sort_by_key(|word| word.index);
        all
    }

    fn add(&mut self, words: &Words, weighed: &[Weighed], choice: &Choice, layout: &Layout) {
        let mut chosen = choice.words.iter().map(|word| word.index).peekable();
        for &Weighed { index, written, converted } in weighed {
            let is_inside = chosen.next_if_eq(&index).is_some();
            let text = words.written(&words.list[index].parts);
            if self.inside + self.outside == MOST_WORDS
                || !text.contains(char::is_alphabetic)
                || !self.seen.insert(XxHash3_64::oneshot(text.as_bytes()) ^ u64::from(is_inside))
            {
                continue;
            }
            if !is_inside {
                // Only Myanmar letters can speak against Zawgyi.
                self.outside += usize::from(!layout.is_zawgyi() || !text.is_ascii());
                continue;
            }
            self.inside += 1;
            self.with_capitals += usize::from(text.chars().skip(1).any(|c| c.is_ascii_uppercase()));
            self.gain += i64::from(written - converted.cost);
            self.length += i64::from(converted.length);
            let is_new = converted.stem.evidence < 0 || self.seen.insert(converted.stem.hash);
            if is_new && written != converted.cost {
                self.evidence += i64::from(converted.stem.evidence);
            }
        }
    }

    /// The log odds that the conversion is right, if the font is proved.
    pub fn odds(&self, layout: &Layout) -> Option<f32> {
        let nats = |cost: i64| cost as f32 / NAT as f32;
        let (shown, mut needed) = match layout.is_zawgyi() {
            true => (nats(self.gain), Weight::ZawgyiProof.value()),
            false => (nats(self.evidence), Weight::Proof.value()),
        };
        if self.inside <= self.outside {
            needed += Weight::ProofOfPart.value()
                + Weight::ProofPerOtherWord.value() * self.outside as f32;
        }
        // Its keys are by sound, so romanised Georgian reads well in it too. Only the font has capitals
        // for letters of their own.
        let words_for_one = Weight::WordsForCapital.count();
        if layout.charset == Charset::GEORGIAN_NUSX
            && self.inside >= words_for_one * (self.with_capitals + 1)
        {
            return None;
        }
        let gains =
            layout.is_zawgyi() || nats(self.gain) >= Weight::ProofGain.value() * self.length as f32;
        (gains && shown >= needed).then(|| {
            Weight::OddsAtProof.value() + Weight::OddsPerNatOfProof.value() * (shown - needed)
        })
    }
}
