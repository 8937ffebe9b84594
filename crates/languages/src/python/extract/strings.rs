//! Strings. Those that are passed or assigned keep their text, since they may be routes or names.

use sliver_model::{EdgeKind, Expr, ExprId, Span, UNKNOWN, pattern};
use sliver_syntax::Node;

use super::Extractor;

impl<'t> Extractor<'t> {
    /// Like [`Self::value`], but keeps the text of a string and the items of a list.
    pub(super) fn kept_value(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "string" | "concatenated_string" => self.kept_string(node),
            "binary_operator" => self.kept_operation(node),
            "call" => self.kept_call(node),
            "identifier" => self.kept_name(node),
            "list" | "set" | "tuple" | "dictionary" => self.kept_display(node),
            "parenthesized_expression" => match node.first() {
                Some(inner) => self.kept_value(inner),
                None => UNKNOWN,
            },
            _ => self.value(node),
        }
    }

    pub(super) fn kept_value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(child) => self.kept_value(child),
            None => UNKNOWN,
        }
    }

    /// A string whose text is not needed, unless it may name code or a template.
    pub(super) fn string(&mut self, node: Node<'t>) -> ExprId {
        if plain_text(node).is_some_and(may_be_name) {
            return self.kept_string(node);
        }
        for part in node.children() {
            if matches!(part.kind(), "interpolation" | "string") {
                self.visit(part);
            }
        }
        self.string_type()
    }

    /// Gives `value`, if that is a string with its text, the type that is written for it.
    pub(super) fn string_as(&mut self, value: ExprId, written: ExprId) -> Option<ExprId> {
        match self.out.interface.expr(value).clone() {
            Expr::Literal(text, _) => Some(self.out.literal(&text, written)),
            Expr::Joined(parts, _) => Some(self.out.joined(parts, written)),
            _ => None,
        }
    }

    /// `name += "text"`, after which the variable no longer has its earlier text.
    pub(super) fn append_to_string(&mut self, name: Node<'t>, statement: Node<'t>) -> ExprId {
        let added = self.kept_value_of(statement, "right");
        let earlier = self.value(name);
        let of_type = self.string_type();
        self.out.joined(vec![earlier, added], of_type)
    }

    fn string_type(&mut self) -> ExprId {
        self.out.builtin("str", Vec::new())
    }

    fn kept_string(&mut self, node: Node<'t>) -> ExprId {
        let of_type = self.string_type();
        if let Some(text) = plain_text(node) {
            let literal = self.out.literal(text, of_type);
            if literal != of_type && may_be_name(text) {
                // The site takes up no word, so that those of the string stay mentions.
                let place = Span::implied(node.line());
                self.out.site(EdgeKind::References, literal, place);
            }
            return literal;
        }
        let mut parts = Vec::new();
        for part in node.children() {
            match part.kind() {
                "string" => parts.push(self.kept_string(part)),
                "string_content" => parts.push(self.out.literal(part.text(), of_type)),
                "interpolation" => {
                    parts.push(self.value_of(part, "expression"));
                    self.visit_field(part, "format_specifier");
                }
                _ => {}
            }
        }
        // Most of these are messages, and no route or name holds a space.
        if has_space_in_text(node) {
            return of_type;
        }
        self.out.joined(parts, of_type)
    }

    /// `a + b` and `template % values`.
    fn kept_operation(&mut self, node: Node<'t>) -> ExprId {
        let operator = node.field_text("operator");
        if !matches!(operator, "+" | "%") {
            return self.value(node);
        }
        let left = self.kept_value_of(node, "left");
        let right = self.kept_value_of(node, "right");
        let result = self.operation(operator, left, right);
        let exprs = &self.out.interface;
        match (
            operator,
            exprs.expr(left).clone(),
            exprs.expr(right).clone(),
        ) {
            ("%", Expr::Literal(template, _), Expr::Tuple(values)) => {
                self.filled_template(&template, Gaps::Percent, &values, result)
            }
            ("%", Expr::Literal(template, _), _) => {
                self.filled_template(&template, Gaps::Percent, &[right], result)
            }
            ("+", Expr::Listed(..), _) | ("+", _, Expr::Listed(..)) => {
                self.concatenated(left, right, result)
            }
            ("+", Expr::Literal(..) | Expr::Joined(..), _)
            | ("+", _, Expr::Literal(..) | Expr::Joined(..)) => {
                self.out.joined(vec![left, right], result)
            }
            _ => result,
        }
    }

    /// Any call, of which only `"…".format(…)` has a text.
    fn kept_call(&mut self, node: Node<'t>) -> ExprId {
        let result = self.call(node);
        if let Some(function) = node.field("function")
            && function.field_text("attribute") == "format"
            && let Some(template) = function.field("object").and_then(plain_text)
            && let Expr::Call { args, .. } = self.out.interface.expr(result).clone()
        {
            return self.filled_template(template, Gaps::Braces, &args, result);
        }
        result
    }

    fn filled_template(
        &mut self,
        template: &str,
        gaps: Gaps,
        values: &[ExprId],
        result: ExprId,
    ) -> ExprId {
        if template.contains(' ') {
            return result;
        }
        let gap = match gaps {
            Gaps::Percent => pattern!(r"%(?:\((\w+)\))?[-#0-9.]*[sdirfx]"),
            Gaps::Braces => pattern!(r"\{([^{}:!]*)[^{}]*\}"),
        };
        let of_type = self.string_type();
        let mut parts = Vec::new();
        let mut end = 0;
        for (position, found) in gap.captures_iter(template).enumerate() {
            let whole = found.get_match();
            parts.push(self.out.literal(&template[end..whole.start()], of_type));
            let name = found.get(1).map_or("", |name| name.as_str());
            parts.push(self.value_for_gap(name, position, values));
            end = whole.end();
        }
        parts.push(self.out.literal(&template[end..], of_type));
        self.out.joined(parts, result)
    }

    /// A gap is filled by its label, by the number in it, or else by its position.
    fn value_for_gap(&self, name: &str, position: usize, values: &[ExprId]) -> ExprId {
        if name.is_empty() {
            return values.get(position).copied().unwrap_or(UNKNOWN);
        }
        if let Ok(index) = name.parse::<usize>() {
            return values.get(index).copied().unwrap_or(UNKNOWN);
        }
        for &value in values {
            if let Expr::Labelled(label, inner) = self.out.interface.expr(value)
                && label == name
            {
                return *inner;
            }
        }
        UNKNOWN
    }
}

/// How a template marks the places of its values.
#[derive(Clone, Copy)]
enum Gaps {
    Percent,
    Braces,
}

/// The text of a single string that has nothing interpolated.
pub(super) fn plain_text(node: Node<'_>) -> Option<&str> {
    if !node.is("string") || node.has("interpolation") {
        return None;
    }
    Some(node.child("string_content").map_or("", Node::text))
}

/// Whether it reads like `shop.models.Cart` or `shop/cart.html`.
fn may_be_name(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/' | '-');
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(is_part)
        && text.trim_end_matches('.').contains('.')
}

fn has_space_in_text(string: Node) -> bool {
    string.children().any(|part| match part.kind() {
        "string" => has_space_in_text(part),
        "string_content" => part.text().contains(' '),
        _ => false,
    })
}
