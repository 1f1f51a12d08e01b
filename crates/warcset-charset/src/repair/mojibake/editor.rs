//! Takes a proven chain through a whole document.

use super::{
    document::Document,
    path::{self, Step},
    proposal::{Piece, Proposal},
    trial::Trial,
    weights::Weight,
};
use crate::{
    Charset,
    model::NAT,
    repair::{
        edit::{self, Edit},
        unescaped::{Escapes, UNESCAPE, Unescaped},
    },
};
use std::ops::Range;

pub(in crate::repair) const RESTORE: &str = "restore-lost-bytes";
/// The words of so many lines are chosen together, which bounds the memory.
const BATCH: usize = 1024;
/// Where no more than one word in so many is sound, whole UTF-8 needs no weighing.
const WORDS_FOR_A_SOUND_ONE: u32 = 50;

pub(super) fn edits(document: &Document, trial: Trial) -> Vec<Edit> {
    let Trial { mut scales, witnesses, .. } = trial;
    let (chain, odds) = (scales.chain, witnesses.odds());
    let is_everywhere =
        chain.right == Charset::UTF_8 && witnesses.are_broken_but_one_in(WORDS_FOR_A_SOUND_ONE);
    let mut editor = Editor { document: document.text, steps: chain.steps(), edits: Vec::new() };
    for first in (0..document.lines.len()).step_by(BATCH) {
        let (mut lines, mut steps) = (Vec::new(), Vec::new());
        for line in (first..document.lines.len().min(first + BATCH)).map(|at| document.line(at)) {
            let proposal = document.propose(&line, chain, scales.new_home, &mut scales.scorer);
            let is_plain = is_everywhere && proposal.is_whole() && proposal.pieces.len() > 2;
            let mut switch = Weight::ProvenSwitch.cost();
            for piece in &proposal.pieces {
                let before = &line.text[piece.source.clone()];
                let gain = piece.result.clone().map(|result| match &proposal.text[result] {
                    _ if is_plain => 10 * NAT,
                    after => {
                        let like = witnesses.odds_of(before, after);
                        scales.gain(before, after) - piece.penalty + like + odds
                    }
                });
                steps.push(Step { gain, switch });
                switch = Weight::ProvenSwitch.cost() + Weight::MidLine.cost();
            }
            lines.push((line, proposal));
        }
        let mut path = path::best(&steps).0.into_iter();
        for (line, proposal) in &lines {
            editor.add(line, proposal, &mut path);
        }
    }
    editor.edits
}

struct Editor<'a> {
    document: &'a str,
    steps: [edit::Step; 2],
    edits: Vec<Edit>,
}

impl Editor<'_> {
    /// `path` says of each piece whether it is broken. Words in a row become one edit.
    fn add(
        &mut self,
        line: &Unescaped,
        proposal: &Proposal,
        path: &mut impl Iterator<Item = bool>,
    ) {
        let mut last_end = None;
        for (piece, is_broken) in proposal.pieces.iter().zip(path) {
            let result = piece.result.clone().filter(|_| is_broken);
            last_end =
                result.map(|word| self.add_word(line, piece, &proposal.text[word], last_end));
        }
    }

    /// Gives where the edit ends.
    fn add_word(
        &mut self,
        line: &Unescaped,
        piece: &Piece,
        word: &str,
        last: Option<usize>,
    ) -> usize {
        let has_escapes = line.in_document(piece.source.clone()).len() != piece.source.len();
        let (source, word) = match has_escapes {
            true => without_same_ends(&line.text, piece.source.clone(), word),
            false => (piece.source.clone(), word),
        };
        let range = line.in_document(source);
        // What was a BOM is one again.
        let word = if range.start == 0 { word.trim_start_matches('\u{FEFF}') } else { word };
        let (between, end) = (last.map(|end| &self.document[end..range.start]), range.end);
        let edit = match (between, self.edits.last_mut()) {
            (Some(between), Some(edit)) if !between.contains(['<', '>', '&']) => {
                edit.text.push_str(between);
                edit.range.end = end;
                edit
            }
            _ => {
                self.edits.push_mut(Edit { range, text: String::new(), steps: self.steps.to_vec() })
            }
        };
        // Markup is escaped where edits are applied.
        match line.escapes {
            Escapes::Json => edit.text.push_str(&word.replace('\\', "\\\\").replace('"', "\\\"")),
            Escapes::DoubledQuotes => edit.text.push_str(&word.replace('"', "\"\"")),
            _ => edit.text.push_str(word),
        }
        if has_escapes && edit.steps[0] != UNESCAPE {
            edit.steps.insert(0, UNESCAPE.into());
        }
        if piece.has_lost_bytes && !edit.steps.contains(&RESTORE.into()) {
            edit.steps.insert(edit.steps.len() - 1, RESTORE.into());
        }
        end
    }
}

/// Narrows a change to what differs, so that sound references beside it stay references.
fn without_same_ends<'a>(
    line: &str,
    source: Range<usize>,
    word: &'a str,
) -> (Range<usize>, &'a str) {
    let before = &line[source.clone()];
    let is_same = |pair: &(char, char)| pair.0 == pair.1 && !pair.0.is_ascii_alphabetic();
    let length = |pair: (char, char)| pair.0.len_utf8();
    let head: usize = before.chars().zip(word.chars()).take_while(is_same).map(length).sum();
    let ends = before[head..].chars().rev().zip(word[head..].chars().rev());
    let tail: usize = ends.take_while(is_same).map(length).sum();
    (source.start + head..source.end - tail, &word[head..word.len() - tail])
}
