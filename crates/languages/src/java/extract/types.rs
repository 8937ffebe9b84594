//! Written types and type parameters.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

impl Extractor {
    /// An instance of the type that `node` spells.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "void_type" => NOTHING,
            "integral_type" | "floating_point_type" | "boolean_type" => self.primitive(node.text()),
            "array_type" => {
                let item = self.any_type_of(node.fields("element"));
                self.array_of(item, count_brackets(node.field_text("dimensions")))
            }
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "identifier"
            | "scoped_identifier" => {
                let name = self.type_name(node);
                let args = self.type_args(node);
                self.out.add(Expr::Type(name, args))
            }
            "catch_type" => self.any_type_of(node.children()),
            // `? extends T` and `@Nullable T` stand for the type that they end in.
            _ => {
                let mut last = UNKNOWN;
                for part in node.children() {
                    if is_annotation(part) {
                        self.visit(part);
                    } else {
                        last = self.type_of(part);
                    }
                }
                last
            }
        }
    }

    /// The union of some written types, which is unknown if there are none.
    pub(super) fn any_type_of<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> ExprId {
        let types: Vec<_> = nodes.map(|node| self.type_of(node)).collect();
        if types.is_empty() {
            return UNKNOWN;
        }
        self.out.either(types)
    }

    /// The type that a declaration starts with.
    pub(super) fn type_in(&mut self, declaration: Node) -> ExprId {
        match declaration.field("type") {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    /// Like [`Self::type_in`], for the nodes in which the grammar gives the type no field.
    pub(super) fn type_after_modifiers(&mut self, node: Node) -> ExprId {
        match node.children().find(|child| !child.is("modifiers")) {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    /// Like [`Self::type_in`], with the brackets that may follow the name: `int sizes[]`.
    pub(super) fn declared_type(&mut self, declaration: Node, declarator: Node) -> ExprId {
        let written = self.type_in(declaration);
        self.array_of(written, count_brackets(declarator.field_text("dimensions")))
    }

    /// The class that a type names, with a site for each class on the way to it.
    pub(super) fn type_name(&mut self, node: Node) -> ExprId {
        let Some(first) = node.first() else {
            let class = self.out.name(node, Space::TYPE);
            return self.out.reference(class, node);
        };
        if node.is("generic_type") {
            return self.type_name(first);
        }
        for part in node.children() {
            if is_annotation(part) {
                self.visit(part);
            }
        }
        if node.text().starts_with(char::is_lowercase) {
            return self.qualified_name(node.text(), EdgeKind::References);
        }
        let outer = self.type_name(first);
        // Those of `Outer<T>.Inner` are only read for their sites.
        self.type_args(first);
        let name = simple_name(node);
        let class = self.out.member(outer, name.text(), Space::TYPE);
        self.out.reference(class, name)
    }

    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        match node.child("type_arguments") {
            Some(list) => list.children().map(|arg| self.type_of(arg)).collect(),
            None => Vec::new(),
        }
    }

    /// Declares all of them before it reads any bound, as a bound may mention a later one.
    pub(super) fn type_params(&mut self, declaration: Node) -> Vec<ExprId> {
        let mut params = Vec::new();
        for declared in declaration.items("type_parameters") {
            let name = declared.child("type_identifier").map_or("", Node::text);
            params.push(self.out.type_param(name));
        }
        for (&param, declared) in params.iter().zip(declaration.items("type_parameters")) {
            for part in declared.children() {
                if part.is("type_bound") {
                    let bound = self.any_type_of(part.children());
                    self.out.add_bound(param, bound);
                } else if is_annotation(part) {
                    self.visit(part);
                }
            }
        }
        params
    }

    pub(super) fn array_of(&mut self, item: ExprId, depth: usize) -> ExprId {
        let mut value = item;
        for _ in 0..depth {
            value = self.out.builtin("$array", vec![value]);
        }
        value
    }

    /// The prelude declares `int` as the class `$int`.
    pub(super) fn primitive(&mut self, keyword: &str) -> ExprId {
        self.out.builtin(&format!("${keyword}"), Vec::new())
    }
}

/// The `Entry` of `java.util.Map.Entry<K, V>`.
pub(super) fn simple_name(written: Node) -> Node {
    let name = match written.first() {
        Some(name) if written.is("generic_type") => name,
        _ => written,
    };
    name.children().last().unwrap_or(name)
}

pub(super) fn count_brackets(dimensions: &str) -> usize {
    dimensions.matches('[').count()
}

fn is_annotation(node: Node) -> bool {
    matches!(node.kind(), "annotation" | "marker_annotation")
}
