//! html5ever's tree builder, held to linear time and memory.
//!
//! For each token it may search all open elements, and open again each formatting element that was
//! cut off. So when those grow too many, a new builder takes over the same tree, and is told only of
//! the outermost and the innermost. The others stay in the tree, but their end tags are stray.

use super::tree::{Content, Handle, Sink, Tree};
use html5ever::{
    Attribute, LocalName, QualName, local_name, ns,
    tendril::StrTendril,
    tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::{QuirksMode, Tracer, TreeBuilder, TreeBuilderOpts, TreeSink},
};
use std::{cell::RefCell, num::NonZeroU32};

/// Open elements, with formatting elements counted twice.
const MOST_HELD: usize = 256;
/// They are counted after so many new nodes.
const COUNT_EVERY: usize = 32;
/// How many outermost and innermost elements a new builder is told of.
const KEPT: [usize; 2] = [32, 32];
const KEPT_FORMATTING: [usize; 2] = [2, 4];
/// No markup writes more than a node for every two bytes. The rest were opened again.
const BYTES_PER_NODE: usize = 2;

const FORMATTING: [&str; 14] = [
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
];
/// Left open, each leaves a marker in the builder's list for good.
const MARKING: [&str; 4] = ["applet", "marquee", "object", "template"];

/// The number by which the caller knows a text or a tag's attributes. The builder gets it in their
/// place, so that it copies and compares nothing long.
#[derive(Clone, Copy, Default)]
pub(crate) struct Number(Option<NonZeroU32>);

impl Number {
    pub fn new(index: usize) -> Self {
        Self(u32::try_from(index + 1).ok().and_then(NonZeroU32::new))
    }

    pub fn index(self) -> Option<usize> {
        Some(self.0?.get() as usize - 1)
    }

    fn written(self) -> Option<StrTendril> {
        Some(StrTendril::format(format_args!("{}", self.0?)))
    }
}

impl Content for Number {
    fn of_text(text: &str) -> Self {
        Self(text.parse().ok())
    }

    fn of_attributes(attributes: &[Attribute]) -> Self {
        attributes.first().map_or(Self(None), |only| Self::of_text(&only.value))
    }
}

pub(crate) struct Builder {
    inner: TreeBuilder<Handle, Sink<Number>>,
    /// The tree's size and the place in the source when `inner` took over.
    start: (usize, usize),
    counted_at: usize,
    markers: usize,
}

#[derive(Default)]
struct Held(RefCell<Vec<Handle>>);

impl Tracer for Held {
    type Handle = Handle;

    fn trace_handle(&self, handle: &Handle) {
        self.0.borrow_mut().push(handle.clone());
    }
}

impl Builder {
    pub fn new(quirks_mode: QuirksMode) -> Self {
        let sink = Sink::default();
        sink.set_quirks_mode(quirks_mode);
        Self::with(sink, 0)
    }

    fn with(sink: Sink<Number>, position: usize) -> Self {
        let (size, quirks_mode) = (sink.tree.borrow().size(), sink.tree.borrow().quirks_mode);
        // As for a `srcdoc`, the lack of a doctype must not change the mode.
        let options = TreeBuilderOpts { quirks_mode, iframe_srcdoc: true, ..Default::default() };
        let inner = TreeBuilder::new(sink, options);
        Self { inner, start: (size, position), counted_at: size, markers: 0 }
    }

    /// Text without a number is white space.
    pub fn text(&mut self, number: Number) {
        self.feed(Token::CharacterTokens(number.written().unwrap_or_else(|| " ".into())));
    }

    /// Gives whether the element's content is raw text. If so, it has been ended too.
    pub fn start_tag(&mut self, name: LocalName, attributes: Number, closes_itself: bool) -> bool {
        self.markers += usize::from(MARKING.contains(&&*name));
        let attribute =
            |value| Attribute { name: QualName::new(None, ns!(), local_name!("data")), value };
        let is_raw = self.feed(Token::TagToken(Tag {
            attrs: Vec::from_iter(attributes.written().map(attribute)),
            self_closing: closes_itself,
            ..tag(TagKind::StartTag, name.clone())
        }));
        if is_raw {
            self.end_tag(name);
        }
        is_raw
    }

    pub fn end_tag(&mut self, name: LocalName) {
        self.feed(Token::TagToken(tag(TagKind::EndTag, name)));
    }

    fn feed(&self, token: Token) -> bool {
        matches!(self.inner.process_token(token, 1), TokenSinkResult::RawData(_))
    }

    /// To be called after each token, with the place in the source.
    pub fn keep_bounds(&mut self, position: usize) {
        let size = self.inner.sink.tree.borrow().size();
        if size < self.counted_at + COUNT_EVERY {
            return;
        }
        self.counted_at = size;
        let allowed = self.start.0 + MOST_HELD + (position - self.start.1) / BYTES_PER_NODE;
        if size > allowed || self.markers > MOST_HELD || self.held().len() > MOST_HELD {
            self.hand_over(position);
        }
    }

    /// The document, the open elements from the outermost on, and then some others.
    fn held(&self) -> Vec<Handle> {
        let held = Held::default();
        self.inner.trace_handles(&held);
        held.0.into_inner()
    }

    fn open_elements(&self) -> Vec<Handle> {
        // A comment goes into the innermost.
        self.feed(Token::CommentToken(StrTendril::new()));
        let (innermost, held) = (self.inner.sink.comment_parent.take(), self.held());
        let count = held.iter().position(|handle| Some(handle.id) == innermost).unwrap_or(0);
        held.into_iter().skip(1).take(count).collect()
    }

    fn hand_over(&mut self, position: usize) {
        let mut open = self.open_elements();
        let is_formatting = |element: &Handle| FORMATTING.contains(&&*element.name.local);
        drop_middle(&mut open, KEPT_FORMATTING, is_formatting);
        drop_middle(&mut open, KEPT, |element| !is_formatting(element));
        *self = Self::with(std::mem::take(&mut self.inner.sink), position);
        self.inner.sink.is_resuming = true;
        for element in open {
            let attributes = self.inner.sink.tree.borrow()[element.id].content;
            self.inner.sink.resumed.set(Some(element.clone()));
            self.start_tag(element.name.local, attributes, false);
        }
        self.inner.sink.resumed.set(None);
        self.inner.sink.is_resuming = false;
    }

    pub fn finish(self) -> Tree<Number> {
        // Text in a table waits for the next token.
        self.feed(Token::CommentToken(StrTendril::new()));
        self.inner.sink.finish()
    }
}

fn tag(kind: TagKind, name: LocalName) -> Tag {
    Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false }
}

/// Of the elements of a kind, keeps only so many first and last ones.
fn drop_middle(all: &mut Vec<Handle>, [first, last]: [usize; 2], is: impl Fn(&Handle) -> bool) {
    let (count, mut seen) = (all.iter().filter(|element| is(element)).count(), 0);
    all.retain(|element| {
        seen += usize::from(is(element));
        !is(element) || seen <= first || seen + last > count
    });
}
