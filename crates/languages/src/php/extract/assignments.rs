//! Assignments to variables, to properties, and to the items of either.

use sliver_model::{Expr, ExprId, NOTHING, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

impl<'t> Extractor<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("left") else {
            return UNKNOWN;
        };
        let is_statement = node.parent().is("expression_statement");
        let stated = self.variables.stated_type(target.text());
        let stated = stated.or(self.variables.stated_type("").filter(|_| is_statement));
        let mut value = self.value_of(node, "right");
        if let Some(stated) = stated
            && target.is("variable_name")
        {
            self.set_variable(target.text(), stated, node.end());
            return stated;
        }
        match node.field_text("operator") {
            "" => {}
            "??=" | "+=" if target.is("variable_name") => {
                let earlier = self.value(target);
                value = self.out.either([earlier, value]);
            }
            "??=" => {}
            _ => {
                self.value(target);
                if target.is("variable_name") {
                    self.set_variable(target.text(), NOTHING, node.end());
                }
                return NOTHING;
            }
        }
        let inferred = self.out.inferred([stated.unwrap_or(value)]);
        self.assign(target, inferred, node.end());
        value
    }

    /// Gives `target` a value from the byte `at` on.
    pub(super) fn assign(&mut self, target: Node<'t>, value: ExprId, at: u32) {
        match target.kind() {
            "variable_name" => {
                let stated = self.variables.stated_type(target.text());
                self.set_variable(target.text(), stated.unwrap_or(value), at);
            }
            "by_ref" => {
                for inner in target.children() {
                    self.assign(inner, value, at);
                }
            }
            "pair" => {
                for (part, held) in target.children().zip([NOTHING, value]) {
                    self.assign(part, held, at);
                }
            }
            "list_literal" => self.destructure(target, value, at),
            _ => {
                self.value(target);
                self.store(target, value, at);
            }
        }
    }

    /// Notes what a property of the class, or an array, may hold. Its sites have been made.
    fn store(&mut self, mut target: Node<'t>, mut value: ExprId, at: u32) {
        while target.is("subscript_expression")
            && let Some(array) = target.first()
        {
            value = self.array_of(value);
            target = array;
        }
        if target.is("variable_name") {
            let earlier = self.variables.assigned(target.text()).unwrap_or(NOTHING);
            let value = self.out.inferred([earlier, value]);
            self.set_variable(target.text(), value, at);
        } else if target.field_text("object") == "$this" && target.is("member_access_expression")
            || matches!(target.field_text("scope"), "self" | "static")
        {
            self.assign_field(target.field_text("name").trim_start_matches('$'), value);
        }
    }

    /// `[$a, , $b]` or `['key' => $a]`.
    fn destructure(&mut self, list: Node<'t>, value: ExprId, at: u32) {
        let mut position = 0;
        let mut key = None;
        let mut tokens = list.tokens().filter(|token| !token.is_comment()).peekable();
        while let Some(token) = tokens.next() {
            if token.is(",") {
                position += 1;
            } else if tokens.peek().is_some_and(|next| next.is("=>")) {
                key = Some(token);
            } else if !matches!(token.kind(), "list" | "[" | "]" | "=>") {
                let item = match key.take() {
                    Some(key) => self.entry(value, Some(key)),
                    None => self.out.add(Expr::Nth(value, position)),
                };
                self.assign(token, item, at);
            }
        }
    }
}

pub(super) fn is_assigned(node: Node) -> bool {
    node.is("variable_name")
        && node.field_name() == "left"
        && node.parent().is("assignment_expression")
}
