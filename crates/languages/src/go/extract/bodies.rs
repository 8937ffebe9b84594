//! Statements and expressions.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, NOTHING, Space, UNKNOWN};

use super::{Go, declaration_of};
use sliver_syntax::{Node, ScopeKind};

impl Go {
    pub(super) fn visit_children(&mut self, node: Node) {
        node.children().for_each(|child| self.visit(child));
    }

    pub(super) fn visit(&mut self, node: Node) {
        match node.kind() {
            "package_clause" => {
                self.out.interface.package = node.first().map_or("", Node::text).into()
            }
            "import_spec" => self.import(node),
            "function_declaration" => self.function(node),
            "method_declaration" => self.method(node),
            "type_spec" | "type_alias" => self.type_declaration(node),
            "var_spec" | "const_spec" if self.out.at_top_level() => self.package_variables(node),
            "var_spec" | "const_spec" => {
                let values = self.declared_values(node, node.fields("name").count(), "value");
                node.fields("name").zip(values).for_each(|(name, value)| {
                    self.out
                        .variable(name.text(), value, node.end(), sliver_syntax::Typing::Fixed)
                });
            }
            "short_var_declaration" | "receive_statement" if node.has(":=") => {
                let values = self.declared_values(node, node.items("left").count(), "right");
                for (name, value) in node.items("left").zip(values) {
                    // A name that this scope already has is assigned to, and keeps its type.
                    if !self.out.is_bound_here(name.text()) {
                        self.out.variable(
                            name.text(),
                            value,
                            node.end(),
                            sliver_syntax::Typing::Fixed,
                        );
                    }
                }
            }
            "range_clause" if node.has(":=") => {
                let items = self.value_of(node, "right");
                for (name, method) in node.items("left").zip(["__key__", "__element__"]) {
                    let value = self.out.through(items, &[method]);
                    self.out
                        .variable(name.text(), value, node.end(), sliver_syntax::Typing::Fixed);
                }
            }
            "type_switch_statement" => self.type_switch(node),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => {
                self.out.enter(ScopeKind::Block);
                self.visit_children(node);
                self.out.leave();
            }
            _ => _ = self.value(node),
        }
    }

    /// The values of `count` names that one statement declares.
    fn declared_values(&mut self, node: Node, count: usize, field: &'static str) -> Vec<ExprId> {
        let sources: Vec<_> = match node.field(field) {
            Some(list) if list.is("expression_list") => list.children().collect(),
            other => other.into_iter().collect(),
        };
        let mut values: Vec<_> = sources.iter().map(|&source| self.value(source)).collect();
        if let Some(written) = node.field("type") {
            values = vec![self.type_of(written); count];
        } else if count > 1 && sources.len() == 1 && sources[0].is("call_expression") {
            values = (0..count as u32)
                .map(|index| self.out.add(Expr::Nth(values[0], index)))
                .collect();
        }
        values.resize(count, UNKNOWN);
        values
    }

    fn package_variables(&mut self, node: Node) {
        let kind = if node.is("const_spec") {
            Kind::Constant
        } else {
            Kind::Variable
        };
        let long_value = node
            .items("value")
            .find(|value| value.lines().count() > 1)
            .map(|value| value.field("body").unwrap_or(value));
        let defs: Vec<_> = node
            .fields("name")
            .map(|name| {
                self.out.define(
                    name.text(),
                    kind,
                    Space::ANY,
                    declaration_of(node),
                    long_value,
                )
            })
            .collect();
        self.out.owner = defs.first().copied();
        let values = self.declared_values(node, defs.len(), "value");
        self.out.owner = None;
        for (def, value) in defs.into_iter().zip(values) {
            // A constant without a value repeats the one above it.
            let repeated = def
                .index()
                .checked_sub(1)
                .map(sliver_model::DefId::new)
                .filter(|_| kind == Kind::Constant && node.field("value").is_none());
            self.out.def(def).value =
                repeated.map_or(value, |above| self.out.interface.def(above).value);
            self.declare(def);
        }
    }

    fn type_switch(&mut self, node: Node) {
        self.out.enter(ScopeKind::Block);
        node.fields("initializer")
            .for_each(|statement| self.visit(statement));
        let subject = self.value_of(node, "value");
        for case in node
            .children()
            .filter(|case| case.kind().ends_with("_case"))
        {
            self.out.enter(ScopeKind::Block);
            let types: Vec<_> = case
                .fields("type")
                .map(|written| self.type_of(written))
                .collect();
            let value = if let [only] = types[..] {
                only
            } else {
                subject
            };
            node.items("alias").for_each(|alias| {
                self.out.variable(
                    alias.text(),
                    value,
                    case.start(),
                    sliver_syntax::Typing::Fixed,
                )
            });
            case.children()
                .filter(|child| child.field_name() != "type")
                .for_each(|statement| self.visit(statement));
            self.out.leave();
        }
        self.out.leave();
    }

    fn value_of(&mut self, node: Node, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    fn path<'t>(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match (node.kind(), node.field("field")) {
            ("identifier", _) => (self.out.name(node, Space::ANY), node),
            ("selector_expression", Some(name)) => {
                let operand = self.value_of(node, "operand");
                (self.out.member(operand, name.text(), Space::ANY), name)
            }
            ("selector_expression", None) => (UNKNOWN, node),
            _ => (self.value(node), node),
        }
    }

    fn value(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" | "selector_expression" => {
                let (value, name) = self.path(node);
                self.out.reference(value, name)
            }
            "nil" => NOTHING,
            "call_expression" => self.call(node),
            "func_literal" => self.signature(node),
            "composite_literal" | "type_assertion_expression" | "type_conversion_expression" => {
                node.fields("body")
                    .chain(node.fields("operand"))
                    .for_each(|inner| self.visit(inner));
                self.type_in(node, "type")
            }
            "keyed_element" => {
                // A plain key is most often a field's name, which is in no scope.
                node.fields("key")
                    .filter(|key| key.first().is_none_or(|name| !name.is("identifier")))
                    .for_each(|key| self.visit(key));
                self.value_of(node, "value")
            }
            "index_expression" => {
                let container = self.value_of(node, "operand");
                self.value_of(node, "index");
                self.out.through(container, &["__element__"])
            }
            "unary_expression" if node.has("<-") => {
                let channel = self.value_of(node, "operand");
                self.out.through(channel, &["__key__"])
            }
            "unary_expression"
            | "parenthesized_expression"
            | "slice_expression"
            | "binary_expression" => {
                let values: Vec<_> = node.children().map(|inner| self.value(inner)).collect();
                values.first().copied().unwrap_or(UNKNOWN)
            }
            kind if kind.ends_with("_type") || kind == "type_identifier" => self.type_of(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(target) = node.field("function") else {
            return UNKNOWN;
        };
        let mut arguments = node.items("arguments");
        if matches!(target.text(), "make" | "new")
            && let Some(written) = arguments.next()
        {
            arguments.for_each(|size| self.visit(size));
            return self.type_of(written);
        }
        let (callee, name) = self.path(target);
        let args = arguments.map(|argument| self.value(argument)).collect();
        let type_args = node
            .items("type_arguments")
            .map(|written| self.type_of(written))
            .collect();
        let call = self.out.add(Expr::Call {
            callee,
            args,
            type_args,
        });
        if matches!(target.kind(), "identifier" | "selector_expression") {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }
}
