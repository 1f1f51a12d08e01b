//! What one word counts against each hypothesis.

use super::Beam;
use crate::{
    Charset,
    decide::author::{hypotheses::Hypothesis, non_prose, sample::Piece, weights::Search},
    model::{Cost, UNLIMITED, Word},
};
use std::ops::Range;

/// A piece in one encoding.
pub(super) struct DecodedPiece {
    /// The hypotheses of that encoding.
    fellows: Range<usize>,
    spelling: usize,
    extra: Cost,
    non_prose: Cost,
}

impl Beam {
    /// Reads a piece in each encoding.
    fn spell(&mut self, piece: &Piece) {
        self.decodings.clear();
        let (mut spelt, mut start) = (0, 0);
        for fellows in self.alive.chunk_by(|a, b| a.charset == b.charset) {
            let has_non_prose = fellows.iter().any(|fellow| fellow.language.is_none());
            let non_prose = self.speller.read(fellows[0].charset, piece, has_non_prose);
            let Word { letters, extra } = &self.speller.word;
            let same = self.spellings[..spelt].iter().position(|spelling| spelling.0 == *letters);
            let spelling = same.unwrap_or(spelt);
            if same.is_none() {
                spelt += 1;
                self.spellings.resize_with(self.spellings.len().max(spelt), Default::default);
                self.spellings[spelling].0.clone_from(letters);
                self.spellings[spelling].1.clear();
            }
            self.decodings.push(DecodedPiece {
                fellows: start..start + fellows.len(),
                spelling,
                extra: *extra,
                non_prose,
            });
            start += fellows.len();
        }
        // The leader is likely to cost least, so that the others can be given up on early.
        let leader = self.leader().charset;
        let lead = self
            .decodings
            .iter()
            .position(|decoded| self.alive[decoded.fellows.start].charset == leader);
        self.decodings.swap(0, lead.unwrap_or(0));
    }

    /// Fills `costs`. Any that is more than `cap` above the least is only known to be so.
    fn cost_decodings(&mut self, cap: Cost) {
        self.costs.resize(self.alive.len(), 0);
        let mut least = UNLIMITED;
        for DecodedPiece { fellows, spelling, extra, non_prose } in &self.decodings {
            let (letters, known) = &mut self.spellings[*spelling];
            let costs = &mut self.costs[fellows.clone()];
            let mut switched = UNLIMITED;
            for (hypothesis, cost) in self.alive[fellows.clone()].iter().zip(&mut *costs) {
                let limit = switched.min(least + cap) - extra;
                *cost = match hypothesis.language {
                    Some(language) => extra + language.cost_of(letters, limit, known),
                    None => *non_prose,
                };
                (least, switched) =
                    (least.min(*cost), switched.min(*cost + Search::OtherLanguage.cost()));
            }
            costs.iter_mut().for_each(|cost| *cost = switched.min(*cost));
        }
    }

    /// A word that a label reads just as its best rival does is no evidence against it, even in a
    /// language that is not known to use its encoding.
    fn excuse_labels(&mut self) {
        for own in &self.decodings {
            let is_open =
                |&at: &usize| self.alive[at].is_labelled && self.alive[at].language.is_none();
            let Some(open) = own.fellows.clone().next_back().filter(is_open) else { continue };
            let others = self.decodings.iter().filter(|other| other.fellows != own.fellows);
            let rivals = others.flat_map(|other| other.fellows.clone().map(move |at| (at, other)));
            let Some((rival, other)) = rivals.min_by_key(|&(at, _)| self.alive[at].cost) else {
                continue;
            };
            let is_default = self.alive[open].charset == Charset::WINDOWS_1252;
            if (other.spelling, other.extra) == (own.spelling, own.extra) {
                self.default_is_prose |= is_default && self.costs[rival] < self.costs[open];
                // Nor is it evidence for the label, short of a word that is clearly no prose.
                self.costs[open] =
                    self.costs[rival].min(self.costs[open] + Search::OtherLanguage.cost());
            } else if is_default && self.default_is_prose {
                let prose = self.costs[own.fellows.start..open].iter().copied();
                self.costs[open] =
                    prose.fold(self.costs[open] + Search::OtherLanguage.cost(), Cost::min);
            }
        }
    }

    /// A lone byte may be junk. Many lone letters are a chart or more junk, so each counts for less
    /// than the last. Gives what this one's weight is divided by.
    fn discount_lone_byte(&mut self) -> Cost {
        self.costs.iter_mut().for_each(|cost| *cost = Search::StrayByte.cost().min(*cost));
        let least = |piece: &&DecodedPiece| self.costs[piece.fellows.clone()].iter().min().copied();
        let best = self.decodings.iter().min_by_key(least);
        if best.is_none_or(|best| self.spellings[best.spelling].0.is_empty()) {
            return (self.lone_letters - 1).max(1);
        }
        self.lone_letters += 1;
        1 + self.lone_letters
    }

    pub(super) fn weigh(&mut self, piece: &Piece) {
        piece.bytes.iter().for_each(|&byte| self.sampled[usize::from(byte)] = true);
        let non_ascii = piece.bytes.iter().filter(|byte| !byte.is_ascii()).count() as Cost;
        let cap_with = |more: Cost| {
            let cap = Search::OneWord.cost() + Search::OneByte.cost() * non_ascii + more;
            cap.min(Search::HeaviestWord.cost())
        };
        self.spell(piece);
        self.cost_decodings(cap_with(Search::GoodWord.cost()));
        self.excuse_labels();
        let share = if piece.is_lone_byte() { self.discount_lone_byte() } else { 1 };
        let noise = non_prose::as_noise(piece.bytes);
        let least = self.costs.iter().copied().min().unwrap_or(0);
        let most =
            least + cap_with(((noise - least) / 2).clamp(0, Search::GoodWord.cost())) / share;
        // A word in UTF-8 says nothing of which legacy encoding the rest of a mixed body is in.
        let is_utf8 = |(hypothesis, &cost): (&Hypothesis, &Cost)| {
            hypothesis.charset == Charset::UTF_8 && cost == least
        };
        if (least > noise || self.alive.iter().zip(&self.costs).any(is_utf8))
            && str::from_utf8(piece.bytes).is_ok()
        {
            let legacy = self
                .alive
                .iter()
                .zip(&mut self.costs)
                .filter(|(hypothesis, _)| hypothesis.charset != Charset::UTF_8);
            legacy.for_each(|(_, cost)| *cost = most);
        }
        self.noise += noise.clamp(least - Search::OneWord.cost() / 3, most);
        self.alive
            .iter_mut()
            .zip(&self.costs)
            .for_each(|(hypothesis, &cost)| hypothesis.cost += cost.min(most));
    }
}
