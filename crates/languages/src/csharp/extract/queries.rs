//! LINQ's query syntax: `from order in orders where … select …`.

use sliver_model::{Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, after, operands};

impl Extractor {
    pub(super) fn query(&mut self, node: Node) -> ExprId {
        let mut selected = UNKNOWN;
        for clause in node.children() {
            match clause.kind() {
                "from_clause" | "join_clause" => self.range_variable(clause),
                "let_clause" => {
                    let value = after(clause, "=").map_or(UNKNOWN, |it| self.value(it));
                    self.designation(clause, value);
                }
                "select_clause" => {
                    selected = operands(clause).next().map_or(UNKNOWN, |it| self.value(it))
                }
                "group_clause" => selected = self.grouping(clause),
                // The name after `into`.
                "identifier" => self.declare(clause, selected),
                _ => self.visit_children(clause),
            }
        }
        self.standard_type("IQueryable", selected)
    }

    fn range_variable(&mut self, clause: Node) {
        let Some(source) = after(clause, "in") else {
            return;
        };
        let sequence = self.value(source);
        let item = match clause.field("type") {
            Some(written) => self.type_of(written),
            None => self.element(sequence),
        };
        self.designation(clause, item);
        for part in clause.children().filter(|it| it.start() >= source.end()) {
            if part.is("join_into_clause") {
                let matches = self.standard_type("IEnumerable", item);
                self.designation(part, matches);
            } else {
                self.visit(part);
            }
        }
    }

    /// `group item by key`.
    fn grouping(&mut self, clause: Node) -> ExprId {
        let mut args: Vec<_> = operands(clause).map(|part| self.value(part)).collect();
        args.reverse();
        let class = self
            .out
            .shared(Expr::Global("IGrouping".into(), Space::TYPE.with_arity(2)));
        self.out.add(Expr::Type(class, args))
    }
}
