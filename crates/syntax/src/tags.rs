//! The plain recipe: a language described by `grammars/<lang>/tags.scm` alone.
//!
//! | capture | meaning |
//! |---|---|
//! | `@definition.KIND` with `@name` | a symbol. `@owner` names the type of a member declared away from it; `@body` ends the signature |
//! | `@call` | a name that is called bare, or on `this` |
//! | `@call.function` | a name that is called bare, in a language where that never means a method |
//! | `@call.member` | a name that is called on some other value. With `@receiver`, that value's name |
//! | `@reference`, `@extends` | a name that is used, or inherited from |
//! | `@import` | the path of another file, whose top-level names come into scope |
//! | `@local` | a parameter or variable, which hides a function of that name |

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sliver_model::{DefId, EdgeKind, Expr, Facts, Kind, Space, UNKNOWN};
use tree_sitter::{Query, QueryCursor, StreamingIterator};

use crate::{Builder, Typing, parser::Grammar, scopes::ScopeKind, tree::Node};

pub struct Tags {
    grammar: Grammar,
    source: &'static str,
    query: OnceLock<Query>,
}

/// One match, filed under the node that its main capture is on.
#[derive(Clone, Copy, Default)]
struct Tag<'t> {
    role: &'t str,
    pattern: usize,
    name: &'t str,
    /// The `@owner` or `@receiver`.
    holder: &'t str,
    body_start: Option<u32>,
}

/// A node's bytes and its kind, since a parent may span the same bytes as its only child.
type Span<'t> = (u32, u32, &'t str);

impl Tags {
    pub const fn new(grammar: Grammar, source: &'static str) -> Self {
        Self {
            grammar,
            source,
            query: OnceLock::new(),
        }
    }

    pub fn extract(&self, text: &str) -> Facts {
        let (tree, raw) = self.grammar.parse_keeping_raw(text, text.as_bytes());
        let query = self.query.get_or_init(|| {
            Query::new(self.grammar.language(), self.source).expect("a valid tags query")
        });
        let tags = raw
            .as_ref()
            .map(|raw| matches(query, raw, text))
            .unwrap_or_default();
        let mut reader = Reader {
            out: Builder::new(text),
            tags,
        };
        tree.root().children().for_each(|child| reader.visit(child));
        reader.out.interface.exports = reader.out.scope_as_record();
        reader.out.problem = tree.problem.clone();
        reader.out.finish()
    }
}

fn matches<'t>(
    query: &'t Query,
    tree: &'t tree_sitter::Tree,
    text: &'t str,
) -> FxHashMap<Span<'t>, Tag<'t>> {
    let mut tags: FxHashMap<Span, Tag> = FxHashMap::default();
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(crate::tree::MAX_DEPTH as u32));
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let (mut tag, mut span) = (
            Tag {
                pattern: found.pattern_index,
                ..Tag::default()
            },
            (0, 0, ""),
        );
        for capture in found.captures() {
            let captured = text.get(capture.node.byte_range()).unwrap_or_default();
            match query.capture_names()[capture.index as usize] {
                "name" => tag.name = captured,
                "owner" | "receiver" => tag.holder = captured,
                "body" => tag.body_start = Some(capture.node.start_byte() as u32),
                helper if helper.starts_with('_') => {}
                role => {
                    (tag.role, span) = (
                        role,
                        (
                            capture.node.start_byte() as u32,
                            capture.node.end_byte() as u32,
                            capture.node.kind(),
                        ),
                    )
                }
            }
        }
        // Of two patterns that match one node, the earlier in the file wins.
        let filed = tags.entry(span).or_insert(tag);
        if tag.pattern < filed.pattern {
            *filed = tag;
        }
    }
    tags
}

struct Reader<'t> {
    out: Builder,
    tags: FxHashMap<Span<'t>, Tag<'t>>,
}

impl<'t> Reader<'t> {
    fn visit(&mut self, node: Node<'t>) {
        let tag = self
            .tags
            .remove(&(node.start(), node.end(), node.kind()))
            .unwrap_or_default();
        if let Some(kind) = tag
            .role
            .strip_prefix("definition.")
            .and_then(Kind::from_label)
        {
            return self.definition(node, kind, tag);
        }
        match tag.role {
            "call" | "call.function" | "call.member" => {
                let callee = match (tag.role, tag.holder) {
                    ("call", _) => self.out.name(node, Space::VALUE),
                    ("call.function", _) => self.out.top_level_name(node),
                    (_, "") => self.out.member(UNKNOWN, node.text(), Space::VALUE),
                    (_, receiver) => {
                        let receiver = self.out.name_at(receiver, Space::VALUE, node.start());
                        self.out.member(receiver, node.text(), Space::VALUE)
                    }
                };
                let call = self.out.call(callee);
                self.out.site(EdgeKind::Calls, call, node.span());
            }
            "reference" | "extends" => {
                let (mark, name) = (self.out.mark(), self.out.name(node, Space::TYPE));
                self.out.reference(name, node);
                if let Some(class) = self.out.owner.filter(|_| tag.role == "extends") {
                    let supertype = self.out.instance(name);
                    self.out.inherit(class, EdgeKind::Extends, supertype, mark);
                }
            }
            "import" => {
                let module = self.out.import(node.unquoted());
                self.out.site(EdgeKind::Imports, module, node.span());
                self.out.open(module);
            }
            "local" => self
                .out
                .variable(node.text(), UNKNOWN, node.start(), Typing::Fixed),
            _ => {}
        }
        node.children().for_each(|child| self.visit(child));
    }

    fn definition(&mut self, node: Node<'t>, kind: Kind, tag: Tag<'t>) {
        let in_class = self
            .out
            .owner
            .is_some_and(|owner| self.out.interface.def(owner).kind.is_class_like());
        let kind = if kind == Kind::Function && (in_class || !tag.holder.is_empty()) {
            Kind::Method
        } else {
            kind
        };
        let prefix = Some(tag.holder.replace("::", ".")).filter(|holder| !holder.is_empty());
        let space = if kind.is_callable() {
            Space::VALUE
        } else {
            Space::ANY
        };
        let def = self
            .out
            .define_at(prefix.as_deref(), tag.name, kind, space, node.lines());
        let on_later_line = || {
            node.children()
                .find(|child| child.line() > node.line() && !kind.is_callable())
        };
        let body = tag
            .body_start
            .and_then(|start| node.descendants().find(|inner| inner.start() == start));
        self.out.describe(
            def,
            node,
            body.or(node.field("body")).or_else(on_later_line),
        );
        if prefix.is_none() && kind != Kind::Constructor {
            self.out.bind_def(def);
        }
        let outer = self.out.own(def);
        // A namespace can be opened again in any file, so what it holds is treated as top-level.
        let is_scope = kind != Kind::Module;
        if is_scope {
            self.out.enter(ScopeKind::Hoisted);
            self.open_members(def, tag.holder, node);
        }
        node.children().for_each(|child| self.visit(child));
        if is_scope {
            self.out.leave();
        }
        self.out.owner = outer;
    }

    /// Lets bare names reach inherited members, and those of the class that a method is declared away from.
    fn open_members(&mut self, def: DefId, holder: &str, node: Node<'t>) {
        let class = match holder.rsplit("::").next().filter(|name| !name.is_empty()) {
            Some(name) => self.out.name_at(name, Space::TYPE, node.start()),
            None if self.out.interface.def(def).kind.is_class_like() => {
                self.out.shared(Expr::Def(def))
            }
            None => return,
        };
        let instance = self.out.instance(class);
        self.out.open(instance);
    }
}
