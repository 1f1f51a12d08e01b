//! How browsers lay out each element when no style sheet says otherwise.

use super::lines::Gap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    /// Part of a line's text.
    Inline,
    /// An image or a control, which parts the words around it.
    Widget,
    Cell,
    Block,
    LineBreak,
    Preformatted,
    /// Preformatted, and without tags or references inside.
    Verbatim,
    Textarea,
    Title,
    Svg,
    /// What an SVG image says about itself.
    SvgMetadata,
    Template,
    /// Raw text that is not shown, with scripts and frames on.
    Unrendered,
    Unknown,
}

const LONGEST_NAME: usize = "blockquote".len();

impl Element {
    pub fn named(name: &[u8]) -> Self {
        let mut buffer = [0; LONGEST_NAME];
        let Some(lower) = buffer.get_mut(..name.len()) else { return Self::Unknown };
        lower.iter_mut().zip(name).for_each(|(to, from)| *to = from.to_ascii_lowercase());
        match &*lower {
            b"a" | b"abbr" | b"acronym" | b"b" | b"bdi" | b"bdo" | b"big" | b"cite" | b"code"
            | b"del" | b"dfn" | b"em" | b"font" | b"i" | b"ins" | b"kbd" | b"mark" | b"q"
            | b"s" | b"samp" | b"small" | b"span" | b"strike" | b"strong" | b"sub" | b"sup"
            | b"tspan" | b"tt" | b"u" | b"var" | b"wbr" => Self::Inline,
            b"button" | b"img" | b"input" | b"select" => Self::Widget,
            b"td" | b"th" => Self::Cell,
            b"address" | b"article" | b"aside" | b"blockquote" | b"caption" | b"center" | b"dd"
            | b"details" | b"dialog" | b"dir" | b"div" | b"dl" | b"dt" | b"fieldset"
            | b"figcaption" | b"figure" | b"footer" | b"form" | b"h1" | b"h2" | b"h3" | b"h4"
            | b"h5" | b"h6" | b"header" | b"hgroup" | b"hr" | b"legend" | b"li" | b"main"
            | b"menu" | b"nav" | b"ol" | b"optgroup" | b"option" | b"p" | b"search"
            | b"section" | b"summary" | b"table" | b"text" | b"tr" | b"ul" => Self::Block,
            b"br" => Self::LineBreak,
            b"listing" | b"pre" => Self::Preformatted,
            b"plaintext" | b"xmp" => Self::Verbatim,
            b"textarea" => Self::Textarea,
            b"title" => Self::Title,
            b"svg" => Self::Svg,
            b"desc" | b"metadata" => Self::SvgMetadata,
            b"template" => Self::Template,
            b"iframe" | b"noembed" | b"noframes" | b"noscript" | b"script" | b"style" => {
                Self::Unrendered
            }
            _ => Self::Unknown,
        }
    }

    /// What its tags put between the text on either side, in HTML.
    pub fn gap(self) -> Gap {
        match self {
            Self::Widget | Self::Svg => Gap::Space,
            Self::Cell => Gap::Tab,
            Self::Block
            | Self::LineBreak
            | Self::Preformatted
            | Self::Verbatim
            | Self::Textarea
            | Self::Title => Gap::Line,
            _ => Gap::None,
        }
    }
}
