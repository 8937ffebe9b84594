//! A handle on one node of a [`Tree`], and the ways to move from it.

use sliver_model::{Lines, Span};

use super::{Entry, ROOT, Tree};

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Node<'t> {
    pub(super) fn root_of(tree: &'t Tree<'t>) -> Self {
        Self { tree, index: ROOT }
    }

    fn entry(self) -> &'t Entry<'t> {
        &self.tree.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Tells it from the other nodes of its tree.
    pub(crate) fn index(self) -> u32 {
        self.index
    }

    pub fn kind(self) -> &'t str {
        self.entry().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub(crate) fn is_named(self) -> bool {
        self.entry().is_named
    }

    pub fn is_comment(self) -> bool {
        self.entry().is_comment
    }

    pub fn start(self) -> u32 {
        self.entry().start
    }

    pub fn end(self) -> u32 {
        self.entry().end
    }

    pub fn lines(self) -> Lines {
        self.entry().lines
    }

    pub fn line(self) -> u32 {
        self.lines().first
    }

    pub fn span(self) -> Span {
        Span {
            line: self.line(),
            start: self.start(),
            length: self.end() - self.start(),
        }
    }

    pub fn text(self) -> &'t str {
        self.text_between(self.start(), self.end())
    }

    /// Any range of the file's text, which need not lie inside this node.
    pub fn text_between(self, start: u32, end: u32) -> &'t str {
        self.tree
            .text
            .get(start as usize..end as usize)
            .unwrap_or_default()
    }

    /// The text of a string literal.
    pub fn unquoted(self) -> &'t str {
        self.text().trim_matches(['"', '\'', '`'])
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.at(self.entry().parent)
    }

    /// The sibling before it, of any kind.
    pub fn previous(self) -> Option<Self> {
        match self.entry().previous {
            ROOT => None,
            index => Some(self.at(index)),
        }
    }

    /// Its children with keywords, operators and comments, but without plain punctuation.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().after;
        let inside = move |index: u32| (index < end).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| {
            inside(child.entry().after)
        })
    }

    /// Its named children, without comments.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens()
            .filter(|child| child.entry().is_named && !child.is_comment())
    }

    /// Every token below it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.entry().after).map(move |index| self.at(index))
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// Its first token of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.is(kind))
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    /// The field that it fills in its parent; empty if it fills none.
    pub fn field_name(self) -> &'t str {
        &self.tree.names.fields[usize::from(self.entry().field)]
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.tokens().filter(move |child| {
            child.entry().field != 0 && child.field_name() == name && !child.is(",")
        })
    }

    pub fn field(self, name: &'static str) -> Option<Self> {
        self.fields(name).next()
    }

    /// The children of a field, such as the arguments of a call; none if the field is absent.
    pub fn items(self, name: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.field(name).into_iter().flat_map(Self::children)
    }

    /// Empty if the field is absent.
    pub fn field_text(self, name: &'static str) -> &'t str {
        self.field(name).map_or("", Self::text)
    }
}
