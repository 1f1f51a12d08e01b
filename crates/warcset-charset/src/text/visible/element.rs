//! How browsers parse each element, and lay it out when no style sheet says otherwise.

use super::lines::Gap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Part of a line's text.
    Inline,
    /// An image or a control, which parts the words around it.
    Widget,
    /// A widget whose content is only for browsers that lack it.
    Replaced,
    Row,
    Cell,
    Block,
    LineBreak,
    Preformatted,
    Title,
    /// What an SVG image says about itself.
    SvgMetadata,
    /// Raw text that is not shown, with scripts and frames on.
    Unrendered,
    Hidden,
    Unknown,
}

/// The groups that the HTML Standard's tree construction treats alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    Ordinary,
    Formatting,
    /// `html`, `head`, `body` and `frame`, whose tags open and end nothing in a body.
    Ignored,
    Frameset,
    Void,
    Input,
    Rule,
    RawText,
    Container,
    /// A container that does not keep a list item from ending the one before.
    Division,
    Paragraph,
    Heading,
    List,
    ListItem,
    Definition,
    Form,
    /// A form that ends as soon as all that is open in it has.
    EndedForm,
    Button,
    Select,
    Option,
    OptionGroup,
    RubyPart,
    Object,
    Template,
    Table,
    Caption,
    Column,
    Section,
    Row,
    Cell,
    Svg,
    Math,
    /// An element of SVG or MathML whose content is HTML.
    IntegrationPoint,
}

const LONGEST_NAME: usize = "annotation-xml".len();

#[inline]
fn with_lower_case<T>(name: &[u8], of: impl FnOnce(&[u8]) -> T) -> T {
    let mut buffer = [0; LONGEST_NAME];
    let lower = buffer.get_mut(..name.len()).unwrap_or_default();
    lower.iter_mut().zip(name).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    of(lower)
}

pub(super) fn in_html(name: &[u8]) -> (Layout, Category) {
    use {Category as C, Layout as L};
    with_lower_case(name, |name| match name {
        b"a" | b"b" | b"big" | b"code" | b"em" | b"font" | b"i" | b"nobr" | b"s" | b"small"
        | b"strike" | b"strong" | b"tt" | b"u" => (L::Inline, C::Formatting),
        b"abbr" | b"acronym" | b"bdi" | b"bdo" | b"cite" | b"del" | b"dfn" | b"ins" | b"kbd"
        | b"mark" | b"q" | b"samp" | b"span" | b"sub" | b"sup" | b"tspan" | b"var" => {
            (L::Inline, C::Ordinary)
        }
        b"wbr" => (L::Inline, C::Void),
        b"html" | b"head" | b"body" | b"frame" => (L::Unknown, C::Ignored),
        b"frameset" => (L::Unknown, C::Frameset),
        b"area" | b"base" | b"basefont" | b"bgsound" | b"embed" | b"keygen" | b"link" | b"meta"
        | b"param" | b"source" | b"track" => (L::Unknown, C::Void),
        b"img" | b"image" => (L::Widget, C::Void),
        b"br" => (L::LineBreak, C::Void),
        b"input" => (L::Widget, C::Input),
        b"hr" => (L::Block, C::Rule),
        b"article" | b"aside" | b"blockquote" | b"center" | b"details" | b"dialog" | b"dir"
        | b"dl" | b"fieldset" | b"figcaption" | b"figure" | b"footer" | b"header" | b"hgroup"
        | b"main" | b"menu" | b"nav" | b"search" | b"section" | b"summary" => {
            (L::Block, C::Container)
        }
        b"listing" | b"pre" => (L::Preformatted, C::Container),
        b"address" | b"div" => (L::Block, C::Division),
        b"p" => (L::Block, C::Paragraph),
        b"h1" | b"h2" | b"h3" | b"h4" | b"h5" | b"h6" => (L::Block, C::Heading),
        b"ol" | b"ul" => (L::Block, C::List),
        b"li" => (L::Block, C::ListItem),
        b"dd" | b"dt" => (L::Block, C::Definition),
        b"form" => (L::Block, C::Form),
        b"legend" => (L::Block, C::Ordinary),
        b"button" => (L::Widget, C::Button),
        b"select" => (L::Widget, C::Select),
        b"option" => (L::Block, C::Option),
        b"optgroup" => (L::Block, C::OptionGroup),
        b"datalist" => (L::Hidden, C::Ordinary),
        b"rp" => (L::Hidden, C::RubyPart),
        b"rb" | b"rt" | b"rtc" => (L::Unknown, C::RubyPart),
        b"applet" | b"marquee" | b"object" => (L::Unknown, C::Object),
        b"audio" | b"canvas" | b"meter" | b"progress" | b"video" => (L::Replaced, C::Ordinary),
        b"template" => (L::Hidden, C::Template),
        b"table" => (L::Block, C::Table),
        b"caption" => (L::Block, C::Caption),
        b"col" | b"colgroup" => (L::Unknown, C::Column),
        b"tbody" | b"tfoot" | b"thead" => (L::Unknown, C::Section),
        b"tr" => (L::Row, C::Row),
        b"td" | b"th" => (L::Cell, C::Cell),
        b"plaintext" | b"textarea" | b"xmp" => (L::Preformatted, C::RawText),
        b"title" => (L::Title, C::RawText),
        b"iframe" | b"noembed" | b"noframes" | b"noscript" | b"script" | b"style" => {
            (L::Unrendered, C::RawText)
        }
        b"svg" => (L::Widget, C::Svg),
        b"math" => (L::Unknown, C::Math),
        b"desc" | b"metadata" => (L::SvgMetadata, C::Ordinary),
        _ => (L::Unknown, C::Ordinary),
    })
}

/// An element inside one of the category `Svg` or `Math`.
pub(super) fn in_foreign(name: &[u8], parent: Category) -> (Layout, Category) {
    with_lower_case(name, |name| match (parent, name) {
        (Category::Svg, b"desc" | b"title") => (Layout::Hidden, Category::IntegrationPoint),
        (Category::Svg, b"foreignobject")
        | (Category::Math, b"mi" | b"mn" | b"mo" | b"ms" | b"mtext") => {
            (Layout::Unknown, Category::IntegrationPoint)
        }
        (_, b"script" | b"style")
        | (Category::Svg, b"metadata")
        | (Category::Math, b"annotation" | b"annotation-xml") => (Layout::Hidden, parent),
        (Category::Svg, b"text") => (Layout::Block, parent),
        _ => (Layout::Unknown, parent),
    })
}

impl Layout {
    /// What its start and its end put between the text on either side.
    pub fn gaps(self) -> [Gap; 2] {
        match self {
            Self::Widget | Self::Replaced => [Gap::Space; 2],
            Self::Row => [Gap::RowStart, Gap::RowEnd],
            Self::Cell => [Gap::Cell, Gap::Space],
            Self::Block | Self::LineBreak | Self::Preformatted | Self::Title => [Gap::Line; 2],
            _ => [Gap::None; 2],
        }
    }

    pub fn hides_content(self) -> bool {
        matches!(self, Self::Replaced | Self::Unrendered | Self::Hidden)
    }
}

impl Category {
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Svg | Self::Math)
    }

    /// The end tag of an ordinary element does not reach past these.
    pub fn is_special(self) -> bool {
        use Category::*;
        !matches!(
            self,
            Ordinary
                | Formatting
                | EndedForm
                | Option
                | OptionGroup
                | RubyPart
                | Svg
                | Math
                | IntegrationPoint
        )
    }

    /// Nor does any but a table's reach past these.
    pub fn bounds_scope(self) -> bool {
        use Category::*;
        matches!(self, Object | Select | Template | Table | Caption | Cell | IntegrationPoint)
    }

    pub fn has_implied_end(self) -> bool {
        use Category::*;
        matches!(self, Paragraph | ListItem | Definition | Option | OptionGroup | RubyPart)
    }

    /// What is directly in these, but for other parts of the table, is shown before the table.
    pub fn holds_only_cells(self) -> bool {
        matches!(self, Self::Table | Self::Section | Self::Row)
    }
}
