//! Turns a Rust file into facts. This file sends each node to the module that reads its kind.

mod calls;
mod control_flow;
mod expressions;
mod generics;
mod impls;
mod items;
mod macros;
mod modules;
mod paths;
mod patterns;
mod type_bodies;
mod types;

use sliver_model::{DefId, ExprId, Facts, Space, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Node, ScopeKind};

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_rust::LANGUAGE.into(),
    &[
        "pub ", "pub(", "fn ", "impl", "struct ", "enum ", "trait ", "mod ",
    ],
);

/// What a path can name as a value. Fields are in `VALUE` alone, so that `Self::len` is never the
/// field.
const ITEM: Space = Space::VALUE.or(Space::METHOD);

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        self_type: UNKNOWN,
        inline_modules: Vec::new(),
        macro_depth: 0,
    };
    extractor.visit_children(tree.root());
    let mut out = extractor.out;
    out.interface.exports = out.scope_as_record();
    out.problem = tree.problem.clone();
    out.finish()
}

struct Extractor {
    out: Builder,
    /// What `Self` means here, which is also the type of `self`.
    self_type: ExprId,
    /// The `mod name { … }` blocks around the current place, outermost first.
    inline_modules: Vec<DefId>,
    /// How many macro calls are around the current place.
    macro_depth: u32,
}

impl Extractor {
    fn visit(&mut self, node: Node) {
        match node.kind() {
            "attribute_item"
            | "inner_attribute_item"
            | "visibility_modifier"
            | "label"
            | "lifetime" => {}
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(node),
            "mod_item" => self.module(node),
            "impl_item" => self.impl_block(node),
            "macro_definition" => self.macro_definition(node),
            _ => {
                if let Some(def) = self.item(node, None) {
                    self.out.bind_def(def);
                } else {
                    self.value(node);
                }
            }
        }
    }

    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }

    /// Runs `read` in a scope of its own.
    fn in_block<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.out.enter(ScopeKind::Block);
        let result = read(self);
        self.out.leave();
        result
    }

    /// Runs `read` with `def` as the owner of the sites and definitions that it makes.
    fn owned_by<T>(&mut self, def: DefId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out.own(def);
        let result = read(self);
        self.out.owner = outer;
        result
    }
}
