//! Copies a tree of tree-sitter's into a [`Tree`], without recursion.

use sliver_model::Lines;
use tree_sitter::TreeCursor;

use super::{Entry, MAX_DEPTH, ROOT, Tree};

/// Where in the file the text starts that was given to the parser.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub byte: usize,
    /// Counted from 0.
    pub row: usize,
}

impl Origin {
    /// Where the text starts that follows `piece`, which starts here.
    pub(crate) fn after(self, piece: &[u8]) -> Self {
        Self {
            byte: self.byte + piece.len(),
            row: self.row + memchr::memchr_iter(b'\n', piece).count(),
        }
    }
}

impl Tree<'_> {
    /// Adds the children of `root` to the top level.
    pub(crate) fn append(&mut self, root: tree_sitter::Node, origin: Origin) {
        self.entries.reserve(root.descendant_count());
        let mut copier = Copier {
            cursor: root.walk(),
            origin,
            has_error: root.has_error(),
            parent: ROOT,
            previous: self.last_top_level,
            depth: 1,
            tree: self,
        };
        copier.copy_children();
        // The root may be the only broken node, as when a string is still open at the end.
        if root.is_error() && copier.tree.problem.is_none() {
            let line = copier.lines_of(root).last;
            copier.tree.problem = Some(format!("syntax error at line {line}"));
        }
        self.last_top_level = copier.previous;
        self.entries[ROOT as usize].after = self.entries.len() as u32;
    }
}

struct Copier<'a, 't, 'raw> {
    tree: &'a mut Tree<'t>,
    cursor: TreeCursor<'raw>,
    origin: Origin,
    /// Spares a sound tree the search for its first error.
    has_error: bool,
    /// The entries that the node at the cursor lies in, and follows.
    parent: u32,
    previous: u32,
    depth: usize,
}

impl Copier<'_, '_, '_> {
    fn copy_children(&mut self) {
        let mut has_node = self.cursor.goto_first_child();
        while has_node {
            let node = self.cursor.node();
            let is_kept = self.copy_node(node);
            if is_kept && node.child_count() > 0 && self.descend() {
                continue;
            }
            has_node = self.advance();
        }
    }

    /// Copies the node at the cursor, unless it is punctuation. Says whether it did.
    fn copy_node(&mut self, node: tree_sitter::Node) -> bool {
        if self.has_error && self.tree.problem.is_none() && (node.is_error() || node.is_missing()) {
            let line = self.lines_of(start_of_error(node)).first;
            self.tree.problem = Some(format!("{}{line}", sliver_model::Facts::SYNTAX_ERROR));
        }
        let kind = self.tree.names.kind(node.kind_id());
        if kind.is_punctuation {
            return false;
        }
        let index = self.tree.entries.len() as u32;
        self.tree.entries.push(Entry {
            kind: &kind.name,
            field: self.cursor.field_id().map_or(0, |id| id.get()),
            is_named: kind.is_named,
            is_comment: kind.is_comment,
            start: (self.origin.byte + node.start_byte()) as u32,
            end: (self.origin.byte + node.end_byte()) as u32,
            lines: self.lines_of(node),
            parent: self.parent,
            previous: self.previous,
            after: index + 1,
        });
        self.previous = index;
        true
    }

    /// Moves to the first child of the node that was just copied, if it has one.
    fn descend(&mut self) -> bool {
        if self.depth >= MAX_DEPTH {
            self.tree.problem = Some(format!("nested deeper than the limit of {MAX_DEPTH}"));
            return false;
        }
        if !self.cursor.goto_first_child() {
            return false;
        }
        self.parent = self.previous;
        self.previous = ROOT;
        self.depth += 1;
        true
    }

    /// Moves to the next sibling, closing each parent that has no more children. Says whether any
    /// node is left.
    fn advance(&mut self) -> bool {
        while !self.cursor.goto_next_sibling() {
            if self.parent == ROOT {
                return false;
            }
            self.cursor.goto_parent();
            let after = self.tree.entries.len() as u32;
            let closed = &mut self.tree.entries[self.parent as usize];
            closed.after = after;
            self.previous = self.parent;
            self.parent = closed.parent;
            self.depth -= 1;
        }
        true
    }

    fn lines_of(&self, node: tree_sitter::Node) -> Lines {
        let first = node.start_position().row;
        let end = node.end_position();
        // A node that takes in its line break ends on that line, not on the next.
        let last = if end.column == 0 && end.row > first {
            end.row - 1
        } else {
            end.row
        };
        let line = |row: usize| (self.origin.row + row + 1) as u32;
        Lines::new(line(first), line(last))
    }
}

/// An error may wrap the whole file, with the sound statements before the fault as its first children.
fn start_of_error(error: tree_sitter::Node) -> tree_sitter::Node {
    let mut cursor = error.walk();
    let mut children = error.children(&mut cursor);
    let is_loose = |child: &tree_sitter::Node| child.has_error() || !child.is_named();
    children.find(is_loose).unwrap_or(error)
}
