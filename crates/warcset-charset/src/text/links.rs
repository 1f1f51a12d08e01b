//! The links along which a page or sheet lends its encoding.

use crate::{
    Charset, Kind, LinkKind, Rules,
    bytes::{search::starts_with_ignoring_case, vector::finder},
    encoding::labels,
    markup::{self, Tags, doctype::is_quirks_mode, until},
};
use memchr::memmem;

/// No archive holds a longer URL, and `data:` URLs are often longer.
const LONGEST_URL: usize = 16 << 10;

/// A link as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// How it is used.
    pub kind: LinkKind,
    /// The URL, which may be relative.
    pub href: String,
    /// The encoding that its `charset` attribute names, if a browser knows the label.
    pub charset: Option<Charset>,
    /// Whether it is in a page without a modern doctype, which takes a sheet of any type from its
    /// own origin.
    pub in_quirks_mode: bool,
}

finder!(
    /// The tags that link, and those whose content hides other tags. Most of a page is neither.
    fn find_tag, |[a, b, c, d]| a.is(b'<')
        & (b.is(b'!')
            | b.is(b'?')
            | (b.is_letter(b's') & (c.is_letter(b'c') | d.is_letter(b'y')))
            | (b.is_letter(b'l') & d.is_letter(b'n'))
            | (b.is_letter(b'i') & c.is_letter(b'f'))
            | (b.is_letter(b'f') & c.is_letter(b'r'))
            | (b.is_letter(b'b') & c.is_letter(b'a'))
            | (b.is_letter(b'n') & d.is_letter(b's'))
            | (b.is_letter(b't') & d.is_letter(b'x')))
);

/// Calls `visit` with each link of a body that a browser reads as `charset`, in order.
pub fn links(body: &[u8], kind: Kind, charset: Charset, rules: Rules, mut visit: impl FnMut(Link)) {
    if charset.is_wide() {
        let text = charset.decode(body).map(|decoded| decoded.text).unwrap_or_default();
        return links(text.as_bytes(), kind, Charset::UTF_8, rules, visit);
    }
    let in_quirks_mode = kind == Kind::Html && is_quirks_mode(body);
    let mut found = |kind, href: Option<&[u8]>, label: Option<&[u8]>| {
        let Some(href) = href.filter(|href| href.len() <= LONGEST_URL).map(<[u8]>::trim_ascii)
        else {
            return;
        };
        let href = if href.is_ascii() { Charset::UTF_8 } else { charset }.decode(href);
        let charset =
            label.and_then(|label| labels::for_browser(str::from_utf8(label).ok()?, rules));
        visit(Link {
            kind,
            href: markup::unescape(&href.map(|href| href.text).unwrap_or_default()),
            charset,
            in_quirks_mode,
        });
    };
    if kind == Kind::Css {
        return imports(Charset::UTF_8.without_bom(body), |href| {
            found(LinkKind::StyleSheet, Some(href), None)
        });
    }
    let mut tags = Tags::new(body);
    while let Some(tag) = tags.next_found(find_tag) {
        let has = |name, word: &str| {
            let mut words = tag.attribute(name).unwrap_or_default().split(u8::is_ascii_whitespace);
            words.any(|found| found.eq_ignore_ascii_case(word.as_bytes()))
        };
        let (kind, attribute) = if tag.is_end {
            if let Some(rest) =
                body[tag.range].strip_prefix(b"<?xml-stylesheet").filter(|_| kind == Kind::Xml)
            {
                found(
                    LinkKind::StyleSheet,
                    markup::attribute(rest, "href"),
                    markup::attribute(rest, "charset"),
                );
            }
            continue;
        } else if tag.is("script") {
            (if has("type", "module") { LinkKind::Module } else { LinkKind::Script }, "src")
        } else if tag.is("link") && has("rel", "stylesheet") {
            (LinkKind::StyleSheet, "href")
        } else if tag.is("link") && has("rel", "modulepreload") {
            (LinkKind::Module, "href")
        } else if tag.is("iframe") || tag.is("frame") {
            (LinkKind::Frame, "src")
        } else if tag.is("base") {
            (LinkKind::Base, "href")
        } else {
            if tag.is("style") {
                imports(tag.content, |href| found(LinkKind::StyleSheet, Some(href), None));
            }
            continue;
        };
        found(
            kind,
            tag.attribute(attribute),
            tag.attribute("charset").filter(|_| kind != LinkKind::Frame),
        );
    }
}

/// The URLs of a sheet's `@import` rules, which count only before its first block.
fn imports(mut sheet: &[u8], mut visit: impl FnMut(&[u8])) {
    while let Some(at) = memchr::memchr3(b'@', b'/', b'{', sheet) {
        sheet = match &sheet[at..] {
            [b'{', ..] => return,
            [b'/', b'*', comment @ ..] => {
                memmem::find(comment, b"*/").map_or(&[], |end| &comment[end + 2..])
            }
            rule if starts_with_ignoring_case(rule, "@import") => {
                let target = rule["@import".len()..].trim_ascii_start();
                let is_function = starts_with_ignoring_case(target, "url(");
                let (href, rest) =
                    match target[if is_function { 4 } else { 0 }..].trim_ascii_start() {
                        [quote @ (b'"' | b'\''), rest @ ..] => until(rest, |byte| byte == *quote),
                        rest => until(rest, |byte| byte == b')' || !is_function),
                    };
                if !href.is_empty() {
                    visit(href);
                }
                rest
            }
            rest => &rest[1..],
        };
    }
}
