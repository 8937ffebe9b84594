//! Patterns, switches and deconstruction, with the variables that they declare.

use sliver_model::{ExprId, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, after, operands, types::is_var};

impl Extractor {
    /// `value is pattern`.
    pub(super) fn pattern_test(&mut self, node: Node) -> ExprId {
        let subject = self.value_of(node, "expression");
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, subject);
        }
        self.keyword_type("bool")
    }

    pub(super) fn switch_statement(&mut self, node: Node) {
        let subject = self.value_of(node, "value");
        // A variable that one section declares can be used in the next.
        self.in_block(|this| {
            for part in node.items("body").flat_map(Node::children) {
                this.pattern(part, subject);
            }
        });
    }

    pub(super) fn switch_expression(&mut self, node: Node, expected: ExprId) -> ExprId {
        let subject = operands(node).next().map_or(UNKNOWN, |it| self.value(it));
        let mut results = Vec::new();
        for arm in node.children().filter(|it| it.is("switch_expression_arm")) {
            let result = after(arm, "=>");
            self.in_block(|this| {
                for part in arm.children().take_while(|&part| Some(part) != result) {
                    this.pattern(part, subject);
                }
                results.extend(result.map(|result| this.value_expecting(result, expected)));
            });
        }
        self.first_known(results)
    }

    /// Gives the parts of `value` to the variables in `targets`.
    pub(super) fn deconstruct(&mut self, targets: Node, value: ExprId) {
        match targets.kind() {
            "declaration_expression" => {
                self.declaration(targets, value);
            }
            "tuple_expression" | "parenthesized_variable_designation" | "tuple_pattern" => {
                for (index, target) in targets.children().enumerate() {
                    let item = self.item(value, index);
                    match target.kind() {
                        "identifier" => self.declare(target, item),
                        "argument" => target.children().for_each(|it| self.deconstruct(it, item)),
                        _ => self.deconstruct(target, item),
                    }
                }
            }
            _ => self.visit(targets),
        }
    }

    /// Declares the name, or the list of names, that a declaration or a pattern ends in.
    pub(super) fn designation(&mut self, node: Node, value: ExprId) {
        if let Some(names) = node.child("parenthesized_variable_designation") {
            self.deconstruct(names, value);
        } else if let Some(name) = node.field("name") {
            self.declare(name, value);
        }
    }

    /// Anything that is no pattern is read as a statement or an expression.
    fn pattern(&mut self, node: Node, subject: ExprId) {
        match node.kind() {
            "declaration_pattern" | "recursive_pattern" | "type_pattern" | "var_pattern" => {
                let is_typed = node.field("type").is_some() && !is_var(node);
                let matched = if is_typed {
                    self.type_in(node)
                } else {
                    subject
                };
                for clause in node.children() {
                    self.pattern_clause(clause, matched);
                }
                self.designation(node, matched);
            }
            "and_pattern"
            | "or_pattern"
            | "negated_pattern"
            | "parenthesized_pattern"
            | "slice_pattern" => {
                for part in node.children() {
                    self.pattern(part, subject);
                }
            }
            "list_pattern" => {
                let item = self.element(subject);
                for part in node.children().filter(|it| it.field_name() != "name") {
                    self.pattern(
                        part,
                        if part.is("slice_pattern") {
                            subject
                        } else {
                            item
                        },
                    );
                }
                self.designation(node, subject);
            }
            _ => self.visit(node),
        }
    }

    /// `{ Name: pattern }` or `(first, second)`.
    fn pattern_clause(&mut self, clause: Node, matched: ExprId) {
        if clause.kind().ends_with("_pattern") {
            return self.pattern(clause, matched);
        }
        if !clause.kind().ends_with("pattern_clause") {
            return;
        }
        for (index, part) in clause.children().enumerate() {
            let (Some(first), Some(pattern)) = (part.first(), part.children().last()) else {
                continue;
            };
            let subject = if first != pattern && clause.is("property_pattern_clause") {
                self.property_path(first, matched)
            } else {
                self.item(matched, index)
            };
            self.pattern(pattern, subject);
        }
    }

    /// The `Address.City` of `{ Address.City: "Oslo" }`.
    fn property_path(&mut self, path: Node, matched: ExprId) -> ExprId {
        let owner = match path.field("expression") {
            Some(outer) => self.property_path(outer, matched),
            None => matched,
        };
        self.member_reference(owner, path.field("name").unwrap_or(path))
    }
}
