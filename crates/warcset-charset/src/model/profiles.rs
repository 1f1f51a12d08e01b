//! The cost of a word's features in all the languages of a script at once. scripts/model/profiles.py
//! writes the tables.

use super::{
    Cost, NAT,
    file::{Section, key, mix},
    language::LANGUAGES,
    script::Script,
};
use crate::bytes::vector::vectorised;
use std::sync::LazyLock;
use strum::VariantArray;
use unicode_normalization::UnicodeNormalization;

const LANES: usize = 64;
type Row = [u8; LANES];

static LATIN: &[Row] = Section::LatinProfiles.bytes().as_chunks().0;
static OTHER: &[Row] = Section::OtherProfiles.bytes().as_chunks().0;
const _: () = assert!(LATIN.len().is_power_of_two() && OTHER.len().is_power_of_two());

/// The features of a passage that count. Their costs fit 16 bits.
const MOST_FEATURES: usize = 256;
/// What a passage can cost a language more than its best one, for each feature, so that a quotation
/// cannot decide a page. By judgement: about what tells two related languages apart.
const FURTHEST_BEHIND: u16 = 6 * NAT as u16 / 10;
/// A letter is in three trigrams, which overstates the evidence against a prior.
const PRIOR_WEIGHT: Cost = 2;

/// A language that a script may be written in.
pub(super) struct Candidate {
    /// Its primary subtag.
    pub subtag: &'static str,
    prior: Cost,
    lane: usize,
}

/// For each script. Only the languages that share theirs have lanes.
static CANDIDATES: LazyLock<Vec<Vec<Candidate>>> = LazyLock::new(|| {
    let mut candidates: Vec<Vec<_>> = Script::VARIANTS.iter().map(|_| Vec::new()).collect();
    let mut next_lanes = [0, 0];
    for language in LANGUAGES.iter() {
        let Some(subtag) = language.tag().and_then(|tag| tag.split('-').next()) else { continue };
        let sharers = LANGUAGES.iter().filter(|other| other.script == language.script).count();
        let next = &mut next_lanes[usize::from(language.is_latin)];
        let candidate = Candidate { subtag, prior: PRIOR_WEIGHT * language.prior, lane: *next };
        candidates[language.script as usize].push(candidate);
        *next += usize::from(sharers > 1);
    }
    candidates
});

pub(super) fn candidates(script: Script) -> &'static [Candidate] {
    &CANDIDATES[script as usize]
}

/// The language that leads in a script.
pub(super) struct Leader {
    pub subtag: &'static str,
    /// How much more the next language costs.
    pub lead: Cost,
    /// The mean cost of a feature, in the passages that may be in this language.
    pub cost_per_feature: Cost,
}

/// What the passages so far cost in each lane of one table.
pub(super) struct Scores {
    table: &'static [Row],
    /// The rows of this passage's features.
    rows: [u16; MOST_FEATURES],
    count: usize,
    /// The last letter, or a space between words. It waits for any marks that follow it.
    last: char,
    /// The two letters before it.
    context: u64,
    word_hash: u64,
    /// Above each passage's best lane.
    totals: [u16; LANES],
    /// The costs and the features of the passages in which a lane was not far behind.
    fitting: [[u32; LANES]; 2],
}

impl Scores {
    pub fn new(is_latin: bool) -> Self {
        Self {
            table: if is_latin { LATIN } else { OTHER },
            rows: [0; _],
            count: 0,
            last: ' ',
            context: 0,
            word_hash: 0,
            totals: [0; _],
            fitting: [[0; _]; _],
        }
    }

    #[inline(always)]
    fn add(&mut self, key: u64) {
        if let Some(row) = self.rows.get_mut(self.count) {
            *row = (mix(key) >> 32) as u16;
            self.count += 1;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, letter: char) {
        let letter = std::mem::replace(&mut self.last, letter);
        if letter == ' ' {
            (self.context, self.word_hash) = (' '.into(), 0);
            return;
        }
        let trigram = key(self.context, letter);
        if self.context != u64::from(' ') {
            self.add(trigram);
        }
        self.context = trigram & ((1 << 42) - 1);
        self.word_hash = self.word_hash.wrapping_add(letter.into()).wrapping_mul(0x100_0000_01B3);
    }

    /// Composes the last letter with a mark, or drops the mark, as it does a stress accent.
    pub fn combine(&mut self, mark: char) {
        self.last = [self.last, mark].into_iter().nfc().next().unwrap_or(self.last);
    }

    #[inline(always)]
    pub fn end_word(&mut self) {
        if self.last != ' ' {
            self.push(' ');
            self.add(key(self.context, ' '));
            self.add(self.word_hash);
        }
    }

    pub fn end_passage(&mut self) {
        self.end_word();
        let count = std::mem::take(&mut self.count);
        if count == 0 {
            return;
        }
        vectorised(
            #[inline(always)]
            || {
                let mut costs = [0u16; LANES];
                for &row in &self.rows[..count] {
                    let row = &self.table[usize::from(row) & (self.table.len() - 1)];
                    for (cost, &feature) in costs.iter_mut().zip(row) {
                        *cost += u16::from(feature);
                    }
                }
                let limit = FURTHEST_BEHIND * count as u16;
                let best = costs.iter().copied().fold(u16::MAX, u16::min);
                for (lane, cost) in costs.into_iter().enumerate() {
                    let behind = (cost - best).min(limit);
                    self.totals[lane] = self.totals[lane].saturating_add(behind);
                    let fits = u32::from(behind < limit);
                    self.fitting[0][lane] += fits * u32::from(cost);
                    self.fitting[1][lane] += fits * count as u32;
                }
            },
        );
    }

    pub fn leader(&self, candidates: &[Candidate]) -> Option<Leader> {
        let total =
            |candidate: &Candidate| Cost::from(self.totals[candidate.lane]) + candidate.prior;
        let first = candidates.iter().min_by_key(|candidate| total(candidate))?;
        let rivals = candidates.iter().filter(|other| other.subtag != first.subtag);
        let [cost, features] = self.fitting.each_ref().map(|lanes| lanes[first.lane]);
        Some(Leader {
            subtag: first.subtag,
            lead: rivals.map(total).min()? - total(first),
            cost_per_feature: cost.checked_div(features)? as Cost,
        })
    }
}
