//! Patterns: a name, or the destructuring of an object or an array into names.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Space};
use sliver_syntax::{Node, Typing};

use super::{
    Script,
    nodes::{first_argument, name_span},
};

/// What the names in a pattern become.
#[derive(Clone, Copy, PartialEq)]
pub enum Declare<'t> {
    Variable(Typing),
    /// Other names for what a module exports.
    Import,
    /// Variables that are declared elsewhere, as in `({ a } = value)`.
    Assignment,
    Symbol {
        kind: Kind,
        statement: Node<'t>,
    },
}

impl<'t> Script<'t> {
    /// Declares each name in a pattern, with the part of `value` that it takes.
    pub(super) fn pattern(&mut self, node: Node<'t>, value: ExprId, declare: Declare<'t>) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.declare_name(node, value, declare);
            }
            "object_pattern" => self.object_pattern(node, value, declare),
            "array_pattern" => self.array_pattern(node, value, declare),
            "assignment_pattern" | "object_assignment_pattern" => {
                self.pattern_with_default(node, value, declare);
            }
            "rest_pattern" => {
                if let Some(inner) = node.first() {
                    self.pattern(inner, value, declare);
                }
            }
            // An assignment may also write to a member: `[this.first] = items`.
            _ => self.visit(node),
        }
    }

    fn declare_name(&mut self, node: Node<'t>, value: ExprId, declare: Declare<'t>) {
        let name = node.text();
        match declare {
            Declare::Variable(typing) => {
                let value = self.label_if_picked(node, value);
                self.out.variable(name, value, node.start(), typing);
            }
            Declare::Import => {
                self.out.explain(name);
                self.out.bind(name, Space::ANY, value);
            }
            Declare::Assignment => {
                let target = self.out.name(node, Space::VALUE);
                self.out.reference(target, node);
                self.out.assign(name, value, node.end());
            }
            Declare::Symbol { kind, statement } => {
                let def = self.out.define(name, kind, Space::VALUE, statement, None);
                self.out.def(def).value = value;
                self.bind_declaration(def);
            }
        }
    }

    /// Gives its name to a variable that is picked out of another value with no member's name, as
    /// in `[on, toggle] = useToggle()` or `add = useStore((state) => state.add)`. A call of it
    /// then reaches the function that it holds.
    fn label_if_picked(&mut self, name: Node<'t>, value: ExprId) -> ExprId {
        let selector = name.parent().field("value").and_then(first_argument);
        let selected = selector.and_then(|selector| selector.field("body"));
        let is_selected = selected.is_some_and(|body| body.is("member_expression"));
        if is_selected || name.parent().is("array_pattern") {
            return self.out.labelled(name.text(), value);
        }
        value
    }

    fn object_pattern(&mut self, node: Node<'t>, object: ExprId, declare: Declare<'t>) {
        for entry in node.children() {
            if entry.is("rest_pattern") {
                self.pattern(entry, object, declare);
                continue;
            }
            let key = entry.field("key").or(entry.field("left")).unwrap_or(entry);
            let member = self.destructured_member(object, key, declare);
            self.pattern(entry.field("value").unwrap_or(entry), member, declare);
        }
    }

    /// Taking a member out is a use of it, whatever the variable is then used for.
    fn destructured_member(
        &mut self,
        object: ExprId,
        key: Node<'t>,
        declare: Declare<'t>,
    ) -> ExprId {
        if key.is("computed_property_name") {
            self.computed_key(key);
            return self.out.through(object, &["__getitem__"]);
        }
        if declare == Declare::Import {
            let member = self.out.member(object, key.unquoted(), Space::VALUE);
            return self.out.site(EdgeKind::ImportsName, member, name_span(key));
        }
        self.read_member(object, key)
    }

    fn array_pattern(&mut self, node: Node<'t>, array: ExprId, declare: Declare<'t>) {
        // Commas give the position, since `[, second]` has no node for its hole.
        let mut position = 0;
        for token in node.tokens() {
            match token.kind() {
                "," => position += 1,
                "[" | "]" | "comment" => {}
                "rest_pattern" => self.pattern(token, array, declare),
                _ => {
                    let item = self.out.add(Expr::Nth(array, position));
                    self.pattern(token, item, declare);
                }
            }
        }
    }

    fn pattern_with_default(&mut self, node: Node<'t>, given: ExprId, declare: Declare<'t>) {
        let default = self.value_of(node, "right");
        let value = if declare == Declare::Import {
            given
        } else {
            self.out.either([given, default])
        };
        if let Some(left) = node.field("left") {
            self.pattern(left, value, declare);
        }
    }
}
