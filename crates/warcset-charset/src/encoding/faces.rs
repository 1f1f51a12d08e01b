//! Fonts that draw other letters than their code points stand for.

use super::registry::FACES;
use crate::{
    Charset,
    bytes::{search::starts_with_ignoring_case, survey::Survey},
    data,
    encoding::labels,
    markup::{self, until},
};
use std::sync::LazyLock;

/// A page's main font shows within this many lists that name such a font.
const MOST_LISTS: usize = 64;
const LONGEST_LIST: usize = 200;
const LONGEST_RULE: usize = 512;
const LONGEST_FACE: usize = 40;

/// A font that implies an encoding.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    /// Its name as the page writes it.
    pub face: String,
    /// Its encoding, which may have no decoder.
    pub encoding: Charset,
}

/// Names are in lower case and without spaces. UTF-8 marks a Unicode font in a legacy family.
struct Faces {
    /// Sorted.
    exact: Vec<(Vec<u8>, Charset)>,
    /// In the order in which they are tried.
    affixes: Vec<(Vec<u8>, Affix, Charset)>,
    /// By the hash of a name's first three bytes and of its last two: whether it can be known.
    starts: [bool; HASHES],
    ends: [bool; HASHES],
    /// The encodings whose fonts do not set a page's main text.
    minor: Vec<(Charset, Sets)>,
}

/// What pages use a font for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sets {
    Text,
    Quotes,
    Signs,
}

#[derive(Clone, Copy, PartialEq)]
enum Affix {
    Prefix,
    Suffix,
}

const HASHES: usize = 8192;

fn folded(name: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
    name.iter().filter(|byte| !byte.is_ascii_whitespace()).map(u8::to_ascii_lowercase)
}

fn hash(bytes: impl Iterator<Item = u8>) -> usize {
    bytes.fold(0, |hash, byte| hash * 37 + usize::from(byte)) % HASHES
}

fn start_hash(name: &[u8]) -> usize {
    hash(folded(name).take(3))
}

fn end_hash(name: &[u8]) -> usize {
    hash(folded(name).rev().take(2))
}

static KNOWN: LazyLock<Faces> = LazyLock::new(|| {
    let (starts, ends) = ([false; HASHES], [false; HASHES]);
    let mut faces =
        Faces { exact: Vec::new(), affixes: Vec::new(), starts, ends, minor: Vec::new() };
    for [face, how, encoding, sets] in data::rows(FACES) {
        let name = Vec::from_iter(folded(face.as_bytes()));
        let charset = labels::named(encoding).expect("the registry has every font's encoding");
        match sets {
            "quotes" => faces.minor.push((charset, Sets::Quotes)),
            "signs" => faces.minor.push((charset, Sets::Signs)),
            _ => (),
        }
        match how {
            "suffix" => faces.ends[end_hash(&name)] |= charset != Charset::UTF_8,
            _ => faces.starts[start_hash(&name)] = true,
        }
        match how {
            "prefix" => faces.affixes.push((name, Affix::Prefix, charset)),
            "suffix" => faces.affixes.push((name, Affix::Suffix, charset)),
            _ => faces.exact.push((name, charset)),
        }
    }
    faces.exact.sort();
    faces.affixes.sort_by_key(|known| (known.2 != Charset::UTF_8, known.1 == Affix::Suffix));
    faces
});

pub(crate) fn sets(encoding: Charset) -> Sets {
    KNOWN.minor.iter().find(|minor| minor.0 == encoding).map_or(Sets::Text, |minor| minor.1)
}

fn encoding_of(face: &[u8]) -> Option<Charset> {
    let known = &*KNOWN;
    if !(known.starts[start_hash(face)] || known.ends[end_hash(face)]) {
        return None;
    }
    let (mut buffer, mut length) = ([0; LONGEST_FACE], 0);
    for byte in folded(face) {
        *buffer.get_mut(length)? = byte;
        length += 1;
    }
    let name = &buffer[..length];
    // Pages name these hundreds of times, and they begin as some legacy fonts do.
    if matches!(name, b"arial" | b"timesnewroman" | b"times" | b"couriernew" | b"sans-serif") {
        return None;
    }
    if let Ok(row) = known.exact.binary_search_by(|row| row.0.as_slice().cmp(name)) {
        return Some(known.exact[row].1);
    }
    let has = |(text, affix, _): &&(Vec<u8>, Affix, Charset)| match affix {
        Affix::Prefix => name.first() == text.first() && name.starts_with(text),
        Affix::Suffix => name.ends_with(text),
    };
    match known.affixes.iter().find(has)?.2 {
        Charset::UTF_8 => None,
        Charset::TCVN3 if face.ends_with(b"H") => Some(Charset::TCVN3_CAPS),
        charset => Some(charset),
    }
}

/// The first face in a comma-separated list that implies an encoding. A font of signs counts only in
/// first place: behind a text font, it is there for the glyphs that that one lacks.
pub(crate) fn in_list(list: &[u8]) -> Option<(&[u8], Charset)> {
    let is_quote = |byte| matches!(byte, b'"' | b'\'' | b'\\');
    list.split(|&byte| byte == b',').enumerate().find_map(|(place, face)| {
        let mut face = face.trim_ascii_start();
        if face.starts_with(b"&") {
            face = &face[markup::reference(face)?.1..];
        }
        let unquoted = until(face, |byte| !is_quote(byte)).1;
        let face = until(unquoted, |byte| is_quote(byte) || byte == b'&' || byte == b'!').0;
        let encoding = encoding_of(face.trim_ascii())?;
        (place == 0 || sets(encoding) != Sets::Signs).then_some((face.trim_ascii(), encoding))
    })
}

/// The list of `font-family` or of the `font` shorthand, given what follows the word `font`.
fn declared_list(rest: &[u8]) -> Option<&[u8]> {
    let near = &rest[..rest.len().min(LONGEST_LIST)];
    let is_family = starts_with_ignoring_case(near, "-family");
    let after_name = if is_family { &near["-family".len()..] } else { near };
    let value = after_name.trim_ascii_start().strip_prefix(b":")?;
    let ends_quote = |at: usize| value[..at].ends_with(b"&quot") || value[..at].ends_with(b"&#39");
    let end = memchr::memchr3_iter(b';', b'}', b'>', value).find(|&at| !ends_quote(at));
    let value = &value[..end.unwrap_or(value.len())];
    Some(if is_family { value } else { after_size(value) })
}

/// A `font` shorthand less its style, weight, size and line height.
fn after_size(mut value: &[u8]) -> &[u8] {
    const KEYWORDS: [&str; 11] = [
        "normal", "italic", "oblique", "bold", "lighter", "small", "medium", "large", "x-", "xx-",
        "/",
    ];
    loop {
        value = value.trim_ascii_start();
        let is_number = matches!(value, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
        if !is_number && !KEYWORDS.iter().any(|word| starts_with_ignoring_case(value, word)) {
            return value;
        }
        value = until(value, |byte| byte.is_ascii_whitespace() || b"\"'".contains(&byte)).1;
    }
}

/// Whether these bytes end among the declarations of a rule such as `@font-face`. Word names fonts of
/// signs there and in `@list` on most pages, whether or not any text is in them.
fn is_in_at_rule(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(LONGEST_RULE)..];
    memchr::memrchr3(b'{', b'}', b'<', near).filter(|&at| near[at] == b'{').is_some_and(|block| {
        near[..block].iter().rfind(|byte| b"@{};>".contains(byte)) == Some(&b'@')
    })
}

/// The commonest such font in `<font face>`, `<basefont face>`, `font-family` and `font`. This only
/// spots names: which text is in the font is for `font_scope` to say.
pub(crate) fn find(body: &[u8]) -> Option<Font> {
    among(body, Survey::of(body).fonts.iter())
}

/// The same, given where the word `font` may stand.
pub(crate) fn among(body: &[u8], mut places: impl Iterator<Item = usize>) -> Option<Font> {
    let mut tally: Vec<(&[u8], Charset, usize)> = Vec::new();
    let mut lists = 0;
    // A page repeats its lists, so the last one that named no such font is not read again.
    let mut ordinary: &[u8] = b"";
    while lists < MOST_LISTS
        && let Some(at) = places.next()
    {
        let (before, after) = (&body[..at], &body[at + "font".len()..]);
        let is_tag = || {
            let base = before.len().checked_sub("<base".len());
            before.ends_with(b"<")
                || base.is_some_and(|base| starts_with_ignoring_case(&before[base..], "<base"))
        };
        let list = match after {
            _ if body[at + 1] | 0x20 != b'o' => None,
            [..=b' ', ..] if is_tag() => {
                markup::attribute(&after[..after.len().min(LONGEST_LIST)], "face")
            }
            [..=b' ' | b':', ..] | [b'-', b'f' | b'F', ..] => declared_list(after),
            _ => None,
        };
        let Some(list) = list.filter(|&list| list != ordinary) else { continue };
        let Some((face, encoding)) = in_list(list) else {
            ordinary = list;
            continue;
        };
        match sets(encoding) {
            Sets::Text => lists += 1,
            Sets::Signs if is_in_at_rule(before) => continue,
            _ => (),
        }
        match tally.iter_mut().find(|seen| seen.1 == encoding) {
            Some(seen) => seen.2 += 1,
            None => tally.push((face, encoding, 1)),
        }
    }
    // A capitals-only font sets the headings of pages whose text is in its plain twin.
    let rank = |&&(_, encoding, count): &&(_, Charset, usize)| {
        (sets(encoding) == Sets::Text, encoding != Charset::TCVN3_CAPS, count)
    };
    let &(face, encoding, _) = tally.iter().rev().max_by_key(rank)?;
    Some(Font { face: String::from_utf8_lossy(face).into_owned(), encoding })
}
