//! Composite literals and strings.

use sliver_model::{ExprId, Space};
use sliver_syntax::Node;

use super::Extractor;

/// A literal's type, with its syntax where that is at hand. An inner literal may leave its type out.
#[derive(Clone, Copy)]
struct LiteralType<'t> {
    value: ExprId,
    written: Option<Node<'t>>,
}

impl<'t> LiteralType<'t> {
    fn is_written_as_container(self) -> bool {
        self.written_element().is_some()
    }

    fn written_element(self) -> Option<Node<'t>> {
        let written = self.written?;
        written.field("element").or(written.field("value"))
    }
}

impl Extractor {
    pub(super) fn composite_literal(&mut self, node: Node) -> ExprId {
        let literal_type = LiteralType {
            value: self.type_in(node, "type"),
            written: node.field("type"),
        };
        if let Some(body) = node.field("body") {
            self.elements(body, literal_type);
        }
        literal_type.value
    }

    fn elements(&mut self, body: Node, literal_type: LiteralType) {
        for element in body.children() {
            if let Some(key) = element.field("key").and_then(Node::first) {
                self.key(key, literal_type);
            }
            let Some(value) = element.field("value").unwrap_or(element).first() else {
                continue;
            };
            if value.is("literal_value") {
                let element_type = LiteralType {
                    value: self.out.through(literal_type.value, &["__element__"]),
                    written: literal_type.written_element(),
                };
                self.elements(value, element_type);
            } else {
                self.value(value);
            }
        }
    }

    /// A plain name is a field, unless the type is written as a map or an array.
    fn key(&mut self, key: Node, literal_type: LiteralType) {
        if key.is("literal_value") {
            let key_type = LiteralType {
                value: self.out.through(literal_type.value, &["__key__"]),
                written: literal_type.written.and_then(|map| map.field("key")),
            };
            self.elements(key, key_type);
        } else if key.is("identifier") && !literal_type.is_written_as_container() {
            let field = self.out.member(literal_type.value, key.text(), Space::ANY);
            self.out.reference(field, key);
        } else {
            self.value(key);
        }
    }

    /// Gives `value` back, with the text of `node` if that is a string.
    pub(super) fn keep_text(&mut self, node: Node, value: ExprId) -> ExprId {
        if !matches!(
            node.kind(),
            "interpreted_string_literal" | "raw_string_literal"
        ) {
            return value;
        }
        let content = node.text_between(node.start() + 1, node.end() - 1);
        self.out.literal(content, value)
    }
}
