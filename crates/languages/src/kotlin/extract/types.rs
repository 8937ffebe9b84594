//! Written types and type parameters.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Param, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, name_in, name_of};

impl Extractor {
    /// An instance of the type that is written among the children of `node`.
    pub(super) fn type_in(&mut self, node: Node) -> ExprId {
        if let Some(modifiers) = node.child("type_modifiers") {
            self.visit_children(modifiers);
        }
        match node.children().find(|&child| is_type(child)) {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    /// The type before the dot of an extension, or of a function type.
    pub(super) fn receiver_type_in(&mut self, node: Node) -> ExprId {
        node.child("receiver_type")
            .map_or(UNKNOWN, |written| self.type_in(written))
    }

    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "user_type" if node.text() == "Nothing" => NOTHING,
            "user_type" => {
                let name = self.type_name(node);
                let args = self.type_args(node);
                self.out.add(Expr::Type(name, args))
            }
            "function_type" => self.function_type(node),
            _ => self.type_in(node),
        }
    }

    /// The class that a type names, with a site for each class on the way to it.
    pub(super) fn type_name(&mut self, node: Node) -> ExprId {
        let parts: Vec<_> = node
            .children()
            .filter(|it| it.is("type_identifier"))
            .collect();
        let Some((&first, inner)) = parts.split_first() else {
            return UNKNOWN;
        };
        if !inner.is_empty() && name_of(first).starts_with(char::is_lowercase) {
            return self.qualified_name(&parts, EdgeKind::References);
        }
        let mut class = self.out.name_at(name_of(first), Space::TYPE, first.start());
        self.name_site(EdgeKind::References, class, first);
        for &part in inner {
            class = self.out.member(class, name_of(part), Space::TYPE);
            self.name_site(EdgeKind::References, class, part);
        }
        class
    }

    /// Those of `Outer<T>.Inner<U>` are `U`.
    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        let mut args = Vec::new();
        for list in node.children().filter(|it| it.is("type_arguments")) {
            args = list.children().map(|arg| self.type_in(arg)).collect();
        }
        args
    }

    fn function_type(&mut self, node: Node) -> ExprId {
        let mut signature = Signature {
            receiver: self.receiver_type_in(node),
            is_abstract: true,
            ..Signature::default()
        };
        let list = node.child("function_type_parameters");
        for parameter in list.into_iter().flat_map(Node::children) {
            if parameter.is("type_modifiers") {
                continue;
            }
            self.out.explain(name_in(parameter));
            let written = self.type_of(parameter);
            signature.params.push(required("", written));
        }
        signature.returns = self.type_in(node);
        self.out.function(signature)
    }

    /// Declares all of them before it reads any bound, as a bound may mention a later one.
    pub(super) fn type_params(&mut self, declaration: Node) -> Vec<ExprId> {
        let list = |kind| declaration.child(kind).into_iter().flat_map(Node::children);
        let name = |declared: Node<'_>| {
            declared
                .child("type_identifier")
                .map(|it| it.text().to_owned())
        };
        let mut params = Vec::new();
        for declared in list("type_parameters") {
            let written = declared.child("type_identifier").map_or("", name_of);
            params.push(self.out.type_param(written));
        }
        for (&param, declared) in params.iter().zip(list("type_parameters")) {
            let bound = self.type_in(declared);
            self.out.add_bound(param, bound);
        }
        for constraint in list("type_constraints") {
            let bound = self.type_in(constraint);
            let position = list("type_parameters").position(|it| name(it) == name(constraint));
            if let Some(position) = position {
                self.out.add_bound(params[position], bound);
            }
        }
        params
    }
}

pub fn is_type(node: Node) -> bool {
    matches!(
        node.kind(),
        "user_type"
            | "nullable_type"
            | "function_type"
            | "parenthesized_type"
            | "not_nullable_type"
    )
}

pub fn required(name: &str, value: ExprId) -> Param {
    Param {
        name: name.into(),
        value,
        is_optional: false,
    }
}
