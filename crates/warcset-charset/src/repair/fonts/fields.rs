//! The parts of a document that can be in a font. Most ASCII signs are glyphs too, so a format's own
//! commas, quotes and tags must be told apart first. Data is often served as plain text, so the
//! format goes by the content.

use super::glyphs::Escapes;
use crate::{
    Charset, Kind,
    encoding::font_scope::text_nodes,
    markup::{self, Tags},
    repair::csv,
};
use memchr::{memchr, memchr_iter, memmem};
use std::ops::Range;
use twox_hash::XxHash3_64;

/// A format shows within this many lines, and bytes.
const FIRST_LINES: usize = 16;
const FIRST_BYTES: usize = 1 << 15;
const LONGEST_NAME: usize = 64;

/// A text node, an attribute's value, a string or a cell.
pub(super) struct Field {
    pub range: Range<usize>,
    /// The encoding of its font, if that implies one.
    pub font: Option<Charset>,
    /// Whether only inline tags part it from the field before.
    pub is_joined: bool,
    /// The same for all fields of one column, key, attribute or element, which share their font.
    pub slot: u64,
    pub fence: Fence,
}

/// What would end a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fence {
    None,
    Attribute,
    /// With its quote.
    String(u8),
    QuotedCell,
    /// With the delimiter.
    BareCell(u8),
}

impl Field {
    fn new(range: Range<usize>, name: &[u8], fence: Fence) -> Self {
        Self { range, font: None, is_joined: false, slot: XxHash3_64::oneshot(name), fence }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// Text nodes alone.
    Html,
    /// Text nodes and attributes.
    Xml,
    /// Strings alone.
    Program,
    /// With the delimiter.
    Table(u8),
    /// Lines of `key=value`.
    Pairs,
    /// Strings, and what is between them.
    Prose,
    /// One field.
    Whole,
}

impl Format {
    pub fn of(bytes: &[u8], kind: Kind) -> Self {
        let start = &bytes[..bytes.len().min(FIRST_BYTES)];
        let has = |signs: &str| memmem::find(start, signs.as_bytes()).is_some();
        match (kind, bytes.trim_ascii()) {
            (Kind::Html, _) => Self::Html,
            (Kind::Xml, _) => Self::Xml,
            (Kind::Js | Kind::Json, _) => Self::Program,
            (_, [b'<', .., b'>']) if has("</") || has("/>") => Self::Xml,
            (_, [b'{', .., b'}'] | [b'[', .., b']']) if has("\":") => Self::Program,
            _ => csv::delimiter(bytes)
                .map(Self::Table)
                .unwrap_or_else(|| if has_pairs(start) { Self::Pairs } else { Self::Prose }),
        }
    }

    pub fn is_markup(self) -> bool {
        matches!(self, Self::Html | Self::Xml)
    }

    /// In a font `&` and `\` are glyphs, unless nearly every one starts an escape.
    pub fn escapes(self, bytes: &[u8]) -> Escapes {
        let are_escapes = |sign: u8, length: fn(&[u8]) -> Option<usize>| {
            let (mut escapes, mut others, mut done) = (0, 0, 0);
            for at in memchr_iter(sign, bytes) {
                match length(&bytes[at..]) {
                    _ if at < done => {}
                    Some(length) => (escapes, done) = (escapes + 1, at + length),
                    None => others += 1,
                }
            }
            escapes > 1 + 8 * others
        };
        let reference = |bytes: &[u8]| Some(markup::reference(bytes)?.1);
        let backslashed = |bytes: &[u8]| Some(super::glyphs::backslashed(bytes)?.1);
        Escapes {
            references: self.is_markup() || are_escapes(b'&', reference),
            backslashes: self == Self::Program
                || (self != Self::Html && are_escapes(b'\\', backslashed)),
            doubled_quotes: false,
        }
    }

    /// The fields in order. Without `seeks_fonts` none has a font.
    pub fn fields(self, bytes: &[u8], escapes: Escapes, seeks_fonts: bool) -> Vec<Field> {
        match self {
            Self::Html | Self::Xml => in_markup(bytes, self == Self::Xml, seeks_fonts),
            Self::Table(delimiter) => Vec::from_iter(csv::cells(bytes, delimiter).map(|cell| {
                let fence =
                    if cell.is_quoted { Fence::QuotedCell } else { Fence::BareCell(delimiter) };
                Field::new(cell.range, &cell.column.to_le_bytes(), fence)
            })),
            Self::Whole => vec![Field::new(0..bytes.len(), b"", Fence::None)],
            _ => in_lines(bytes, self, escapes.backslashes),
        }
    }
}

fn in_markup(bytes: &[u8], is_xml: bool, seeks_fonts: bool) -> Vec<Field> {
    let mut fields = Vec::from_iter(text_nodes(bytes, seeks_fonts).into_iter().map(|node| {
        let Range { start, end } = node.range;
        let before = if is_xml { &bytes[start.saturating_sub(LONGEST_NAME)..start] } else { b"" };
        let tag = memchr::memrchr(b'<', before).map_or(&[][..], |at| &before[at..]);
        let name = markup::until(tag, |byte| byte.is_ascii_whitespace() || byte == b'>').0;
        // The tokenizer ends a CDATA section at the first tag in it.
        let cdata_end = is_xml.then(|| memmem::find(&bytes[start..end], b"]]>")).flatten();
        let range = start..cdata_end.map_or(end, |length| start + length);
        Field { font: node.font, is_joined: node.is_joined, ..Field::new(range, name, Fence::None) }
    }));
    for tag in Tags::new(if is_xml { bytes } else { b"" }).filter(|tag| !tag.is_end) {
        let (mut at, end) = (tag.range.start, tag.range.end);
        while let Some(equals) = memmem::find(&bytes[at..end], b"=\"").map(|length| at + length)
            && let Some(length) = memchr(b'"', &bytes[equals + 2..end])
        {
            let name = last_name(&bytes[at..equals]);
            at = equals + 2 + length + 1;
            fields.push(Field::new(equals + 2..at - 1, name, Fence::Attribute));
        }
    }
    fields.sort_by_key(|field| field.range.start);
    fields
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-".contains(byte)
}

/// The name that ends `bytes`, less what joins it to its value.
fn last_name(bytes: &[u8]) -> &[u8] {
    let near = &bytes[bytes.len().saturating_sub(LONGEST_NAME)..];
    let end = near.iter().rposition(|byte| !b" \t:=(\"'".contains(byte)).map_or(0, |at| at + 1);
    near[..end].rsplit(|byte| !is_in_name(byte)).next().unwrap_or_default()
}

/// The length of a line's `key=`.
fn key_length(line: &[u8]) -> Option<usize> {
    let (key, rest) = markup::until(line, |byte| !is_in_name(&byte));
    let value = rest.trim_ascii_start().strip_prefix(b"=")?;
    (key.len() > 1).then_some(line.len() - value.len())
}

fn has_pairs(start: &[u8]) -> bool {
    let lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| line.first().is_some_and(is_in_name)).take(FIRST_LINES);
    let (pairs, all) = lines.fold((0, 0), |(pairs, all), line| {
        (pairs + usize::from(key_length(line).is_some()), all + 1)
    });
    pairs > 1 && 4 * pairs >= 3 * all
}

fn in_lines(bytes: &[u8], format: Format, has_backslashes: bool) -> Vec<Field> {
    let (mut fields, mut done, mut start) = (Vec::new(), 0, 0);
    let between = |range: Range<usize>| {
        let is_text = format != Format::Program && !range.is_empty();
        is_text.then(|| Field::new(range, b"", Fence::None))
    };
    for end in memchr_iter(b'\n', bytes).chain([bytes.len()]) {
        if let Some(length) = key_length(&bytes[start..end]).filter(|_| format == Format::Pairs) {
            fields.extend(between(done..start));
            (done, start) = (start + length, start + length);
        }
        let line = &bytes[start..end];
        for string in strings(line, format == Format::Program, has_backslashes) {
            let (before, after) = (&line[..string.start - 1], &line[string.end + 1..]);
            let is_key = after.trim_ascii_start().starts_with(b":");
            let slot = [&b"\""[..], if is_key { b":" } else { last_name(before) }].concat();
            let range = start + string.start..start + string.end;
            fields.extend(between(done..range.start - 1));
            done = range.end + 1;
            fields.push(Field::new(range, &slot, Fence::String(line[string.end])));
        }
        start = end + 1;
    }
    fields.extend(between(done..bytes.len()));
    fields
}

/// The contents of a line's strings. In prose a quote opens one only before a word and closes it
/// only after one. The glyphs that share its code are half letters, which never end a word, or vowel
/// signs, which never start one.
fn strings(line: &[u8], is_program: bool, has_backslashes: bool) -> Vec<Range<usize>> {
    let (mut found, mut done, mut is_unclosed) = (Vec::new(), 0, [false; 2]);
    for at in memchr::memchr2_iter(b'"', b'\'', line) {
        let (quote, kind) = (line[at], usize::from(line[at] == b'"'));
        let leaders: &[u8] = [&b" \t(=,["[..], b" \t(=,[{:"][kind];
        let opens = is_program || at == 0 || leaders.contains(&line[at - 1]);
        if at < done || is_unclosed[kind] || !opens {
            continue;
        }
        let closes = |end: usize| {
            is_program || line.get(end + 1).is_none_or(|next| b" \t\r,.:;)]}+/>".contains(next))
        };
        let mut end = at + 1;
        while end < line.len() && !(line[end] == quote && closes(end)) {
            end += 1 + usize::from(has_backslashes && line[end] == b'\\');
        }
        is_unclosed[kind] = end >= line.len();
        if !is_unclosed[kind] {
            found.push(at + 1..end);
            done = end + 1;
        }
    }
    found
}
