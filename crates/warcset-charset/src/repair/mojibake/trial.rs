//! Whether a document went through a chain. A bounded sample of it decides.

use super::{
    Scope,
    characters::{Character, LATIN, LanguageSet, languages, likely_languages},
    document::Document,
    gain::{Scales, without_repeats},
    nominees::Nominee,
    path::{self, Step},
    proposal::{Piece, Proposal, non_ascii_words},
    scorer::{Scorer, length},
    search,
    seen::{Seen, is_about_encodings},
    weights::Weight,
    witnesses::Witnesses,
};
use crate::{
    model::{self, Cost, NAT},
    repair::{prose::Format, unescaped::Unescaped},
};
use std::collections::{BTreeSet, HashSet};

/// The sample has this many bytes of the lines that suggest the chain, with so many neighbours on
/// either side, and as many bytes of lines from all over the document.
const SAMPLE: usize = 6 << 10;
const NEIGHBOURS: usize = 2;
/// So many words around the broken ones have a say in their language.
const CONTEXT_WORDS: usize = 48;
/// A script is repaired only as a whole: if at most one non-ASCII word in so many stays. One that
/// has both forms of a word is likely to be repairing mojibake itself.
const WORDS_FOR_A_SOUND_ONE: u32 = 20;

pub(super) struct Trial {
    pub scales: Scales,
    pub witnesses: Witnesses,
    /// How much likelier the document is if it went through the chain.
    evidence: Cost,
    /// The same, against the model's own languages alone. It tells proven chains apart.
    pub rank: Cost,
}

struct Line<'a> {
    index: usize,
    source: Unescaped<'a>,
    proposal: Proposal,
}

/// A word of the sample that the chain would not leave as it is.
struct Word<'a> {
    line: &'a Line<'a>,
    piece: &'a Piece,
    before: &'a str,
    after: Option<&'a str>,
}

impl Trial {
    pub fn is_proven(&self) -> bool {
        self.confidence() >= Weight::LeastConfidence.value()
    }

    pub fn confidence(&self) -> f32 {
        1.0 / (1.0 + (-self.evidence as f32 / Weight::Temperature.cost() as f32).exp())
    }

    /// `None` if the chain has no case.
    pub fn of(document: &Document, nominee: &Nominee, scope: Scope) -> Option<Self> {
        let mut scales = scales(document, nominee)?;
        let read = |index| {
            let source = document.line(index);
            let (chain, language) = (nominee.chain, scales.new_home);
            let proposal = document.propose(&source, chain, language, &mut scales.scorer);
            Line { index, source, proposal }
        };
        let lines: Vec<Line> = sample(document, &nominee.lines).into_iter().map(read).collect();
        let words: Vec<Word> = lines.iter().flat_map(Line::words).collect();
        let mut witnesses = Witnesses::default();
        for word in &words {
            let gain = word.after.map(|after| scales.gain(word.before, after) - word.piece.penalty);
            witnesses.add(word.before, gain);
        }
        lines.iter().flat_map(Line::kept).for_each(|word| witnesses.add_kept(word));
        let is_whole_script = witnesses.are_broken_but_one_in(WORDS_FOR_A_SOUND_ONE);
        if document.format == Format::Script && scope.page().is_none() && !is_whole_script {
            return None;
        }

        let (broken, gain) = best_path(document, &lines, &words, &mut scales, &witnesses);
        let prior = match scope.page() {
            Some(_) => Weight::OtherEncoding.cost(),
            None => nominee.chain.prior(scales.home),
        } + novelty(&broken, &scales, &witnesses)
            + Cost::from(scope.page().is_none() && are_examples(&broken, document))
                * Weight::Example.cost();
        let over_unknown = over_unknown_language(&broken, &mut scales)?;
        let (evidence, rank) = (gain.min(over_unknown) - prior, gain - prior);
        Some(Self { scales, witnesses, evidence, rank })
    }
}

impl Word<'_> {
    /// The characters on either side.
    fn ends(&self) -> [char; 2] {
        let (text, source) = (&self.line.source.text, &self.piece.source);
        [text[..source.start].chars().next_back(), text[source.end..].chars().next()]
            .map(|end| end.unwrap_or(' '))
    }
}

impl<'a> Line<'a> {
    fn words(&'a self) -> impl Iterator<Item = Word<'a>> {
        self.proposal.pieces.iter().map(move |piece| Word {
            line: self,
            piece,
            before: &self.source.text[piece.source.clone()],
            after: piece.result.clone().map(|result| &self.proposal.text[result]),
        })
    }

    /// Its non-ASCII words that are the same either way.
    fn kept(&self) -> impl Iterator<Item = &str> {
        let words = non_ascii_words(&self.source.text).filter(|word| !self.is_changed(word.start));
        words.map(|word| &self.source.text[word])
    }

    fn is_changed(&self, at: usize) -> bool {
        let pieces = &self.proposal.pieces;
        let next = pieces.get(pieces.partition_point(|piece| piece.source.end <= at));
        next.is_some_and(|piece| piece.source.start <= at)
    }
}

/// The lines to read, in order.
fn sample(document: &Document, suspects: &[usize]) -> BTreeSet<usize> {
    let (count, mut lines) = (document.lines.len(), BTreeSet::new());
    let mut take = |candidates: &mut dyn Iterator<Item = usize>| {
        let mut bytes = 0;
        for at in candidates {
            bytes += if lines.insert(at) { document.lines[at].range.len() } else { 0 };
            if bytes >= SAMPLE {
                break;
            }
        }
    };
    let around = |&at: &usize| {
        std::iter::once(at).chain(at.saturating_sub(NEIGHBOURS)..count.min(at + NEIGHBOURS + 1))
    };
    take(&mut suspects.iter().flat_map(around));
    // Blocks of lines, as damage shows in its neighbours.
    let (block, step) = (2 * NEIGHBOURS + 1, count.div_ceil(16).max(1));
    let starts = (0..step).step_by(block).flat_map(|first| (first..count).step_by(step));
    take(&mut starts.flat_map(|start| start..count.min(start + block)));
    lines
}

/// Scales that know the document's languages, before and after the chain.
fn scales(document: &Document, nominee: &Nominee) -> Option<Scales> {
    let (chain, mut scorer) = (nominee.chain, Scorer::default());
    let (mut before, mut after) = (String::new(), String::new());
    for &at in nominee.lines.iter().take(CONTEXT_WORDS) {
        let line = document.line(at);
        let proposal = document.propose(&line, chain, nominee.context, &mut scorer);
        for (piece, word) in proposal.changes().take(CONTEXT_WORDS / 4) {
            if !after.contains(word) && after.len() < SAMPLE / 16 {
                before.extend([&line.text[piece.source.clone()], " "]);
                after.extend([word, " "]);
            }
        }
    }
    let mut all = String::new();
    for at in (0..document.lines.len()).step_by(document.lines.len().div_ceil(12).max(1)) {
        let line = document.line(at).text;
        for word in non_ascii_words(&line).take(2).map(|word| &line[word]) {
            all.extend([&word[..word.floor_char_boundary(24)], " "]);
        }
    }
    let best = |text: &str| Scorer::language(text, Scorer::rivals(text, ""));
    let home = nominee.context | best(&all) | best(&before);
    let possible = if chain.is_legacy() { search::languages_of(chain.right) } else { !0 };
    let likely = Some(likely_languages(&after) & possible).filter(|&set| set != 0);
    let candidates = likely.unwrap_or(possible & *LATIN | possible & home);
    let candidates = if candidates == 0 { possible } else { candidates };
    // Where the ASCII words name a language that writes these letters, the few results do not.
    let named = Some(candidates & nominee.context).filter(|&set| set != 0);
    let new_home = Scorer::language(&after, named.unwrap_or(candidates)) | (home & possible);
    (!after.is_empty()).then(|| Scales {
        scorer,
        chain,
        home,
        new_home,
        remembered: <_>::default(),
    })
}

/// The broken words, and what they gain together.
fn best_path<'a>(
    document: &Document,
    lines: &[Line],
    words: &'a [Word<'a>],
    scales: &mut Scales,
    witnesses: &Witnesses,
) -> (Vec<&'a Word<'a>>, Cost) {
    // The more lines there are, the more chances a chain has to fit one.
    // Under UTF-8 the words would be signs, of which a long document without others is as short.
    let ends = if scales.chain.is_legacy() { 2.0 } else { 4.0 };
    let chances = ((1 + document.lines.len()) as f32).ln() * NAT as f32 / ends;
    let between_lines = Weight::Stretch.cost() + chances as Cost;
    let in_line = if scales.chain.is_legacy() { Weight::LegacyMidLine } else { Weight::MidLine };
    let unread = || Step { gain: None, switch: between_lines };
    let (mut steps, mut owners, mut seen) = (Vec::new(), Vec::new(), Seen::default());
    let (mut words, mut next_line) = (words.iter().peekable(), 0);
    for line in lines {
        if std::mem::replace(&mut next_line, line.index + 1) != line.index {
            steps.push(unread());
            owners.push(None);
        }
        let mut switch = between_lines;
        while let Some(word) = words.next_if(|word| word.line.index == line.index) {
            let gain = word.after.map(|after| {
                let odds = witnesses.odds_of(word.before, after).min(0);
                let gain = scales.gain(word.before, after) - word.piece.penalty + odds;
                gain.min(seen.most_evidence([word.before, after], word.ends(), scales))
            });
            steps.push(Step { gain, switch });
            if seen.continues_list(word.before) {
                for step in steps.iter_mut().rev().take(2) {
                    step.gain = step.gain.min(Some(-Weight::NextSign.cost()));
                }
            }
            owners.push(Some(word));
            switch = between_lines + in_line.cost();
        }
    }
    steps.extend((next_line < document.lines.len()).then(unread));
    let (path, gain) = path::best(&steps);
    let broken =
        owners.into_iter().zip(path).filter_map(|(word, is_broken)| word.filter(|_| is_broken));
    (broken.collect(), gain.min(model::UNLIMITED.into()) as Cost)
}

/// Whether the words are few, and all stand where the text speaks of encodings.
fn are_examples(broken: &[&Word], document: &Document) -> bool {
    let is_example = |word: &&Word| {
        is_about_encodings(document.text, word.line.source.in_document(word.piece.source.clone()))
    };
    broken.len() <= CONTEXT_WORDS / 4 && broken.iter().all(is_example)
}

/// What else must be so for the words to be broken: a language or a script that the document does
/// not show, or the loss of bytes from every one of them.
fn novelty(broken: &[&Word], scales: &Scales, witnesses: &Witnesses) -> Cost {
    let results = || broken.iter().filter_map(|word| word.after).flat_map(str::chars);
    let letters = results().filter(|c| !c.is_ascii()).map(Character::of).filter(|c| c.is_letter);
    let (all, new) = letters.fold((0, 0), |(all, new), letter| {
        (all + 1, new + u32::from(letter.languages & (witnesses.languages | *LATIN) == 0))
    });
    // One letter of UTF-8 has been weighed as a sign, which needs no language.
    let is_language = all > u32::from(!scales.chain.is_legacy());
    let script = match (is_language && 2 * new > all, witnesses.languages) {
        (false, _) => 0,
        (true, 0) if scales.new_home & !scales.home == 0 => 0,
        (true, 0) => Weight::NewScript.cost() / 2,
        (true, _) => Weight::NewScript.cost(),
    };
    let language = languages(if is_language { scales.new_home & !scales.home } else { 0 })
        .map(|(_, language)| Weight::OtherLanguage.cost() + language.prior / 2);
    let encoding = languages(scales.new_home).filter_map(|(_, language)| {
        language.encodings.iter().find(|pair| pair.0 == scales.chain.right).map(|pair| pair.1 / 2)
    });
    let has_lost_all = broken.iter().all(|word| word.piece.has_lost_bytes);
    script.max(language.sum())
        + encoding.min().unwrap_or(0)
        + Cost::from(has_lost_all && !scales.chain.page().is_utf8()) * Weight::OnlyLostBytes.cost()
}

/// The model lacks most languages, and they resemble the ones that it has in another code page. So
/// the broken lines must also read better than as such a language. `None` if they read as none.
fn over_unknown_language(broken: &[&Word], scales: &mut Scales) -> Option<Cost> {
    let (mut gain, mut excess, mut seen) = (Weight::UnknownLanguage.cost(), 0, HashSet::new());
    for word in broken.iter().filter(|word| seen.insert(without_repeats(word.before))) {
        let (before, after) = (without_repeats(word.before), without_repeats(word.after?));
        let mut cost = scales.result_cost(&after);
        excess += cost - Weight::Plausible.cost() * length(&after);
        if !scales.chain.is_legacy() {
            cost = cost.min(scales.unknown_language_cost(&after));
        }
        gain = gain.saturating_add(scales.unknown_language_cost(&before) - cost);
    }
    // The words that stay in those lines have a say in which language this is.
    let mut lines: Vec<&Line> = broken.iter().map(|word| word.line).collect();
    lines.dedup_by_key(|line| line.index);
    let kept = lines.iter().flat_map(|line| {
        let text = &*line.source.text;
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        model::words(text).filter(move |word| !line.is_changed(start(word)))
    });
    let (most, new_home): (_, LanguageSet) = (Weight::KeptWord.cost(), scales.new_home);
    let is_respelt =
        broken.iter().any(|word| word.before.contains(|c: char| c.is_ascii_alphabetic()));
    for word in kept.take(if is_respelt && scales.chain.is_legacy() { CONTEXT_WORDS } else { 0 }) {
        let lead = scales.unknown_language_cost(word) - scales.scorer.cost(word, new_home, 0);
        gain += lead.clamp(-most, most);
    }
    (!broken.is_empty() && (excess <= 0 || !scales.chain.is_legacy())).then_some(gain)
}
