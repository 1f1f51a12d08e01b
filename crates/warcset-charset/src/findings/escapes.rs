//! Character references that the page's encoding makes needless.

use crate::{Charset, markup, vector::finder};

/// A page whose first references are all needed is taken to have no others.
const MOST_REFERENCES: usize = 2000;

finder!(
    /// A reference other than the commonest needed ones, or the start of text that has none.
    fn find_next, |[a, b, c, d]| (a.is(b'&')
        & !(b.is(b'a') & c.is(b'm'))
        & !(b.is(b'n') & c.is(b'b'))
        & !(b.is(b'q') & c.is(b'u'))
        & !(c.is(b't') & d.is(b';')))
        | (a.is(b'<') & (b.is(b'!') | (b.is_letter(b's') & (c.is_letter(b'c') | d.is_letter(b'y')))))
);

pub(super) fn has_needless(text: &str, charset: Charset) -> bool {
    let (mut rest, mut references) = (text.as_bytes(), 0);
    while references < MOST_REFERENCES
        && let Some(at) = find_next(rest)
    {
        rest = &rest[at..];
        let raw_text = ["script", "style"]
            .into_iter()
            .find(|name| rest[0] == b'<' && markup::names(&rest[1..], name));
        let length = if let Some(name) = raw_text {
            markup::raw_text_length(rest, name)
        } else if rest.starts_with(b"<!--") {
            markup::comment_length(rest).unwrap_or(rest.len())
        } else if rest.starts_with(b"<![CDATA[") {
            memchr::memmem::find(rest, b"]]>").unwrap_or(rest.len())
        } else if let Some((character, length)) = markup::reference(rest) {
            if !must_be_escaped(character) && holds(charset, character) {
                return true;
            }
            references += 1;
            length
        } else {
            1
        };
        rest = &rest[length.max(1)..];
    }
    false
}

/// Syntax characters, and those that an editor would not show.
fn must_be_escaped(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(
            character,
            '<' | '>' | '&' | '"' | '\'' | '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}'
        )
        || matches!(character, '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
        || matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

fn holds(charset: Charset, character: char) -> bool {
    match (charset.single_bytes(), charset.standard()) {
        _ if charset == Charset::REPLACEMENT => false,
        (Some(characters), _) => characters.contains(&character),
        (None, Some(encoding)) => !encoding.encode(character.encode_utf8(&mut [0; 4])).2,
        (None, None) => character.is_ascii(),
    }
}
