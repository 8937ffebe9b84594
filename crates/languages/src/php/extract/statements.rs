//! Statements, and the branches and loops through which variables flow.

use sliver_model::{Kind, NOTHING, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, docs::Doc, variables::Changes};

impl<'t> Extractor<'t> {
    pub(super) fn statements(&mut self, block: Node<'t>) {
        // The value of a `case` is its only child that fills a field.
        for statement in block
            .children()
            .filter(|child| child.field_name().is_empty())
        {
            self.comments_from(statement.previous());
            self.visit(statement);
            // A template's `?>` may stand between a comment and the statement that it is about.
            if !statement.is("text_interpolation") {
                self.variables.stated.clear();
            }
        }
    }

    /// Reads this comment and those directly before it.
    fn comments_from(&mut self, mut token: Option<Node<'t>>) {
        while let Some(comment) = token.filter(|token| token.is_comment()) {
            self.stated_types(comment);
            token = comment.previous();
        }
    }

    pub(super) fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "namespace_definition" => self.namespace_definition(node),
            "namespace_use_declaration" => self.use_declaration(node),
            "class_declaration" => self.class_declaration(node, Kind::Class),
            "interface_declaration" => self.class_declaration(node, Kind::Interface),
            "trait_declaration" => self.class_declaration(node, Kind::Trait),
            "enum_declaration" => self.class_declaration(node, Kind::Enum),
            "function_definition" => self.function_definition(node),
            "method_declaration" => self.method(node),
            "const_declaration" => self.constants(node),
            "compound_statement" | "colon_block" => self.statements(node),
            "expression_statement" => self.expression_statement(node),
            "return_statement" => {
                let stated = self.variables.stated_type("");
                let value = node.first().map_or(NOTHING, |value| self.value(value));
                self.frame.returns.push(stated.unwrap_or(value));
            }
            "if_statement" => self.if_statement(node),
            "switch_statement" => self.switch(node),
            "try_statement" => self.try_statement(node),
            "foreach_statement" | "for_statement" | "while_statement" | "do_statement" => {
                self.loop_statement(node);
            }
            "static_variable_declaration" => {
                self.visit_field(node, "value");
                self.set_variable(node.field_text("name"), UNKNOWN, node.end());
            }
            "attribute" => {
                self.attribute(node);
            }
            "goto_statement" | "named_label_statement" | "text" => {}
            _ => {
                self.value(node);
            }
        }
    }

    /// `/** @var Type $name */` holds from here on, and for what the next statement assigns.
    fn stated_types(&mut self, comment: Node<'t>) {
        if !comment.text().contains("var ") {
            return;
        }
        for tag in Doc::parse(comment.text()).named("var") {
            let name = tag.variable();
            if self.variables.stated_type(name).is_some() {
                continue;
            }
            let value = self.tag_type(Some(tag));
            if value.is_known() {
                self.set_variable(name, value, comment.start());
                self.variables.stated.push((name, value));
            }
        }
    }

    fn expression_statement(&mut self, node: Node<'t>) {
        for expression in node.children() {
            let value = self.value(expression);
            self.keep_if_routing(expression, value);
        }
    }

    fn if_statement(&mut self, node: Node<'t>) {
        let narrowings = self.variables.narrowings.len();
        let mut branches = Vec::new();
        let mut has_else = false;
        for clause in [node].into_iter().chain(node.fields("alternative")) {
            has_else = clause.is("else_clause");
            let proofs = self.condition(clause.field("condition"));
            let body = clause.field("body");
            self.branch(body, &mut branches, |this| {
                this.variables.narrowings.extend(proofs.if_true);
                this.visit_field(clause, "body");
            });
            self.variables.narrowings.extend(proofs.if_false);
        }
        // Where every branch leaves, the code below runs only if every condition failed.
        if !branches.is_empty() {
            self.variables.narrowings.truncate(narrowings);
        }
        if !has_else {
            branches.push(Changes::default());
        }
        self.merge(branches, node.end());
    }

    /// Runs `read`, and adds its assignments to `branches` if the code goes on after `body`.
    fn branch(
        &mut self,
        body: Option<Node<'t>>,
        branches: &mut Vec<Changes<'t>>,
        read: impl FnOnce(&mut Self),
    ) {
        let mark = self.variables.mark();
        read(self);
        let changes = self.variables.undo(mark);
        match body.map_or("", ending) {
            "return_statement" | "throw_expression" | "exit_statement" => {}
            "break_statement" | "continue_statement" => self.variables.jumps.push(changes),
            _ => branches.push(changes),
        }
    }

    fn switch(&mut self, node: Node<'t>) {
        self.visit_field(node, "condition");
        let jumps = self.variables.jumps.len();
        let mut branches = vec![Changes::default()];
        for case in node.items("body") {
            self.branch(Some(case), &mut branches, |this| {
                let proofs = this.condition(case.field("value"));
                this.variables.narrowings.extend(proofs.if_true);
                this.statements(case);
            });
        }
        branches.extend(self.variables.jumps.drain(jumps..));
        self.merge(branches, node.end());
    }

    fn try_statement(&mut self, node: Node<'t>) {
        self.visit_field(node, "body");
        let mut branches = vec![Changes::default()];
        for clause in node.children().filter(|child| child.is("catch_clause")) {
            self.branch(clause.field("body"), &mut branches, |this| {
                let caught = this.declared_type(clause.field("type"), None);
                this.set_variable(clause.field_text("name"), caught.value, clause.start());
                this.visit_field(clause, "body");
            });
        }
        self.merge(branches, node.end());
        if let Some(clause) = node.child("finally_clause") {
            self.visit_field(clause, "body");
        }
    }

    fn loop_statement(&mut self, node: Node<'t>) {
        self.visit_field(node, "initialize");
        let is_foreach = node.is("foreach_statement");
        let iterable = node.first().filter(|_| is_foreach);
        let iterable = iterable.map_or(UNKNOWN, |iterable| self.value(iterable));

        let jumps = self.variables.jumps.len();
        let mark = self.variables.mark();
        self.variables.loops.push(node);
        if is_foreach && let Some(target) = node.children().nth(1) {
            let item = self.item_of(iterable);
            self.assign(target, item, target.end());
        }
        if !node.is("do_statement") {
            let proofs = self.condition(node.field("condition"));
            self.variables.narrowings.extend(proofs.if_true);
        }
        self.visit_field(node, "body");
        self.visit_field(node, "update");
        if node.is("do_statement") {
            self.visit_field(node, "condition");
        }
        self.variables.loops.pop();

        let mut branches = vec![Changes::default(), self.variables.undo(mark)];
        branches.extend(self.variables.jumps.drain(jumps..));
        self.merge(branches, node.end());
    }
}

/// The kind of the last statement of a block, or of its expression.
fn ending(mut node: Node<'_>) -> &str {
    while matches!(
        node.kind(),
        "compound_statement"
            | "colon_block"
            | "case_statement"
            | "default_statement"
            | "expression_statement"
    ) && let Some(last) = node.children().last()
    {
        node = last;
    }
    node.kind()
}
