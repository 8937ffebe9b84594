//! Statements: hands each to its reader, and reads those that only steer control.

use sliver_model::NOTHING;
use sliver_syntax::Node;

use super::{Extractor, assignments::Assigned};

impl<'t> Extractor<'t> {
    /// Reads a statement, or an expression whose value is not needed.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "block" | "expression_statement" | "ERROR" => self.visit_children(node),
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => self.explain_names_in(node),
            "decorated_definition" => self.visit_field(node, "definition"),
            "function_definition" => self.function(node),
            "class_definition" => self.class(node),
            "type_alias_statement" => self.type_alias(node),
            "global_statement" | "nonlocal_statement" => self.outer_declaration(node),
            "return_statement" => self.return_statement(node),
            "for_statement" | "for_in_clause" => self.for_loop(node),
            "if_statement" | "elif_clause" => {
                self.narrow_branches(node);
                self.visit_children(node);
            }
            "assert_statement" => {
                self.narrow_after_assert(node);
                self.visit_children(node);
            }
            "case_pattern" => {
                self.case_pattern(node);
            }
            _ => {
                self.value(node);
            }
        }
    }

    fn outer_declaration(&mut self, node: Node<'t>) {
        for name in node.children() {
            self.frame.outer_names.push(name.text());
            self.value(name);
        }
    }

    fn return_statement(&mut self, node: Node<'t>) {
        let value = match node.first() {
            // It may be a URL that the callers request.
            Some(path) if path.is("string") && path.text().contains('/') => self.kept_value(path),
            Some(returned) => self.value(returned),
            None => NOTHING,
        };
        self.frame.returns.push(value);
    }

    fn for_loop(&mut self, node: Node<'t>) {
        let items = self.kept_value_of(node, "right");
        let item = self.element(items);
        if let Some(target) = node.field("left") {
            let mut assigned = Assigned::new(item, target);
            // In `for node in node.children`, the second `node` is still the earlier one.
            if let Some(iterable) = node.field("right") {
                assigned.from = iterable.end();
            }
            self.assign(target, assigned);
        }
        self.visit_field(node, "body");
        self.visit_field(node, "alternative");
    }
}
