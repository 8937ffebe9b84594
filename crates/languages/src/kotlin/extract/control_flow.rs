//! Blocks, branches, loops and jumps.

use sliver_model::{ExprId, NOTHING, UNKNOWN};
use sliver_syntax::{Nesting, Node, Truth};

use super::{
    Extractor,
    casts::{is_of_type, rest_of_block},
    name_in,
};

/// The standard functions that never return.
const FAILING: &[&str] = &["error", "fail", "TODO"];

impl Extractor {
    /// The value of a block is that of its last statement.
    pub(super) fn block(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let last = node.children().last();
            let mut value = UNKNOWN;
            for statement in node.children() {
                let wanted = if Some(statement) == last {
                    expected
                } else {
                    UNKNOWN
                };
                value = this.value_expecting(statement, wanted);
                if let Some(condition) = asserted(statement) {
                    this.assume(condition, Truth::Holds, statement.end()..node.end());
                }
            }
            value
        })
    }

    pub(super) fn if_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(condition) = node.field("condition") else {
            self.visit_children(node);
            return UNKNOWN;
        };
        self.visit(condition);
        let mut values = Vec::new();
        for (field, truth) in [("consequence", Truth::Holds), ("alternative", Truth::Fails)] {
            let Some(branch) = node.field(field) else {
                continue;
            };
            self.assume(condition, truth, branch.start()..branch.end());
            values.push(self.value_expecting(branch, expected));
            if leaves(branch) {
                self.assume(condition, truth.negated(), rest_of_block(node));
            }
        }
        self.out.either(values)
    }

    /// `left && right` or `left || right`. The right one is reached if the left comes out as `truth`.
    pub(super) fn logical(&mut self, node: Node, truth: Truth) -> ExprId {
        for operand in node.children() {
            self.visit(operand);
            if operand.end() < node.end() {
                self.assume(operand, truth, operand.end()..node.end());
            }
        }
        self.builtin("Boolean")
    }

    pub(super) fn when_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let subject = node.child("when_subject").map(|it| this.when_subject(it));
            let mut values = Vec::new();
            for entry in node.children().filter(|it| !it.is("when_subject")) {
                let has_one_condition = !entry.has(",");
                for part in entry.children() {
                    match part.kind() {
                        "control_structure_body" => {
                            values.push(this.value_expecting(part, expected))
                        }
                        "when_condition" | "guard_condition" if has_one_condition => {
                            this.when_condition(part, subject);
                        }
                        _ => this.visit(part),
                    }
                }
            }
            this.out.either(values)
        })
    }

    /// Gives the text by which the branches name the subject.
    fn when_subject<'t>(&mut self, node: Node<'t>) -> &'t str {
        let Some(variable) = node.child("variable_declaration") else {
            self.visit_children(node);
            return node.first().map_or("", Node::text);
        };
        let value = self.declared_value(node, variable);
        self.declare(name_in(variable), value);
        name_in(variable)
    }

    fn when_condition(&mut self, node: Node, subject: Option<&str>) {
        let Some(test) = node.first() else { return };
        let entry = node.parent();
        let in_entry = test.end()..entry.end();
        let in_later_entries = entry.end()..entry.parent().end();
        if test.is("type_test") {
            let value = self.tested_type(test);
            let bytes = if is_of_type(test, Truth::Holds) {
                in_entry
            } else {
                in_later_entries
            };
            return self.cast(subject.unwrap_or_default(), value, bytes);
        }
        self.visit(test);
        self.assume(test, Truth::Holds, in_entry);
        if subject.is_none() {
            self.assume(test, Truth::Fails, in_later_entries);
        }
    }

    pub(super) fn try_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let mut values = Vec::new();
        for part in node.children() {
            match part.kind() {
                "statements" => values.push(self.block(part, expected)),
                "catch_block" => values.push(self.in_block(|this| {
                    let caught = this.type_in(part);
                    this.declare(name_in(part), caught);
                    this.optional_value(part.child("statements"), expected)
                })),
                _ => self.visit(part),
            }
        }
        self.out.either(values)
    }

    pub(super) fn for_loop(&mut self, node: Node) {
        let keyword = node.child("in").map_or(0, Node::end);
        let (before, after): (Vec<_>, Vec<_>) = node.children().partition(|it| it.end() < keyword);
        let items = self.optional_value(after.first().copied(), UNKNOWN);
        let iterator = self.operator("iterator", items, Vec::new());
        let item = self.out.through(iterator, &["next"]);
        self.in_block(|this| {
            if let Some(&pattern) = before.last() {
                this.declare_pattern(pattern, item);
            }
            for &body in after.iter().skip(1) {
                this.visit(body);
            }
        });
    }

    pub(super) fn while_loop(&mut self, node: Node) {
        let Some(condition) = node.first() else {
            return;
        };
        self.visit(condition);
        self.assume(condition, Truth::Holds, condition.end()..node.end());
        for body in node.children().skip(1) {
            self.visit(body);
        }
    }

    /// The condition sees the variables of the body.
    pub(super) fn do_while_loop(&mut self, node: Node) {
        self.in_block(|this| {
            for part in node.children() {
                match part
                    .child("statements")
                    .filter(|_| part.is("control_structure_body"))
                {
                    Some(statements) => this.visit_children(statements),
                    None => this.visit(part),
                }
            }
        });
    }

    pub(super) fn jump(&mut self, node: Node) -> ExprId {
        for part in node.children() {
            if part.is("label") {
                self.out.explain(part.text());
            } else if node.has("return") {
                self.returned(part);
            } else {
                self.visit(part);
            }
        }
        NOTHING
    }
}

/// Whether a branch ends in a jump, so that what follows it is reached only through the other.
fn leaves(branch: Node) -> bool {
    let statements = branch.child("statements").unwrap_or(branch);
    statements.children().last().is_some_and(|last| {
        last.is("jump_expression")
            || last.is("call_expression")
                && last.first().is_some_and(|it| FAILING.contains(&it.text()))
    })
}

/// The condition of `require(…)` or its kin, which holds from then on.
fn asserted<'t>(statement: Node<'t>) -> Option<Node<'t>> {
    if !matches!(
        statement.first()?.text(),
        "require" | "check" | "assertTrue"
    ) {
        return None;
    }
    statement
        .child("call_suffix")?
        .child("value_arguments")?
        .first()?
        .first()
}
