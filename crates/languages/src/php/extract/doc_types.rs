//! The types that docblocks write, in the syntax that PHPStan and Psalm share.

use sliver_model::{Expr, ExprId, NOTHING, Param, Record, Signature, Space, UNKNOWN};
use sliver_syntax::split_outside_brackets;

use super::{
    Extractor,
    docs::{Doc, Tag, first_word, split_type},
    literals::KEY,
};

/// No type that people write is nested deeper.
const MAX_NESTING: u32 = 12;

impl<'t> Extractor<'t> {
    pub(super) fn tag_type(&mut self, tag: Option<Tag<'t>>) -> ExprId {
        match tag {
            Some(tag) => {
                self.explain_variable(tag.variable());
                self.doc_type(tag.written_type())
            }
            None => UNKNOWN,
        }
    }

    pub(super) fn doc_type(&mut self, written: &'t str) -> ExprId {
        self.nested_type(written, MAX_NESTING)
    }

    /// Declares the `@template` parameters in the current scope.
    pub(super) fn templates(&mut self, doc: &Doc<'t>) -> Vec<ExprId> {
        let mut names = Vec::new();
        let mut params = Vec::new();
        for tag in doc.all() {
            let (name, rest) = first_word(tag.text);
            let is_template = matches!(
                tag.name,
                "template" | "template-covariant" | "template-contravariant"
            );
            if !is_template || name.is_empty() || names.contains(&name) {
                continue;
            }
            let param = self.out.type_param(name);
            if let ("of" | "as", bound) = first_word(rest) {
                let bound = self.doc_type(split_type(bound).0);
                self.out.add_bound(param, bound);
            }
            names.push(name);
            params.push(param);
        }
        params
    }

    /// Declares the names of `@phpstan-type Name Type` in the current scope.
    pub(super) fn type_aliases(&mut self, doc: &Doc<'t>) {
        for tag in doc.named("type") {
            let (name, rest) = first_word(tag.text);
            let meant = self.doc_type(split_type(rest.trim_start_matches(['=', ' '])).0);
            let meant = self.out.add(Expr::Local(meant));
            self.out.bind(name, Space::TYPE, meant);
        }
    }

    fn nested_type(&mut self, written: &'t str, nesting: u32) -> ExprId {
        let written = trimmed(written).trim_start_matches('?');
        let Some(nesting) = nesting.checked_sub(1) else {
            return UNKNOWN;
        };
        let alternatives = split_outside_brackets(written, '|');
        if alternatives.len() > 1 {
            return self.union(&alternatives, nesting);
        }
        let parts = split_outside_brackets(written, '&');
        if parts.len() > 1 {
            let parts = self.nested_types(&parts, nesting);
            return self.out.both(parts);
        }
        let name_length = written.find(['<', '{', '(', '[', ':']);
        let (name, rest) = written.split_at(name_length.unwrap_or(written.len()));
        if rest.starts_with('(') && !name.is_empty() {
            return self.callable_type(rest, nesting);
        }
        if let Some(item) = written.strip_suffix("[]") {
            let item = self.nested_type(item, nesting);
            return self.array_of(item);
        }
        if let Some(inner) = between(rest, '(', ')') {
            return self.nested_type(inner, nesting);
        }
        if let Some(entries) = between(rest, '{', '}') {
            return self.shape(entries, nesting);
        }
        let args = match between(rest, '<', '>') {
            Some(args) => self.nested_types(&split_outside_brackets(args, ','), nesting),
            None if rest.is_empty() => Vec::new(),
            None => return UNKNOWN,
        };
        self.named_type(name, args)
    }

    fn nested_types(&mut self, all: &[&'t str], nesting: u32) -> Vec<ExprId> {
        let each = all.iter().map(|one| self.nested_type(one, nesting));
        each.collect()
    }

    fn union(&mut self, alternatives: &[&'t str], nesting: u32) -> ExprId {
        // `Collection|Song[]` is the older way to write `Collection<Song>`.
        if let [first, second] = *alternatives
            && let Some(item) = second.strip_suffix("[]")
            && first.ends_with("Collection")
        {
            let item = self.nested_type(item, nesting);
            return self.named_type(first, vec![item]);
        }
        let alternatives = self.nested_types(alternatives, nesting);
        self.out.either(alternatives)
    }

    /// What follows the name in `callable(A, B $b): C`.
    fn callable_type(&mut self, written: &'t str, nesting: u32) -> ExprId {
        let parts = split_outside_brackets(written, ':');
        let mut signature = Signature::default();
        let params = between(parts[0], '(', ')').unwrap_or_default();
        for param in split_outside_brackets(params, ',') {
            let written = split_type(param).0.trim_end_matches(['=', '.']);
            signature.params.push(Param {
                name: "".into(),
                value: self.nested_type(written, nesting),
                is_optional: true,
            });
        }
        if let Some(returns) = parts.get(1) {
            signature.returns = self.nested_type(returns, nesting);
        }
        self.out.function(signature)
    }

    /// The entries of `array{name: A, other?: B}` or `array{A, B}`.
    fn shape(&mut self, entries: &'t str, nesting: u32) -> ExprId {
        let mut record = Record::default();
        let mut values = Vec::new();
        for entry in split_outside_brackets(entries, ',') {
            let entry = trimmed(entry);
            let (key, written) = match entry.split_once(':') {
                Some((key, written)) if !key.contains(['<', '{', '(']) => (key, written),
                _ if entry.is_empty() => continue,
                _ => ("", entry),
            };
            let value = self.nested_type(written, nesting);
            let key = key.trim_matches(['?', '\'', '"', ' ']);
            if !key.is_empty() && key != values.len().to_string() {
                record.push(key, KEY, value);
            }
            values.push(value);
        }
        if values.is_empty() {
            return NOTHING;
        }
        if record.fields.is_empty() {
            return self.out.add(Expr::Tuple(values));
        }
        self.keyed_array(record, values)
    }
}

/// Without the stars that start the lines of a comment.
fn trimmed(written: &str) -> &str {
    written.trim_matches(|character: char| character.is_whitespace() || character == '*')
}

fn between(written: &str, open: char, close: char) -> Option<&str> {
    written.strip_prefix(open)?.strip_suffix(close)
}
