//! The patterns of a `match` statement.

use sliver_model::{ExprId, Space, UNKNOWN};
use sliver_syntax::{Node, Typing};

use super::Extractor;

impl<'t> Extractor<'t> {
    /// Declares the names that a pattern captures, and gives the type of what it matches.
    pub(super) fn case_pattern(&mut self, pattern: Node<'t>) -> ExprId {
        self.pattern(pattern, UNKNOWN)
    }

    fn pattern(&mut self, node: Node<'t>, subject: ExprId) -> ExprId {
        match node.kind() {
            "case_pattern" | "union_pattern" => {
                let mut alternatives = Vec::new();
                for alternative in node.children() {
                    alternatives.push(self.pattern(alternative, subject));
                }
                self.out.either(alternatives)
            }
            "class_pattern" => self.class_pattern(node),
            // In `Point() as point`, the name captures what the pattern before it has matched.
            "as_pattern" => {
                let mut matched = subject;
                for part in node.children() {
                    matched = self.pattern(part, matched);
                }
                matched
            }
            // A name with a dot is a constant to compare with.
            "dotted_name" if node.children().count() > 1 => self.dotted_name(node.text(), node),
            "dotted_name" | "identifier" => {
                self.out
                    .variable(node.text(), subject, node.start(), Typing::Open);
                subject
            }
            _ => {
                for part in node.children() {
                    self.pattern(part, UNKNOWN);
                }
                UNKNOWN
            }
        }
    }

    /// `Point(0, y=height)`.
    fn class_pattern(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = node.children();
        let Some(class) = parts.next() else {
            return UNKNOWN;
        };
        let instance = self.annotation(class);
        for argument in parts {
            match argument.child("keyword_pattern") {
                Some(keyword) => self.keyword_pattern(keyword, instance),
                None => {
                    self.pattern(argument, UNKNOWN);
                }
            }
        }
        instance
    }

    /// The `y=height` of a class pattern, which reads the attribute `y`.
    fn keyword_pattern(&mut self, node: Node<'t>, instance: ExprId) {
        let mut parts = node.children();
        let Some(name) = parts.next() else {
            return;
        };
        let attribute = self.out.member(instance, name.text(), Space::ANY);
        self.out.reference(attribute, name);
        for part in parts {
            self.pattern(part, attribute);
        }
    }
}
