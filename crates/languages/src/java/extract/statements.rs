//! Statements, and the local variables that they declare.

use sliver_model::{Expr, ExprId, Kind, NOTHING, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::Extractor;

impl Extractor {
    /// Reads a declaration, a statement, or an expression whose value is not needed.
    pub(super) fn visit(&mut self, node: Node) {
        match node.kind() {
            "package_declaration" => self.package(node),
            "import_declaration" => self.import(node),
            "class_declaration" | "record_declaration" => self.class(node, Kind::Class),
            "interface_declaration" | "annotation_type_declaration" => {
                self.class(node, Kind::Interface);
            }
            "enum_declaration" => self.class(node, Kind::Enum),
            "block"
            | "constructor_body"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement" => {
                self.out.enter(ScopeKind::Block);
                self.visit_children(node);
                self.out.leave();
            }
            "local_variable_declaration" => {
                for declarator in node.fields("declarator") {
                    self.local_variable(node, declarator);
                }
            }
            "resource" if node.field("name").is_some() => self.local_variable(node, node),
            "catch_formal_parameter" | "type_pattern" | "record_pattern_component" => {
                self.typed_name(node);
            }
            "enhanced_for_statement" => self.for_each_loop(node),
            "return_statement" => self.return_statement(node),
            "explicit_constructor_invocation" => self.constructor_invocation(node),
            "annotation" | "marker_annotation" => {
                self.annotation(node);
            }
            "labeled_statement" | "break_statement" | "continue_statement" => self.labelled(node),
            _ => {
                self.value(node);
            }
        }
    }

    /// A `switch`, as a statement or as an expression.
    pub(super) fn switch(&mut self, node: Node) {
        let subject = self.value_of(node, "condition");
        self.out.enter(ScopeKind::Block);
        for case in node.items("body") {
            for part in case.children() {
                if part.is("switch_label") {
                    self.switch_label(part, subject);
                } else {
                    self.visit(part);
                }
            }
        }
        self.out.leave();
    }

    /// The constants of an enum are written without it: `case RED`.
    fn switch_label(&mut self, label: Node, subject: ExprId) {
        for node in label.children() {
            if !node.is("identifier") {
                self.visit(node);
                continue;
            }
            let variant = self.out.member(subject, node.text(), Space::VALUE);
            let in_scope = self.out.name(node, Space::VALUE);
            let constant = self.out.add(Expr::FirstFound(vec![variant, in_scope]));
            self.out.reference(constant, node);
        }
    }

    fn local_variable(&mut self, node: Node, declarator: Node) {
        self.visit_modifiers(node);
        let value = if self.has_inferred_type(node) {
            let value = self.value_of(declarator, "value");
            let is_changed = self
                .reassignments
                .has(declarator.field_text("name"), node.parent());
            match declarator.field("value") {
                Some(initializer) if !is_changed => self.with_literal_text(initializer, value),
                _ if self.out.is_text(value) => self.out.joined(vec![UNKNOWN], value),
                _ => value,
            }
        } else {
            let written = self.declared_type(node, declarator);
            self.initialized(declarator, written, node.parent())
        };
        self.declare(declarator.field_text("name"), value, declarator);
    }

    fn has_inferred_type(&self, declaration: Node) -> bool {
        match declaration.field_text("type") {
            "var" => true,
            "val" => self.is_from_lombok("val"),
            _ => false,
        }
    }

    /// A type and then a name, as in a `catch` or a pattern.
    fn typed_name(&mut self, node: Node) {
        self.visit_modifiers(node);
        let written = self.type_after_modifiers(node);
        if let Some(name) = node.children().last() {
            self.declare(name.text(), written, node);
        }
    }

    fn for_each_loop(&mut self, node: Node) {
        self.visit_modifiers(node);
        let items = self.value_of(node, "value");
        let item = if self.has_inferred_type(node) {
            self.out.through(items, &["iterator", "next"])
        } else {
            self.declared_type(node, node)
        };
        self.out.enter(ScopeKind::Block);
        self.declare(node.field_text("name"), item, node);
        self.visit_field(node, "body");
        self.out.leave();
    }

    fn return_statement(&mut self, node: Node) {
        let value = match node.first() {
            Some(returned) => self.value_expecting(returned, self.frame.written_return),
            None => NOTHING,
        };
        self.frame.returns.push(value);
        if let Some(returned) = node.first().filter(|_| self.frame.may_return_view) {
            self.keep_view_name(returned, value);
        }
    }

    fn keep_view_name(&mut self, returned: Node, value: ExprId) {
        let name = self.with_literal_text(returned, value);
        self.out.returned(name, returned.line());
        if !returned.is("ternary_expression") {
            return;
        }
        for branch in returned.children().filter(|it| it.is("string_literal")) {
            let name = self.with_literal_text(branch, UNKNOWN);
            self.out.returned(name, branch.line());
        }
    }

    /// A statement that has a label, or jumps to one.
    fn labelled(&mut self, node: Node) {
        for child in node.children() {
            if child.is("identifier") {
                self.out.explain(child.text());
            } else {
                self.visit(child);
            }
        }
    }
}

/// Whether a node is the name of a variable or a field that is assigned to.
pub fn is_assigned(node: Node) -> bool {
    let target = match node.field_name() {
        "left" => node,
        "field" => node.parent(),
        _ => return false,
    };
    target.field_name() == "left" && target.parent().is("assignment_expression")
}
