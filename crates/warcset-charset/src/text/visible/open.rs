//! The stack of open elements, which writes the gap that each makes where it starts and ends.

use super::{
    element::{Category, Layout},
    lines::{Gap, Lines, References},
    order::{Order, Piece, Place},
};

/// Past this depth the middle half is forgotten, so that the time for a tag stays bounded.
const DEEPEST: usize = 256;

/// With all that it takes over from its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub category: Category,
    pub is_foreign: bool,
    /// Whether the nearest part of a table around it is one that holds only cells.
    pub is_loose: bool,
    /// Whether a block that starts in it ends a paragraph.
    pub has_paragraph: bool,
    pub is_hidden: bool,
    pub is_preformatted: bool,
    end_gap: Gap,
    place: Place,
    content_place: Place,
}

impl Element<'_> {
    pub fn is(&self, name: &[u8]) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub(super) struct Open<'a> {
    /// The first stands for the body, and is never ended.
    elements: Vec<Element<'a>>,
    order: Order<'a>,
}

impl<'a> Open<'a> {
    pub fn new(lines: &'a mut Lines) -> Self {
        let mut elements = Vec::with_capacity(32);
        elements.push(Element {
            name: b"",
            category: Category::Ignored,
            is_foreign: false,
            is_loose: false,
            has_paragraph: false,
            is_hidden: false,
            is_preformatted: false,
            end_gap: Gap::None,
            place: Place::default(),
            content_place: Place::default(),
        });
        Self { elements, order: Order::new(lines) }
    }

    #[inline]
    pub fn current(&self) -> &Element<'a> {
        &self.elements[self.depth()]
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.elements.len() - 1
    }

    pub fn category_at(&self, depth: usize) -> Option<Category> {
        Some(self.elements.get(depth)?.category)
    }

    /// The depth of the innermost element that `is` right, unless one that `stops` comes first.
    #[inline]
    pub fn find(
        &self,
        is: impl Fn(&Element) -> bool,
        stops: impl Fn(&Element) -> bool,
    ) -> Option<usize> {
        let depth = self.elements.iter().rposition(|element| is(element) || stops(element))?;
        (depth > 0 && is(&self.elements[depth])).then_some(depth)
    }

    #[inline]
    pub fn in_scope(&self, is: impl Fn(&Element) -> bool) -> Option<usize> {
        self.find(is, |element| element.category.bounds_scope())
    }

    #[inline]
    pub fn text(&mut self, text: &'a str, references: References) {
        let &Element { is_hidden, is_preformatted, content_place, .. } = self.current();
        if !is_hidden {
            self.order.add(content_place, Piece::Text { text, references, is_preformatted });
        }
    }

    #[inline]
    pub fn separate(&mut self, gap: Gap) {
        if !self.current().is_hidden {
            self.order.separate(self.current().content_place, gap);
        }
    }

    #[inline]
    pub fn push(&mut self, name: &'a [u8], layout: Layout, category: Category, is_foreign: bool) {
        use Category::{Button, Caption, Cell, Paragraph, Row, Section, Table, Template};
        let parent = *self.current();
        let is_table_part = matches!(category, Caption | Section | Row | Cell);
        let place = if is_table_part { parent.place } else { parent.content_place };
        let content_place = match category {
            Table => self.order.start_table(place),
            Section | Row => parent.content_place,
            _ => place,
        };
        let [gap, end_gap] = if parent.is_hidden { [Gap::None; 2] } else { layout.gaps() };
        self.order.separate(place, gap);
        self.elements.push(Element {
            name,
            category,
            is_foreign,
            is_loose: category.holds_only_cells()
                || (parent.is_loose && !matches!(category, Caption | Cell | Template)),
            has_paragraph: category == Paragraph
                || (parent.has_paragraph && category != Button && !category.bounds_scope()),
            is_hidden: parent.is_hidden || layout.hides_content(),
            is_preformatted: parent.is_preformatted || layout == Layout::Preformatted,
            end_gap,
            place,
            content_place,
        });
    }

    /// Ends the element at this depth, if there is one, and all that is open in it.
    #[inline]
    pub fn end(&mut self, depth: impl Into<Option<usize>>) {
        let Some(depth) = depth.into() else { return };
        while self.elements.len() > depth.max(1) || self.current().category == Category::EndedForm {
            let Some(element) = self.elements.pop() else { return };
            self.order.separate(element.place, element.end_gap);
            if element.category == Category::Table {
                self.order.end_table(element.content_place);
            }
        }
    }

    pub fn end_while(&mut self, ends: impl Fn(&Element) -> bool) {
        while self.depth() > 0 && ends(self.current()) {
            self.end(self.depth());
        }
    }

    /// A form's end tag leaves open what is open in it.
    pub fn end_form(&mut self, depth: usize) {
        (self.elements[depth].name, self.elements[depth].category) = (b"", Category::EndedForm);
        self.end(self.depth() + 1);
    }

    /// A formatting element's end tag leaves the special elements in it open.
    pub fn end_formatting(&mut self, depth: usize) {
        match self.elements[depth..].iter().rposition(|element| element.category.is_special()) {
            Some(special) => {
                self.end(depth + special + 1);
                self.elements.remove(depth);
            }
            None => self.end(depth),
        }
    }

    #[inline]
    pub fn keep_bounds(&mut self) {
        if self.depth() > DEEPEST {
            self.elements.drain(DEEPEST / 4..DEEPEST * 3 / 4);
        }
    }

    pub fn finish(mut self) {
        self.end(1);
        self.order.flush();
    }
}
