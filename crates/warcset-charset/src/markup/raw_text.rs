//! Where comments end, and the text of scripts, styles and the like.

use super::attributes::names;
use crate::bytes::vector::finder;
use memchr::{memchr, memmem};

/// The length of the comment that `bytes` start with, if it ends.
pub(crate) fn comment_length(bytes: &[u8]) -> Option<usize> {
    // The dashes may be shared, as in `<!-->`.
    let ends =
        |&at: &usize| bytes[2..at].ends_with(b"--") || (at >= 7 && bytes[..at].ends_with(b"--!"));
    memchr::memchr_iter(b'>', bytes).find(ends).map(|at| at + 1)
}

finder!(fn find_closing, if |[a, ..]| a.is(b'<'), |[a, b, _, _]| a.is(b'<') & (b.is(b'/') | b.is(b'!')));

/// How far the text of the element `name` goes.
pub(crate) fn raw_text_length(bytes: &[u8], name: &str) -> usize {
    let mut from = 0;
    while let Some(at) = find_closing(&bytes[from..]).map(|at| from + at) {
        if bytes[at + 1] == b'/' && names(&bytes[at + 2..], name) {
            return at;
        }
        from = at + 2;
        if name.eq_ignore_ascii_case("script") && bytes[at..].starts_with(b"<!--") {
            from += escaped_script_length(&bytes[from..]);
        }
    }
    bytes.len()
}

/// SVG has no raw text: the content of its `style` or `title` ends at any tag.
pub(super) fn foreign_text_length(bytes: &[u8]) -> usize {
    let mut from = 0;
    while let Some(at) = memchr(b'<', &bytes[from..]).map(|at| from + at) {
        let skipped = match &bytes[at..] {
            [_, b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => return at,
            rest if rest.starts_with(b"<![CDATA[") => memmem::find(rest, b"]]>"),
            rest if rest.starts_with(b"<!--") => comment_length(rest),
            _ => Some(1),
        };
        from = skipped.map_or(bytes.len(), |length| at + length);
    }
    bytes.len()
}

/// Inside a script's `<!--`, a written `<script>` hides its own end tag.
fn escaped_script_length(bytes: &[u8]) -> usize {
    let mut is_nested = false;
    for at in memchr::memchr2_iter(b'<', b'>', bytes) {
        if bytes[..=at].ends_with(b"-->") {
            return at;
        } else if names(&bytes[at..], "<script") {
            is_nested = true;
        } else if names(&bytes[at..], "</script") && !std::mem::take(&mut is_nested) {
            return at;
        }
    }
    bytes.len()
}
