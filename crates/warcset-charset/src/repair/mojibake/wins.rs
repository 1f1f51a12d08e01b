//! What a document has shown so far: the chains that won its lines.

use super::{chain::Chain, characters::Character, proposal::Proposal};
use crate::model::{Cost, NAT};

/// The gain, in nats, that a chain must show where it has won as many lines as are sound.
const PROVEN_PRIOR: f32 = 3.0;
/// A document with no sound line counts as having this many.
const NO_SOUND_LINE: f32 = 0.02;
/// However many lines a chain has won, the next is taken to be sound with odds of e to this.
const LEAST_ODDS: f32 = -7.0;
/// So many of the chains that won most are tried on lines that do not suggest them.
const LEADERS: usize = 3;
/// After this many lines in a row, a chain is expected to take the next.
const LONG_STREAK: u32 = 3;
/// Similar code pages differ only in characters below this.
const ALPHABETS_END: usize = 0x3000;

#[derive(Default)]
pub(super) struct Wins {
    /// With their lines, most first.
    chains: Vec<(Chain, u32)>,
    /// The lines with non-ASCII characters that no chain accounts for.
    pub sound_lines: u32,
    /// The chain that took the last line, and how many in a row.
    streak: Option<(Chain, u32)>,
    /// A bit for each character that has been approved as a result.
    approved: Vec<u64>,
}

impl Wins {
    /// By how much a proposal is better than leaving its line.
    pub fn lead(&self, proposal: &Proposal) -> Cost {
        let chain = proposal.chain;
        let proven = self.chains.iter().find(|win| win.0 == chain).map(|&(_, wins)| {
            let odds = (self.sound_lines as f32).max(NO_SOUND_LINE) / wins as f32;
            let nats = PROVEN_PRIOR + odds.ln().max(LEAST_ODDS);
            // Among code pages that agree so far, the commoner stays ahead.
            (nats * NAT as f32) as Cost + chain.page().prior / 4
        });
        proposal.gain - proven.map_or(chain.prior(), |proven| proven.min(chain.prior()))
    }

    pub fn count(&mut self, chain: Chain) {
        let at = self.chains.iter().position(|win| win.0 == chain).unwrap_or_else(|| {
            self.chains.push((chain, 0));
            self.chains.len() - 1
        });
        self.chains[at].1 += 1;
        if at > 0 {
            self.chains.sort_by_key(|win| (u32::MAX - win.1, win.0.prior()));
        }
    }

    pub fn count_sound_line(&mut self) {
        (self.sound_lines, self.streak) = (self.sound_lines + 1, None);
    }

    /// Notes that the model chose this proposal.
    pub fn extend_streak(&mut self, proposal: &Proposal) {
        let same = self.streak.filter(|streak| streak.0 == proposal.chain);
        self.streak = Some((proposal.chain, same.map_or(1, |streak| streak.1 + 1)));
        if proposal.chain != Chain::WESTERN_UTF8 {
            self.approved.resize(ALPHABETS_END / 64, 0);
            for character in proposal.changes().flat_map(|change| change.1.chars()) {
                if let Some(approved) = self.approved.get_mut(character as usize / 64) {
                    *approved |= 1 << (character as usize % 64);
                }
            }
        }
    }

    /// Whether a proposal holds no character that a similar code page might give better.
    pub fn expects(&self, proposal: &Proposal) -> bool {
        let is_western = proposal.chain == Chain::WESTERN_UTF8;
        proposal.text.chars().all(|character| match character as usize {
            0..0x80 => true,
            code if is_western || code >= ALPHABETS_END => Character::of(character).is_known(),
            code => self.approved.get(code / 64).is_some_and(|bits| bits >> (code % 64) & 1 != 0),
        })
    }

    pub fn leaders(&self) -> impl Iterator<Item = Chain> {
        self.chains.iter().take(LEADERS).map(|win| win.0)
    }

    /// The chain that took the last line.
    pub fn last(&self) -> Option<Chain> {
        self.streak.map(|streak| streak.0)
    }

    pub fn long_streak(&self) -> Option<Chain> {
        self.streak.filter(|streak| streak.1 >= LONG_STREAK).map(|streak| streak.0)
    }
}
