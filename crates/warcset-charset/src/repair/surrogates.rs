//! A character that was written as two references, one for each of its UTF-16 surrogates. A
//! browser shows U+FFFD twice.

use super::{
    edit::Edit,
    prose::{self, Format, Reach},
    unescaped::{Escapes, UNESCAPE},
};

const JOIN: &str = "join-surrogates";

/// The code unit of the numeric reference that `text` starts with, and what follows it.
fn unit(text: &str) -> Option<(u16, &str)> {
    let rest = text.strip_prefix("&#")?;
    let (rest, radix) = rest.strip_prefix(['x', 'X']).map_or((rest, 10), |rest| (rest, 16));
    let length = rest.bytes().take(8).position(|byte| byte == b';')?;
    Some((u16::from_str_radix(&rest[..length], radix).ok()?, &rest[length + 1..]))
}

/// The character of the pair that `text` starts with, and the pair's length.
pub(super) fn pair(text: &str) -> Option<(char, usize)> {
    let (high, rest) = unit(text).filter(|first| (0xD800..0xDC00).contains(&first.0))?;
    let (low, rest) = unit(rest)?;
    Some((char::decode_utf16([high, low]).next()?.ok()?, text.len() - rest.len()))
}

pub(super) fn propose(document: &str, format: Format) -> Vec<Edit> {
    let starts = |text| memchr::memmem::find_iter(text, b"&#");
    let mut edits = Vec::new();
    if !format.is_markup() || !starts(document.as_bytes()).any(|at| pair(&document[at..]).is_some())
    {
        return edits;
    }
    prose::walk(document, format, Reach::Prose, &mut |range, escapes| {
        let text = &document[range.clone()];
        for at in starts(text.as_bytes()).filter(|_| escapes == Escapes::References) {
            edits.extend(pair(&text[at..]).map(|(character, length)| Edit {
                range: range.start + at..range.start + at + length,
                text: character.into(),
                steps: vec![UNESCAPE.into(), JOIN.into()],
            }));
        }
    });
    edits
}
