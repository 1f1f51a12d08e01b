//! Chooses a line's repair, by what the line and the rest of its document show.

use super::{
    characters::{Character, LATIN, LanguageSet, likely_languages},
    code_pages::{CODE_PAGES, CodePageSet, WINDOWS_1252, members},
    legacy,
    proposal::{Chain, Proposal},
    scorer::Scorer,
    search,
    survey::Survey,
    utf8,
};
use crate::{
    Charset,
    model::{Cost, NAT},
};
use std::collections::HashSet;

/// The gain that a chain must show where it has won as many lines as it has left sound.
const PROVEN_PRIOR: f32 = 3.0;
/// A document with no sound line counts as having this many.
const NO_SOUND_LINE: f32 = 0.02;
/// So many of the chains that won most are tried on lines that do not suggest them.
const MOST_PROVEN: usize = 3;
/// After this many lines in a row, a chain takes the next without the model if it reads it all.
const STREAK: u32 = 4;
/// Nor is the model needed where windows-1252 gives characters this much commoner, in all.
const OBVIOUS_GAIN: Cost = 24 * NAT;
/// The search for legacy chains is dear. A document gets this many that find nothing, and one
/// more for each so many lines.
const FREE_SEARCHES: u32 = 32;
const LINES_FOR_A_SEARCH: u32 = 16;

#[derive(Default)]
pub(super) struct Judge {
    scorer: Scorer,
    /// The chains that won, with their lines, most first.
    wins: Vec<(Chain, u32)>,
    /// The lines with non-ASCII characters that no chain accounts for.
    pub sound_lines: u32,
    streak: Option<(Chain, u32)>,
    /// The characters that the model has approved in the streak.
    approved: HashSet<char>,
    /// The language of the last sound line, and of the last that had lost bytes.
    language: LanguageSet,
    lossy_language: LanguageSet,
    vain_searches: u32,
    pub seeks_legacy: bool,
    /// The lines that read as no language, or as UTF-8, and were yet left alone.
    pub doubtful_lines: u32,
}

impl Judge {
    pub fn has_proof(&self) -> bool {
        !self.wins.is_empty()
    }

    /// By how much a proposal is better than leaving its line.
    pub fn lead(&self, proposal: &Proposal) -> Cost {
        let chain = proposal.chain;
        let proven = self.wins.iter().find(|win| win.0 == chain).map(|&(_, wins)| {
            let odds = (self.sound_lines as f32).max(NO_SOUND_LINE) / wins as f32;
            ((PROVEN_PRIOR + odds.ln().max(-6.0)) * NAT as f32) as Cost + chain.page().prior / 4
        });
        proposal.gain - proven.map_or(chain.prior(), |proven| proven.min(chain.prior()))
    }

    /// The repair of the next line, if one is clearly better than none.
    pub fn next(&mut self, line: &str) -> Option<Proposal> {
        if let Some(proposal) = self.continue_streak(line) {
            self.count_win(proposal.chain);
            return Some(proposal);
        }
        let (proposals, is_doubtful) = self.proposals(line);
        let best = proposals.iter().enumerate().min_by_key(|pair| -self.lead(pair.1));
        let Some((at, best)) = best.filter(|best| self.lead(best.1) > 0) else {
            self.sound_lines += 1;
            self.doubtful_lines += u32::from(is_doubtful);
            self.streak = None;
            return None;
        };
        // Code pages that agree on this line are all proven by it.
        let agrees = |other: &&Proposal| other.pieces == best.pieces && other.text == best.text;
        proposals.iter().filter(agrees).for_each(|other| self.count_win(other.chain));
        let length =
            self.streak.filter(|streak| streak.0 == best.chain).map_or(0, |streak| streak.1);
        self.streak = Some((best.chain, length + 1));
        if best.chain != WESTERN_UTF8 {
            self.approved.extend(
                best.changes().flat_map(|change| change.1.chars()).filter(|c| !c.is_ascii()),
            );
        }
        proposals.into_iter().nth(at)
    }

    pub fn count_win(&mut self, chain: Chain) {
        let at = self.wins.iter().position(|win| win.0 == chain).unwrap_or_else(|| {
            self.wins.push((chain, 0));
            self.wins.len() - 1
        });
        self.wins[at].1 += 1;
        if at > 0 {
            self.wins.sort_by_key(|win| (u32::MAX - win.1, win.0.prior()));
        }
    }

    fn continue_streak(&mut self, line: &str) -> Option<Proposal> {
        let (chain, _) = self.streak.filter(|streak| streak.1 >= STREAK)?;
        let proposal = match chain.right {
            Charset::UTF_8 => utf8::propose_whole(line, chain.page())?,
            // Latin letters for Latin letters may be sound in another language.
            _ if search::languages_of(chain.right) & !*LATIN == 0 => return None,
            _ if Survey::of(line).languages != 0 => return None,
            _ => Some(legacy::propose(line, chain)).filter(|proposal| {
                proposal.is_whole()
                    && !proposal.pieces.is_empty()
                    && !proposal.changes().any(|change| legacy::mixes_scripts(change.1))
            })?,
        };
        let is_expected = |c: char| match c {
            '\0'..='\x7F' => true,
            _ if chain == WESTERN_UTF8 || c >= '\u{3000}' => Character::of(c).is_known(),
            _ => self.approved.contains(&c),
        };
        let is_long =
            chain.right == Charset::UTF_8 && chain == WESTERN_UTF8 && proposal.pieces.len() > 2;
        (is_long || proposal.text.chars().all(is_expected)).then_some(proposal)
    }

    /// All that is worth weighing for a line, and whether anything about it is amiss.
    fn proposals(&mut self, line: &str) -> (Vec<Proposal>, bool) {
        let survey = Survey::of(line);
        if survey.utf8_in & 1 << WINDOWS_1252 != 0
            && let Some(proposal) = obvious(line)
        {
            return (vec![proposal], true);
        }
        let last = self.streak.map(|streak| streak.0);
        let last_page = last.filter(|chain| chain.right == Charset::UTF_8).map(|chain| chain.wrong);
        let mut proposals = self.as_utf8(line, survey.utf8_in | last_page.map_or(0, |at| 1 << at));
        if proposals.iter().any(|proposal| proposal.is_whole() && self.lead(proposal) > 0) {
            return (proposals, true);
        }
        let mut is_doubtful = proposals.iter().any(|proposal| proposal.gain > 0);
        if !self.seeks_legacy {
            return (proposals, is_doubtful);
        }
        let odd = search::odd_words(line, &survey, &mut self.language, &mut self.scorer);
        let mut chains = Vec::from_iter(last.filter(|chain| chain.is_legacy()));
        chains.extend(survey.has_control.then_some(Chain::CONTROLS));
        proposals.extend(chains.iter().filter_map(|&chain| self.weighed(line, chain, true)));
        let is_settled = self.streak.is_some_and(|streak| streak.1 >= STREAK)
            && proposals.iter().any(|proposal| {
                Some(proposal.chain) == last
                    && proposal.gain > proposal.chain.prior()
                    && (!proposal.chain.is_legacy()
                        || proposal
                            .text
                            .chars()
                            .all(|c| c.is_ascii() || self.approved.contains(&c)))
            });
        let may_search = self.vain_searches < FREE_SEARCHES + self.sound_lines / LINES_FOR_A_SEARCH;
        if !odd.is_empty() && may_search && !is_settled {
            let mut found = search::chains(&odd, &mut self.scorer);
            found.retain(|chain| !chains.contains(chain));
            proposals.extend(found.into_iter().filter_map(|chain| self.weighed(line, chain, true)));
            self.vain_searches +=
                u32::from(proposals.iter().all(|proposal| self.lead(proposal) <= 0));
        }
        is_doubtful |= !odd.is_empty();
        (proposals, is_doubtful)
    }

    fn as_utf8(&mut self, line: &str, pages: CodePageSet) -> Vec<Proposal> {
        let (mut proposals, mut results): (Vec<Proposal>, Vec<Proposal>) = (Vec::new(), Vec::new());
        // A code page that needs no byte to be lost is better than any that does.
        let whole: Vec<_> =
            members(pages).filter_map(|page| utf8::propose_whole(line, page)).collect();
        let partial = if whole.is_empty() { pages } else { 0 };
        let partial: Vec<_> =
            members(partial).map(|page| self.with_losses(line, page.index)).collect();
        for mut proposal in whole.into_iter().chain(partial) {
            let same = results
                .iter()
                .position(|other| other.text == proposal.text && other.pieces == proposal.pieces);
            results.push(Proposal {
                text: proposal.text.clone(),
                pieces: proposal.pieces.clone(),
                ..proposal
            });
            match same {
                Some(at) => {
                    (proposal.pieces, proposal.gain) =
                        (proposals[at].pieces.clone(), proposals[at].gain)
                }
                None => self.weigh(&mut proposal, line),
            }
            proposals.push(proposal);
        }
        proposals
    }

    fn with_losses(&mut self, line: &str, page: usize) -> Proposal {
        let page = &CODE_PAGES[page];
        let proposal = utf8::propose(line, page, self.lossy_language, &mut self.scorer);
        let has_intact_word = proposal.changes().any(|change| change.0.penalty == 0);
        let likely = likely_languages(&proposal.text);
        if !proposal.changes().any(|change| change.0.has_lost_bytes)
            || (likely & self.lossy_language != 0 && self.streak.is_some())
            || (!has_intact_word && page.index != WINDOWS_1252)
        {
            return proposal;
        }
        self.lossy_language = Scorer::language(&proposal.line(line), likely | *LATIN);
        utf8::propose(line, page, self.lossy_language, &mut self.scorer)
    }

    fn weigh(&mut self, proposal: &mut Proposal, line: &str) {
        proposal.weigh(line, |before, after| {
            let rivals = Scorer::rivals(before, after);
            self.scorer.cost(before, 0, rivals) - self.scorer.cost(after, 0, rivals)
        });
    }

    /// `None` if the chain changes nothing, or must give language and does not.
    fn weighed(&mut self, line: &str, chain: Chain, must_be_language: bool) -> Option<Proposal> {
        let mut proposal = match chain.right {
            Charset::UTF_8 => self.with_losses(line, chain.wrong),
            _ => legacy::propose(line, chain),
        };
        proposal.changes().next()?;
        if !chain.is_legacy() {
            self.weigh(&mut proposal, line);
            return Some(proposal);
        }
        let languages = search::languages_of(chain.right);
        let is_language = legacy::weigh(&mut proposal, line, languages, &mut self.scorer);
        (is_language || !must_be_language).then_some(proposal)
    }

    /// The best that the document's proven chains make of a line that was left alone.
    pub fn review(&mut self, line: &str) -> Option<Proposal> {
        let chains: Vec<Chain> = self.wins.iter().take(MOST_PROVEN).map(|win| win.0).collect();
        let proposals: Vec<_> =
            chains.into_iter().filter_map(|chain| self.weighed(line, chain, false)).collect();
        proposals.into_iter().min_by_key(|proposal| -self.lead(proposal))
    }

    /// Whether the chain that won most would have left a line as it is.
    pub fn is_neutral(&self, line: &str) -> bool {
        let chain = self.wins.first().map(|win| win.0).filter(|chain| chain.is_legacy());
        chain.is_some_and(|chain| legacy::propose(line, chain).pieces.is_empty())
    }
}

const WESTERN_UTF8: Chain = Chain { wrong: WINDOWS_1252, right: Charset::UTF_8 };

/// The usual double encoding, where the characters alone leave no doubt.
fn obvious(line: &str) -> Option<Proposal> {
    let mut proposal = utf8::propose_whole(line, &CODE_PAGES[WINDOWS_1252])?;
    let cost = |text: &str| -> Cost {
        text.chars().filter(|c| !c.is_ascii()).map(|c| Character::of(c).cost).sum()
    };
    let first = proposal.text.chars().find(|c| !c.is_ascii())?;
    let is_varied = proposal.text.chars().any(|c| !c.is_ascii() && c != first);
    proposal.gain = cost(line) - cost(&proposal.text);
    (is_varied && proposal.gain >= OBVIOUS_GAIN).then_some(proposal)
}
