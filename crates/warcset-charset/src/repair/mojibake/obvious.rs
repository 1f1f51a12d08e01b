//! Lines whose characters alone leave no doubt. Most are such, and the trigrams are slow.

use super::{
    chain::Chain,
    characters::{COMMON_LATIN, Character, LATIN, LanguageSet},
    code_pages::{CodePage, DOUBLE_BYTE, members},
    legacy,
    proposal::Proposal,
    survey::Survey,
    utf8,
    wins::Wins,
};
use crate::{
    Charset,
    model::{Cost, NAT},
};

/// A repair gives characters this much commoner in all, and this much more so than any other.
const GAIN: Cost = 24 * NAT;
const LEAD: Cost = 6 * NAT;

/// What a text's non-ASCII characters cost out of context, and the languages that write them all.
fn characters(text: &str) -> (Cost, LanguageSet) {
    let known = text.chars().filter(|c| !c.is_ascii()).map(Character::of);
    known.fold((0, !0), |(cost, set), known| (cost + known.cost, set & known.languages))
}

/// A line that is all UTF-8 in one code page, with the chains of those that agree with it.
pub(super) fn utf8(line: &str, survey: &Survey) -> Option<(Proposal, Vec<Chain>)> {
    let double_byte = DOUBLE_BYTE.iter().fold(0, |set, page| set | 1 << page.index);
    let pages = survey.utf8_in & (survey.whole_in | double_byte);
    if pages == 0 {
        return None;
    }
    let roles: Vec<_> =
        line.chars().filter(|c| !c.is_ascii()).map(|c| (c, Character::of(c).roles)).collect();
    let agree = |one: &CodePage, other: &CodePage| {
        roles
            .iter()
            .all(|&(character, roles)| one.code(character, roles) == other.code(character, roles))
    };
    let mut groups: Vec<(Proposal, Vec<Chain>, LanguageSet)> = Vec::new();
    for page in members(pages) {
        if let Some(group) = groups.iter_mut().find(|group| agree(group.0.chain.page(), page)) {
            group.1.push(Chain { wrong: page.index, right: Charset::UTF_8 });
        } else if let Some(mut proposal) = utf8::propose_whole(line, page) {
            let (cost, languages) = characters(&proposal.text);
            proposal.gain = survey.cost - cost;
            groups.push((proposal, Vec::new(), languages));
        }
    }
    groups.sort_by_key(|group| group.0.chain.prior() - group.0.gain);
    let mut groups = groups.into_iter();
    let (best, twins, languages) = groups.next()?;
    let mut results = best.text.chars().filter(|c| !c.is_ascii());
    let first = results.next()?;
    let is_western = best.chain == Chain::WESTERN_UTF8;
    let is_obvious = best.gain >= GAIN + 4 * best.chain.page().prior
        && results.any(|other| other != first)
        && (is_western
            || (languages != 0 && survey.languages & languages == 0 || best.gain > 4 * GAIN))
        && groups.all(|rival| rival.0.gain + LEAD <= best.gain || (rival.2 == 0 && languages != 0));
    is_obvious.then_some((best, twins))
}

/// A chain that has taken line after line takes the next, if that holds no surprise. `language` is
/// that of its last legacy repair.
pub(super) fn in_streak(line: &str, wins: &Wins, language: LanguageSet) -> Option<Proposal> {
    let chain = wins.long_streak()?;
    if chain.right == Charset::UTF_8 {
        let proposal = utf8::propose_whole(line, chain.page())?;
        let is_long = chain == Chain::WESTERN_UTF8 && proposal.pieces.len() > 2;
        return (is_long || wins.expects(&proposal)).then_some(proposal);
    }
    // As it stands, it may be sound in another language.
    if !chain.is_legacy() || characters(line).1 & (*COMMON_LATIN | !*LATIN) != 0 {
        return None;
    }
    let proposal = legacy::propose(line, chain);
    let is_expected = proposal.is_whole()
        && !proposal.pieces.is_empty()
        && (wins.expects(&proposal) || characters(&proposal.text).1 & language & !*LATIN != 0)
        && !proposal.changes().any(|change| legacy::mixes_scripts(change.1));
    is_expected.then_some(proposal)
}
