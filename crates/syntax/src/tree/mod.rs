//! A syntax tree copied into one array by a single cursor pass.
//!
//! Extractors look at most nodes several times, which is far cheaper here than through
//! tree-sitter's C API. The copy stops at [`MAX_DEPTH`], so they can recurse without a guard of
//! their own.

mod copy;
mod node;

pub use copy::Origin;
pub use node::Node;
use sliver_model::Lines;

pub const MAX_DEPTH: usize = 1000;
/// The index of the root. No other node has the root as a sibling, so it also stands for "none".
const ROOT: u32 = 0;

/// The nodes in document order, under a root that spans the whole text.
pub struct Tree<'t> {
    text: &'t str,
    names: &'t Names,
    entries: Vec<Entry<'t>>,
    last_top_level: u32,
    /// Why some of the text may be missing from the tree.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Entry<'t> {
    kind: &'t str,
    /// The id of the field that it fills in its parent, or 0.
    field: u16,
    is_named: bool,
    is_comment: bool,
    start: u32,
    end: u32,
    lines: Lines,
    parent: u32,
    /// The previous sibling, or [`ROOT`].
    previous: u32,
    /// The index just past its last descendant.
    after: u32,
}

impl<'t> Tree<'t> {
    pub(crate) fn new(text: &'t str, names: &'t Names) -> Self {
        let root = Entry {
            kind: "root",
            is_named: true,
            end: text.len() as u32,
            after: ROOT + 1,
            ..Entry::default()
        };
        Self {
            text,
            names,
            entries: vec![root],
            last_top_level: ROOT,
            problem: None,
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node::root_of(self)
    }

    /// Adds the tree of the next piece of the same text.
    pub(crate) fn extend(&mut self, next: Self) {
        let shift = self.entries.len() as u32 - 1;
        let shifted = |index: u32| if index == ROOT { ROOT } else { index + shift };
        self.entries
            .extend(next.entries[1..].iter().map(|entry| Entry {
                parent: shifted(entry.parent),
                previous: shifted(entry.previous),
                after: entry.after + shift,
                ..*entry
            }));
        if let Some(first) = self.entries.get_mut(shift as usize + 1) {
            first.previous = self.last_top_level;
            self.last_top_level = shifted(next.last_top_level);
        }
        self.entries[ROOT as usize].after = self.entries.len() as u32;
    }
}

/// A grammar's names for its kinds and fields, by id.
pub struct Names {
    kinds: Vec<NodeKind>,
    /// Stands for the id that tree-sitter gives to an error, which no grammar lists.
    error: NodeKind,
    fields: Vec<Box<str>>,
}

struct NodeKind {
    name: Box<str>,
    is_named: bool,
    is_comment: bool,
    /// Whether it says nothing that the shape of the tree does not, and so is left out.
    is_punctuation: bool,
}

impl Names {
    pub fn of(language: &tree_sitter::Language) -> Self {
        let mut kinds = Vec::new();
        for id in 0..language.node_kind_count() as u16 {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            kinds.push(NodeKind::new(name, language.node_kind_is_named(id)));
        }
        let mut fields = Vec::new();
        for id in 0..=language.field_count() as u16 {
            fields.push(language.field_name_for_id(id).unwrap_or_default().into());
        }
        Self {
            kinds,
            error: NodeKind::new("ERROR", true),
            fields,
        }
    }

    fn kind(&self, id: u16) -> &NodeKind {
        self.kinds.get(usize::from(id)).unwrap_or(&self.error)
    }
}

impl NodeKind {
    fn new(name: &str, is_named: bool) -> Self {
        let is_mark = matches!(name, "(" | ")" | "{" | "}" | ";" | "." | ":" | "\"" | "'");
        Self {
            name: name.into(),
            is_named,
            is_comment: name.ends_with("comment"),
            is_punctuation: is_mark && !is_named,
        }
    }
}
