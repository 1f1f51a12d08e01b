//! A page's tree, with what the cascade reads of it. The tokens are those of `markup`, which works on
//! undecoded bytes and knows where each text lies.

use super::{
    declarations::{Declarations, Family},
    names::{Identifier, element_name, text_of},
};
use crate::{
    bytes::search::starts_with_ignoring_case,
    markup::{
        self, Tags,
        builder::{Builder, Number},
        tree::{NodeId, Sink, Tree},
    },
};
use html5ever::{tendril::TendrilSink, tree_builder::QuirksMode};
use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
};

const MOST_CLASSES: usize = 64;

/// Read once, however many elements have them.
pub(super) struct Attributes<'a> {
    pub source: Cow<'a, [u8]>,
    pub id: Option<Identifier>,
    pub classes: Vec<Identifier>,
    pub style: Declarations,
    pub face: Option<Family>,
    pub has_href: bool,
}

impl<'a> Attributes<'a> {
    fn new(source: Cow<'a, [u8]>) -> Self {
        let value = |name| value_of(&source, name).filter(|value| !value.trim_ascii().is_empty());
        let classes = value("class").unwrap_or_default();
        let classes = classes.split_ascii_whitespace().take(MOST_CLASSES).map(Identifier::from);
        Self {
            id: value("id").as_deref().map(Identifier::from),
            classes: classes.collect(),
            style: value("style").as_deref().map(Declarations::of_attribute).unwrap_or_default(),
            face: value("face").as_deref().map(Family::of_list),
            has_href: markup::attribute(&source, "href").is_some(),
            source,
        }
    }
}

pub(super) fn value_of(attributes: &[u8], name: &str) -> Option<String> {
    Some(markup::unescape(&text_of(markup::attribute(attributes, name)?)))
}

pub(super) struct Page<'a> {
    /// A text's number counts the texts before it. An element's is that of its `attributes`.
    pub tree: Tree<Number>,
    pub texts: usize,
    attributes: Vec<Attributes<'a>>,
    /// Each `style` and `basefont` tag.
    pub styling: Vec<markup::Tag<'a>>,
}

impl<'a> Page<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let (mut tags, mut builder) = (Tags::new(bytes), Builder::new(quirks_mode(bytes)));
        let (mut attributes, mut numbers) = (Vec::new(), HashMap::new());
        let (mut styling, mut texts, mut templates, mut is_raw) = (Vec::new(), 0, 0usize, false);
        loop {
            let tag = tags.next();
            if !tags.text.is_empty() {
                let is_blank = is_blank(&bytes[tags.text.clone()]);
                builder.text(if is_blank { Number::default() } else { Number::new(texts) });
                builder.keep_bounds(tags.text.end);
                texts += 1;
            }
            let Some(tag) = tag else { break };
            let is_ended = std::mem::take(&mut is_raw) && tag.is_end;
            if tag.name.is_empty() || is_ended {
                continue;
            }
            let name = element_name(&text_of(tag.name).to_ascii_lowercase());
            if tag.is_end {
                builder.end_tag(name);
            } else {
                let number = *numbers.entry(tag.attributes).or_insert_with(|| {
                    attributes.push(Attributes::new(tag.attributes.into()));
                    Number::new(attributes.len() - 1)
                });
                is_raw = builder.start_tag(name, number, tag.closes_itself);
            }
            builder.keep_bounds(tag.range.end);
            if tag.is("template") {
                templates = if tag.is_end { templates.saturating_sub(1) } else { templates + 1 };
            } else if !tag.is_end && templates == 0 && tag.is_among(&["style", "basefont"]) {
                styling.push(tag);
            }
        }
        let mut page = Self { tree: builder.finish(), texts, attributes, styling };
        page.join_added_attributes();
        page
    }

    pub fn attributes(&self, element: NodeId) -> Option<&Attributes<'a>> {
        Some(&self.attributes[self.tree[element].content.index()?])
    }

    /// Of two attributes with one name the first counts, so those of later tags go behind.
    fn join_added_attributes(&mut self) {
        let mut joined = BTreeMap::new();
        let source =
            |number: Number| number.index().map_or(&[][..], |n| &self.attributes[n].source);
        for &(element, added) in &self.tree.added {
            let own = || source(self.tree[element].content).to_vec();
            joined.entry(element).or_insert_with(own).extend_from_slice(source(added));
        }
        for (element, source) in joined {
            self.tree[element].content = Number::new(self.attributes.len());
            self.attributes.push(Attributes::new(source.into()));
        }
    }
}

fn is_blank(text: &[u8]) -> bool {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).trim_ascii().is_empty()
}

fn quirks_mode(bytes: &[u8]) -> QuirksMode {
    let mut tags = Tags::new(bytes);
    while let Some(tag) = tags.next()
        && tag.name.is_empty()
        && is_blank(&bytes[tags.text.clone()])
    {
        let source = &bytes[tag.range];
        if starts_with_ignoring_case(source, "<!doctype") {
            let parser = html5ever::parse_document(Sink::<Number>::default(), Default::default());
            return parser.one(&*text_of(source)).quirks_mode;
        }
    }
    QuirksMode::Quirks
}
