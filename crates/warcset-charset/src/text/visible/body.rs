//! Which elements each tag opens and ends, by the HTML Standard's tree construction. Formatting
//! elements that were cut off are not opened again, as they make no gap and hide nothing.

use super::{
    element::{self, Category, Layout},
    lines::{Gap, Lines, References},
    open::{Element, Open},
};
use crate::markup::Tag;
use Category::*;

pub(super) struct Body<'a> {
    pub open: Open<'a>,
    /// Without one, a table does not end a paragraph.
    pub has_doctype: bool,
    has_title: bool,
    /// Until its end tag, further `form` tags are ignored.
    has_form: bool,
}

fn has_value(tag: &Tag, name: &str, values: &[&str]) -> bool {
    let is_among =
        |own: &[u8]| values.iter().any(|value| own.eq_ignore_ascii_case(value.as_bytes()));
    tag.attribute(name).is_some_and(is_among)
}

pub(super) fn is_hidden_input(tag: &Tag) -> bool {
    tag.is("input") && has_value(tag, "type", &["hidden"])
}

fn is(category: Category) -> impl Fn(&Element) -> bool {
    move |element| element.category == category
}

fn bounds_table(element: &Element) -> bool {
    matches!(element.category, Table | Template)
}

impl<'a> Body<'a> {
    pub fn new(lines: &'a mut Lines) -> Self {
        Self { open: Open::new(lines), has_doctype: false, has_title: false, has_form: false }
    }

    #[inline]
    pub fn start_tag(&mut self, tag: &Tag<'a>) -> (Layout, Category) {
        self.open.keep_bounds();
        if self.open.current().category.is_foreign() {
            if !tag.ends_foreign_content() {
                return self.start_foreign(tag);
            }
            self.open.end_while(|element| element.category.is_foreign());
        }
        let (mut layout, category) = element::in_html(tag.name);
        match category {
            Template if has_value(tag, "shadowrootmode", &["open", "closed"]) => {
                layout = Layout::Unknown
            }
            RawText if layout == Layout::Title => {
                let is_shown = !self.has_title && !self.open.current().is_hidden;
                self.has_title |= is_shown;
                layout = if is_shown { layout } else { Layout::Hidden };
            }
            _ => (),
        }
        if self.prepare(tag, layout, category) {
            self.open.push(tag.name, layout, category, category.is_foreign());
            if category.is_foreign() && tag.closes_itself {
                self.open.end(self.open.depth());
            }
        }
        (layout, category)
    }

    fn start_foreign(&mut self, tag: &Tag<'a>) -> (Layout, Category) {
        let (layout, mut category) = element::in_foreign(tag.name, self.open.current().category);
        if tag.is("annotation-xml")
            && has_value(tag, "encoding", &["text/html", "application/xhtml+xml"])
        {
            category = IntegrationPoint;
        }
        self.open.push(tag.name, layout, category, true);
        if tag.closes_itself {
            self.open.end(self.open.depth());
        }
        (layout, category)
    }

    /// Ends what a start tag ends, and gives whether its element is then open.
    #[inline]
    fn prepare(&mut self, tag: &Tag, layout: Layout, category: Category) -> bool {
        let open = &mut self.open;
        match category {
            Ignored | Frameset => return false,
            Void | Input | Rule => {
                self.void(tag, layout, category);
                return false;
            }
            Caption | Column | Section | Row | Cell => return self.prepare_table_part(category),
            Container | Division | Paragraph | List => self.end_paragraph(),
            RawText if layout == Layout::Preformatted && !tag.is("textarea") => {
                self.end_paragraph()
            }
            Heading => {
                self.end_paragraph();
                self.open.end(self.open.find(is(Heading), |_| true));
            }
            ListItem | Definition => {
                let stops = |e: &Element| {
                    e.category.is_special() && !matches!(e.category, Division | Paragraph)
                };
                open.end(open.find(is(category), stops));
                self.end_paragraph();
            }
            Form if std::mem::replace(&mut self.has_form, true) => return false,
            // In a table, a form is empty.
            Form if open.current().category.holds_only_cells() => return false,
            Form if open.current().is_loose => {
                open.separate(Gap::Line);
                return false;
            }
            Form => self.end_paragraph(),
            Table => {
                if open.current().is_loose {
                    open.end(open.find(is(Table), bounds_table));
                }
                if self.has_doctype {
                    self.end_paragraph();
                }
            }
            Button => open.end(open.in_scope(is(Button))),
            Select if let Some(select) = open.in_scope(is(Select)) => {
                open.end(select);
                return false;
            }
            Option | OptionGroup if open.in_scope(is(Select)).is_some() => {
                let stays = if category == Option { OptionGroup } else { Select };
                open.end_while(|e| e.category.has_implied_end() && e.category != stays);
            }
            Option | OptionGroup => open.end(open.find(is(Option), |_| true)),
            RubyPart if open.in_scope(|element| element.is(b"ruby")).is_some() => {
                let keeps_container = tag.is_among(&["rp", "rt"]);
                open.end_while(|e| {
                    e.category.has_implied_end() && !(keeps_container && e.is(b"rtc"))
                });
            }
            _ => (),
        }
        true
    }

    fn void(&mut self, tag: &Tag, layout: Layout, category: Category) {
        let is_hidden = category == Input && is_hidden_input(tag);
        if category == Input && !(is_hidden && self.open.current().is_loose) {
            self.open.end(self.open.in_scope(is(Select)));
        } else if category == Rule {
            self.end_paragraph();
            if self.open.in_scope(is(Select)).is_some() {
                self.open.end_while(|element| element.category.has_implied_end());
            }
        }
        if layout == Layout::LineBreak && self.open.current().is_preformatted {
            self.open.text("\n", References::None);
        } else if !is_hidden {
            self.open.separate(layout.gaps()[0]);
        }
    }

    /// Leaves open, or opens, just the parts of a table that are around one of this category.
    fn prepare_table_part(&mut self, category: Category) -> bool {
        let Some(mut depth) = self.open.find(is(Table), bounds_table) else { return false };
        let around = [(&b"tbody"[..], Layout::Unknown, Section), (b"tr", Layout::Row, Row)];
        let count = usize::from(category == Row) + 2 * usize::from(category == Cell);
        for &(name, layout, category) in &around[..count] {
            depth += 1;
            if self.open.category_at(depth) != Some(category) {
                self.open.end(depth);
                self.open.push(name, layout, category, false);
            }
        }
        self.open.end(depth + 1);
        category != Column
    }

    #[inline]
    fn end_paragraph(&mut self) {
        if self.open.current().has_paragraph {
            self.open.end(self.open.in_scope(is(Paragraph)));
        }
    }

    #[inline]
    pub fn end_tag(&mut self, tag: &Tag) {
        let (open, current) = (&mut self.open, |element: &Element| element.is(tag.name));
        if current(open.current()) && open.current().category != Form {
            return open.end(open.depth());
        }
        if open.current().is_foreign {
            if tag.ends_foreign_content() {
                open.end_while(|element| element.category.is_foreign());
            } else if let Some(depth) = open.find(|e| e.is_foreign && current(e), |e| !e.is_foreign)
            {
                return open.end(depth);
            }
        }
        self.end_outer(tag);
    }

    /// An end tag that is not simply the current element's.
    fn end_outer(&mut self, tag: &Tag) {
        let (layout, category) = element::in_html(tag.name);
        let (open, named) =
            (&mut self.open, |e: &Element| e.category == category && e.is(tag.name));
        match category {
            Void if layout == Layout::LineBreak => self.void(tag, layout, category),
            Ignored | Frameset | Void | Input | Rule | RawText | Column | Svg | Math => (),
            Table | Caption | Section | Row | Cell => open.end(open.find(named, bounds_table)),
            Template => open.end(open.find(named, |_| false)),
            // A stray one makes an empty paragraph.
            Paragraph if !open.current().has_paragraph => open.separate(Gap::Line),
            Heading => open.end(open.in_scope(is(Heading))),
            ListItem => {
                open.end(open.find(named, |e| e.category == List || e.category.bounds_scope()))
            }
            Form => {
                if std::mem::take(&mut self.has_form)
                    && let Some(form) = open.in_scope(named)
                {
                    open.end_while(|element| element.category.has_implied_end());
                    open.end_form(form);
                }
            }
            Formatting => {
                if let Some(depth) = open.in_scope(named) {
                    open.end_formatting(depth);
                }
            }
            _ if category.is_special() => open.end(open.in_scope(named)),
            _ => open.end(open.find(named, |element| element.category.is_special())),
        }
    }
}
