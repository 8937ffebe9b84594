//! Turns Kotlin source into facts, in one walk over its syntax tree.

mod annotations;
mod calls;
mod casts;
mod classes;
mod control_flow;
mod definitions;
mod expressions;
mod for_java;
mod functions;
mod imports;
mod lambdas;
mod names;
mod properties;
mod supertypes;
mod types;

use casts::Casts;
pub use for_java::{FILE_CLASS, accessor_name};
use names::Receivers;
use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, Expr, ExprId, Facts, ModulePath, Name, Record, UNKNOWN};
use sliver_syntax::{Builder, Nesting, Node, Typing};

pub fn extract(text: &str) -> Facts {
    let tree = super::syntax::parse(text);
    let mut out = Builder::new(text);
    out.problem = tree.problem.clone();
    let package = out.module(ModulePath::Own);
    out.open(package);
    let mut extractor = Extractor {
        receivers: Receivers::none(&mut out),
        packages: out.add(Expr::Tuple(vec![package])),
        out,
        imports: FxHashMap::default(),
        holder: Holder::default(),
        frame: Frame::default(),
        casts: Casts::default(),
        unnamed_owners: FxHashSet::default(),
        unnumbered: Vec::new(),
        may_have_controller: text.contains("Controller"),
    };
    extractor.members(tree.root());
    extractor.finish()
}

struct Extractor {
    out: Builder,
    /// What is imported under each name.
    imports: FxHashMap<Name, Vec<ExprId>>,
    /// A tuple of the file's package and its star imports.
    packages: ExprId,
    receivers: Receivers,
    holder: Holder,
    frame: Frame,
    casts: Casts,
    /// The definitions that are no part of the qualified names of those inside them.
    unnamed_owners: FxHashSet<DefId>,
    /// The definitions that leave the plain id to any namesake.
    unnumbered: Vec<DefId>,
    may_have_controller: bool,
}

/// The class whose members are being read, or the file.
#[derive(Default)]
struct Holder {
    class: Option<DefId>,
    instance: ExprId,
    /// The members that are no symbols.
    record: Record,
    /// The members that are reached from outside, without an instance: a file's exports, or the
    /// members of a companion that Java sees as static.
    published: Vec<DefId>,
}

/// The function being read.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// It types a lambda that the function returns.
    written_return: ExprId,
    may_return_view: bool,
}

impl Nesting for Extractor {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
}

impl Extractor {
    fn finish(mut self) -> Facts {
        let mut file = std::mem::take(&mut self.holder);
        self.publish(&file.published, &mut file.record);
        self.out.interface.exports = file.record;
        for def in self.unnumbered {
            self.out.number_namesake(def);
        }
        self.out.finish()
    }

    fn visit(&mut self, node: Node) {
        self.value(node);
    }

    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn value(&mut self, node: Node) -> ExprId {
        self.value_expecting(node, UNKNOWN)
    }

    fn optional_value(&mut self, node: Option<Node>, expected: ExprId) -> ExprId {
        node.map_or(UNKNOWN, |node| self.value_expecting(node, expected))
    }

    /// Declares a variable or a parameter, for what is read from now on.
    fn declare(&mut self, name: &str, value: ExprId) {
        self.out.variable(name, value, 0, Typing::Fixed);
    }

    fn builtin(&mut self, name: &str) -> ExprId {
        self.out.builtin(name, Vec::new())
    }
}

/// An identifier without its backticks.
fn name_of<'t>(identifier: Node<'t>) -> &'t str {
    identifier.text().trim_matches('`')
}

/// The name of a function, a variable or a parameter.
fn name_in<'t>(declaration: Node<'t>) -> &'t str {
    declaration.child("simple_identifier").map_or("", name_of)
}

fn has_modifier(declaration: Node, word: &str) -> bool {
    let Some(modifiers) = declaration.child("modifiers") else {
        return false;
    };
    // Some are hidden from the grammar, and so lie between the others and the keyword.
    let keyword = declaration
        .tokens()
        .find(|it| it.start() >= modifiers.end());
    let hidden = declaration.text_between(modifiers.end(), keyword.map_or(0, Node::start));
    modifiers.children().any(|it| it.text() == word) || hidden.split(' ').any(|it| it == word)
}

/// The expression after the `=` of a declaration.
fn initializer_of<'t>(declaration: Node<'t>) -> Option<Node<'t>> {
    let sign = declaration.child("=")?;
    declaration.children().find(|it| it.start() >= sign.end())
}
