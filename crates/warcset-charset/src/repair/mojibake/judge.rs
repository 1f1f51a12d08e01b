//! Chooses a line's repair, by what the line and the rest of its document show.

use super::{
    chain::Chain,
    characters::{LATIN, LanguageSet, likely_languages},
    code_pages::{CodePage, CodePageSet, WINDOWS_1252, members},
    gain, legacy, obvious,
    proposal::Proposal,
    scorer::Scorer,
    search,
    soundness::Soundness,
    survey::Survey,
    utf8,
    wins::Wins,
};
use crate::{
    Charset,
    model::{Cost, NAT},
};

/// Within this of its prior, a proposal is weighed again in its line's language.
const CLOSE_CALL: Cost = 8 * NAT;
/// The search for legacy chains is dear. A document gets this many that find nothing, and one
/// more for each so many lines.
const FREE_SEARCHES: u32 = 32;
const LINES_FOR_A_SEARCH: u32 = 16;

#[derive(Default)]
pub(super) struct Judge {
    pub wins: Wins,
    /// The lines that read as no language, or as UTF-8, and were yet left alone.
    pub doubtful_lines: u32,
    pub seeks_legacy: bool,
    scorer: Scorer,
    soundness: Soundness,
    /// The language of the last repaired line that needed it known.
    repaired_language: LanguageSet,
    vain_searches: u32,
}

impl Judge {
    pub fn new(seeks_legacy: bool) -> Self {
        Self { seeks_legacy, ..Self::default() }
    }

    /// The repair of the next line, if one is clearly better than none.
    pub fn next(&mut self, line: &str) -> Option<Proposal> {
        if let Some(proposal) = obvious::in_streak(line, &self.wins, self.repaired_language) {
            self.wins.count(proposal.chain);
            return Some(proposal);
        }
        let survey = Survey::of(line);
        if let Some((proposal, twins)) = obvious::utf8(line, &survey) {
            self.wins.count(proposal.chain);
            twins.into_iter().for_each(|twin| self.wins.count(twin));
            self.wins.extend_streak(&proposal);
            return Some(proposal);
        }
        let (proposals, is_doubtful) = self.proposals(line, &survey);
        let best = proposals.iter().enumerate().min_by_key(|pair| -self.wins.lead(pair.1));
        let Some((at, best)) = best.filter(|best| self.wins.lead(best.1) > 0) else {
            self.wins.count_sound_line();
            self.doubtful_lines += u32::from(is_doubtful);
            return None;
        };
        // Code pages that agree on this line are all proven by it.
        let twins = proposals.iter().filter(|other| other.has_same_words(best));
        twins.for_each(|twin| self.wins.count(twin.chain));
        self.wins.extend_streak(best);
        proposals.into_iter().nth(at)
    }

    /// The best that the document's proven chains make of a line that was left alone.
    pub fn review(&mut self, line: &str) -> Option<Proposal> {
        let chains: Vec<Chain> = self.wins.leaders().collect();
        let proposals: Vec<_> =
            chains.into_iter().filter_map(|chain| self.weighed(line, chain)).collect();
        let best = proposals.into_iter().map(|pair| pair.0);
        best.min_by_key(|proposal| -self.wins.lead(proposal))
    }

    /// All that is worth weighing for a line, and whether anything about it is amiss.
    fn proposals(&mut self, line: &str, survey: &Survey) -> (Vec<Proposal>, bool) {
        let last = self.wins.last();
        let again =
            last.filter(|chain| chain.is_legacy()).and_then(|chain| self.weighed(line, chain));
        let again = again.filter(|(_, is_language)| *is_language).map(|pair| pair.0);
        if let Some(again) = &again
            && again.is_whole()
            && again.gain > again.chain.prior()
            && self.wins.expects(again)
        {
            return (vec![again.clone()], true);
        }
        let last_page = last.filter(|chain| chain.right == Charset::UTF_8).map(|chain| chain.wrong);
        let mut proposals = self.as_utf8(line, survey.utf8_in | last_page.map_or(0, |at| 1 << at));
        let is_doubtful = proposals.iter().any(|proposal| proposal.gain > 0);
        let is_settled = |proposal: &Proposal| proposal.is_whole() && self.wins.lead(proposal) > 0;
        if !self.seeks_legacy || proposals.iter().any(is_settled) {
            return (proposals, is_doubtful);
        }
        proposals.extend(again);
        let is_odd = self.add_legacy(line, survey, &mut proposals);
        (proposals, is_doubtful || is_odd)
    }

    /// Gives whether the line reads as no language.
    fn add_legacy(&mut self, line: &str, survey: &Survey, proposals: &mut Vec<Proposal>) -> bool {
        let last = self.wins.last().filter(|chain| chain.is_legacy());
        let mut add = |judge: &mut Self, chain| {
            let weighed = judge.weighed(line, chain).filter(|(_, is_language)| *is_language);
            let proposal = proposals.push_mut(weighed?.0);
            Some(judge.wins.lead(proposal))
        };
        if survey.has_control {
            add(self, Chain::CONTROLS);
        }
        if self.vain_searches >= FREE_SEARCHES + self.wins.sound_lines / LINES_FOR_A_SEARCH {
            return false;
        }
        let odd = self.soundness.odd_words(line, survey, &mut self.scorer);
        if odd.is_empty() {
            return false;
        }
        let chains = search::chains(&odd, &mut self.scorer);
        let others = chains.into_iter().filter(|&chain| Some(chain) != last);
        let lead = others.filter_map(|chain| add(self, chain)).max();
        self.vain_searches += u32::from(lead.is_none_or(|lead| lead <= 0));
        true
    }

    fn as_utf8(&mut self, line: &str, pages: CodePageSet) -> Vec<Proposal> {
        // A code page that needs no byte to be lost is better than any that does.
        let mut proposals: Vec<_> =
            members(pages).filter_map(|page| utf8::propose_whole(line, page)).collect();
        if proposals.is_empty() {
            proposals.extend(members(pages).map(|page| self.with_losses(line, page)));
            proposals.retain(|proposal| proposal.changes().next().is_some());
        }
        let mut weighed: Vec<Proposal> = Vec::with_capacity(proposals.len());
        for (at, proposal) in proposals.iter().enumerate() {
            let twin = proposals[..at].iter().position(|other| other.has_same_words(proposal));
            weighed.push(match twin {
                Some(twin) => Proposal { chain: proposal.chain, ..weighed[twin].clone() },
                None => self.weighed_utf8(proposal, line),
            });
        }
        weighed
    }

    /// Lost bytes are guessed a second time once the first guesses have shown the language.
    fn with_losses(&mut self, line: &str, page: &CodePage) -> Proposal {
        let proposal = utf8::propose(line, page, self.repaired_language, &mut self.scorer);
        let has_intact_word = proposal.changes().any(|change| change.0.penalty == 0);
        let likely = likely_languages(&proposal.text);
        if !proposal.changes().any(|change| change.0.has_lost_bytes)
            || (likely & self.repaired_language != 0 && self.wins.long_streak().is_some())
            || (!has_intact_word && page.index != WINDOWS_1252)
        {
            return proposal;
        }
        self.repaired_language = Scorer::language(&proposal.line(line), likely | *LATIN);
        utf8::propose(line, page, self.repaired_language, &mut self.scorer)
    }

    fn weighed_utf8(&mut self, proposal: &Proposal, line: &str) -> Proposal {
        let weighed = gain::of_utf8(proposal.clone(), line, 0, &mut self.scorer);
        if self.wins.lead(&weighed).abs() > CLOSE_CALL {
            return weighed;
        }
        let language = |text: &str| Scorer::language(text, *LATIN | likely_languages(text));
        let languages = language(line) | language(&weighed.line(line));
        gain::of_utf8(proposal.clone(), line, languages, &mut self.scorer)
    }

    /// With whether its words read as language. `None` if the chain changes nothing.
    fn weighed(&mut self, line: &str, chain: Chain) -> Option<(Proposal, bool)> {
        let mut proposal = match chain.right {
            Charset::UTF_8 => self.with_losses(line, chain.page()),
            _ => legacy::propose(line, chain),
        };
        proposal.changes().next()?;
        if chain == Chain::CONTROLS {
            return Some((gain::of_controls(proposal, line, &mut self.scorer), true));
        } else if !chain.is_legacy() {
            return Some((self.weighed_utf8(&proposal, line), true));
        }
        let languages = search::languages_of(chain.right);
        let language = gain::of_legacy(&mut proposal, line, languages, &mut self.scorer);
        self.repaired_language = language.unwrap_or(self.repaired_language);
        Some((proposal, language.is_some()))
    }
}
