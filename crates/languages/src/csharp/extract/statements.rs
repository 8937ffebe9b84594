//! Statements, and the local variables that they declare.

use sliver_model::{ExprId, Kind, NOTHING};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, after, operands, types::is_var};

impl Extractor {
    /// Reads a declaration, a statement, or an expression whose value is not needed.
    pub(super) fn visit(&mut self, node: Node) {
        match node.kind() {
            "expression_statement" | "if_statement" | "local_declaration_statement" => {
                self.visit_children(node)
            }
            "block" | "for_statement" | "while_statement" | "catch_clause" | "using_statement"
            | "fixed_statement" => {
                self.in_block(|this| this.visit_children(node));
            }
            "variable_declaration" => self.variables(node),
            "return_statement" => self.return_statement(node),
            "foreach_statement" => self.in_block(|this| this.foreach(node)),
            "switch_statement" => self.switch_statement(node),
            "catch_declaration" => {
                let written = self.type_in(node);
                self.designation(node, written);
            }
            "argument" => {
                if let Some(given) = operands(node).last() {
                    self.value(given);
                }
            }
            "labeled_statement" | "goto_statement" if !node.has("case") => self.labelled(node),
            "local_function_statement" => self.local_function(node),
            "attribute" => {
                self.attribute(node);
            }
            "using_directive" => self.using(node),
            "namespace_declaration" => self.namespace_block(node),
            "file_scoped_namespace_declaration" => self.file_namespace(node),
            "class_declaration" | "record_declaration" => self.class(node, Kind::Class),
            "struct_declaration" | "union_declaration" => self.class(node, Kind::Struct),
            "interface_declaration" => self.class(node, Kind::Interface),
            "enum_declaration" => self.class(node, Kind::Enum),
            "delegate_declaration" => self.delegate(node),
            // After a syntax error, a member may stand anywhere.
            "method_declaration"
            | "constructor_declaration"
            | "property_declaration"
            | "field_declaration" => self.member(node),
            "extern_alias_directive" | "modifier" => {}
            _ => {
                self.value(node);
            }
        }
    }

    fn variables(&mut self, node: Node) {
        let written = self.type_in(node);
        for declarator in node.children().filter(|it| it.is("variable_declarator")) {
            let value = match after(declarator, "=") {
                Some(initializer) => self.initialized(declarator, initializer, written),
                None => written,
            };
            match declarator.field("name") {
                Some(name) => self.declare(name, value),
                None => declarator
                    .first()
                    .into_iter()
                    .for_each(|it| self.deconstruct(it, value)),
            }
        }
    }

    /// A variable keeps its value for the rules of frameworks, unless something assigns to it.
    fn initialized(&mut self, declarator: Node, initializer: Node, written: ExprId) -> ExprId {
        let declaration = declarator.parent();
        let statement = declaration.parent();
        let mut scope = statement.parent();
        if scope.is("global_statement") {
            scope = scope.parent();
        }
        let value = if initializer.kind().ends_with("string_literal") {
            self.with_text(initializer)
        } else {
            self.value_expecting(initializer, written)
        };
        let is_changed = self.reassignments.has(declarator.field_text("name"), scope);
        match (is_var(declaration), is_changed) {
            (true, false) => value,
            (true, true) => self.first_known(vec![value]),
            (false, false) => self.out.typed(value, written),
            (false, true) => written,
        }
    }

    fn foreach(&mut self, node: Node) {
        let items = self.value_of(node, "right");
        let item = if is_var(node) || node.field("type").is_none() {
            self.element(items)
        } else {
            self.type_in(node)
        };
        match node.field("left") {
            Some(name) if name.is("identifier") => self.declare(name, item),
            Some(targets) => self.deconstruct(targets, item),
            None => {}
        }
        self.visit_field(node, "body");
    }

    fn return_statement(&mut self, node: Node) {
        let value = match operands(node).next() {
            Some(returned) => self.value_expecting(returned, self.frame.expected),
            None => NOTHING,
        };
        self.frame.returns.push(value);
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

/// Whether a node is the name of a variable that is assigned to.
pub fn is_assigned(node: Node) -> bool {
    node.is("identifier")
        && node.field_name() == "left"
        && node.parent().is("assignment_expression")
}
