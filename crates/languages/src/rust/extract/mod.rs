//! Turns a Rust file into facts. This file sends each node to the module that reads its kind.

mod attributes;
mod calls;
mod collections;
mod control_flow;
mod expressions;
mod formats;
mod generics;
mod impls;
mod items;
mod macros;
mod modules;
mod paths;
mod patterns;
mod routers;
mod tokens;
mod type_bodies;
mod types;

use std::collections::HashSet;

use sliver_model::{DefId, Expr, ExprId, Facts, Space, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Nesting, Node};

pub(super) static GRAMMAR: Grammar = Grammar::with_openers(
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
        return_type: UNKNOWN,
        inline_modules: Vec::new(),
        blanks: HashSet::new(),
        macro_depth: 0,
        is_in_template: false,
    };
    extractor.visit_items(tree.root());
    extractor.explain_lifetimes(tree.root());
    let mut out = extractor.out;
    out.interface.exports = out.scope_as_record();
    out.problem = tree.problem.clone();
    out.finish()
}

struct Extractor {
    out: Builder,
    /// What `Self` means here, which is also the type of `self`.
    self_type: ExprId,
    /// What the function or closure around the current place is declared to return.
    return_type: ExprId,
    /// The `mod name { … }` blocks around the current place, outermost first.
    inline_modules: Vec<DefId>,
    /// The type arguments of empty collections that nothing has been added to so far.
    blanks: HashSet<ExprId>,
    /// How many macro calls are around the current place.
    macro_depth: u32,
    /// Whether this is the expansion of a `macro_rules!`, whose names are looked up where it is
    /// called.
    is_in_template: bool,
}

impl Extractor {
    fn visit(&mut self, node: Node) {
        match node.kind() {
            // An attribute is read with what it stands on.
            "attribute_item" => {}
            "inner_attribute_item" => {
                if let Some(written) = node.first() {
                    self.attribute(written);
                }
            }
            "visibility_modifier" | "label" | "lifetime" => {}
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(node),
            "mod_item" => self.module(node),
            "impl_item" => self.impl_block(node),
            "macro_definition" => self.macro_definition(node),
            _ => {
                if let Some(def) = self.item(node, None) {
                    self.out.bind_def(def);
                } else {
                    self.visit_attributes(node);
                    self.value(node);
                }
            }
        }
    }

    /// Lifetimes and labels can stand almost anywhere, and never mean a symbol.
    fn explain_lifetimes(&mut self, root: Node) {
        for node in root.descendants() {
            if matches!(node.kind(), "lifetime" | "label") {
                self.explain_names(node);
            }
        }
    }

    /// Notes that no name inside `node` is the use of a symbol.
    fn explain_names(&mut self, node: Node) {
        for name in node.descendants().filter(|name| name.is("identifier")) {
            self.out.explain(name.text());
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        matches!(self.out.bound(name, Space::VALUE), Some(Expr::Local(_)))
    }

    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }
}

impl Nesting for Extractor {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
}
