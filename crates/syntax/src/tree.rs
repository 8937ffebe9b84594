//! A syntax tree copied into one array by a single cursor pass.
//!
//! Extractors look at most nodes several times, which is far cheaper here than through tree-sitter's C API. The copy
//! stops at [`MAX_DEPTH`], so they can recurse without a guard of their own.

use sliver_model::{Lines, Span};

pub const MAX_DEPTH: usize = 1000;

/// A grammar's names for its kinds and fields, by id.
pub struct Names {
    kinds: Vec<Box<str>>,
    is_named: Vec<bool>,
    fields: Vec<Box<str>>,
}

impl Names {
    pub fn of(language: &tree_sitter::Language) -> Self {
        let kinds = 0..language.node_kind_count() as u16;
        Self {
            kinds: kinds
                .clone()
                .map(|id| language.node_kind_for_id(id).unwrap_or_default().into())
                .collect(),
            is_named: kinds.map(|id| language.node_kind_is_named(id)).collect(),
            fields: (0..=language.field_count() as u16)
                .map(|id| language.field_name_for_id(id).unwrap_or_default().into())
                .collect(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry<'t> {
    kind: &'t str,
    field: u16,
    is_named: bool,
    is_comment: bool,
    start: u32,
    end: u32,
    lines: Lines,
    parent: u32,
    /// The previous sibling, or 0.
    previous: u32,
    /// The index just past its last descendant.
    after: u32,
}

pub struct Tree<'t> {
    text: &'t str,
    names: &'t Names,
    entries: Vec<Entry<'t>>,
    last_top_level: u32,
    pub problem: Option<String>,
}

impl<'t> Tree<'t> {
    pub fn new(text: &'t str, names: &'t Names) -> Self {
        let root = Entry {
            kind: "root",
            is_named: true,
            end: text.len() as u32,
            after: 1,
            ..Entry::default()
        };
        Self {
            text,
            names,
            entries: vec![root],
            last_top_level: 0,
            problem: None,
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: 0,
        }
    }

    /// Adds the children of `root`, which was parsed from the text at the given byte and row, to the top level.
    pub fn append(&mut self, root: tree_sitter::Node, (byte, row): (usize, usize)) {
        let has_error = root.has_error();
        self.entries.reserve(root.descendant_count());
        let mut cursor = root.walk();
        // Each level holds the open node and its latest child.
        let mut open = vec![(0, self.last_top_level)];
        let mut descending = cursor.goto_first_child();
        while descending {
            let node = cursor.node();
            let id = usize::from(node.kind_id());
            let kind = self.names.kinds.get(id).map_or("ERROR", |kind| kind);
            let is_named = self.names.is_named.get(id).is_none_or(|&named| named);
            if has_error && self.problem.is_none() && (node.is_error() || node.is_missing()) {
                self.problem = Some(format!(
                    "syntax error at line {}",
                    row + node.start_position().row + 1
                ));
            }
            if is_named || !matches!(kind, "(" | ")" | "{" | "}" | ";" | "." | ":" | "\"" | "'") {
                let index = self.entries.len() as u32;
                let level = open.last_mut().expect("the root stays open");
                let (first, end) = (node.start_position().row, node.end_position());
                let last = if end.column == 0 && end.row > first {
                    end.row - 1
                } else {
                    end.row
                };
                self.entries.push(Entry {
                    kind,
                    field: cursor.field_id().map_or(0, |id| id.get()),
                    is_named,
                    is_comment: kind.ends_with("comment"),
                    start: (byte + node.start_byte()) as u32,
                    end: (byte + node.end_byte()) as u32,
                    lines: Lines::new((row + first + 1) as u32, (row + last + 1) as u32),
                    parent: level.0,
                    previous: std::mem::replace(&mut level.1, index),
                    after: index + 1,
                });
                if open.len() >= MAX_DEPTH {
                    self.problem = Some(format!("nested deeper than the limit of {MAX_DEPTH}"));
                } else if cursor.goto_first_child() {
                    open.push((index, 0));
                    continue;
                }
            }
            while descending && !cursor.goto_next_sibling() {
                descending = open.len() > 1 && cursor.goto_parent();
                if descending && let Some((closed, _)) = open.pop() {
                    self.entries[closed as usize].after = self.entries.len() as u32;
                }
            }
        }
        self.last_top_level = open[0].1;
        self.entries[0].after = self.entries.len() as u32;
    }
}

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
    fn entry(self) -> &'t Entry<'t> {
        &self.tree.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> &'t str {
        self.entry().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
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
        Some(self.entry().previous)
            .filter(|&index| index > 0)
            .map(|index| self.at(index))
    }

    /// Its children with keywords, operators and comments, but without brackets and other plain punctuation.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().after;
        let inside = move |index: u32| (index < end).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| {
            inside(child.entry().after)
        })
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens()
            .filter(|child| child.entry().is_named && !child.is_comment())
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.entry().after).map(move |index| self.at(index))
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.is(kind))
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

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

    pub fn field_text(self, name: &'static str) -> &'t str {
        self.field(name).map_or("", Self::text)
    }
}
