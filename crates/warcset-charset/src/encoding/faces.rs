//! Fonts that draw other letters than their code points stand for.

use crate::{
    Charset, data,
    encoding::labels,
    markup::{self, until},
    search::{find_ignoring_case, starts_with_ignoring_case},
    vector::finder,
};
use std::sync::LazyLock;

pub(crate) const FACES: &str = include_str!("../../data/fonts.tsv");
/// A page's main font shows within this many font lists.
const MOST_LISTS: usize = 64;
const LONGEST_LIST: usize = 200;

/// A font that implies an encoding.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Font {
    /// Its name as the page writes it.
    pub face: String,
    /// Its encoding, which may have no decoder.
    pub encoding: Charset,
}

#[derive(Default)]
struct Faces {
    /// Sorted.
    exact: Vec<(&'static str, Charset)>,
    prefixes: Vec<(&'static str, Charset)>,
    suffixes: Vec<(&'static str, Charset)>,
}

static KNOWN: LazyLock<Faces> = LazyLock::new(|| {
    let mut faces = Faces::default();
    for [face, how, encoding] in data::rows(FACES) {
        let list = match how {
            "prefix" => &mut faces.prefixes,
            "suffix" => &mut faces.suffixes,
            _ => &mut faces.exact,
        };
        list.extend(labels::named(encoding).map(|charset| (face, charset)));
    }
    faces.exact.sort();
    faces
});

fn encoding_of(face: &[u8]) -> Option<Charset> {
    // Pages name the same few fonts hundreds of times.
    const COMMON: [&str; 8] =
        ["arial", "helvetica", "sans-serif", "verdana", "serif", "tahoma", "inherit", "georgia"];
    if COMMON.iter().any(|common| face.eq_ignore_ascii_case(common.as_bytes())) {
        return None;
    }
    let mut buffer = [0; 40];
    let lower = buffer.get_mut(..face.len())?;
    lower.copy_from_slice(face);
    lower.make_ascii_lowercase();
    if let Ok(row) = KNOWN.exact.binary_search_by(|known| known.0.as_bytes().cmp(lower)) {
        return Some(KNOWN.exact[row].1);
    }
    let by_prefix = KNOWN.prefixes.iter().find(|known| lower.starts_with(known.0.as_bytes()));
    match by_prefix
        .or_else(|| KNOWN.suffixes.iter().find(|known| lower.ends_with(known.0.as_bytes())))?
        .1
    {
        Charset::TCVN3 if face.ends_with(b"H") => Some(Charset::TCVN3_CAPS),
        charset => Some(charset),
    }
}

/// The first face in a comma-separated list that implies an encoding.
pub(crate) fn in_list(list: &[u8]) -> Option<(&[u8], Charset)> {
    list.split(|&byte| byte == b',').find_map(|face| {
        let face = face.trim_ascii_start();
        let face = face.strip_prefix(b"&quot;").unwrap_or(face);
        let face = until(until(face, |byte| !b"\"'\\".contains(&byte)).1, |byte| {
            b"\"'\\&!".contains(&byte)
        })
        .0;
        Some((face.trim_ascii(), encoding_of(face.trim_ascii())?))
    })
}

/// The font list of CSS declarations.
pub(crate) fn in_style(style: &[u8]) -> Option<&[u8]> {
    after_family(&style[find_ignoring_case(style, "font-family")?..])
}

fn after_family(bytes: &[u8]) -> Option<&[u8]> {
    let near = &bytes["font-family".len()..bytes.len().min(LONGEST_LIST)];
    let value = near.trim_ascii_start().strip_prefix(b":")?;
    let ends = |&at: &usize| {
        matches!(value[at], b';' | b'}' | b'>' | b'\n') && !value[..at].ends_with(b"&quot")
    };
    Some(&value[..(0..value.len()).find(ends).unwrap_or(value.len())])
}

finder!(
    /// The `t-fa` of `font-family`, or the end of `<font `.
    fn find_font, |[a, b, c, d]| (a.is_letter(b't') & b.is(b'-') & c.is_letter(b'f') & d.is_letter(b'a'))
        | (a.is_letter(b'o') & b.is_letter(b'n') & c.is_letter(b't') & d.within(0, b' '))
);

/// The commonest such font in `<font face>`, `<basefont face>` and `font-family`.
pub(crate) fn find(body: &[u8]) -> Option<Font> {
    let mut tally: Vec<(&[u8], Charset, usize)> = Vec::new();
    let (mut from, mut lists) = (0, 0);
    while lists < MOST_LISTS
        && let Some(at) = find_font(&body[from..]).map(|at| from + at)
    {
        from = at + 3;
        let ends_with = |end: usize, word: &str| {
            end.checked_sub(word.len())
                .is_some_and(|start| starts_with_ignoring_case(&body[start..], word))
        };
        let list = if ends_with(at + "t-family".len(), "font-family") {
            after_family(&body[at - "fon".len()..])
        } else if ends_with(at + 3, "<font") || ends_with(at + 3, "<basefont") {
            markup::attribute(&body[at + 3..body.len().min(at + LONGEST_LIST)], "face")
        } else {
            None
        };
        let Some((face, encoding)) = list.and_then(in_list) else { continue };
        lists += 1;
        match tally.iter_mut().find(|seen| seen.1 == encoding) {
            Some(seen) => seen.2 += 1,
            None => tally.push((face, encoding, 1)),
        }
    }
    // A capitals-only font sets the headings of pages whose text is in its plain twin.
    let rank =
        |&&(_, encoding, count): &&(_, Charset, usize)| (encoding != Charset::TCVN3_CAPS, count);
    let &(face, encoding, _) = tally.iter().rev().max_by_key(rank)?;
    Some(Font { face: String::from_utf8_lossy(face).into_owned(), encoding })
}
