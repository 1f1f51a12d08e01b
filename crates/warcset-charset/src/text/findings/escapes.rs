//! Character references that the page's encoding makes needless.

use crate::{
    Charset,
    bytes::{surveyed::Surveyed, vector::finder},
    markup,
};

/// A page whose first references are all needed is taken to have no others.
const MOST_REFERENCES: usize = 2000;

finder!(
    /// What may start a comment, CDATA section, script or style.
    fn find_opening, |[a, b, c, d]| a.is(b'<') & (b.is(b'!') | (b.is_letter(b's') & (c.is_letter(b'c') | d.is_letter(b'y'))))
);

pub(super) fn has_needless(surveyed: &Surveyed, charset: Charset) -> bool {
    // Everything before `markup_end` is known to lie outside raw text, or to have been skipped.
    let (text, mut markup_end, mut references) = (surveyed.whole, 0, 0);
    for at in surveyed.references() {
        if references == MOST_REFERENCES {
            break;
        } else if at < markup_end {
            continue;
        }
        let Some((character, _)) = markup::reference(&text[at..]) else { continue };
        references += 1;
        if must_be_escaped(character) || !holds(charset, character) {
            continue;
        }
        while markup_end <= at {
            let Some(opening) = find_opening(&text[markup_end..at]) else { return true };
            markup_end += opening + raw_text_length(&text[markup_end + opening..]);
        }
    }
    false
}

/// How many of `bytes` are text in which an ampersand is only an ampersand. At least one.
fn raw_text_length(bytes: &[u8]) -> usize {
    match ["script", "style"].into_iter().find(|name| markup::names(&bytes[1..], name)) {
        Some(name) => markup::raw_text_length(bytes, name),
        None if bytes.starts_with(b"<!--") => markup::comment_length(bytes).unwrap_or(bytes.len()),
        None if bytes.starts_with(b"<![CDATA[") => {
            memchr::memmem::find(bytes, b"]]>").unwrap_or(bytes.len())
        }
        None => 1,
    }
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
        _ if charset == Charset::UTF_8 => true,
        (Some(characters), _) => characters.contains(&character),
        (None, Some(encoding)) => !encoding.encode(character.encode_utf8(&mut [0; 4])).2,
        (None, None) => character.is_ascii(),
    }
}
