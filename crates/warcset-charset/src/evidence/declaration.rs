//! Declarations inside a document: meta, the XML declaration and `@charset`.

use super::Label;
use crate::{
    Charset, Kind, Rules, Source,
    bytes::{search::find_ignoring_case, vector::find_letters},
    encoding::Output,
    markup::{self, Tag, Tags, until},
};
use memchr::{memchr, memmem};
use std::{borrow::Cow, ops::Range};

/// A declaration must end within this many bytes, and browsers look at least this far.
pub(crate) const PRESCAN: usize = 1024;
const HEAD_ELEMENTS: [&str; 12] = [
    "meta", "link", "script", "style", "title", "base", "basefont", "bgsound", "noscript",
    "noframes", "html", "head",
];

/// After one of these, or after text, a page has a body, and a `frameset` is ignored.
const BODY_ELEMENTS: [&str; 24] = [
    "applet", "area", "body", "br", "button", "dd", "dt", "embed", "hr", "iframe", "image", "img",
    "input", "li", "listing", "marquee", "object", "pre", "select", "table", "template",
    "textarea", "wbr", "xmp",
];

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub label: Option<Label>,
    pub outranked: Option<Label>,
    pub language: Option<&'a [u8]>,
}

pub(super) fn find(body: &[u8], kind: Kind, rules: Rules) -> Declarations<'_> {
    let label = match kind {
        Kind::Html | Kind::Xml if is_ebcdic_markup(body) => in_ebcdic(body, kind, rules),
        Kind::Html => return in_html(body, rules),
        Kind::Xml => xml_declaration(body, rules),
        Kind::Css => css_charset(body, rules),
        _ => None,
    };
    let start = if kind == Kind::Xml { &body[..body.len().min(PRESCAN)] } else { &[] };
    let root = Tags::new(start).find(|tag| !tag.is_end);
    Declarations { label, outranked: None, language: root.and_then(|root| language(&root)) }
}

fn language<'a>(tag: &Tag<'a>) -> Option<&'a [u8]> {
    let [lang, xml_lang] = tag.attributes_named(["lang", "xml:lang"]);
    lang.or(xml_lang)
}

fn in_document(label: &[u8], source: Source, range: Range<usize>, rules: Rules) -> Label {
    let mut label = Label { range: Some(range), ..Label::new(label, source, rules) };
    // The declaration was read as ASCII, so the document cannot be in UTF-16.
    label.charset = label.charset.map(|charset| match charset {
        Charset::UTF_16LE | Charset::UTF_16BE => Charset::UTF_8,
        Charset::USER_DEFINED if source == Source::Meta => Charset::WINDOWS_1252,
        other => other,
    });
    label
}

/// As much of the tree builder's state as tells whether it heeds a meta.
#[derive(Clone, Copy, PartialEq)]
enum InsertionMode {
    Head,
    /// The head is over, but a frameset could still take the body's place.
    FramesetOk,
    Body,
    Frameset,
}

impl InsertionMode {
    fn after(self, text: &[u8], tag: &Tag) -> Self {
        let is_hidden = |value: &[u8]| value.eq_ignore_ascii_case(b"hidden");
        match self {
            Self::Body | Self::Frameset => self,
            _ if !text.trim_ascii().is_empty() => Self::Body,
            _ if tag.is_end && tag.is_among(&["head", "body", "html", "br"]) => Self::FramesetOk,
            _ if tag.is_end || tag.is_among(&HEAD_ELEMENTS) => self,
            _ if tag.is("frameset") => Self::Frameset,
            _ if tag.is("input") && tag.attribute("type").is_some_and(is_hidden) => {
                Self::FramesetOk
            }
            _ if tag.is_among(&BODY_ELEMENTS) => Self::Body,
            _ => Self::FramesetOk,
        }
    }
}

/// Every declaration that some reader of this kind of document could obey, in order.
pub(crate) fn all(body: &[u8], kind: Kind) -> Vec<(Source, Range<usize>)> {
    let first = match kind {
        Kind::Html | Kind::Xml => xml_declaration(body, Rules::Current),
        Kind::Css => css_charset(body, Rules::Current),
        _ => None,
    };
    let first = first.and_then(|label| Some((label.source, label.range?)));
    let metas = Tags::new(if kind == Kind::Html { body } else { &[] })
        .filter(|tag| tag.is("meta") && !tag.is_end && meta_labels(tag).next().is_some());
    first.into_iter().chain(metas.map(|tag| (Source::Meta, tag.range))).collect()
}

/// Finds the meta as Firefox does: with a tokenizer, through the first kilobyte and the whole head.
fn in_html(body: &[u8], rules: Rules) -> Declarations<'_> {
    let mut found = Declarations::default();
    let bom_length = body.len() - Charset::UTF_8.without_bom(body).len();
    let mut tags = Tags::new(body);
    let (mut mode, mut unknown, mut meta) = (InsertionMode::Head, None, None::<Label>);
    // Past the head, tokenizing goes on only as far as there is a "charset" to reach.
    let mut horizon = PRESCAN;
    while let Some(tag) = tags.next() {
        let text = &body[tags.text.start.max(bom_length)..tags.text.end.max(bom_length)];
        mode = mode.after(text, &tag);
        let is_seen = mode == InsertionMode::Head
            || (tag.range.start < PRESCAN && mode != InsertionMode::Frameset);
        if !is_seen && meta.is_some() {
            break;
        }
        if !is_seen && tag.range.start >= horizon {
            let Some(ahead) = next_meta_charset(&body[tag.range.start..]) else { break };
            horizon = tag.range.start + ahead;
        }
        if tag.is("html") && !tag.is_end {
            found.language = found.language.or_else(|| language(&tag));
        } else if tag.is("meta") && !tag.is_end && may_name_charset(&body[tag.range.clone()]) {
            // Firefox tries only the first, but the second still tells what the author meant.
            for (label, is_seen) in meta_labels(&tag).zip([is_seen, false]) {
                let label = Label {
                    is_seen,
                    ..in_document(&label, Source::Meta, tag.range.clone(), rules)
                };
                match label.charset {
                    None => unknown = unknown.or(Some(label)),
                    Some(_) if meta.as_ref().is_none_or(|meta| is_seen && !meta.is_seen) => {
                        meta = Some(label);
                    }
                    Some(_) => {}
                }
            }
            if meta.as_ref().is_some_and(|meta| meta.is_seen) {
                break;
            }
        }
    }
    let mut labels = [meta, unknown, xml_declaration(body, rules)];
    let rank = |label: &Label| (!label.is_seen || label.charset.is_none(), !label.is_seen);
    labels.sort_by_key(|label| label.as_ref().map(rank));
    let mut labels = labels.into_iter().flatten();
    Declarations { label: labels.next(), outranked: labels.next(), ..found }
}

/// False for most metas, whose attributes need not then be read. A reference may spell a letter.
fn may_name_charset(meta: &[u8]) -> bool {
    let is_hint = |(&a, &b): (&u8, &u8)| (a == b'&') | ((a | 0x20 == b'r') & (b | 0x20 == b's'));
    // Without an early exit, the compiler uses vectors.
    meta.iter().zip(&meta[1..]).fold(0, |any, pair| any | u8::from(is_hint(pair))) != 0
}

/// Where the next "charset" stands that seems to be in a meta.
fn next_meta_charset(bytes: &[u8]) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + find_letters(&bytes[from..], *b"rset")?;
        let near = &bytes[at.saturating_sub(256)..at];
        if memchr::memrchr(b'<', near).is_some_and(|open| markup::names(&near[open..], "<meta")) {
            return Some(at);
        }
        from = at + 4;
    }
}

/// The labels of a meta, first that of its `charset` attribute.
fn meta_labels<'a>(tag: &Tag<'a>) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
    let [charset, http_equiv, content] = tag.attributes_named(["charset", "http-equiv", "content"]);
    let unescaped = |value: &'a [u8]| match value.contains(&b'&') {
        true => Cow::Owned(markup::unescape(&String::from_utf8_lossy(value)).into_bytes()),
        false => Cow::Borrowed(value),
    };
    let is_content_type = http_equiv.is_some_and(|it| it.eq_ignore_ascii_case(b"content-type"));
    let of_content = content.filter(|_| is_content_type).and_then(|it| match unescaped(it) {
        Cow::Borrowed(content) => label_after(content, "charset").map(Cow::Borrowed),
        Cow::Owned(content) => label_after(&content, "charset").map(|label| label.to_vec().into()),
    });
    charset.map(unescaped).into_iter().chain(of_content)
}

/// The value after the first `name=`, as HTML extracts an encoding from a meta's content.
pub(crate) fn label_after<'a>(mut text: &'a [u8], name: &str) -> Option<&'a [u8]> {
    loop {
        text = text[find_ignoring_case(text, name)? + name.len()..].trim_ascii_start();
        let Some(value) = text.strip_prefix(b"=") else { continue };
        return match value.trim_ascii_start() {
            [] => None,
            [quote @ (b'"' | b'\''), rest @ ..] => Some(&rest[..memchr(*quote, rest)?]),
            rest => Some(until(rest, |byte| byte.is_ascii_whitespace() || byte == b';').0),
        };
    }
}

fn xml_declaration(body: &[u8], rules: Rules) -> Option<Label> {
    let rest = Charset::UTF_8.without_bom(body);
    let start = body.len() - rest.len();
    let inside = rest.strip_prefix(b"<?xml")?;
    let inside = &inside[..memchr(b'>', inside)?];
    let after = &inside[memmem::find(inside, b"encoding")? + "encoding".len()..];
    let value = until(until(after, |byte| byte > b' ').1.strip_prefix(b"=")?, |byte| byte > b' ').1;
    let [quote @ (b'"' | b'\''), value @ ..] = value else { return None };
    let label = Some(&value[..memchr(*quote, value)?])
        .filter(|label| label.iter().all(|&byte| byte > b' '))?;
    Some(in_document(
        label,
        Source::XmlDeclaration,
        start..start + inside.len() + "<?xml>".len(),
        rules,
    ))
}

pub(crate) fn css_charset(body: &[u8], rules: Rules) -> Option<Label> {
    let sheet = Charset::UTF_8.without_bom(body);
    let rest = sheet[..sheet.len().min(PRESCAN)].strip_prefix(b"@charset \"")?;
    let (label, after) = until(rest, |byte| byte == b'"' || !byte.is_ascii());
    after.strip_prefix(b"\";")?;
    let start = body.len() - sheet.len();
    Some(in_document(
        label,
        Source::CssCharset,
        start..start + label.len() + "@charset \"\";".len(),
        rules,
    ))
}

/// `<` and then `?`, `!` or `h`, in EBCDIC.
fn is_ebcdic_markup(body: &[u8]) -> bool {
    matches!(
        body,
        [0x4C, 0x6F | 0x5A | 0x4F, 0x80..=0xFF, ..] | [0x4C, 0x88 | 0xC8, 0x80..=0xFF, ..]
    )
}

/// The characters of a declaration are the same in every EBCDIC page.
fn in_ebcdic(body: &[u8], kind: Kind, rules: Rules) -> Option<Label> {
    let mut output = Output::default();
    Charset::IBM037.decode_into(&body[..body.len().min(PRESCAN)], &mut output);
    let ascii: Vec<u8> =
        output.text.chars().map(|c| if c.is_ascii() { c as u8 } else { b' ' }).collect();
    Some(Label { is_seen: false, ..find(&ascii, kind, rules).label? })
}
