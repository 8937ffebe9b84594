//! Narrows the type of a variable in the code that an `isinstance` test guards.

use std::ops::Range;

use sliver_model::{ExprId, Space, UNKNOWN};
use sliver_syntax::{Node, Truth};

use super::{Extractor, annotations::is_dotted_name};

impl<'t> Extractor<'t> {
    /// Narrows for an `if` or an `elif`.
    pub(super) fn narrow_branches(&mut self, node: Node<'t>) {
        let Some(condition) = node.field("condition") else {
            return;
        };
        let Some(then) = node.field("consequence") else {
            return;
        };
        self.narrow_where_true(condition, condition.start()..then.end());
        let otherwise_end = if ends_by_leaving(then) {
            node.parent().end()
        } else {
            node.end()
        };
        self.narrow(condition, Truth::Fails, then.end()..otherwise_end);
    }

    pub(super) fn narrow_after_assert(&mut self, node: Node<'t>) {
        if let Some(condition) = node.first() {
            self.narrow_where_true(condition, node.end()..node.parent().end());
        }
    }

    pub(super) fn narrow_where_true(&mut self, condition: Node<'t>, bytes: Range<u32>) {
        self.narrow(condition, Truth::Holds, bytes);
    }

    fn narrow(&mut self, condition: Node<'t>, truth: Truth, bytes: Range<u32>) {
        let truth_of_operands = match (condition.kind(), truth) {
            ("call", Truth::Holds) => return self.narrow_by_call(condition, bytes),
            ("not_operator", _) => truth.negated(),
            ("parenthesized_expression", _) => truth,
            ("boolean_operator", Truth::Holds) if condition.has("and") => truth,
            ("boolean_operator", Truth::Fails) if condition.has("or") => truth,
            _ => return,
        };
        for operand in condition.children() {
            self.narrow(operand, truth_of_operands, bytes.clone());
        }
    }

    fn narrow_by_call(&mut self, call: Node<'t>, mut bytes: Range<u32>) {
        if call.field_text("function") != "isinstance" {
            return;
        }
        let mut arguments = call.items("arguments");
        let (Some(subject), Some(classes)) = (arguments.next(), arguments.next()) else {
            return;
        };
        if !subject.is("identifier") {
            return;
        }
        // The test itself sees the wider type. Only `a if test else b` guards code before it.
        if bytes.end > call.end() {
            bytes.start = bytes.start.max(call.end());
        }
        let tested = self.tested_type(classes);
        // The earlier type still counts, as the tested one may be a mixin.
        let earlier = self.out.name(subject, Space::VALUE);
        let value = self.out.both([tested, earlier]);
        self.out
            .narrow(subject.text(), value, bytes.start, bytes.end);
    }

    /// The second argument of `isinstance`. Its sites are made when the call is read.
    fn tested_type(&mut self, classes: Node<'t>) -> ExprId {
        if matches!(classes.kind(), "tuple" | "binary_operator") {
            let mut alternatives = Vec::new();
            for class in classes.children() {
                alternatives.push(self.tested_type(class));
            }
            return self.out.either(alternatives);
        }
        if !is_dotted_name(classes.text()) {
            return UNKNOWN;
        }
        let mark = self.out.mark();
        let tested = self.annotation(classes);
        self.out.drop_sites_since(mark);
        tested
    }
}

fn ends_by_leaving(block: Node) -> bool {
    let Some(last) = block.children().last() else {
        return false;
    };
    matches!(
        last.kind(),
        "return_statement" | "raise_statement" | "continue_statement" | "break_statement"
    )
}
