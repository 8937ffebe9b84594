//! Strings and arrays that are written out, and the files that a string includes.

use sliver_model::{EdgeKind, Expr, ExprId, ModulePath, NOTHING, Record, Space, Span, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

/// The space of an array's keys, which keeps `$a['name']` from meaning `$a->name`.
pub(super) const KEY: Space = Space::MACRO;
/// A longer array is data, and only the type of its items is kept.
const MAX_KEPT_ITEMS: usize = 200;
/// The items of a list this short may each have a type of their own.
const MAX_TUPLE_ITEMS: usize = 6;

impl<'t> Extractor<'t> {
    pub(super) fn string(&mut self, node: Node<'t>) -> ExprId {
        if let Some(text) = plain_text(node) {
            return self.out.literal(text, NOTHING);
        }
        let mut parts = Vec::new();
        for part in node.children() {
            parts.push(match part.kind() {
                "string_content" | "escape_sequence" => self.out.literal(part.text(), NOTHING),
                _ => self.value(part),
            });
        }
        self.out.joined(parts, NOTHING)
    }

    /// A record if its keys are strings. Under other keys, it is a list of pairs to the rules.
    pub(super) fn array(&mut self, node: Node<'t>) -> ExprId {
        let mut record = Record::default();
        let mut values = Vec::new();
        let mut items = Vec::new();
        let mut is_plain = true;
        for element in node.children() {
            let Some(first) = element.first() else {
                continue;
            };
            let mut item = self.value(without_dots(first));
            let mut value = item;
            if first.is("variadic_unpacking") {
                value = self.item_of(item);
                item = self.out.spread(item);
                is_plain = false;
            } else if let Some(second) = element.children().nth(1) {
                value = self.value(second);
                if let Some(key) = plain_text(first) {
                    record.push(key, KEY, value);
                }
                item = self.out.add(Expr::Tuple(vec![item, value]));
                is_plain = false;
            }
            if !self.out.is_text(value) {
                values.push(value);
            }
            items.push(item);
        }
        if items.is_empty() {
            return NOTHING;
        }
        if is_plain && items.len() <= MAX_TUPLE_ITEMS {
            self.callable_pair(node, items[0]);
            return self.out.add(Expr::Tuple(items));
        }
        if items.len() > MAX_KEPT_ITEMS {
            return self.array_of_any(values);
        }
        if record.fields.len() == items.len() {
            return self.keyed_array(record, values);
        }
        let of_type = self.array_of_any(values);
        self.out.listed(items, of_type)
    }

    pub(super) fn keyed_array(&mut self, mut record: Record, values: Vec<ExprId>) -> ExprId {
        record.spreads.push(self.array_of_any(values));
        self.out.record(record)
    }

    fn array_of_any(&mut self, values: Vec<ExprId>) -> ExprId {
        let item = self.out.either(values);
        self.array_of(item)
    }

    /// `[$this, 'run']` and `[Task::class, 'run']` name a method.
    fn callable_pair(&mut self, array: Node<'t>, owner: ExprId) {
        let mut items = array.children().filter_map(Node::first);
        let (Some(first), Some(second), None) = (items.next(), items.next(), items.next()) else {
            return;
        };
        let written = first.text();
        let is_owner = matches!(written, "$this" | "__CLASS__") || written.ends_with("::class");
        if is_owner
            && let Some(name) = plain_text(second)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            let method = self.out.member(owner, name, Space::METHOD);
            self.site_at(EdgeKind::References, method, name);
        }
    }

    pub(super) fn inclusion(&mut self, node: Node<'t>) -> ExprId {
        let path = node.first().map_or(UNKNOWN, |path| self.value(path));
        self.keep_inclusion(path);
        if let Some(written) = self.text_of(path) {
            let file = self.out.module(ModulePath::File(written.into()));
            self.out
                .site(EdgeKind::Imports, file, Span::implied(node.line()));
        }
        UNKNOWN
    }

    /// The text of a string that is made of literals alone.
    pub(super) fn text_of(&self, value: ExprId) -> Option<String> {
        let mut text = String::new();
        let mut unread = vec![value];
        while let Some(part) = unread.pop() {
            match self.out.interface.expr(part) {
                Expr::Literal(literal, _) => text.push_str(literal),
                Expr::Joined(parts, _) => unread.extend(parts.iter().rev()),
                _ => return None,
            }
        }
        Some(text)
    }
}

/// The text of a string in which nothing is interpolated.
pub(super) fn plain_text(node: Node<'_>) -> Option<&str> {
    let is_text = |part: Node| matches!(part.kind(), "string_content" | "escape_sequence");
    let is_plain =
        matches!(node.kind(), "string" | "encapsed_string") && node.children().all(is_text);
    is_plain.then(|| node.unquoted())
}

/// What `...` stands before, or else the node itself.
pub(super) fn without_dots(node: Node<'_>) -> Node<'_> {
    match node.first() {
        Some(inner) if node.is("variadic_unpacking") => inner,
        _ => node,
    }
}
