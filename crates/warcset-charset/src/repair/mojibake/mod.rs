//! Mojibake: text that was read in the wrong encoding, and saved so.
//!
//! Each line gets proposals, one for each chain of steps that could have broken it. The language
//! model weighs them word by word, and the best is taken if its gain beats the chain's prior. A
//! chain that wins lowers its own prior for the rest of the document.

mod chain;
mod characters;
mod code_pages;
mod editor;
mod gain;
mod judge;
mod legacy;
mod lost;
mod obvious;
mod proposal;
mod scorer;
mod search;
mod soundness;
mod survey;
mod suspicion;
mod utf8;
mod wins;

use super::{edit::Edit, prose, unescaped::Unescaped};
use crate::{
    Kind,
    model::{Cost, NAT},
};
use editor::Editor;
use judge::Judge;
use proposal::{Proposal, non_ascii_words};
use std::ops::{ControlFlow, Range};
pub(super) use suspicion::{Suspicion, is_all_double_encoded};

/// So many repaired lines show a default scan the steps.
const FEW: usize = 3;
/// Short lines that are each in doubt are weighed together, up to this many bytes.
const POOL: usize = 400;
/// A line that would lose more than this counts as sound, against a chain that won elsewhere.
const SOUND_LOSS: Cost = 3 * NAT;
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
    let mut judge = Judge::new(scope == Scope::All && !is_script);
    let mut editor = Editor { document, kind, edits: Vec::new(), words: 0 };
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
    let is_mostly_doubtful =
        judge.doubtful_lines >= 2 && 2 * judge.doubtful_lines > judge.wins.sound_lines;
    if judge.wins.leaders().next().is_none() && is_mostly_doubtful {
        let mut pool = String::new();
        for line in lines() {
            pool.extend([line.text.trim(), " "]);
            if pool.len() >= POOL {
                break;
            }
        }
        if let Some(proposal) =
            Judge::new(judge.seeks_legacy).next(&pool).filter(Proposal::is_whole)
        {
            judge.wins.count(proposal.chain);
        }
    }
    let Some(leader) = judge.wins.leaders().next() else { return };
    let mut proposals = Vec::new();
    for line in lines() {
        let proposal = judge.review(&line.text).filter(|proposal| proposal.gain > -SOUND_LOSS);
        let may_be_broken = match &proposal {
            Some(proposal) => proposal.pieces.iter().all(|piece| piece.result.is_some()),
            None => leader.is_legacy() && legacy::propose(&line.text, leader).pieces.is_empty(),
        };
        judge.wins.sound_lines -= u32::from(may_be_broken);
        proposals.extend(proposal.map(|proposal| (line, proposal)));
    }
    for (line, proposal) in proposals.iter().filter(|pair| judge.wins.lead(&pair.1) > 0) {
        editor.add(line, proposal);
    }
}
