//! Patterns, which bind names to the parts of a value.

use sliver_model::{Expr, ExprId, Space};
use sliver_syntax::{Node, Typing};

use super::{Extractor, ITEM, paths::last_segment};

impl Extractor {
    /// Binds the names in a pattern that `value` is matched against, from the byte `from` on.
    pub(super) fn pattern(&mut self, node: Node, value: ExprId, from: u32) {
        match node.kind() {
            "identifier" | "shorthand_field_identifier" if is_binding(node) => {
                // A variable keeps its type, but a first value such as `None` may not tell all of it.
                self.out.variable(node.text(), value, from, Typing::Open);
            }
            "identifier" | "scoped_identifier" | "macro_invocation" => {
                self.value(node);
            }
            "tuple_pattern" => {
                for (part, index) in parts(node).zip(0..) {
                    let item = self.out.add(Expr::Nth(value, index));
                    self.pattern(part, item, from);
                }
            }
            "tuple_struct_pattern" | "struct_pattern" => self.struct_pattern(node, value, from),
            "slice_pattern" => {
                let element = self.out.through(value, &["index"]);
                for part in node.children() {
                    self.pattern(part, element, from);
                }
            }
            _ => {
                for part in node.children() {
                    self.pattern(part, value, from);
                }
            }
        }
    }

    /// `Name(a, b)` and `Name { a, b }`, of a struct or of a variant.
    fn struct_pattern(&mut self, node: Node, value: ExprId, from: u32) {
        let Some(path) = node.field("type") else {
            return;
        };
        let space = if node.is("struct_pattern") {
            Space::TYPE
        } else {
            ITEM
        };
        // The matched value knows the type arguments. The path helps where that value is unknown.
        let written = self.referenced_path(path, space);
        let matched = self
            .out
            .member(value, last_segment(path).text(), Space::TYPE);
        let variant = self.out.add(Expr::FirstFound(vec![matched, written]));
        let declared = self.out.instance(written);

        for (index, part) in parts(node).filter(|&part| part != path).enumerate() {
            let name = if part.is("field_pattern") {
                part.field("name")
            } else {
                None
            };
            let field = name.map_or(index.to_string(), |name| name.text().to_owned());
            if let Some(name) = name {
                let member = self.out.member(declared, name.text(), Space::VALUE);
                self.out.reference(member, name);
            }
            let meanings = vec![
                self.out.param_of(variant, index),
                self.out.member(variant, &field, Space::VALUE),
                self.out.member(value, &field, Space::VALUE),
            ];
            let inner = self.out.add(Expr::FirstFound(meanings));
            self.pattern(part.field("pattern").or(name).unwrap_or(part), inner, from);
        }
    }
}

/// By convention, a name with a capital is a constant or a variant.
fn is_binding(name: Node) -> bool {
    !name.text().starts_with(char::is_uppercase)
}

/// The patterns in a list. Unlike [`Node::children`] it keeps `_`, which takes up a position.
pub fn parts(list: Node) -> impl Iterator<Item = Node> {
    list.tokens()
        .filter(|part| !matches!(part.kind(), "," | "|") && !part.is_comment())
}
