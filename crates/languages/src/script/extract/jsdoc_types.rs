//! The types that JSDoc comments write, and the names that they declare.

use sliver_model::{Expr, ExprId, Kind, Record, Space, UNKNOWN, pattern};
use sliver_syntax::{Node, comments, split_outside_brackets};

use super::{
    Script,
    jsdoc::{JsDoc, Tag},
};

/// A longer type is not worth following, and the limit bounds the recursion.
const MAX_TYPE_BYTES: usize = 400;

impl<'t> Script<'t> {
    /// TypeScript ignores the types in comments, and so do we.
    pub(super) fn jsdoc_above(&self, node: Node<'t>) -> JsDoc<'t> {
        if self.is_javascript {
            JsDoc::above(node)
        } else {
            JsDoc::default()
        }
    }

    /// Reads a type from a comment. Its names mean what they do at the node `at`.
    pub(super) fn jsdoc_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        // These marks say that a value is nullable, optional or repeated.
        let text = text.trim().trim_start_matches(['?', '!', '.']);
        let text = text.trim_end_matches(['=', '?', '!']);
        if text.len() > MAX_TYPE_BYTES {
            return UNKNOWN;
        }
        let alternatives = split_outside_brackets(text, '|');
        if alternatives.len() > 1 {
            let types = self.jsdoc_types(&alternatives, at);
            return self.out.either(types);
        }
        if let Some(item) = text.strip_suffix("[]") {
            let item = self.jsdoc_type(item, at);
            return self.out.builtin("Array", vec![item]);
        }
        if let Some(rest) = text.strip_prefix('(')
            && let Some(inner) = rest.strip_suffix(')')
        {
            return self.jsdoc_type(inner, at);
        }
        if let Some(value) = text.strip_prefix("typeof ") {
            return self.jsdoc_name(value, Space::VALUE, at);
        }
        match text {
            "this" => self.frame.receiver.this,
            "any" | "unknown" | "object" | "null" | "undefined" | "void" | "string" | "number"
            | "boolean" => self.predefined_type(text),
            _ => self.jsdoc_named_type(text, at),
        }
    }

    fn jsdoc_types(&mut self, texts: &[&str], at: Node<'t>) -> Vec<ExprId> {
        let mut types = Vec::new();
        for text in texts {
            if !text.is_empty() {
                types.push(self.jsdoc_type(text, at));
            }
        }
        types
    }

    /// Reads `Name`, `Name<A, B>` or `Name.<A, B>`.
    fn jsdoc_named_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        let generic = text.strip_suffix('>').and_then(|it| it.split_once('<'));
        let (name, args) = generic.unwrap_or((text, ""));
        let args = self.jsdoc_types(&split_outside_brackets(args, ','), at);
        match name.trim_end_matches('.') {
            "Object" if args.len() == 2 => self.out.builtin("Record", args),
            "Object" | "Any" => UNKNOWN,
            name => {
                let name = self.jsdoc_name(name, Space::TYPE, at);
                self.out.add(Expr::Type(name, args))
            }
        }
    }

    /// Reads `a.b.C` or `import("…").C`.
    fn jsdoc_name(&mut self, text: &str, space: Space, at: Node<'t>) -> ExprId {
        let dotted_name = pattern!(
            r#"(?x) ^ (?: import\(['"] (?<module>[^'"]+) ['"]\) | (?<name>[A-Za-z_$][0-9A-Za-z_$]*) )
                (?<members>[.0-9A-Za-z_$]*) $"#
        );
        let Some(found) = dotted_name.captures(text) else {
            return UNKNOWN;
        };
        let mut value = match found.name("module") {
            Some(specifier) => self.module_named(specifier.as_str(), at.line()),
            None => self.out.name_at(&found["name"], space, at.start()),
        };
        for member in found["members"].split('.').skip(1) {
            value = self.out.member(value, member, space);
        }
        value
    }

    /// Reads the `@typedef` and `@import` tags of a comment, which declare names of their own.
    pub(super) fn jsdoc_declarations(&mut self, comment: Node<'t>) {
        if !comment.text().contains("@typedef") && !comment.text().contains("@import") {
            return;
        }
        let doc = JsDoc::parse(comment.text());
        for (index, tag) in doc.tags.iter().enumerate() {
            match tag.keyword {
                "import" => self.jsdoc_import(tag, comment),
                "typedef" if tag.written_type.starts_with("import(") => {
                    let value = self.jsdoc_name(tag.written_type, Space::TYPE, comment);
                    self.out.bind(tag.name, Space::TYPE, value);
                }
                "typedef" if tag.name.starts_with(char::is_alphabetic) => {
                    self.typedef(tag, &doc.tags[index + 1..], comment);
                }
                _ => {}
            }
        }
    }

    fn jsdoc_import(&mut self, tag: &Tag<'t>, comment: Node<'t>) {
        let import = pattern!(r#"^\{(?<names>[^}]*)\}\s*from\s*['"](?<module>[^'"]+)"#);
        let Some(found) = import.captures(tag.text) else {
            return;
        };
        let module = self.module_named(&found["module"], comment.line());
        for entry in found["names"].split(',').map(str::trim) {
            let (exported, local) = entry.split_once(" as ").unwrap_or((entry, entry));
            self.bind_import(local, module, exported);
        }
    }

    fn typedef(&mut self, tag: &Tag<'t>, following: &[Tag<'t>], comment: Node<'t>) {
        let value = self.typedef_value(tag, following, comment);
        let id = self
            .out
            .define_at(None, tag.name, Kind::Type, Space::TYPE, comment.lines());
        let signature = format!("@typedef {{{}}} {}", tag.written_type, tag.name);
        let def = self.out.def(id);
        def.value = value;
        def.signature = comments::signature(&signature);
        def.doc = comments::first_paragraph(comments::unmarked(comment.text()));
        let named = self.out.bind_def(id);
        if self.out.at_top_level() {
            let exports = &mut self.out.interface.exports;
            exports.push(tag.name, Space::TYPE, named);
        }
    }

    /// The `@property` tags that follow a `@typedef`, or else the type that it writes.
    fn typedef_value(&mut self, tag: &Tag<'t>, following: &[Tag<'t>], comment: Node<'t>) -> ExprId {
        let mut record = Record::default();
        for property in following {
            if !matches!(property.keyword, "property" | "prop") {
                break;
            }
            let written = self.jsdoc_type(property.written_type, comment);
            record.push(property.name, Space::VALUE, written);
        }
        if record.fields.is_empty() {
            return self.jsdoc_type(tag.written_type, comment);
        }
        self.out.record(record)
    }
}
