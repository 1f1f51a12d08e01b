//! One look at all of a document, for the chains that are worth a trial.

use super::{
    Scope,
    chain::Chain,
    characters::LanguageSet,
    code_pages::{CODE_PAGES, CodePageSet, members},
    context::Context,
    document::Document,
    proposal::non_ascii_words,
    scorer::Scorer,
    search,
    soundness::{ODD_SAMPLE, Soundness},
    strangers::Strangers,
    survey::Survey,
};
use crate::{Charset, model::Cost, repair::undecoded};
use std::{cmp::Reverse, collections::BTreeMap};

/// So many chains of each kind go to trial.
const MOST_UTF8: usize = 4;
const MOST_LEGACY: usize = 5;
/// The search for legacy chains is dear. It is made for the odd words of so many blocks of
/// characters, and in each for so many lines from all over the document, and as many of the oddest.
const MOST_BLOCKS: usize = 6;
const SEARCHES_EACH: usize = 4;
/// The context starts with a line from each of so many parts of the document.
const PARTS: usize = 12;
/// A trial reads no more lines than this.
const MOST_LINES: usize = 128;

pub(super) struct Nominee {
    pub chain: Chain,
    /// The first lines that suggest it, in order.
    pub lines: Vec<usize>,
    /// The languages of the document's ASCII letters.
    pub context: LanguageSet,
}

/// What the lines show, each by itself.
#[derive(Default)]
struct Tally {
    /// For each code page, the characters that may be UTF-8 in it, and their lines.
    as_utf8: Vec<(Cost, Vec<usize>)>,
    with_controls: Vec<usize>,
    /// The lines that have words of no language, with how many bytes of them, by the block of their
    /// first character. A page's verse or drawings must not hide its one broken line.
    odd: BTreeMap<u32, Vec<(usize, usize)>>,
    strangers: Strangers,
    context: Context,
}

pub(super) fn of(document: &Document, scope: Scope) -> Vec<Nominee> {
    let mut scorer = Scorer::default();
    let Tally { as_utf8, with_controls, odd, strangers, context } =
        Tally::of(document, scope, &mut scorer);
    let context = context.languages();
    let nominee = |chain, lines| Nominee { chain, lines, context };

    let mut pages = Vec::from_iter(as_utf8.into_iter().enumerate().filter(|page| page.1.0 > 0));
    pages.sort_by_key(|(index, (votes, _))| (-votes, CODE_PAGES[*index].prior));
    // The commonest is always heard, as the others' votes may be chance.
    let pages =
        pages.into_iter().enumerate().filter(|(rank, page)| *rank < MOST_UTF8 || page.0 == 0);
    let as_chain =
        |(_, (wrong, (_, lines)))| nominee(Chain { wrong, right: Charset::UTF_8 }, lines);
    let mut nominees: Vec<Nominee> = pages.map(as_chain).collect();
    nominees.extend((!with_controls.is_empty()).then(|| nominee(Chain::CONTROLS, with_controls)));

    let (mut legacy, mut blocks) = (Votes::new(), Vec::from_iter(odd.into_values()));
    blocks.sort_by_key(|lines| Reverse(lines.iter().map(|line| line.1).max()));
    for mut lines in blocks.into_iter().take(MOST_BLOCKS) {
        let spread = lines.iter().step_by(lines.len().div_ceil(SEARCHES_EACH));
        let mut chosen = Vec::from_iter(spread.map(|line| line.0));
        lines.sort_by_key(|line| Reverse(line.1));
        chosen.extend(lines.iter().take(SEARCHES_EACH).map(|line| line.0));
        search_lines(document, &chosen, scope, &mut scorer, &mut legacy);
    }
    for (chain, gain, characters) in strangers.chains(context, scope.page(), &mut scorer) {
        let lines = 0..document.lines.len();
        let lines = lines.filter(|&at| document.line(at).text.contains(&characters[..]));
        add(&mut legacy, chain, gain, lines.take(MOST_LINES));
    }
    legacy.sort_by_key(|entry| -entry.1);
    nominees.extend(legacy.into_iter().take(MOST_LEGACY).map(|(chain, _, mut lines)| {
        lines.sort_unstable();
        lines.dedup();
        nominee(chain, lines)
    }));
    nominees.retain(|nominee| scope.allows(nominee.chain));
    nominees
}

impl Tally {
    fn of(document: &Document, scope: Scope, scorer: &mut Scorer) -> Self {
        let mut tally = Self::default();
        tally.as_utf8.resize(CODE_PAGES.len(), (0, Vec::new()));
        let mut soundness = Soundness::default();
        let note =
            |lines: &mut Vec<usize>, at| lines.extend((lines.len() < MOST_LINES).then_some(at));
        for at in 0..document.lines.len() {
            let line = &*document.line(at).text;
            let survey = Survey::of(line);
            let has_rejected =
                scope.page().is_some() && line.contains(|c| undecoded::byte(c).is_some());
            let pages = match scope.page() {
                Some(page) if has_rejected || has_utf8_word(line, page) => 1 << page.index,
                Some(_) => 0 as CodePageSet,
                None => survey.utf8_in,
            };
            for page in members(pages) {
                let (votes, lines) = &mut tally.as_utf8[page.index];
                let is_whole = page.is_double_byte() || survey.whole_in >> page.index & 1 != 0;
                *votes = votes.saturating_add(survey.count * (1 + Cost::from(is_whole)));
                note(lines, at);
            }
            if scope == Scope::Utf8 {
                continue;
            } else if survey.has_control {
                note(&mut tally.with_controls, at);
            }
            let odd = match scope.page() {
                Some(_) => rejected_words(line),
                None => soundness.odd_words(line, &survey, scorer),
            };
            if let Some(first) = odd.first().and_then(|word| word.chars().find(|c| !c.is_ascii())) {
                let bytes = odd.iter().map(|word| word.len()).sum();
                tally.odd.entry(u32::from(first) >> 8).or_default().push((at, bytes));
            }
            tally.strangers.add(line);
        }
        if !tally.strangers.is_empty()
            || !tally.odd.is_empty()
            || tally.as_utf8.iter().any(|page| page.0 > 0)
        {
            // Lines from all over it, as a page's first ones are often its template's.
            let step = document.lines.len().div_ceil(PARTS).max(1);
            let spread = (0..step).flat_map(|first| (first..document.lines.len()).step_by(step));
            for at in spread.take(MOST_LINES) {
                let line = document.line(at).text;
                tally.context.add(&line[..line.floor_char_boundary(ODD_SAMPLE)]);
                if tally.context.is_full() {
                    break;
                }
            }
            if tally.context.is_thin() {
                tally.context.add(&document.plain);
            }
        }
        if scope.page().is_some() {
            tally.strangers = Strangers::default();
        }
        tally
    }
}

/// Whether a part of a line is UTF-8 in the decoder's own code page.
fn has_utf8_word(line: &str, page: &super::code_pages::CodePage) -> bool {
    let mut bytes = Vec::new();
    !page.is_utf8()
        && non_ascii_words(line).any(|word| {
            bytes.clear();
            super::legacy::encode(&line[word], page, &mut bytes).is_some()
                && super::suspicion::has_utf8_stretch(&bytes, page.charset)
        })
}

type Votes = Vec<(Chain, Cost, Vec<usize>)>;

fn add(votes: &mut Votes, chain: Chain, gain: Cost, lines: impl IntoIterator<Item = usize>) {
    let at = votes.iter().position(|entry| entry.0 == chain).unwrap_or_else(|| {
        votes.push((chain, 0, Vec::new()));
        votes.len() - 1
    });
    votes[at].1 += gain;
    votes[at].2.extend(lines);
}

/// The chains that make language of some odd lines, or of the short ones together.
fn search_lines(
    document: &Document,
    odd: &[usize],
    scope: Scope,
    scorer: &mut Scorer,
    votes: &mut Votes,
) {
    let (mut pool, mut pooled) = (Vec::<String>::new(), Vec::new());
    let mut searched: Vec<String> = Vec::new();
    for &at in odd {
        let line = &*document.line(at).text;
        let words = match scope.page() {
            Some(_) => rejected_words(line),
            None => Soundness::default().odd_words(line, &Survey::of(line), scorer),
        };
        if words.is_empty() || searched.contains(&words.concat()) {
            continue;
        }
        searched.push(words.concat());
        for (chain, gain) in search::chains(&words, scope.page(), scorer) {
            add(votes, chain, gain, [at]);
        }
        if pool.iter().map(String::len).sum::<usize>() + words.concat().len() <= ODD_SAMPLE {
            pool.extend(words.into_iter().map(String::from));
            pooled.push(at);
        }
    }
    if pooled.len() > 1 {
        let words = Vec::from_iter(pool.iter().map(String::as_str));
        for (chain, gain) in search::chains(&words, scope.page(), scorer) {
            add(votes, chain, gain, pooled.iter().copied());
        }
    }
}

/// The first few words of a line that have bytes which the decoder rejected.
fn rejected_words(line: &str) -> Vec<&str> {
    let mut room = 2 * ODD_SAMPLE;
    let words = non_ascii_words(line).map(|word| &line[word]);
    let words = words.filter(|word| word.contains(|c| undecoded::byte(c).is_some()));
    let cut = |word: &'_ str| {
        let length = word.floor_char_boundary(room);
        room -= length;
        length
    };
    let lengths: Vec<usize> = words.clone().map(cut).take_while(|&length| length > 0).collect();
    words.zip(lengths).map(|(word, length)| &word[..length]).collect()
}
