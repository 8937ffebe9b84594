//! Types written in JSDoc comments.

use sliver_model::{Expr, ExprId, Kind, Record, Space, UNKNOWN};

use super::Script;
use sliver_model::pattern;
use sliver_syntax::{Node, comments, split_outside_brackets};

/// A longer type is not worth following, and the limit bounds the recursion.
const MAX_TYPE_BYTES: usize = 400;

#[derive(Default)]
pub struct JsDoc<'t> {
    tags: Vec<Tag<'t>>,
}

/// `@tag {written} name`
struct Tag<'t> {
    tag: &'t str,
    written: &'t str,
    name: &'t str,
    rest: &'t str,
}

impl<'t> JsDoc<'t> {
    pub fn above(node: Node<'t>) -> Self {
        // A blank line between the comment and its subject is common, and the compiler allows it.
        node.previous()
            .filter(|comment| comment.is_comment())
            .map(|comment| Self::parse(comment.text()))
            .unwrap_or_default()
    }

    fn parse(comment: &'t str) -> Self {
        let blocks = comment
            .strip_prefix("/**")
            .unwrap_or_default()
            .split('@')
            .skip(1);
        let tags = blocks.filter_map(|block| {
            let (tag, rest) = block.split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let braced = rest
                .starts_with('{')
                .then(|| split_outside_brackets(rest, ' ')[0].lines().next())
                .flatten()
                .unwrap_or_default();
            let written = braced
                .strip_prefix('{')
                .and_then(|inner| inner.strip_suffix('}'))
                .unwrap_or_default();
            let name = rest[braced.len()..]
                .split_whitespace()
                .next()
                .unwrap_or_default();
            Some(Tag {
                tag,
                written,
                name: name.trim_start_matches('[').split([']', '=', ',']).next()?,
                rest,
            })
        });
        Self {
            tags: tags.collect(),
        }
    }

    pub fn type_of(&self, tag: &str) -> Option<&'t str> {
        self.tags
            .iter()
            .find(|found| found.tag == tag && !found.written.is_empty())
            .map(|found| found.written)
    }

    pub fn param(&self, name: &str) -> Option<&'t str> {
        self.tags
            .iter()
            .find(|found| found.tag == "param" && found.name == name && !found.written.is_empty())
            .map(|found| found.written)
    }

    pub fn templates(&self) -> impl Iterator<Item = &'t str> + use<'_, 't> {
        self.tags
            .iter()
            .filter(|found| found.tag == "template")
            .map(|found| found.name)
    }
}

impl<'t> Script<'t> {
    pub(super) fn jsdoc_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        let text = text
            .trim()
            .trim_start_matches(['?', '!', '.'])
            .trim_end_matches(['=', '?', '!']);
        let alternatives = split_outside_brackets(text, '|');
        if text.len() > MAX_TYPE_BYTES {
            UNKNOWN
        } else if alternatives.len() > 1 {
            let types: Vec<_> = alternatives
                .into_iter()
                .map(|alternative| self.jsdoc_type(alternative, at))
                .collect();
            self.out.either(types)
        } else if let Some(item) = text.strip_suffix("[]") {
            let item = self.jsdoc_type(item, at);
            self.out.builtin("Array", vec![item])
        } else if let Some(inner) = text
            .strip_prefix('(')
            .and_then(|inner| inner.strip_suffix(')'))
        {
            self.jsdoc_type(inner, at)
        } else if let Some(value) = text.strip_prefix("typeof ") {
            self.jsdoc_name(value, Space::VALUE, at)
        } else if text == "this" {
            self.frame.receiver.this
        } else if matches!(
            text,
            "any"
                | "unknown"
                | "object"
                | "null"
                | "undefined"
                | "void"
                | "string"
                | "number"
                | "boolean"
        ) {
            self.primitive(text)
        } else {
            let (name, args) = text
                .strip_suffix('>')
                .and_then(|generic| generic.split_once('<'))
                .unwrap_or((text, ""));
            let args = split_outside_brackets(args, ',')
                .into_iter()
                .filter(|arg| !arg.is_empty())
                .map(|arg| self.jsdoc_type(arg, at))
                .collect::<Vec<_>>();
            match (name.trim_end_matches('.'), args.len()) {
                ("Object", 2) => self.out.builtin("Record", args),
                ("Object" | "Any", _) => UNKNOWN,
                (name, _) => {
                    let name = self.jsdoc_name(name, Space::TYPE, at);
                    self.out.add(Expr::Type(name, args))
                }
            }
        }
    }

    fn jsdoc_name(&mut self, text: &str, space: Space, at: Node<'t>) -> ExprId {
        let Some(found) = pattern!(
            r#"^(?:import\(['"]([^'"]+)['"]\)|([A-Za-z_$][0-9A-Za-z_$]*))([.0-9A-Za-z_$]*)$"#
        )
        .captures(text) else {
            return UNKNOWN;
        };
        let start = match found.get(1) {
            Some(specifier) => self.module_named(specifier.as_str(), at.line()),
            None => self.out.name_at(&found[2], space, at.start()),
        };
        found[3].split('.').skip(1).fold(start, |qualifier, name| {
            self.out.member(qualifier, name, space)
        })
    }

    /// `@typedef` and `@import`, which declare names of their own.
    pub(super) fn jsdoc_declarations(&mut self, comment: Node<'t>) {
        if !comment.text().contains("@typedef") && !comment.text().contains("@import") {
            return;
        }
        let doc = JsDoc::parse(comment.text());
        for (index, tag) in doc.tags.iter().enumerate() {
            if tag.tag == "import"
                && let Some(found) =
                    pattern!(r#"^\{([^}]*)\}\s*from\s*['"]([^'"]+)"#).captures(tag.rest)
            {
                let module = self.module_named(&found[2], comment.line());
                for entry in found[1].split(',').map(str::trim) {
                    let (name, local) = entry.split_once(" as ").unwrap_or((entry, entry));
                    self.bind_import(local, module, name);
                }
            } else if tag.tag == "typedef" && tag.written.starts_with("import(") {
                let value = self.jsdoc_name(tag.written, Space::TYPE, comment);
                self.out.bind(tag.name, Space::TYPE, value);
            } else if tag.tag == "typedef" && tag.name.starts_with(char::is_alphabetic) {
                self.typedef(tag, &doc.tags[index + 1..], comment);
            }
        }
    }

    fn typedef(&mut self, tag: &Tag<'t>, following: &[Tag<'t>], comment: Node<'t>) {
        let mut record = Record::default();
        for property in following
            .iter()
            .take_while(|next| matches!(next.tag, "property" | "prop"))
        {
            let written = self.jsdoc_type(property.written, comment);
            record.push(property.name, Space::VALUE, written);
        }
        let value = if record.fields.is_empty() {
            self.jsdoc_type(tag.written, comment)
        } else {
            self.out.record(record)
        };
        let def = self
            .out
            .define_at(None, tag.name, Kind::Type, Space::TYPE, comment.lines());
        self.out.def(def).value = value;
        self.out.def(def).signature =
            comments::signature(&format!("@typedef {{{}}} {}", tag.written, tag.name));
        self.out.def(def).doc = comments::first_paragraph(comments::unmarked(comment.text()));
        let named = self.out.bind_def(def);
        if self.out.at_top_level() {
            self.out
                .interface
                .exports
                .push(tag.name, Space::TYPE, named);
        }
    }
}
