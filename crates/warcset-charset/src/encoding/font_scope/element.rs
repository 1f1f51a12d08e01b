//! An element as the selector engine sees it. Each look at it is paid for from a budget of steps.

use super::{
    names::{Html, Identifier, Pseudo, Word},
    page::{Attributes, Page, value_of},
};
use crate::markup::builder::Number;
use crate::markup::tree::{DOCUMENT, Node, NodeId};
use html5ever::local_name;
use precomputed_hash::PrecomputedHash;
use selectors::{
    OpaqueElement,
    attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint},
    bloom::BloomFilter,
    matching::{ElementSelectorFlags, MatchingContext},
};
use std::{cell::Cell, fmt};

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub page: &'a Page<'a>,
    pub id: NodeId,
    pub steps_left: &'a Cell<usize>,
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(to)
    }
}

impl<'a> Element<'a> {
    pub fn node(self) -> &'a Node<Number> {
        &self.page.tree[self.id]
    }

    pub fn attributes(self) -> Option<&'a Attributes<'a>> {
        self.page.attributes(self.id)
    }

    /// Whether there were more steps left than these.
    pub fn pay(self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        self.steps_left.get() > 0
    }

    /// The hashes of its name, id and classes, as selectors have them.
    pub fn hashes(self) -> impl DoubleEndedIterator<Item = u32> {
        let own = self.attributes().into_iter().flat_map(|own| own.id.iter().chain(&own.classes));
        let name = self.node().name.iter().map(PrecomputedHash::precomputed_hash);
        name.chain(own.map(PrecomputedHash::precomputed_hash))
    }

    fn attribute(self, name: &str) -> Option<String> {
        value_of(&self.attributes().filter(|own| self.pay(own.source.len()))?.source, name)
    }

    /// The first element from `start` on, in a direction.
    fn find(
        self,
        start: Option<NodeId>,
        step: fn(&Node<Number>) -> Option<NodeId>,
    ) -> Option<Self> {
        let tree = &self.page.tree;
        let mut nodes =
            std::iter::successors(start, |&id| step(&tree[id])).take_while(|_| self.pay(1));
        Some(Self { id: nodes.find(|&id| tree[id].name.is_some())?, ..self })
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Html;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.node())
    }

    fn parent_element(&self) -> Option<Self> {
        self.find(self.node().parent, |_| None)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.find(self.node().previous, |node| node.previous)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.find(self.node().next, |node| node.next)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.find(self.node().first_child, |node| node.next)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        !self.node().is_foreign
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.node().name.as_ref() == Some(&name.as_element)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node().name == other.node().name
    }

    fn has_id(&self, id: &Identifier, case: CaseSensitivity) -> bool {
        self.attributes().and_then(|own| own.id).is_some_and(|own| own.is(*id, case))
    }

    fn has_class(&self, class: &Identifier, case: CaseSensitivity) -> bool {
        let classes = self.attributes().map_or(&[][..], |own| &own.classes);
        self.pay(classes.len()) && classes.iter().any(|own| own.is(*class, case))
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Identifier>,
        name: &Word,
        operation: &AttrSelectorOperation<&Word>,
    ) -> bool {
        let compared = match operation {
            AttrSelectorOperation::WithValue { value, .. } => value.as_ref().len(),
            AttrSelectorOperation::Exists => 0,
        };
        // A search for a part of the value may compare at each place where that part would fit.
        let cost =
            |value: &str| (value.len() + 1).saturating_sub(compared).saturating_mul(compared);
        (self.attribute(name.as_ref()))
            .is_some_and(|value| self.pay(cost(&value)) && operation.eval_str(&value))
    }

    fn match_non_ts_pseudo_class(&self, class: &Pseudo, _: &mut MatchingContext<Html>) -> bool {
        match class {
            Pseudo::Link => self.is_link(),
            Pseudo::Language(range) => std::iter::successors(Some(*self), Self::parent_element)
                .find_map(|element| Some(element.attribute("lang")?.to_ascii_lowercase()))
                .is_some_and(|tag| {
                    tag.strip_prefix(&**range).is_some_and(|r| r.is_empty() || r.starts_with('-'))
                }),
            Pseudo::Other => false,
        }
    }

    fn is_link(&self) -> bool {
        self.node().name == Some(local_name!("a")) && self.attributes().is_some_and(|a| a.has_href)
    }

    fn is_empty(&self) -> bool {
        self.node().first_child.is_none()
    }

    fn is_root(&self) -> bool {
        self.node().parent == Some(DOCUMENT)
    }

    // Namespaces, pseudo-elements, shadow trees and changes to the tree play no part.

    fn has_namespace(&self, _: &Identifier) -> bool {
        false
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<Html>) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Identifier) -> bool {
        false
    }

    fn imported_part(&self, _: &Identifier) -> Option<Identifier> {
        None
    }

    fn is_part(&self, _: &Identifier) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
