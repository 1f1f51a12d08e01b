//! How much better a line reads under a proposal.
//!
//! Sound text is not all language. Formulas, faces and tables of characters cost as much in the
//! model as mojibake does, so a word as it stands may also be taken for such signs, if that is
//! cheaper. A repair then has to give something likelier than signs.

use super::{
    chain::Chain,
    characters::{Character, LATIN, LanguageSet, languages, likely_languages},
    code_pages::ISO_8859_1,
    legacy,
    proposal::{Piece, Proposal},
    scorer::{Scorer, length},
    utf8,
};
use crate::model::{self, Cost, NAT};
use std::ops::Range;

/// What a word of signs costs: to start, in a line that is otherwise language; for each later such
/// word; and for each character, as one of a code page's 128, or of some thousands.
const FIRST_SIGNS: Cost = 8 * NAT;
const MORE_SIGNS: Cost = 3 * NAT;
const SIGN: Cost = 55;
const IDEOGRAPH: Cost = 9 * NAT;
/// Signs seldom touch a word.
const SIGNS_IN_WORD: Cost = 5 * NAT;
/// A single character may be a sign too, as a Greek letter is in a name. It costs this more.
const AS_SIGN: Cost = 6 * NAT;
/// A result that is no language may be an inner layer of mojibake, at this cost for each character.
const INNER_SIGN: Cost = 8 * NAT;
/// One character from a rarer code page, with no word around it, is weak evidence.
const LONE_CHARACTER: Cost = 4 * NAT;
/// The words of a legacy repair cost at most this for each letter. Prose stays under 3.5 nats, and
/// random letters are over 6.
const PLAUSIBLE: Cost = 42;
/// A line may be in a language that the model lacks. That costs this, and this for each letter:
/// more than a line of a language that it has, and less than one that only resembles it.
const UNKNOWN_LANGUAGE: Cost = 8 * NAT;
const UNKNOWN_LETTER: Cost = 31;
/// No language has a run of accented letters, or changes script in mid-word.
const UNNATURAL_LETTER: Cost = 4 * NAT;
/// A word with an underscore is a name in code, and often abbreviated past recognition.
const IDENTIFIER: Cost = 10 * NAT;
/// Small Latin letters that become other Latin letters may just be a dialect's own spelling.
const RESPELLING: Cost = 9 * NAT;
/// One word that stays counts for no more than this, as it may be a name or code.
const KEPT_WORD: Cost = 3 * NAT;
/// What the characters of a table or an alphabet cost: the first, the next in order, any other.
const LISTED_FIRST: Cost = 10 * NAT;
const LISTED_NEXT: Cost = 2 * NAT;
const LISTED_OTHER: Cost = 7 * NAT;

/// `home` are the line's languages, if they have been worked out.
pub(super) fn of_utf8(
    mut proposal: Proposal,
    line: &str,
    home: LanguageSet,
    scorer: &mut Scorer,
) -> Proposal {
    let unexplained = proposal.pieces.iter().filter(|piece| piece.result.is_none());
    let is_signs =
        unexplained.take(4).any(|piece| scorer.is_odd(&line[piece.source.clone()], &mut 0));
    let (mut start, chain) = (FIRST_SIGNS, proposal.chain);
    proposal.weigh(line, |before, after| {
        let rivals = Scorer::rivals(before, after);
        let ascii: String = before.chars().map(|c| if c.is_ascii() { c } else { ' ' }).collect();
        let letters = if ascii.trim().is_empty() { 0 } else { scorer.cost(&ascii, home, rivals) };
        let is_in_word = before.bytes().filter(u8::is_ascii_lowercase).count() >= 2;
        let rest = letters
            + if is_signs {
                0
            } else {
                std::mem::replace(&mut start, MORE_SIGNS) + Cost::from(is_in_word) * SIGNS_IN_WORD
            };
        let as_signs = |text: &str, sign: Cost| {
            let cost = |c| if ('\u{2E80}'..'\u{FF00}').contains(&c) { IDEOGRAPH } else { sign };
            rest + text.chars().filter(|c| !c.is_ascii()).map(cost).sum::<Cost>()
        };
        let mut new_cost = scorer.cost(after, home, rivals);
        if after.chars().all(|c| c.is_ascii() || Character::of(c).roles.present != 0) {
            new_cost = new_cost.min(as_signs(after, INNER_SIGN) + MORE_SIGNS);
        }
        let mut results = after.chars().filter(|c| !c.is_ascii());
        if let (Some(only), None, 0..=ISO_8859_1) = (results.next(), results.next(), chain.wrong) {
            new_cost = new_cost.min(letters + AS_SIGN + Character::of(only).cost);
        }
        if let Some(inner) = innermost(after, chain) {
            new_cost =
                new_cost.min(MORE_SIGNS + scorer.cost(&inner, 0, Scorer::rivals(&inner, "")));
        }
        scorer.cost(before, home, rivals).min(as_signs(before, SIGN)) - new_cost
    });
    if chain.wrong > ISO_8859_1 && is_one_character(&proposal) {
        proposal.gain -= LONE_CHARACTER;
    }
    proposal
}

/// A word without the further layers that this chain or the commonest would undo, if it has any.
fn innermost(word: &str, chain: Chain) -> Option<String> {
    let undo = |word: &str| {
        let mut inner = [chain, Chain::WESTERN_UTF8].into_iter().filter(|_| !word.is_ascii());
        inner
            .find_map(|chain| utf8::propose_whole(word, chain.page()))
            .map(|inner| inner.line(word))
    };
    std::iter::successors(undo(word), |word| undo(word)).take(3).last()
}

/// Whether all that a proposal gives is one character, once or more, that is in no word.
fn is_one_character(proposal: &Proposal) -> bool {
    let mut characters = proposal.changes().flat_map(|change| change.1.chars());
    let Some(first) =
        proposal.changes().flat_map(|change| change.1.chars()).find(|c| !c.is_ascii())
    else {
        return false;
    };
    // A common sign of three bytes is no chance, nor is any of four.
    (first < '\u{800}' || (first < '\u{FB00}' && Character::of(first).cost > 9 * NAT))
        && characters.all(|c| c == first || (c.is_ascii() && !first.is_alphabetic()))
}

pub(super) fn of_controls(mut proposal: Proposal, line: &str, scorer: &mut Scorer) -> Proposal {
    proposal.weigh(line, |before, after| {
        let rivals = Scorer::rivals(before, after);
        scorer.cost(before, 0, rivals) - scorer.cost(after, 0, rivals)
    });
    proposal
}

/// Weighs a line in its best language as it is, against the best of `candidates` as proposed.
/// Gives that one, if the result reads as it.
pub(super) fn of_legacy(
    proposal: &mut Proposal,
    line: &str,
    candidates: LanguageSet,
    scorer: &mut Scorer,
) -> Option<LanguageSet> {
    let likely = Some(likely_languages(&proposal.text) & candidates).filter(|&set| set != 0);
    let new_language = Scorer::language(&proposal.line(line), likely.unwrap_or(candidates));
    let language = Scorer::language(line, *LATIN | likely_languages(line));
    proposal.weigh(line, |before, after| {
        let cost = scorer.cost(before, language, Scorer::rivals(before, ""));
        cost.min(listing_cost(before)) - scorer.cost(after, new_language, 0)
    });
    if new_language != language && new_language & *LATIN != 0 {
        // The words that stay have a say in which language this is.
        let kept = model::words(line).filter(|word| word.is_ascii()).take(32);
        let lead = |word| scorer.cost(word, language, 0) - scorer.cost(word, new_language, 0);
        proposal.gain += kept.map(lead).sum::<Cost>().min(0);
    }
    let (mut excess, mut over_unknown, mut seen) = (0, UNKNOWN_LANGUAGE, Vec::new());
    for (piece, word) in proposal.changes().take(32) {
        if !seen.contains(&word) {
            let cost = scorer.cost(word, new_language, 0);
            excess += cost - PLAUSIBLE * length(word);
            over_unknown += unknown_language_cost(&line[piece.source.clone()], scorer) - cost;
            seen.push(word);
        }
    }
    if new_language & *LATIN != 0 || likely_languages(line) & new_language != 0 {
        let is_changed = |word: &&str| {
            proposal.changes().take(32).any(|change| line[change.0.source.clone()].contains(word))
        };
        for word in model::words(line).take(32).filter(|word| !is_changed(word)) {
            let lead = unknown_language_cost(word, scorer) - scorer.cost(word, new_language, 0);
            over_unknown += lead.clamp(-KEPT_WORD, KEPT_WORD);
        }
    }
    let priors = languages(new_language).map(|(_, language)| {
        let encodings = language.encodings.iter().filter(|pair| pair.0 == proposal.chain.right);
        language.prior / 2 + encodings.map(|pair| pair.1).sum::<Cost>()
    });
    proposal.gain = proposal.gain.min(over_unknown) - priors.sum::<Cost>();
    proposal.gain -= doubt(proposal, line, new_language);
    let is_lower = |c: char| !c.is_ascii() && c.is_lowercase();
    let takes_letters = |(piece, word): (&Piece, &str)| {
        line[piece.source.clone()].contains(is_lower)
            && word.chars().all(|c| c.is_ascii() || !c.is_alphabetic())
    };
    (excess <= 0 && !proposal.changes().all(takes_letters)).then_some(new_language)
}

/// What speaks for a line as it stands, and the model cannot see.
fn doubt(proposal: &Proposal, line: &str, new_language: LanguageSet) -> Cost {
    let sources = || proposal.changes().take(32).map(|change| change.0.source.clone());
    let is_in_name = |source: &Range<usize>| {
        line[..source.start].ends_with('_')
            || line[source.end..].starts_with('_')
            || line[source.clone()].contains('_')
    };
    let is_spelt = |word: &str| {
        let mut letters = word.chars().filter(|c| !c.is_ascii());
        letters.all(char::is_lowercase) && word.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let is_respelt = new_language & *LATIN != 0 && sources().all(|source| is_spelt(&line[source]));
    sources().filter(is_in_name).count() as Cost * IDENTIFIER + Cost::from(is_respelt) * RESPELLING
}

fn unknown_language_cost(word: &str, scorer: &mut Scorer) -> Cost {
    let (mut cost, mut accented) = (scorer.case_and_symbols(word) + UNKNOWN_LETTER, 0);
    for character in word.chars() {
        accented = if ('\u{80}'..'\u{250}').contains(&character) { accented + 1 } else { 0 };
        cost += match character {
            _ if !character.is_ascii() && !Character::of(character).is_letter => 0,
            // The model has the languages of these scripts.
            '\u{2E80}'.. => 4 * UNKNOWN_LETTER,
            _ if accented > 2 => UNKNOWN_LETTER + UNNATURAL_LETTER,
            _ => UNKNOWN_LETTER,
        };
    }
    cost + Cost::from(legacy::mixes_scripts(word)) * 2 * UNNATURAL_LETTER
}

/// The cost of a word as a row of a table of characters, a pattern of them, or a frame's edge.
pub(super) fn listing_cost(word: &str) -> Cost {
    let is_ruled = |rule, other| matches!((rule, other), ('─' | '═', '\u{2500}'..='\u{257F}'));
    let (mut cost, mut last) = (LISTED_FIRST - LISTED_OTHER, ['\0'; 2]);
    for next in word.chars() {
        cost += match next {
            _ if (last[1] as u32).abs_diff(next as u32) <= 1 || last[0] == next => LISTED_NEXT,
            _ if is_ruled(last[1], next) || is_ruled(next, last[1]) => LISTED_NEXT,
            ..'\u{2E80}' => LISTED_OTHER,
            _ => 2 * LISTED_OTHER,
        };
        last = [last[1], next];
    }
    cost
}
