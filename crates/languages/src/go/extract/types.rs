//! Written types. Pointers are transparent: `*T` is read as `T`.

use sliver_model::{Expr, ExprId, Record, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, declarations::members_of};

impl Extractor {
    /// An instance of the type that `node` writes.
    pub(super) fn type_of(&mut self, node: Node) -> ExprId {
        match node.kind() {
            // The argument of `new` and `make` may be parsed as an expression.
            "type_identifier" | "qualified_type" | "identifier" | "selector_expression" => {
                let name = self.type_name(node);
                self.out.instance(name)
            }
            "generic_type" => self.generic_type(node),
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.value_in(node, "length");
                let element = self.type_in(node, "element");
                self.out.builtin("slice", vec![element])
            }
            "map_type" => {
                let args = vec![self.type_in(node, "key"), self.type_in(node, "value")];
                self.out.builtin("dictionary", args)
            }
            "channel_type" => {
                let element = self.type_in(node, "value");
                self.out.builtin("channel", vec![element])
            }
            "function_type" | "method_elem" => self.signature(node),
            "struct_type" | "interface_type" => self.anonymous_type(node),
            // What is left are pointers, parentheses and the unions of constraints.
            _ => {
                let types: Vec<_> = node.children().map(|inner| self.type_of(inner)).collect();
                self.out.either(types)
            }
        }
    }

    pub(super) fn type_in(&mut self, node: Node, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        }
    }

    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        let written = node.items("type_arguments");
        written.map(|argument| self.type_of(argument)).collect()
    }

    fn type_name(&mut self, node: Node) -> ExprId {
        let named = self.declared_name(node, Space::TYPE);
        self.out
            .reference(named, node.children().last().unwrap_or(node))
    }

    /// `Dock` or `dock.Dock`. The site of the last name is left to the caller.
    pub(super) fn declared_name(&mut self, node: Node, space: Space) -> ExprId {
        let mut parts = node.children();
        let (Some(package), Some(name)) = (parts.next(), parts.next()) else {
            return self.out.name(node, space);
        };
        self.out.explain(package.text());
        let package = self.out.name(package, Space::ANY);
        self.out.member(package, name.text(), Space::ANY)
    }

    fn generic_type(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("type") else {
            return UNKNOWN;
        };
        let name = self.type_name(written);
        let args = self.type_args(node);
        self.out.add(Expr::Type(name, args))
    }

    /// A struct or an interface without a name, whose members are not symbols.
    fn anonymous_type(&mut self, node: Node) -> ExprId {
        let mut record = Record::default();
        for member in members_of(node) {
            let written = self.type_of(member.field("type").unwrap_or(member));
            let value = self.out.add(Expr::Local(written));
            if member.field("name").is_none() {
                record.spreads.push(value);
            }
            for name in member.fields("name") {
                self.out.explain(name.text());
                record.push(name.text(), Space::ANY, value);
            }
        }
        self.out.record(record)
    }
}
