//! Blocks, `let`, branches and loops: the expressions that open scopes and bind names.

use sliver_model::{Expr, ExprId, NOTHING, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor,
    expressions::{is_string, string_content},
    generics::has_placeholder,
};

/// The methods that lead from what a `for` loop runs over to one item, in the order in which they
/// are tried. A reference is read as its target, so `iter` stands in for `IntoIterator` on `&T`.
const WAYS_TO_AN_ITEM: [&[&str]; 3] = [
    &["into_iter", "next", "unwrap"],
    &["next", "unwrap"],
    &["iter", "next", "unwrap"],
];

impl Extractor {
    pub(super) fn block(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(last) = node.children().last() else {
            return NOTHING;
        };
        for statement in node.children().take_while(|&child| child != last) {
            self.visit(statement);
        }
        if let Some(tail) = as_tail_expression(last) {
            self.visit_attributes(last);
            return self.value_as(tail, expected);
        }
        self.visit(last);
        NOTHING
    }

    pub(super) fn let_binding(&mut self, node: Node) {
        let written = self.type_in(node, "type");
        let initial = match node.field("value") {
            Some(value) => self.initial_value(value, written),
            // Its assignments will tell.
            None => NOTHING,
        };
        self.value_in(node, "alternative");
        let value = match node.field("type") {
            Some(partial) if has_placeholder(partial) => self.out.both([written, initial]),
            Some(named) if written.is_known() => self.with_router(named.text(), written, initial),
            _ => initial,
        };
        // What a mutable string starts as says little of what it is later.
        let value = match node.field("value") {
            _ if node.has("mutable_specifier") && self.out.is_text(value) => {
                self.out.joined(vec![UNKNOWN], value)
            }
            Some(string) if is_string(string) && !node.has("mutable_specifier") => {
                self.out.literal(string_content(string), value)
            }
            _ => value,
        };
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, value, node.end());
        }
    }

    /// `if` and `while`. What the condition binds is not in scope in the `else` branch.
    pub(super) fn conditional(&mut self, node: Node, expected: ExprId) -> ExprId {
        let body_field = if node.is("if_expression") {
            "consequence"
        } else {
            "body"
        };
        let then = self.in_block(|this| {
            this.value_in(node, "condition");
            this.value_in_as(node, body_field, expected)
        });
        let otherwise = node
            .field("alternative")
            .map_or(NOTHING, |branch| self.value_as(branch, expected));
        self.out.either([then, otherwise])
    }

    pub(super) fn for_loop(&mut self, node: Node) -> ExprId {
        let iterated = self.value_in(node, "value");
        let ways = WAYS_TO_AN_ITEM.map(|methods| self.out.through(iterated, methods));
        let item = self.out.add(Expr::FirstFound(ways.into()));
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, item, node.field("body").map_or(0, Node::start));
        }
        self.value_in(node, "body")
    }

    pub(super) fn match_arms(&mut self, node: Node, expected: ExprId) -> ExprId {
        let subject = self.value_in(node, "value");
        let mut results = Vec::new();
        for arm in node.items("body").filter(|arm| arm.is("match_arm")) {
            results.push(self.in_block(|this| this.arm(arm, subject, expected)));
        }
        self.out.either(results)
    }

    fn arm(&mut self, arm: Node, subject: ExprId, expected: ExprId) -> ExprId {
        for part in arm.items("pattern") {
            if part.field_name() == "condition" {
                self.visit(part);
            } else {
                self.pattern(part, subject, arm.start());
            }
        }
        self.value_in_as(arm, "value", expected)
    }
}

/// The expression that gives a block its value, if the block's last child is one.
fn as_tail_expression(last: Node) -> Option<Node> {
    // The grammar wraps `if`, `match` and their kin in a statement even without a semicolon.
    if last.is("expression_statement") && !last.text().ends_with(';') {
        return last.first();
    }
    let endings = ["_item", "_declaration", "_statement", "_definition"];
    if endings.iter().any(|ending| last.kind().ends_with(ending)) {
        return None;
    }
    Some(last)
}
