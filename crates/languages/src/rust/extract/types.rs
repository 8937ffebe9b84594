//! Written types. A reference or a pointer has the members of what it points to.

use sliver_model::{Expr, ExprId, NOTHING, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, items::unnamed_param};

impl Extractor {
    /// An instance of the type that `node` writes.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        if node.text() == "Self" {
            return self.self_type;
        }
        match node.kind() {
            "type_identifier"
            | "scoped_type_identifier"
            | "generic_type"
            | "generic_type_with_turbofish" => self.named_type(node),
            "primitive_type" | "unit_type" => self.out.builtin(head_name(node), Vec::new()),
            "reference_type" => {
                let target = self.type_in(node, "type");
                self.borrowed(node, target)
            }
            "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
                self.type_in(node, "type")
            }
            "parameter" => {
                self.out.explain(node.field_text("pattern"));
                self.type_in(node, "type")
            }
            "array_type" => {
                let element = self.type_in(node, "element");
                self.value_in(node, "length");
                self.out.builtin(head_name(node), vec![element])
            }
            "tuple_type" => {
                let items = self.child_types(node);
                self.out.add(Expr::Tuple(items))
            }
            "function_type" => self.function_type(node),

            "never_type" | "lifetime" | "removed_trait_bound" => NOTHING,
            "metavariable" => UNKNOWN,
            "macro_invocation" | "block" => {
                self.value(node);
                UNKNOWN
            }
            // What is left are lists of bounds, such as `dyn A + B`.
            _ => {
                let bounds = self.child_types(node);
                self.out.both(bounds)
            }
        }
    }

    pub(super) fn type_in(&mut self, node: Node, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    fn child_types(&mut self, node: Node) -> Vec<ExprId> {
        node.children().map(|child| self.type_of(child)).collect()
    }

    fn named_type(&mut self, node: Node) -> ExprId {
        let path = node.field("type").unwrap_or(node);
        let name = self.referenced_path(path, Space::TYPE);
        let args = self.type_args(node);
        self.out.add(Expr::Type(name, args))
    }

    /// `fn(A) -> B`, and the bounds `Fn(A) -> B` and its kin.
    fn function_type(&mut self, node: Node) -> ExprId {
        self.type_in(node, "trait");
        let mut params = Vec::new();
        for written in node.items("parameters") {
            params.push(unnamed_param(self.type_of(written)));
        }
        let returns = self.type_in(node, "return_type");
        self.out.function(Signature {
            params,
            returns,
            ..Signature::default()
        })
    }

    /// `&value` or `&Type`, as `node` writes it.
    pub(super) fn borrowed(&mut self, node: Node, value: ExprId) -> ExprId {
        if !value.is_known() {
            return value;
        }
        let is_mutable = node.has("mutable_specifier");
        self.out.add(Expr::Borrowed { value, is_mutable })
    }
}

/// The name of a type without its path, references and arguments. A type that has no name goes by
/// the one that the prelude gives it.
pub fn head_name(node: Node<'_>) -> &str {
    match node.kind() {
        "array_type" if node.field("length").is_some() => "array",
        "array_type" => "slice",
        "unit_type" => "unit",
        "tuple_type" => "tuple",
        _ => {
            let inner = node.field("name").or(node.field("type"));
            inner.or(node.field("trait")).map_or(node.text(), head_name)
        }
    }
}
