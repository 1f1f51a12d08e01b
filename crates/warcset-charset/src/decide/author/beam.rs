//! Weighs hypotheses word by word, drops those that fall behind, and reads on only while in doubt.

mod word;

use super::{
    Bytes,
    hypotheses::Hypothesis,
    sample::{Piece, Sampler},
    spelling::Speller,
    weights::Search,
};
use crate::{
    Charset,
    model::{Cost, Known, UNLIMITED},
};
use word::DecodedPiece;

/// These bound the work: the draws, and the words or bytes in each after the first.
const ROUNDS: usize = 12;
const TELLING_WORDS: usize = 4;
const MORE_BYTES: usize = 128;

pub(super) struct Beam {
    /// Never empty.
    pub alive: Vec<Hypothesis>,
    /// The cost of the same words as noise.
    pub noise: Cost,
    /// Whether windows-1252, as a server's default, was excused a word of prose. It cannot then
    /// pass off the words that tell against it as no prose, for free.
    default_is_prose: bool,
    /// The letters so far that stood alone.
    lone_letters: Cost,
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
            lone_letters: 0,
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
            self.weigh_all(&pieces);
            pieces = self.telling_words(sampler, bytes);
            if pieces.is_empty() {
                break;
            }
        }
    }

    pub fn weigh_all(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            self.weigh(piece);
            self.prune();
        }
    }

    /// Whether the words are far likelier in an encoding that no hypothesis has.
    pub fn fits_nothing(&self) -> bool {
        self.leader().cost > self.noise + Search::Misfit.cost()
    }

    /// Adds what the whole body says against each encoding, and reads on if that leaves doubt.
    pub fn charge(&mut self, cost: impl Fn(Charset) -> Cost, sampler: &mut Sampler, bytes: &Bytes) {
        for fellows in self.alive.chunk_by_mut(|a, b| a.charset == b.charset) {
            let cost = cost(fellows[0].charset);
            fellows.iter_mut().for_each(|fellow| fellow.cost += cost);
        }
        self.search(self.telling_words(sampler, bytes), sampler, bytes);
    }

    /// Words that could tell the leader from its rivals. None if it is safe.
    fn telling_words<'a>(&self, sampler: &mut Sampler<'a>, bytes: &Bytes) -> Vec<Piece<'a>> {
        let leader = self.leader();
        let (mut telling, mut needs_any) = (Vec::new(), false);
        for rivals in self.alive.chunk_by(|a, b| a.charset == b.charset) {
            let rival = rivals[0].charset;
            let settled = if rivals[0].is_labelled {
                Search::LabelSettled.cost()
            } else {
                Search::Settled.cost()
            };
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

    fn prune(&mut self) {
        // What is not prose says little of which prose is right, so that only competes with prose.
        let prose = self.alive.iter().filter(|hypothesis| hypothesis.language.is_some());
        let limit = prose.map(|hypothesis| hypothesis.cost).min().unwrap_or(UNLIMITED)
            + Search::Width.cost();
        let least = self.leader().cost;
        let mut kept = 0;
        let mut start = 0;
        while let Some(&Hypothesis { charset, is_labelled, .. }) = self.alive.get(start) {
            let fellows = self.alive[start..].iter().take_while(|h| h.charset == charset);
            let (end, best) = fellows
                .fold((start, UNLIMITED), |(end, best), fellow| (end + 1, best.min(fellow.cost)));
            let is_spared = is_labelled && best <= least + Search::LabelWidth.cost();
            for at in start..end {
                let Hypothesis { cost, language, .. } = self.alive[at];
                // While its encoding lives, any word of a page may be no prose.
                let stays = match language {
                    None => is_spared || best <= limit,
                    Some(_) => {
                        cost <= limit || (is_spared && cost <= best + Search::OtherLanguage.cost())
                    }
                };
                self.alive[kept] = self.alive[at];
                kept += usize::from(stays);
            }
            start = end;
        }
        self.alive.truncate(kept);
    }
}
