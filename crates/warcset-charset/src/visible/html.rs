//! The visible text of HTML, from its tokens. No tree is built.

use super::{
    element::Element,
    lines::{Gap, Lines, References},
};
use crate::markup::{Tag, Tags};

/// The open elements that bear on the text.
#[derive(Default)]
struct Open {
    preformatted: usize,
    templates: usize,
    svgs: usize,
    is_in_svg_metadata: bool,
    has_title: bool,
    /// The parser drops a line feed right after `<pre>`.
    is_after_pre: bool,
}

pub(super) fn write(html: &str, lines: &mut Lines) {
    let (mut tags, mut open) = (Tags::new(html.as_bytes()), Open::default());
    loop {
        let tag = tags.next();
        let mut text = &html[tags.text.clone()];
        if std::mem::take(&mut open.is_after_pre) {
            text = without_first_line_feed(text);
        }
        if !text.is_empty() && open.is_shown() {
            lines.push(text, References::Html, open.preformatted > 0);
        }
        let Some(tag) = tag else { return };
        open.apply(&tag, html, lines);
    }
}

fn without_first_line_feed(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r'])).unwrap_or(text)
}

/// The depth of a kind of element after one of its tags.
pub(super) fn nest(depth: &mut usize, is_end: bool) {
    *depth = if is_end { depth.saturating_sub(1) } else { *depth + 1 };
}

impl Open {
    fn is_shown(&self) -> bool {
        self.templates == 0 && !self.is_in_svg_metadata
    }

    fn apply(&mut self, tag: &Tag, html: &str, lines: &mut Lines) {
        let element = Element::named(tag.name);
        let source = &html[tag.range.clone()];
        match element {
            Element::Template => nest(&mut self.templates, tag.is_end),
            _ if self.templates > 0 => (),
            Element::Svg if !source.ends_with("/>") => {
                nest(&mut self.svgs, tag.is_end);
                self.is_in_svg_metadata = false;
            }
            Element::SvgMetadata if self.svgs > 0 && !source.ends_with("/>") => {
                self.is_in_svg_metadata = !tag.is_end;
            }
            Element::Preformatted => {
                nest(&mut self.preformatted, tag.is_end);
                self.is_after_pre = !tag.is_end;
            }
            _ => (),
        }
        if !self.is_shown() {
            return;
        }
        let content = &html[tag.range.end..][..tag.content.len()];
        match element {
            Element::Title if self.has_title || self.svgs > 0 => (),
            Element::LineBreak if self.preformatted > 0 => lines.push("\n", References::None, true),
            Element::Title if tag.is_end => (),
            Element::Title => {
                self.has_title = true;
                write_block(content, References::Html, false, lines);
            }
            Element::Textarea => {
                write_block(without_first_line_feed(content), References::Html, true, lines);
            }
            Element::Verbatim => write_block(content, References::None, true, lines),
            // Outside SVG, this is a comment.
            Element::Unknown
                if self.svgs > 0
                    && let Some(data) = source.strip_prefix("<![CDATA[") =>
            {
                lines.push(data.strip_suffix("]]>").unwrap_or(""), References::None, false);
            }
            _ => lines.separate(element.gap()),
        }
    }
}

fn write_block(text: &str, references: References, is_preformatted: bool, lines: &mut Lines) {
    lines.separate(Gap::Line);
    lines.push(text, references, is_preformatted);
    lines.separate(Gap::Line);
}
