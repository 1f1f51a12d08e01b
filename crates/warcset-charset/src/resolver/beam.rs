//! Weighs hypotheses word by word, drops those that fall behind, and reads on only while in doubt.

use super::{
    Bytes,
    hypotheses::Hypothesis,
    sample::{Piece, Sampler},
    spelling::Speller,
};
use crate::{
    Charset,
    model::{Cost, Known, NAT, UNLIMITED, Word},
};
use std::ops::Range;

// These were set by judgement, and checked on the tuning pages.
/// A hypothesis this far behind is dropped. No one word weighs as much.
const WIDTH: Cost = 24 * NAT;
/// With every other text this far behind, more words would not change the answer.
const SETTLED: Cost = 14 * NAT;
/// The same two for a label, which is only overruled on words from all over the page.
const LABEL_WIDTH: Cost = 72 * NAT;
const LABEL_SETTLED: Cost = 40 * NAT;
/// What one word can count against a hypothesis, what each non-ASCII byte adds to that, and the
/// most in all. Pages hold stray bytes, foreign names and pasted text.
const ONE_WORD: Cost = 9 * NAT;
const ONE_BYTE: Cost = 6;
const HEAVIEST_WORD: Cost = 17 * NAT;
/// A page may change to another of its encoding's languages for a word.
const OTHER_LANGUAGE: Cost = 6 * NAT;
/// What bytes cost in an encoding that no hypothesis knows.
const NOISE_ASCII: Cost = 33;
const NOISE_NON_ASCII: Cost = 62;
const NOISE_WORD: Cost = 3 * NAT;
/// These bound the work: the draws, and the words or bytes in each after the first.
const ROUNDS: usize = 12;
const TELLING_WORDS: usize = 4;
const MORE_BYTES: usize = 128;

/// A piece in one encoding.
struct DecodedPiece {
    /// The hypotheses of that encoding.
    fellows: Range<usize>,
    spelling: usize,
    extra: Cost,
    non_prose: Cost,
}

pub(super) struct Beam {
    /// Never empty.
    pub alive: Vec<Hypothesis>,
    /// The cost of the same words as noise.
    pub noise: Cost,
    /// Whether windows-1252, as a server's default, was excused a word of prose. It cannot then
    /// pass off the words that tell against it as no prose, for free.
    default_is_prose: bool,
    sampled: [bool; 256],
    speller: Speller,
    /// The distinct letters that the current piece has been read as. Later ones are spare.
    spellings: Vec<(Vec<char>, Known)>,
    decodings: Vec<DecodedPiece>,
    costs: Vec<Cost>,
}

impl Beam {
    pub fn new(alive: Vec<Hypothesis>) -> Self {
        Self {
            alive,
            noise: 0,
            default_is_prose: false,
            sampled: [false; 256],
            speller: Speller::default(),
            spellings: Vec::new(),
            decodings: Vec::new(),
            costs: Vec::new(),
        }
    }

    pub fn leader(&self) -> &Hypothesis {
        self.alive
            .iter()
            .min_by_key(|hypothesis| hypothesis.cost)
            .expect("the leader is never dropped")
    }

    pub fn search<'a>(
        &mut self,
        mut pieces: Vec<Piece<'a>>,
        sampler: &mut Sampler<'a>,
        bytes: &Bytes,
    ) {
        for _ in 0..ROUNDS {
            pieces.iter().for_each(|piece| self.weigh(piece));
            pieces = self.telling_words(sampler, bytes);
            if pieces.is_empty() {
                break;
            }
        }
    }

    /// Words that could tell the leader from its rivals. None if it is safe.
    fn telling_words<'a>(&self, sampler: &mut Sampler<'a>, bytes: &Bytes) -> Vec<Piece<'a>> {
        let leader = self.leader();
        let (mut telling, mut needs_any) = (Vec::new(), false);
        for rivals in self.alive.chunk_by(|a, b| a.charset == b.charset) {
            let rival = rivals[0].charset;
            let settled = if rivals[0].is_labelled { LABEL_SETTLED } else { SETTLED };
            let is_close = rivals.iter().any(|rival| rival.cost - leader.cost < settled);
            match bytes.differences(leader.charset, rival) {
                Some(differences) => telling.extend(
                    differences.filter(|&byte| is_close || !self.sampled[usize::from(byte)]),
                ),
                None => needs_any |= is_close && !bytes.agree(leader.charset, rival),
            }
        }
        telling.sort_unstable_by_key(|&byte| {
            (self.sampled[usize::from(byte)], std::cmp::Reverse(bytes.count(byte)), byte)
        });
        telling.dedup();
        let mut pieces: Vec<_> = telling
            .into_iter()
            .filter_map(|byte| sampler.word_with(byte))
            .take(TELLING_WORDS)
            .collect();
        if needs_any || leader.cost > self.noise {
            pieces.extend(sampler.more_words(MORE_BYTES));
        }
        pieces
    }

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
                (least, switched) = (least.min(*cost), switched.min(*cost + OTHER_LANGUAGE));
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
                self.costs[open] = self.costs[rival].min(self.costs[open] + OTHER_LANGUAGE);
            } else if is_default && self.default_is_prose {
                let prose = self.costs[own.fellows.start..open].iter().copied();
                self.costs[open] = prose.fold(self.costs[open] + OTHER_LANGUAGE, Cost::min);
            }
        }
    }

    fn weigh(&mut self, piece: &Piece) {
        piece.bytes.iter().for_each(|&byte| self.sampled[usize::from(byte)] = true);
        let non_ascii = piece.bytes.iter().filter(|byte| !byte.is_ascii()).count() as Cost;
        let cap = (ONE_WORD + ONE_BYTE * non_ascii).min(HEAVIEST_WORD);
        self.spell(piece);
        self.cost_decodings(cap);
        self.excuse_labels();
        let noise = NOISE_WORD
            + NOISE_NON_ASCII * non_ascii
            + NOISE_ASCII * (piece.bytes.len() as Cost - non_ascii);
        let least = self.costs.iter().copied().min().unwrap_or(0);
        let most = least + cap;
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
        self.noise += noise.clamp(least - ONE_WORD / 3, most);
        self.alive
            .iter_mut()
            .zip(&self.costs)
            .for_each(|(hypothesis, &cost)| hypothesis.cost += cost.min(most));
        self.prune();
    }

    fn prune(&mut self) {
        // What is not prose says little of which prose is right, so that only competes with prose.
        let prose = self.alive.iter().filter(|hypothesis| hypothesis.language.is_some());
        let limit = prose.map(|hypothesis| hypothesis.cost).min().unwrap_or(UNLIMITED) + WIDTH;
        let least = self.leader().cost;
        let mut kept = 0;
        let mut start = 0;
        while let Some(&Hypothesis { charset, is_labelled, .. }) = self.alive.get(start) {
            let fellows = self.alive[start..].iter().take_while(|h| h.charset == charset);
            let (end, best) = fellows
                .fold((start, UNLIMITED), |(end, best), fellow| (end + 1, best.min(fellow.cost)));
            let is_spared = is_labelled && best <= least + LABEL_WIDTH;
            for at in start..end {
                let Hypothesis { cost, language, .. } = self.alive[at];
                // While its encoding lives, any word of a page may be no prose.
                let stays = match language {
                    None => is_spared || best <= limit,
                    Some(_) => cost <= limit || (is_spared && cost <= best + OTHER_LANGUAGE),
                };
                self.alive[kept] = self.alive[at];
                kept += usize::from(stays);
            }
            start = end;
        }
        self.alive.truncate(kept);
    }
}
