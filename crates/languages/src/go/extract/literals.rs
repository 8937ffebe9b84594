//! Composite literals and strings.

use sliver_model::{ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

/// Enough for a route's methods. A longer list is data.
const MAX_LISTED_STRINGS: usize = 9;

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
        let Some(body) = node.field("body") else {
            return literal_type.value;
        };
        let items = self.elements(body, literal_type);
        if node.field_text("type") == "[]string" && items.len() <= MAX_LISTED_STRINGS {
            return self.out.listed(items, literal_type.value);
        }
        literal_type.value
    }

    /// Gives the elements that are no literals of their own.
    fn elements(&mut self, body: Node, literal_type: LiteralType) -> Vec<ExprId> {
        let mut items = Vec::new();
        for element in body.children() {
            let field = match element.field("key").and_then(Node::first) {
                Some(key) => self.key(key, literal_type),
                None => UNKNOWN,
            };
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
                let item = self.value(value);
                if field.is_known() {
                    self.note_stored_router(field, value, item);
                    self.convert(item, field, value);
                } else {
                    let element = self.out.through(literal_type.value, &["__element__"]);
                    self.convert(item, element, value);
                }
                items.push(item);
            }
        }
        items
    }

    /// A plain name is a field, unless the type is written as a map or an array. Gives that field.
    fn key(&mut self, key: Node, literal_type: LiteralType) -> ExprId {
        if key.is("literal_value") {
            let key_type = LiteralType {
                value: self.out.through(literal_type.value, &["__key__"]),
                written: literal_type.written.and_then(|map| map.field("key")),
            };
            self.elements(key, key_type);
        } else if key.is("identifier") && !literal_type.is_written_as_container() {
            let field = self.out.member(literal_type.value, key.text(), Space::ANY);
            return self.out.reference(field, key);
        } else {
            self.value(key);
        }
        UNKNOWN
    }
}

pub fn string_content(string: Node<'_>) -> &str {
    string.text_between(string.start() + 1, string.end().saturating_sub(1))
}
