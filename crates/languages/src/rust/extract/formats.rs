//! The templates of `format!` and its kin.

use sliver_model::{EdgeKind, Expr, ExprId, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, ITEM, expressions::string_content};

impl Extractor {
    /// The string that `format!` makes. `arguments` are its arguments, read as a tuple.
    pub(super) fn formatted(&mut self, tokens: Node, arguments: ExprId) -> ExprId {
        let string = self.out.builtin("String", Vec::new());
        let template = tokens.child("string_literal").map_or("", string_content);
        // Only a path is of use to a rule.
        if !template.contains('/') {
            return string;
        }
        let items = match self.out.interface.expr(arguments) {
            Expr::Tuple(items) => items.clone(),
            _ => Vec::new(),
        };
        let mut values = items.into_iter().skip(1);
        let mut parts = Vec::new();
        let mut rest = template;
        while let Some(brace) = rest.find(['{', '}']) {
            let (text, marked) = rest.split_at(brace);
            parts.push(self.out.literal(text, UNKNOWN));
            if marked.starts_with("{{") || marked.starts_with("}}") {
                parts.push(self.out.literal(&marked[..1], UNKNOWN));
                rest = &marked[2..];
                continue;
            }
            let Some((name, after)) = marked[1..].split_once('}') else {
                return string;
            };
            parts.push(match name {
                "" => values.next().unwrap_or(UNKNOWN),
                _ if is_identifier(name) => self.out.name_at(name, ITEM, tokens.start()),
                // A format or a position changes the text in ways that are not followed.
                _ => return string,
            });
            rest = after;
        }
        parts.push(self.out.literal(rest, UNKNOWN));
        self.out.joined(parts, string)
    }

    /// Records the `LIMIT` of `"at most {LIMIT}"`.
    pub(super) fn format_captures(&mut self, tokens: Node) {
        let Some(template) = tokens.child("string_literal") else {
            return;
        };
        for name in captured_names(template.text()) {
            // Only a constant or a variable can be captured, so other strings stay mentions.
            let is_constant = !name.contains(char::is_lowercase);
            if (is_constant || self.is_variable(name))
                && let Some(span) = self.out.span_of(name)
            {
                let value = self.out.name_at(name, ITEM, span.start);
                self.out.site(EdgeKind::References, value, span);
            }
        }
    }
}

/// The names in `{name}` and `{name:?}`. A doubled brace stands for itself.
fn captured_names(template: &str) -> impl Iterator<Item = &str> {
    let unescaped = template.split("{{");
    unescaped
        .flat_map(|text| text.split('{').skip(1))
        .filter_map(|rest| rest.split_once(['}', ':']))
        .map(|(name, _)| name)
        .filter(|name| is_identifier(name))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}
