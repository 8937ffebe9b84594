//! Strings and lists keep what they hold where they may be a name, a key or a route: in arguments,
//! constants and fields. Rules read them, and types are the same with them as without.

use sliver_model::{Expr, ExprId, UNKNOWN, pattern};
use sliver_syntax::Node;

use super::{
    Script,
    nodes::{is_plain_string, string_content, unwrapped},
};

/// A longer literal is a list, whose positions mean nothing.
const MAX_TUPLE_ITEMS: usize = 16;
/// A longer list is data, and no table of routes.
const MAX_LISTED_ITEMS: usize = 200;

impl<'t> Script<'t> {
    /// Like [`Self::value_expecting`], but a short string keeps its text, and a sum or a template
    /// its parts.
    pub(super) fn value_keeping_literal(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let inner = unwrapped(node);
        if is_plain_string(inner) {
            let value = self.value_expecting(node, expected);
            return self.out.literal(string_content(inner), value);
        }
        let operands = node.field("left").zip(node.field("right"));
        match (node.field_text("operator"), operands) {
            ("+", Some((left, right))) => {
                let parts = [left, right].map(|part| self.value_keeping_literal(part, UNKNOWN));
                let of_type = self.primitive_type();
                self.out.joined(parts.into(), of_type)
            }
            // A setting of the environment is taken to have its default.
            ("||" | "??", Some((left, right))) if is_setting(left) && is_plain_string(right) => {
                let value = self.value_expecting(node, expected);
                self.out.literal(string_content(right), value)
            }
            _ if inner.is("template_string") => {
                self.cast_types(node);
                self.joined_template(inner)
            }
            _ => self.value_expecting(node, expected),
        }
    }

    /// For the places that hold far more prose than names, and so keep only strings without spaces.
    pub(super) fn value_keeping_name(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        if is_plain_string(node) && node.text().contains(' ') {
            return self.value_expecting(node, expected);
        }
        self.value_keeping_literal(node, expected)
    }

    /// Results and assignments keep their text only if it may be a URL, so that most edits of a body
    /// change nothing that other files read.
    pub(super) fn value_keeping_url(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        if may_be_url(node) {
            return self.value_keeping_literal(node, expected);
        }
        self.value_expecting(node, expected)
    }

    pub(super) fn returned_value(&mut self, node: Node<'t>) -> ExprId {
        self.value_keeping_url(node, self.frame.expected_return)
    }

    /// A written return type hides what is returned, unless that is a router or a URL.
    pub(super) fn declared_result(
        &mut self,
        function: Node<'t>,
        written: ExprId,
        returns: Vec<ExprId>,
    ) -> ExprId {
        let is_url = matches!(returns[..], [only] if self.without_text(only) != only);
        if !is_url && !is_router_type(function.field_text("return_type")) {
            return written;
        }
        let value = self.out.inferred(returns);
        if !value.is_known() {
            return written;
        }
        self.out.add(Expr::Typed { value, written })
    }

    fn joined_template(&mut self, node: Node<'t>) -> ExprId {
        let string = self.string_type();
        let mut parts = Vec::new();
        for part in node.children() {
            if part.is("template_substitution") {
                parts.push(self.operand(part));
            } else {
                parts.push(self.out.literal(part.text(), string));
            }
        }
        self.out.joined(parts, string)
    }

    pub(super) fn array(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let expected_item = self.element(expected);
        let is_listed = node.children().nth(MAX_LISTED_ITEMS).is_none();
        let mut written = Vec::new();
        let mut items = Vec::new();
        for item in node.children() {
            if item.is("spread_element") {
                let list = self.operand(item);
                written.push(self.out.spread(list));
                items.push(self.element(list));
                continue;
            }
            let value = if is_listed {
                self.value_keeping_name(item, expected_item)
            } else {
                self.value_expecting(item, expected_item)
            };
            written.push(value);
            items.push(self.without_text(value));
        }
        if (2..=MAX_TUPLE_ITEMS).contains(&items.len()) && !node.has("spread_element") {
            return self.out.add(Expr::Tuple(written));
        }
        let item = self.out.either(items);
        let array = self.out.builtin("Array", vec![item]);
        if is_listed && !written.is_empty() {
            return self.out.listed(written, array);
        }
        array
    }

    /// The type of a string, so that many strings are one alternative.
    fn without_text(&self, value: ExprId) -> ExprId {
        match self.out.interface.expr(value) {
            Expr::Literal(_, of_type) | Expr::Joined(_, of_type) => *of_type,
            _ => value,
        }
    }

    /// The value of a variable. A written type hides what is assigned, unless that may tell a rule
    /// of a path, a router or a queue.
    pub(super) fn declared_value(
        &mut self,
        written: Option<ExprId>,
        assigned: ExprId,
        node: Option<Node>,
    ) -> ExprId {
        let Some(written) = written else {
            return assigned;
        };
        let tells_of_path = |node: Node| {
            is_plain_string(node)
                || is_router_type(node.parent().field_text("type"))
                || pattern!(r#"["'`}]/|\b(path|prefix|prefixUrl|baseURL|Queue|Bull)\b"#)
                    .is_match(node.text())
        };
        if assigned.is_known() && node.is_some_and(tells_of_path) {
            return self.out.add(Expr::Typed {
                value: assigned,
                written,
            });
        }
        written
    }
}

/// Whether a string or a template starts with a slash, perhaps after a base.
fn may_be_url(node: Node) -> bool {
    match node.kind() {
        "string" | "template_string" => pattern!(r"^.(\$\{[^}]*\})*/").is_match(node.text()),
        "binary_expression" => pattern!(r#"^([\w.]+\s*\+\s*)?["'`]/"#).is_match(node.text()),
        _ => false,
    }
}

fn is_router_type(annotation: &str) -> bool {
    pattern!(
        r"^:\s*(Promise<)?(\w+\.)?(I?Router|\w*(Express|Koa)Router|Express|Application|Koa|\w*Hono|FastifyInstance)\b"
    )
    .is_match(annotation)
}

fn is_setting(node: Node) -> bool {
    matches!(
        node.field_text("object"),
        "process.env" | "import.meta.env" | "env"
    )
}
