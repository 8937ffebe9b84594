//! Runs a `tags.scm`, and files each match under the node that it gives a role.

use rustc_hash::FxHashMap;
use sliver_model::{EdgeKind, Kind};
use tree_sitter::{Language, Query, QueryCursor, QueryMatch, StreamingIterator};

use crate::{Node, tree::MAX_DEPTH};

pub type TagMap<'t> = FxHashMap<NodeKey<'t>, Tag<'t>>;

/// What one match says of a node.
#[derive(Clone, Copy)]
pub struct Tag<'t> {
    pub role: Role,
    pub details: Details<'t>,
    pattern: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Definition(Kind),
    Call(Callee),
    Extension,
    Reference,
    MemberReference,
    Supertype(EdgeKind),
    Import,
    PrivateImport,
    Local,
    TypeParameter,
    Ignored,
    Attribute,
    TestBlock,
}

/// What a name that is called may mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    InScope,
    Function,
    Type,
    FunctionOrType,
    OwnMember,
    Member,
}

#[derive(Clone, Copy, Default)]
pub struct Details<'t> {
    pub name: &'t str,
    pub receiver: Option<&'t str>,
    pub body_start: Option<u32>,
    pub is_declaration: bool,
    pub is_test: bool,
    pub is_singleton: bool,
}

/// Identifies a node in tree-sitter's tree and in ours. The kind is needed because a parent may
/// span the same bytes as its only child.
#[derive(PartialEq, Eq, Hash)]
pub struct NodeKey<'t> {
    start: u32,
    end: u32,
    kind: &'t str,
}

impl<'t> NodeKey<'t> {
    pub fn of(node: Node<'t>) -> Self {
        Self {
            start: node.start(),
            end: node.end(),
            kind: node.kind(),
        }
    }

    fn of_raw(node: tree_sitter::Node<'t>) -> Self {
        Self {
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            kind: node.kind(),
        }
    }
}

#[derive(Clone, Copy)]
enum Capture {
    Role(Role),
    Name,
    Receiver,
    Body,
    Declaration,
    Test,
    Singleton,
    ForPredicate,
}

impl Capture {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "name" => Self::Name,
            "receiver" => Self::Receiver,
            "body" => Self::Body,
            "declaration" => Self::Declaration,
            "test" => Self::Test,
            "singleton" => Self::Singleton,
            _ if name.starts_with('_') => Self::ForPredicate,
            _ => Self::Role(Role::named(name)?),
        })
    }
}

impl Role {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "call" => Self::Call(Callee::InScope),
            "call.function" => Self::Call(Callee::Function),
            "call.type" => Self::Call(Callee::Type),
            "call.any" => Self::Call(Callee::FunctionOrType),
            "call.member" => Self::Call(Callee::Member),
            "reference" => Self::Reference,
            "reference.member" => Self::MemberReference,
            "call.this" => Self::Call(Callee::OwnMember),
            "extension" => Self::Extension,
            "extends" => Self::Supertype(EdgeKind::Extends),
            "implements" => Self::Supertype(EdgeKind::Implements),
            "import.private" => Self::PrivateImport,
            "local.type" => Self::TypeParameter,
            "ignored" => Self::Ignored,
            "import" => Self::Import,
            "local" => Self::Local,
            "attribute" => Self::Attribute,
            "test.block" => Self::TestBlock,
            _ => Self::Definition(Kind::from_label(name.strip_prefix("definition.")?)?),
        })
    }
}

pub struct TagQuery {
    query: Query,
    /// By the query's index for each.
    captures: Vec<Capture>,
}

impl TagQuery {
    /// # Panics
    /// On a mistake in the query, which is part of this program.
    pub fn new(language: &Language, source: &str) -> Self {
        let query = Query::new(language, source).expect("a valid tags query");
        let mut captures = Vec::new();
        for name in query.capture_names() {
            let Some(capture) = Capture::named(name) else {
                panic!("a tags query has the unknown capture @{name}");
            };
            captures.push(capture);
        }
        Self { query, captures }
    }

    pub fn run<'t>(&self, tree: &'t tree_sitter::Tree, text: &'t str) -> TagMap<'t> {
        let mut tags = TagMap::default();
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(MAX_DEPTH as u32));
        let mut matches = cursor.matches(&self.query, tree.root_node(), text.as_bytes());
        while let Some(found) = matches.next() {
            let Some((key, tag)) = self.tag(found, text) else {
                continue;
            };
            let filed = tags.entry(key).or_insert(tag);
            if tag.pattern < filed.pattern {
                *filed = tag;
            }
        }
        tags
    }

    fn tag<'t>(&self, found: &QueryMatch<'_, 't>, text: &'t str) -> Option<(NodeKey<'t>, Tag<'t>)> {
        let mut details = Details::default();
        let mut subject = None;
        for capture in found.captures() {
            let node = capture.node;
            // A node that the parser made up to recover from an error has no text.
            let written = text.get(node.byte_range()).filter(|text| !text.is_empty());
            match self.captures[capture.index as usize] {
                Capture::Role(role) => subject = Some((node, role)),
                Capture::Name => details.name = written.unwrap_or_default(),
                Capture::Receiver => details.receiver = written,
                Capture::Body => details.body_start = Some(node.start_byte() as u32),
                Capture::Declaration => details.is_declaration = true,
                Capture::Test => details.is_test = true,
                Capture::Singleton => details.is_singleton = true,
                Capture::ForPredicate => {}
            }
        }
        let (node, role) = subject?;
        let tag = Tag {
            role,
            details,
            pattern: found.pattern_index,
        };
        Some((NodeKey::of_raw(node), tag))
    }
}
