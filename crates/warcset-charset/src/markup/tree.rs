//! The tree that html5ever builds. Nodes lie in one vector, so depth costs no stack.

use html5ever::{
    Attribute, LocalName, QualName, local_name, ns,
    tendril::StrTendril,
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink},
};
use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    num::NonZeroU32,
    ops::{Index, IndexMut},
};

/// What a node keeps of its text or its attributes.
pub(crate) trait Content: Default {
    fn of_text(text: &str) -> Self;
    fn of_attributes(attributes: &[Attribute]) -> Self;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(NonZeroU32);

pub(crate) const DOCUMENT: NodeId = NodeId(NonZeroU32::MIN);

#[derive(Default)]
pub(crate) struct Node<C> {
    pub parent: Option<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
    pub first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    /// Only an element has one.
    pub name: Option<LocalName>,
    pub is_foreign: bool,
    pub content: C,
}

pub(crate) struct Tree<C> {
    nodes: Vec<Node<C>>,
    pub quirks_mode: QuirksMode,
    /// The attributes of each further `html` or `body` tag, and the element that gets them.
    pub added: Vec<(NodeId, C)>,
}

impl<C: Content> Default for Tree<C> {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], quirks_mode: QuirksMode::Quirks, added: Vec::new() }
    }
}

impl<C> Index<NodeId> for Tree<C> {
    type Output = Node<C>;

    fn index(&self, id: NodeId) -> &Node<C> {
        &self.nodes[id.0.get() as usize - 1]
    }
}

impl<C> IndexMut<NodeId> for Tree<C> {
    fn index_mut(&mut self, id: NodeId) -> &mut Node<C> {
        &mut self.nodes[id.0.get() as usize - 1]
    }
}

/// A step of a walk through a tree.
pub(crate) enum Edge {
    Enter(NodeId),
    Leave(NodeId),
}

impl<C> Tree<C> {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// All that is in the document, in order.
    pub fn walk(&self) -> impl Iterator<Item = Edge> {
        let first = self[DOCUMENT].first_child.map(Edge::Enter);
        std::iter::successors(first, |edge| match *edge {
            Edge::Enter(id) => Some(self[id].first_child.map_or(Edge::Leave(id), Edge::Enter)),
            Edge::Leave(id) => (self[id].next.map(Edge::Enter))
                .or(self[id].parent.filter(|&parent| parent != DOCUMENT).map(Edge::Leave)),
        })
    }

    fn add(&mut self, node: Node<C>) -> NodeId {
        let id = NodeId(DOCUMENT.0.saturating_add(self.nodes.len() as u32));
        self.nodes.push(node);
        id
    }

    /// Makes neighbours of two children. `None` is the start or the end of their row.
    fn link(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first_child = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last_child = left,
        }
    }

    fn detach(&mut self, id: NodeId) {
        if let Some(parent) = self[id].parent.take() {
            self.link(parent, self[id].previous, self[id].next);
        }
    }

    fn insert(&mut self, id: NodeId, parent: NodeId, before: Option<NodeId>) {
        self.detach(id);
        let previous = before.map_or(self[parent].last_child, |next| self[next].previous);
        self[id].parent = Some(parent);
        self.link(parent, previous, Some(id));
        self.link(parent, Some(id), before);
    }
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub id: NodeId,
    pub name: QualName,
}

/// Comments are not kept. They have the document's handle, which is nobody's child.
const NOT_AN_ELEMENT: Handle =
    Handle { id: DOCUMENT, name: QualName { prefix: None, ns: ns!(), local: local_name!("") } };

#[derive(Default)]
pub(crate) struct Sink<C: Content> {
    pub tree: RefCell<Tree<C>>,
    /// Where the last comment would have gone.
    pub comment_parent: Cell<Option<NodeId>>,
    /// While this is set, no node that has a parent is moved,
    pub is_resuming: bool,
    /// and this element is given out in place of a new one of its name.
    pub resumed: Cell<Option<Handle>>,
}

impl<C: Content> Sink<C> {
    fn insert(&self, child: NodeOrText<Handle>, parent: NodeId, before: Option<NodeId>) {
        let mut tree = self.tree.borrow_mut();
        let id = match child {
            NodeOrText::AppendNode(handle) => handle.id,
            NodeOrText::AppendText(text) => {
                tree.add(Node { content: C::of_text(&text), ..Node::default() })
            }
        };
        if id == DOCUMENT {
            self.comment_parent.set(Some(parent));
        } else if !self.is_resuming || tree[id].parent.is_none() {
            tree.insert(id, parent, before);
        }
    }
}

impl<C: Content> TreeSink for Sink<C> {
    type Handle = Handle;
    type Output = Tree<C>;
    type ElemName<'a>
        = &'a QualName
    where
        C: 'a;

    fn finish(self) -> Tree<C> {
        self.tree.into_inner()
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Handle {
        NOT_AN_ELEMENT
    }

    fn elem_name<'a>(&'a self, element: &'a Handle) -> &'a QualName {
        &element.name
    }

    fn create_element(&self, name: QualName, list: Vec<Attribute>, _: ElementFlags) -> Handle {
        match self.resumed.take() {
            Some(element) if element.name == name => return element,
            other => self.resumed.set(other),
        }
        let id = self.tree.borrow_mut().add(Node {
            name: Some(name.local.clone()),
            is_foreign: name.ns != ns!(html),
            content: C::of_attributes(&list),
            ..Node::default()
        });
        Handle { id, name }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        NOT_AN_ELEMENT
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        NOT_AN_ELEMENT
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(child, parent.id, None);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.append_based_on_parent_node(sibling, &NOT_AN_ELEMENT, child);
    }

    fn append_based_on_parent_node(&self, table: &Handle, or: &Handle, child: NodeOrText<Handle>) {
        let parent = self.tree.borrow()[table.id].parent;
        self.insert(child, parent.unwrap_or(or.id), parent.and(Some(table.id)));
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.clone()
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        one.id == other.id
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.tree.borrow_mut().quirks_mode = mode;
    }

    fn add_attrs_if_missing(&self, element: &Handle, list: Vec<Attribute>) {
        self.tree.borrow_mut().added.push((element.id, C::of_attributes(&list)));
    }

    fn remove_from_parent(&self, node: &Handle) {
        if !self.is_resuming {
            self.tree.borrow_mut().detach(node.id);
        }
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while let Some(child) = tree[from.id].first_child.filter(|_| !self.is_resuming) {
            tree.insert(child, to.id, None);
        }
    }
}
