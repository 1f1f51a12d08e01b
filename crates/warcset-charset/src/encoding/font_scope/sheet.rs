//! The rules of a page's style sheets that set a font family.

use super::{
    declarations::{Declarations, Family, Parsed, is_among},
    media::is_for_screen,
    names::{Html, text_of},
    page::{Page, value_of},
};
use cssparser::{
    AtRuleParser, CowRcStr, ParseError, Parser, ParserState, QualifiedRuleParser, StyleSheetParser,
};
use precomputed_hash::PrecomputedHash;
use selectors::{
    SelectorList,
    matching::QuirksMode,
    parser::{AncestorHashes, Component, ParseRelative, Selector},
};
use std::{cmp::Reverse, collections::HashMap};

// Parsing and matching recurse, and these bound how far.
const DEEPEST_BLOCK: u8 = 16;
const MOST_SELECTOR_PARTS: usize = 64;

/// Of two declarations, the greater wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Precedence {
    pub is_important: bool,
    pub is_inline: bool,
    pub specificity: u32,
    /// From 1.
    pub order: usize,
}

pub(super) struct Rule {
    pub selector: Selector<Html>,
    pub parts: usize,
    pub ancestors: AncestorHashes,
    pub precedence: Precedence,
    pub family: Family,
}

#[derive(Default)]
pub(super) struct Rules {
    /// By the hash of an id, class or name that their subject must have. The strongest come first.
    by_key: HashMap<Option<u32>, Vec<Rule>>,
    count: usize,
}

impl Rules {
    pub fn of(page: &Page) -> Self {
        let mut rules = Self::default();
        for style in page.styling.iter().filter(|tag| tag.is("style")) {
            let value = |name| value_of(style.attributes, name).unwrap_or_default();
            if is_among(value("type").trim_ascii(), &["", "text/css"])
                && is_for_screen(&mut Parser::new(&value("media")))
            {
                // XHTML wraps its sheets so.
                let sheet = text_of(style.content).replace("<![CDATA[", "");
                let mut input = Parser::new(&sheet);
                input.set_nested_block_limit(DEEPEST_BLOCK);
                rules.read(&mut input);
            }
        }
        for list in rules.by_key.values_mut() {
            list.sort_by_key(|rule| Reverse(rule.precedence));
        }
        rules
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn with_key(&self, key: Option<u32>) -> &[Rule] {
        self.by_key.get(&key).map_or(&[], Vec::as_slice)
    }

    fn read(&mut self, input: &mut Parser) {
        StyleSheetParser::new(input, self).for_each(drop);
    }

    fn add(&mut self, selector: &Selector<Html>, parts: usize, family: Family, is_important: bool) {
        let key = |component: &Component<Html>| match component {
            Component::ID(name) | Component::Class(name) => Some((1, name.precomputed_hash())),
            Component::LocalName(name) => Some((0, name.lower_name.precomputed_hash())),
            _ => None,
        };
        self.count += 1;
        let (specificity, order) = (selector.specificity(), self.count);
        let rarest = selector.iter().filter_map(key).max().map(|key| key.1);
        self.by_key.entry(rarest).or_default().push(Rule {
            selector: selector.clone(),
            parts,
            // The hashes ignore case, so they serve in quirks mode too.
            ancestors: AncestorHashes::new(selector, QuirksMode::NoQuirks),
            precedence: Precedence { is_important, is_inline: false, specificity, order },
            family,
        });
    }
}

/// At least as many as the simple selectors that its text has.
fn parts_of(selector: &str) -> usize {
    let signs = selector.bytes().filter(|byte| b",.#:[>+~".contains(byte));
    signs.count() + selector.split_ascii_whitespace().count()
}

impl<'i> QualifiedRuleParser<'i> for Rules {
    type Prelude = &'i str;
    type QualifiedRule = ();
    type Error = ();

    /// Few rules set a font, so their selectors are parsed only then.
    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<&'i str> {
        let start = input.position();
        while input.next().is_ok() {}
        Ok(input.slice_from(start))
    }

    fn parse_block(
        &mut self,
        list: &'i str,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        let Declarations { normal, important } = Declarations::parse(input);
        let Some(family) = important.or(normal) else { return Ok(()) };
        let mut list = Parser::new(list);
        list.set_nested_block_limit(DEEPEST_BLOCK);
        let selectors = list.parse_comma_separated(|input| {
            let start = input.position();
            let one = SelectorList::parse(&Html, input, ParseRelative::No);
            one.map(|one| (one, parts_of(input.slice_from(start))))
        });
        for (one, parts) in selectors.map_err(|_| ParseError::unexpected_token())? {
            for selector in one.slice().iter().filter(|_| parts <= MOST_SELECTOR_PARTS) {
                self.add(selector, parts, family, important.is_some());
            }
        }
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Rules {
    /// Whether the rules inside apply.
    type Prelude = bool;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<bool> {
        let applies = match &*name.to_ascii_lowercase() {
            "media" => is_for_screen(input),
            "supports" => input.try_parse(|input| input.expect_ident_matching("not")).is_err(),
            other => other == "layer",
        };
        while input.next().is_ok() {}
        Ok(applies)
    }

    fn parse_block(
        &mut self,
        applies: bool,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        if applies {
            self.read(input);
        }
        Ok(())
    }
}
