//! Numbers, strings, arrays, tuples and anonymous objects.

use sliver_model::{Expr, ExprId, NOTHING, Record, Space, UNKNOWN, route_path::METHODS};
use sliver_syntax::Node;

use super::{Extractor, name_of, operands, types::simple_name, word};

impl Extractor {
    pub(super) fn number(&mut self, literal: Node) -> ExprId {
        let text = literal.text().to_ascii_lowercase();
        let keyword = match (literal.is("real_literal"), text.chars().last()) {
            (true, Some('f')) => "float",
            (true, Some('m')) => "decimal",
            (true, _) => "double",
            _ if text.ends_with("ul") || text.ends_with("lu") => "ulong",
            (_, Some('l')) => "long",
            (_, Some('u')) => "uint",
            _ => "int",
        };
        self.keyword_type(keyword)
    }

    /// Reads an expression, and keeps its text if it is a string that is written out.
    pub(super) fn with_text(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "string_literal" | "verbatim_string_literal" => {
                let string = self.value(node);
                self.out.literal(word(node).trim_matches('"'), string)
            }
            "interpolated_string_expression" => {
                let mut parts = Vec::new();
                for part in node.children() {
                    if part.is("string_content") {
                        parts.push(self.out.literal(part.text(), UNKNOWN));
                    } else if part.is("interpolation") {
                        parts.push(self.interpolation(part));
                    }
                }
                let string = self.keyword_type("string");
                self.out.joined(parts, string)
            }
            _ => self.value(node),
        }
    }

    /// The value of a constant or a variable that is declared as a string.
    pub(super) fn text_value(&mut self, initializer: Node) -> ExprId {
        let value = self.with_text(initializer);
        let string = self.keyword_type("string");
        self.out.typed(value, string)
    }

    fn interpolation(&mut self, node: Node) -> ExprId {
        let mut parts = node
            .children()
            .filter(|it| !it.kind().starts_with("interpolation_"));
        parts.next().map_or(UNKNOWN, |value| self.value(value))
    }

    /// `new[] { first, second }`.
    pub(super) fn implicit_array(&mut self, node: Node) -> ExprId {
        let mut items = Vec::new();
        for item in node.children().flat_map(operands) {
            items.push(self.with_text(item));
        }
        let item = self.first_known(items.clone());
        let array = self.standard_type("[]", item);
        self.keep_texts(items, array)
    }

    /// `[first, ..rest]`, which is whatever collection its place expects.
    pub(super) fn collection(&mut self, node: Node, expected: ExprId) -> ExprId {
        let item = self.element(expected);
        let mut texts = Vec::new();
        for given in node.children().flat_map(Node::children).flat_map(operands) {
            if given.is("string_literal") {
                texts.push(self.with_text(given));
            } else {
                self.value_expecting(given, item);
            }
        }
        if texts.is_empty() {
            return expected;
        }
        self.keep_texts(texts, NOTHING)
    }

    /// A short list of strings may be the methods of a route.
    fn keep_texts(&mut self, items: Vec<ExprId>, list: ExprId) -> ExprId {
        if items.len() <= METHODS.len() && items.iter().all(|&item| self.out.is_text(item)) {
            return self.out.listed(items, list);
        }
        list
    }

    pub(super) fn tuple_literal(&mut self, node: Node) -> ExprId {
        let mut items = Vec::new();
        for argument in node.children() {
            let Some(given) = operands(argument).last() else {
                continue;
            };
            let name = match name_of(argument) {
                "" => implied_name(given),
                written => written,
            };
            items.push((name, self.value(given)));
        }
        self.tuple(&items)
    }

    /// `new { Name = value, item.Id }`.
    pub(super) fn anonymous_object(&mut self, node: Node) -> ExprId {
        let mut record = Record::default();
        let mut parts = node.tokens().filter(|it| !it.is_comment()).peekable();
        let mut label = None;
        while let Some(part) = parts.next() {
            if parts.next_if(|next| next.is("=")).is_some() {
                self.out.explain(word(part));
                label = Some(word(part));
            } else if !matches!(part.kind(), "new" | ",") {
                let value = self.value(part);
                let value = self.out.add(Expr::Local(value));
                record.push(
                    label.take().unwrap_or(implied_name(part)),
                    Space::VALUE,
                    value,
                );
            }
        }
        self.out.record(record)
    }
}

/// The name that a tuple or an anonymous object gives to a variable or a member in it.
fn implied_name(value: Node<'_>) -> &str {
    match value.kind() {
        "identifier" | "member_access_expression" => word(simple_name(value)),
        _ => "",
    }
}
