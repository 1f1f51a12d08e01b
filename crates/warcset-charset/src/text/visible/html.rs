//! The visible text of HTML, from its tokens. No tree is built.

use super::{
    body::{Body, is_hidden_input},
    element::{Category, Layout},
    lines::{Gap, Lines, References},
};
use crate::markup::{Tag, Tags, raw_text_length};

/// After text or one of these, a `frameset` is ignored.
#[rustfmt::skip]
const BEGIN_BODY: [&str; 24] = [
    "body", "applet", "area", "br", "button", "dd", "dt", "embed", "hr", "iframe", "image", "img",
    "input", "keygen", "li", "listing", "marquee", "object", "pre", "select", "table", "textarea",
    "wbr", "xmp",
];

pub(super) fn write(html: &str, lines: &mut Lines) {
    let (mut tags, mut body) = (Tags::new(html.as_bytes()), Body::new(lines));
    let (mut has_begun, mut is_after_pre) = (false, false);
    loop {
        let tag = tags.next_bare(body.open.current().is_foreign);
        let mut text = &html[tags.text.clone()];
        if std::mem::take(&mut is_after_pre) {
            text = without_first_line_feed(text);
        }
        if !text.is_empty() {
            let (current, words) = (body.open.current(), text.trim_ascii_start());
            has_begun |= !words.is_empty();
            if words.is_empty() && current.category.holds_only_cells() {
                // It only lays out the source.
            } else if current.is_preformatted || words.len() == text.len() {
                body.open.text(text, References::Html);
            } else {
                body.open.separate(Gap::Space);
                if !words.is_empty() {
                    body.open.text(words, References::Html);
                }
            }
        }
        let Some(tag) = tag else { break };
        if tag.name.is_empty() {
            let source = &html[tag.range];
            if let Some(data) = source.strip_prefix("<![CDATA[")
                && body.open.current().is_foreign
            {
                has_begun = true;
                body.open.text(data.strip_suffix("]]>").unwrap_or(data), References::None);
            }
            body.has_doctype |= !has_begun && source.get(2..9).is_some_and(is_doctype);
        } else if tag.is_end {
            has_begun = has_begun || tag.is("br");
            body.end_tag(&tag);
        } else {
            match body.start_tag(&tag) {
                (_, Category::Frameset) if !has_begun => break,
                (_, Category::RawText) => raw_text(&tag, html, &mut tags, &mut body),
                (layout, _) => is_after_pre = layout == Layout::Preformatted,
            }
            has_begun = has_begun || (tag.is_among(&BEGIN_BODY) && !is_hidden_input(&tag));
        }
    }
    body.open.finish();
}

fn is_doctype(word: &str) -> bool {
    word.eq_ignore_ascii_case("doctype")
}

fn raw_text<'a>(tag: &Tag, html: &'a str, tags: &mut Tags, body: &mut Body<'a>) {
    let name = &html[tag.range.start + 1..][..tag.name.len()];
    let length =
        |rest: &[u8]| if tag.is("plaintext") { rest.len() } else { raw_text_length(rest, name) };
    let text = &html[tags.pass_over(length)];
    if tag.is("textarea") {
        body.open.text(without_first_line_feed(text), References::Html);
    } else {
        body.open.text(text, if tag.is("title") { References::Html } else { References::None });
    }
}

/// The parser drops one right after `<pre>` and `<textarea>`.
fn without_first_line_feed(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r'])).unwrap_or(text)
}
