//! A document as the lines of its prose that a chain could change.

use super::{
    chain::Chain,
    characters::LanguageSet,
    legacy,
    proposal::{Piece, Proposal},
    scorer::Scorer,
    utf8,
};
use crate::{
    Charset,
    repair::{
        prose::{self, Format, Reach, Span},
        unescaped::{Escapes, Unescaped},
    },
};
use memchr::memmem::Finder;
use std::sync::LazyLock;

static TWO_SPACES: LazyLock<Finder> = LazyLock::new(|| Finder::new("  "));
/// So much plain ASCII is kept, to tell the language where the other lines are too short.
const PLAIN_BYTES: usize = 600;

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub format: Format,
    pub reach: Reach,
    /// Those that have a non-ASCII character.
    pub lines: Vec<Span>,
    /// The first of the others.
    pub plain: String,
    /// Whether two spaces follow a non-ASCII character anywhere in those lines.
    keeps_spaces: bool,
}

impl<'a> Document<'a> {
    pub fn of(text: &'a str, format: Format, reach: Reach) -> Self {
        let (mut lines, mut plain) = (Vec::new(), String::new());
        prose::walk(text, format, reach, &mut |range, escapes| {
            let escapes = if format == Format::Script { Escapes::Code } else { escapes };
            let has_sign =
                |part: &str| escapes.sign().is_some_and(|sign| part.contains(char::from(sign)));
            let part = &text[range.clone()];
            if part.is_ascii() && !has_sign(part) && plain.len() >= PLAIN_BYTES {
                return;
            }
            for range in prose::lines(text, range) {
                let line = Unescaped::new(text, range.clone(), escapes).text;
                if !line.is_ascii() && line.contains(|c: char| !c.is_ascii() && c != '\u{A0}') {
                    lines.extend((!is_binary(&line)).then_some(Span { range, escapes }));
                } else if plain.len() < PLAIN_BYTES && escapes != Escapes::Code {
                    let line = line.trim();
                    plain.push_str(&line[..line.floor_char_boundary(PLAIN_BYTES)]);
                    plain.extend((!line.is_empty()).then_some(' '));
                }
            }
        });
        let keeps_spaces = lines.iter().any(|line: &Span| {
            let bytes = text[line.range.clone()].as_bytes();
            let is_after_letter = |at: usize| at > 0 && matches!(bytes[at - 1], 0x80.. | b';');
            TWO_SPACES.find_iter(bytes).any(is_after_letter)
        });
        Self { text, format, reach, lines, plain, keeps_spaces }
    }

    pub fn line(&self, at: usize) -> Unescaped<'a> {
        Unescaped::new(self.text, self.lines[at].range.clone(), self.lines[at].escapes)
    }

    /// What a chain makes of a line, less the words that no repair may change. Lost bytes are
    /// guessed with `language` in favour.
    pub fn propose(
        &self,
        line: &Unescaped,
        chain: Chain,
        language: LanguageSet,
        scorer: &mut Scorer,
    ) -> Proposal {
        let (text, page) = (&*line.text, chain.page());
        let mut proposal = match chain.right {
            Charset::UTF_8 => (!page.is_utf8())
                .then(|| utf8::propose_whole(text, page))
                .flatten()
                .unwrap_or_else(|| utf8::propose(text, page, self.keeps_spaces, language, scorer)),
            _ => legacy::propose(text, chain),
        };
        let addresses =
            if self.reach == Reach::Prose { prose::addresses(text) } else { Vec::new() };
        let may_change = |piece: &Piece| {
            let Some(result) = piece.result.clone() else { return true };
            let (before, after) = (&text[piece.source.clone()], &proposal.text[result]);
            let next = addresses.partition_point(|address| address.end <= piece.source.start);
            let is_address = addresses.get(next).is_some_and(|next| next.start < piece.source.end);
            // A quote or an ellipsis after an address is no part of it.
            !(is_address && after.contains(|c: char| !c.is_ascii() && c.is_alphanumeric()))
                && self.keeps_syntax(line.escapes, before, after)
        };
        proposal.pieces.retain(may_change);
        proposal
    }

    /// Half of a double-byte character can be any punctuation from `@` on, and a lost byte a quote.
    fn keeps_syntax(&self, escapes: Escapes, before: &str, after: &str) -> bool {
        // XML does not allow these two at all.
        if after.contains(['\u{FFFE}', '\u{FFFF}']) {
            return false;
        }
        match (escapes, self.format) {
            // Where the decoder itself went wrong, the backslash was never the author's.
            (Escapes::Code, _) if self.reach == Reach::Everything => {
                before.matches(['"', '\'']).eq(after.matches(['"', '\'']))
            }
            (Escapes::Code, _) => {
                let is_syntax = |c: char| {
                    (c.is_ascii_punctuation() && c != '?') || matches!(c, '\u{2028}' | '\u{2029}')
                };
                before.matches(is_syntax).eq(after.matches(is_syntax))
            }
            // They could close a CDATA section.
            (_, Format::Xml) => !after.ends_with(']') || before.ends_with(']'),
            _ => true,
        }
    }
}

/// Whether a line has a control that no text has. Terminals and printers use the others.
fn is_binary(line: &str) -> bool {
    line.bytes().any(|byte| matches!(byte, 1..=6 | 0x10..=0x19))
}
