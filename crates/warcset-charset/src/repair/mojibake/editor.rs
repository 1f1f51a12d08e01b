//! Turns proposals into edits that leave markup, addresses and syntax as they are.

use super::proposal::{Piece, Proposal};
use crate::{
    Kind,
    repair::{
        edit::{Edit, Step},
        prose,
        unescaped::{UNESCAPE, Unescaped},
    },
};
use std::ops::Range;

const RESTORE: &str = "restore-lost-bytes";

pub(super) struct Editor<'a> {
    pub document: &'a str,
    pub kind: Kind,
    pub edits: Vec<Edit>,
    /// How many words they change.
    pub words: usize,
}

impl Editor<'_> {
    /// Gives whether anything of the proposal was taken. Words in a row become one edit.
    pub fn add(&mut self, line: &Unescaped, proposal: &Proposal) -> bool {
        let (addresses, steps) = (prose::addresses(&line.text), proposal.chain.steps());
        let is_markup = matches!(self.kind, Kind::Html | Kind::Xml);
        let has_syntax = |text: &str| is_markup && text.bytes().any(|byte| b"<>&".contains(&byte));
        let (first, mut last_end) = (self.edits.len(), None);
        for piece in &proposal.pieces {
            let word = piece.result.clone().map(|result| &proposal.text[result]);
            let Some(word) = word.filter(|word| self.may_change(line, piece, word, &addresses))
            else {
                last_end = None;
                continue;
            };
            let has_references = line.in_document(piece.source.clone()).len() != piece.source.len();
            let (source, word) = match has_references {
                true => without_same_ends(&line.text, piece.source.clone(), word),
                false => (piece.source.clone(), word),
            };
            let range = line.in_document(source);
            // What was a BOM is one again.
            let word = if range.start == 0 { word.trim_start_matches('\u{FEFF}') } else { word };
            let between = last_end.replace(range.end).map(|end| &self.document[end..range.start]);
            let edit = match (between, self.edits.last_mut()) {
                (Some(between), Some(edit)) if !has_syntax(between) => {
                    edit.text.push_str(between);
                    edit.range.end = range.end;
                    edit
                }
                _ => {
                    let text = String::with_capacity(line.text.len().min(128));
                    self.edits.push_mut(Edit { range, text, steps: steps.map(Step::from).into() })
                }
            };
            edit.text.push_str(word);
            if has_references && edit.steps[0] != UNESCAPE {
                edit.steps.insert(0, UNESCAPE.into());
            }
            if piece.has_lost_bytes && !edit.steps.contains(&RESTORE.into()) {
                edit.steps.insert(edit.steps.len() - 1, RESTORE.into());
            }
            self.words += 1;
        }
        self.edits.len() > first
    }

    fn may_change(
        &self,
        line: &Unescaped,
        piece: &Piece,
        word: &str,
        addresses: &[Range<usize>],
    ) -> bool {
        let next = addresses.partition_point(|address| address.end <= piece.source.start);
        let is_in_address = addresses.get(next).is_some_and(|next| next.start < piece.source.end);
        let is_code = matches!(self.kind, Kind::Js | Kind::Css | Kind::Json);
        // A quote or an ellipsis after an address is no part of it.
        !(is_in_address && word.contains(|c: char| !c.is_ascii() && c.is_alphanumeric()))
            && (!is_code || syntax(&line.text[piece.source.clone()]).eq(syntax(word)))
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

/// The characters of a word that could mean something to a script's parser.
fn syntax(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .filter(|&c| (c.is_ascii_punctuation() && c != '?') || matches!(c, '\u{2028}' | '\u{2029}'))
}
