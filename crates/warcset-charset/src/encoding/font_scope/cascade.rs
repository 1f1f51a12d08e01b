//! The CSS cascade, for the one property `font-family`.

use super::{
    declarations::Family,
    element::Element,
    page::{Page, value_of},
    sheet::{Precedence, Rules},
};
use crate::{Charset, markup::tree::Edge};
use html5ever::{local_name, tree_builder};
use selectors::{
    bloom::BloomFilter,
    matching::{
        MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
        SelectorCaches, matches_selector,
    },
};
use std::cell::Cell;

// Matching has a budget, since a page can have many rules for each of many elements. Once it is
// spent, each element still gets the steps that its strongest few rules take.
const STEPS_PER_PAGE: usize = 1 << 20;
const STEPS_PER_BYTE: usize = 32;
const STEPS_PER_ELEMENT: usize = 128;

/// Browsers give these a font of their own.
#[rustfmt::skip]
const WITH_OWN_FONT: [&str; 12] = [
    "pre", "tt", "code", "kbd", "samp", "listing", "plaintext", "xmp", "button", "select",
    "textarea", "math",
];

/// For each text between a page's tags, the encoding that its font implies. Blank texts have none.
pub(super) fn fonts(bytes: &[u8]) -> Vec<Option<Charset>> {
    let page = Page::parse(bytes);
    let mut cascade = Cascade::new(&page);
    let steps_left = &Cell::new(STEPS_PER_PAGE + STEPS_PER_BYTE * bytes.len());
    let (mut fonts, mut open, base) = (vec![None; page.texts], Vec::new(), base_font(&page));
    for edge in page.tree.walk() {
        let inherited = open.last().copied().unwrap_or(base);
        match edge {
            Edge::Enter(id) if page.tree[id].name.is_some() => {
                open.push(cascade.enter(Element { page: &page, id, steps_left }, inherited));
            }
            Edge::Leave(id) if page.tree[id].name.is_some() => {
                cascade.leave(Element { page: &page, id, steps_left });
                open.pop();
            }
            Edge::Enter(id) if let Some(text) = page.tree[id].content.index() => {
                fonts[text] = inherited;
            }
            _ => (),
        }
    }
    fonts
}

/// Today's browsers ignore `basefont`, but those that it was written for took it as the default.
fn base_font(page: &Page) -> Option<Charset> {
    let mut tags = page.styling.iter().filter(|tag| tag.is("basefont"));
    match Family::of_list(&tags.find_map(|tag| value_of(tag.attributes, "face"))?) {
        Family::Named(font) => font,
        _ => None,
    }
}

struct Cascade {
    rules: Rules,
    /// The names, ids and classes of the open elements.
    ancestors: BloomFilter,
    caches: SelectorCaches,
    quirks_mode: QuirksMode,
}

impl Cascade {
    fn new(page: &Page) -> Self {
        let quirks_mode = match page.tree.quirks_mode {
            tree_builder::Quirks => QuirksMode::Quirks,
            _ => QuirksMode::NoQuirks,
        };
        let (ancestors, caches) = Default::default();
        Self { rules: Rules::of(page), ancestors, caches, quirks_mode }
    }

    /// Gives the element's font.
    fn enter(&mut self, element: Element, inherited: Option<Charset>) -> Option<Charset> {
        let mut winner = own_family(element);
        if !self.rules.is_empty() {
            self.apply_rules(element, &mut winner);
            element.hashes().for_each(|hash| self.ancestors.insert_hash(hash));
        }
        let has_own = || element.node().name.as_deref().is_some_and(|n| WITH_OWN_FONT.contains(&n));
        match winner.1 {
            Family::Named(font) => font,
            Family::Inherit => inherited,
            Family::Revert => inherited.filter(|_| !has_own()),
        }
    }

    fn leave(&mut self, element: Element) {
        if !self.rules.is_empty() {
            element.hashes().for_each(|hash| self.ancestors.remove_hash(hash));
        }
    }

    fn apply_rules(&mut self, element: Element, winner: &mut (Precedence, Family)) {
        element.steps_left.set(element.steps_left.get().max(STEPS_PER_ELEMENT));
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            Some(&self.ancestors),
            &mut self.caches,
            self.quirks_mode,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        // Rules for its classes come first, as they are the likeliest to win.
        for key in element.hashes().rev().map(Some).chain([None]) {
            for rule in self.rules.with_key(key) {
                if rule.precedence <= winner.0 || !element.pay(rule.parts) {
                    break;
                }
                let hashes = Some(&rule.ancestors);
                // A match that ran out of steps may be false.
                if matches_selector(&rule.selector, 0, hashes, &element, &mut context)
                    && element.pay(0)
                {
                    *winner = (rule.precedence, rule.family);
                }
            }
        }
    }
}

/// What the element's attributes say. Any rule beats `face`.
fn own_family(element: Element) -> (Precedence, Family) {
    let weakest = Precedence::default();
    let Some(own) = element.attributes() else { return (weakest, Family::Revert) };
    let is_important = own.style.important.is_some();
    let face = own.face.filter(|_| element.node().name == Some(local_name!("font")));
    match own.style.important.or(own.style.normal) {
        Some(family) => (Precedence { is_important, is_inline: true, ..weakest }, family),
        None => (weakest, face.unwrap_or(Family::Revert)),
    }
}
