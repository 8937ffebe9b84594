//! Declarations of functions. One that its own file goes on to define is no symbol.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, EdgeKind, Expr, Signature, Space};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor, Holder,
    declarators::{Declarator, has_word, parameter_nodes},
    names::Path,
};
use crate::cfamily::Dialect;

/// The kinds of node that the functions of a namespace can stand in.
const WRAPPERS: &[&str] = &[
    "ERROR",
    "declaration_list",
    "linkage_specification",
    "namespace_definition",
    "template_declaration",
];

/// What pairs a declaration with its definition. In C that is the name alone.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'t> {
    name: &'t str,
    /// The text of each parameter's type.
    types: Vec<&'t str>,
}

struct Forward<'t> {
    shape: Shape<'t>,
    name: Node<'t>,
    signature: Signature,
    is_static: bool,
}

pub struct Prototypes<'t> {
    /// The functions whose bodies are in this file.
    with_body: FxHashSet<Shape<'t>>,
    definitions: FxHashMap<Shape<'t>, Vec<DefId>>,
    forwards: Vec<Forward<'t>>,
}

impl<'t> Shape<'t> {
    fn of(name: &'t str, function: Node<'t>, dialect: Dialect) -> Self {
        let types = match dialect {
            Dialect::C => Vec::new(),
            Dialect::Cpp => parameter_nodes(function)
                .map(|param| param.field_text("type"))
                .collect(),
        };
        Self { name, types }
    }
}

impl<'t> Prototypes<'t> {
    pub fn under(root: Node<'t>, dialect: Dialect) -> Self {
        let mut with_body = FxHashSet::default();
        let mut unvisited = vec![root];
        while let Some(wrapper) = unvisited.pop() {
            for node in wrapper.children() {
                if WRAPPERS.contains(&node.kind()) {
                    unvisited.push(node);
                } else if node.is("function_definition") {
                    let declarator = Declarator::of(node.field("declarator"));
                    if let (Some(name), Some(function)) = (declarator.name, declarator.function()) {
                        with_body.insert(Shape::of(name.text(), function, dialect));
                    }
                }
            }
        }
        Self {
            with_body,
            definitions: FxHashMap::default(),
            forwards: Vec::new(),
        }
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn prototype(&mut self, node: Node<'t>, declarator: &Declarator<'t>) {
        let (Some(name), Some(function)) = (declarator.name, declarator.function()) else {
            return;
        };
        let path = Path::of(name);
        if self.is_macro_call(node, &path) {
            let named = self.out.name(path.name, Space::METHOD);
            self.out.reference(named, path.name);
            return;
        }
        let is_friend = node.parent().is("friend_declaration");
        if self.holder == Holder::Function || is_friend || path.is_qualified() {
            let named = self.meaning(&path, Space::METHOD);
            self.out
                .site(EdgeKind::ImportsName, named, path.name.span());
            self.signature_alone(node, function);
            return;
        }
        let shape = Shape::of(name.text(), function, self.dialect);
        if self.holder == Holder::Namespace && self.prototypes.with_body.contains(&shape) {
            let forward = Forward {
                shape,
                name,
                signature: self.signature_alone(node, function),
                is_static: has_word(node, "static"),
            };
            return self.prototypes.forwards.push(forward);
        }
        let def = self.define_function(node, &path);
        self.mark_as_declaration(def);
        self.read_function(def, node, declarator);
    }

    fn signature_alone(&mut self, node: Node<'t>, function: Node<'t>) -> Signature {
        self.type_in(node);
        self.in_block(|this| this.parameters(function))
    }

    pub(super) fn note_definition(&mut self, def: DefId, name: Node<'t>, function: Node<'t>) {
        let shape = Shape::of(name.text(), function, self.dialect);
        let definitions = &mut self.prototypes.definitions;
        definitions.entry(shape).or_default().push(def);
    }

    /// Gives each definition what only its forward declaration says: its linkage and its defaults.
    pub(super) fn join_prototypes(&mut self) {
        for forward in std::mem::take(&mut self.prototypes.forwards) {
            let definitions = self.prototypes.definitions.get(&forward.shape);
            let Some(&def) = definitions.and_then(|all| all.first()) else {
                continue;
            };
            let named = self.named(def);
            self.out
                .site(EdgeKind::ImportsName, named, forward.name.span());
            self.out.def(def).is_static |= forward.is_static;
            let value = self.out.def(def).value;
            if let Expr::Function(signature) = &mut self.out.interface.exprs[value.index()] {
                for (param, declared) in signature.params.iter_mut().zip(&forward.signature.params)
                {
                    param.is_optional |= declared.is_optional;
                }
            }
        }
    }
}
