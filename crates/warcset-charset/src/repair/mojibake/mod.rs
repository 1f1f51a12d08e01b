//! Mojibake: text that was read in the wrong encoding, and saved so.
//!
//! Each line gets proposals, one for each chain of steps that could have broken it. The language
//! model weighs them word by word, and the best is taken if its gain beats the chain's prior. A
//! chain that wins lowers its own prior for the rest of the document.

mod characters;
mod code_pages;
mod judge;
mod legacy;
mod lost;
mod proposal;
mod scorer;
mod search;
mod survey;
mod utf8;

use super::{Edit, Step, UNESCAPE, Unescaped, prose, suspicion::Suspicion};
use crate::{Kind, model::NAT};
use judge::Judge;
use proposal::{Chain, Proposal, non_ascii_words};
use std::{
    collections::HashMap,
    ops::{ControlFlow, Range},
    sync::{LazyLock, Mutex},
};
pub(super) use survey::{is_western_utf8, may_be_utf8};

/// So many repaired lines show a default scan the steps.
const FEW: usize = 3;
/// Short lines that are each in doubt are weighed together, up to this many bytes.
const POOL: usize = 400;
/// A script is repaired only as a whole: if at most one non-ASCII word in so many stays. One that
/// has both forms of a word is likely to be repairing mojibake itself.
const WORDS_FOR_A_SOUND_ONE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    All,
    /// Only misread UTF-8.
    Utf8,
    /// Only the first few lines with the usual double encodings. `All` has edits if this has.
    FirstFew,
}

/// The edits that undo one misreading.
pub(super) fn propose(document: &str, kind: Kind, scope: Scope) -> Vec<Edit> {
    let is_script = matches!(kind, Kind::Js | Kind::Css);
    let scope = if is_script && scope == Scope::FirstFew { Scope::Utf8 } else { scope };
    let mut judge = Judge::default();
    judge.seeks_legacy = scope == Scope::All && !is_script;
    let mut editor = Editor { document, kind, edits: Vec::new(), words: 0, steps: HashMap::new() };
    let (mut left, mut repaired_lines) = (Vec::new(), 0);
    _ = prose::walk(document, kind, &mut |range, has_references| {
        let text = &document[range.clone()];
        let is_plain = match scope {
            Scope::FirstFew => text.is_ascii() || !Suspicion::of(text).is_double_encoded,
            _ => text.is_ascii() && !(has_references && text.contains('&')),
        };
        for range in prose::lines(document, if is_plain { 0..0 } else { range }) {
            let line = Unescaped::new(document, range.clone(), has_references);
            if line.text.is_ascii() {
                continue;
            }
            match judge.next(&line.text) {
                Some(proposal) => repaired_lines += usize::from(editor.add(&line, &proposal)),
                None => left.push((range, has_references)),
            }
            if scope == Scope::FirstFew && repaired_lines == FEW {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    });
    if scope != Scope::FirstFew {
        review(&mut judge, &left, &mut editor);
    }
    let words = || non_ascii_words(document).count();
    if is_script
        && editor.words > 0
        && words().saturating_sub(editor.words) * WORDS_FOR_A_SOUND_ONE > editor.words
    {
        return Vec::new();
    }
    editor.edits
}

/// Looks again at the lines that were left, now that the whole document has been seen.
fn review(judge: &mut Judge, left: &[(Range<usize>, bool)], editor: &mut Editor) {
    let document = editor.document;
    let lines = || left.iter().map(|line| Unescaped::new(document, line.0.clone(), line.1));
    if !judge.has_proof()
        && judge.doubtful_lines >= 2
        && 2 * judge.doubtful_lines > judge.sound_lines
    {
        let mut pool = String::new();
        for line in lines() {
            pool.extend([line.text.trim(), " "]);
            if pool.len() >= POOL {
                break;
            }
        }
        let mut fresh = Judge::default();
        fresh.seeks_legacy = judge.seeks_legacy;
        if let Some(proposal) = fresh.next(&pool).filter(Proposal::is_whole) {
            judge.count_win(proposal.chain);
        }
    }
    if !judge.has_proof() {
        return;
    }
    let mut proposals = Vec::new();
    for line in lines() {
        let proposal = judge.review(&line.text);
        let may_be_broken = match &proposal {
            Some(proposal) => {
                proposal.gain > -3 * NAT
                    && proposal.pieces.iter().all(|piece| piece.result.is_some())
            }
            None => judge.is_neutral(&line.text),
        };
        judge.sound_lines -= u32::from(may_be_broken);
        proposals.extend(
            proposal.filter(|proposal| proposal.gain > -3 * NAT).map(|proposal| (line, proposal)),
        );
    }
    for (line, proposal) in proposals.iter().filter(|pair| judge.lead(&pair.1) > 0) {
        editor.add(line, proposal);
    }
}

/// Turns proposals into edits that leave markup, addresses and syntax as they are.
struct Editor<'a> {
    document: &'a str,
    kind: Kind,
    edits: Vec<Edit>,
    /// How many words they change.
    words: usize,
    steps: HashMap<(usize, crate::Charset), [&'static str; 2]>,
}

impl Editor<'_> {
    /// Whether anything of the proposal was taken.
    fn add(&mut self, line: &Unescaped, proposal: &Proposal) -> bool {
        let text = &*line.text;
        let addresses = prose::addresses(text);
        let is_code = matches!(self.kind, Kind::Js | Kind::Css | Kind::Json);
        let names = *self
            .steps
            .entry((proposal.chain.wrong, proposal.chain.right))
            .or_insert_with(|| step_names(proposal.chain));
        let (first, mut last_end) = (self.edits.len(), None);
        for piece in &proposal.pieces {
            let Some(result) = piece.result.clone() else {
                last_end = None;
                continue;
            };
            let (mut source, mut after) = (piece.source.clone(), &proposal.text[result]);
            let before = &text[source.clone()];
            let next = addresses.partition_point(|address| address.end <= source.start);
            let is_in_address =
                addresses.get(next).is_some_and(|address| address.start < source.end);
            // A quote or an ellipsis after an address is no part of it.
            if (is_in_address && after.contains(|c: char| !c.is_ascii() && c.is_alphanumeric()))
                || (is_code && !syntax(before).eq(syntax(after)))
            {
                last_end = None;
                continue;
            }
            let mut range = line.in_document(source.clone());
            let has_references = range.len() != source.len();
            if has_references {
                // Sound references at either end of the word stay references.
                let is_same =
                    |pair: &(char, char)| pair.0 == pair.1 && !pair.0.is_ascii_alphabetic();
                let length = |pair: (char, char)| pair.0.len_utf8();
                let head: usize =
                    before.chars().zip(after.chars()).take_while(is_same).map(length).sum();
                let ends = before[head..].chars().rev().zip(after[head..].chars().rev());
                let tail: usize = ends.take_while(is_same).map(length).sum();
                (source, after) =
                    (source.start + head..source.end - tail, &after[head..after.len() - tail]);
                range = line.in_document(source);
            }
            if range.start == 0 {
                after = after.trim_start_matches('\u{FEFF}');
            }
            self.words += 1;
            let between = last_end.replace(range.end).map(|end| &self.document[end..range.start]);
            let is_markup = matches!(self.kind, Kind::Html | Kind::Xml);
            let edit = match (between, self.edits.last_mut()) {
                (Some(between), Some(edit))
                    if !(is_markup && between.contains(['<', '>', '&'])) =>
                {
                    edit.text.extend([between, after]);
                    edit.range.end = range.end;
                    edit
                }
                _ => {
                    let mut text = String::with_capacity(
                        after.len()
                            + if between.is_none() { proposal.text.len().min(256) } else { 0 },
                    );
                    text.push_str(after);
                    self.edits.push_mut(Edit { range, text, steps: names.map(Step::from).into() })
                }
            };
            if has_references && edit.steps[0] != UNESCAPE {
                edit.steps.insert(0, UNESCAPE.into());
            }
            if piece.has_lost_bytes && !edit.steps.contains(&RESTORE.into()) {
                edit.steps.insert(edit.steps.len() - 1, RESTORE.into());
            }
        }
        self.edits.len() > first
    }
}

const RESTORE: &str = "restore-lost-bytes";

/// The characters of a word that could mean something to a script's parser.
fn syntax(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .filter(|&c| (c.is_ascii_punctuation() && c != '?') || matches!(c, '\u{2028}' | '\u{2029}'))
}

/// Each name is made once, as every edit carries two.
fn step_names(chain: Chain) -> [&'static str; 2] {
    static NAMES: LazyLock<Mutex<HashMap<(&str, &str), &str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    [("encode", chain.page().name), ("decode", chain.right.name())]
        .map(|key| *names.entry(key).or_insert_with(|| format!("{}:{}", key.0, key.1).leak()))
}
