//! The names that JSDoc comments declare: `@typedef`, `@callback`, `@import` and `@template`.

use sliver_model::{ExprId, Kind, Param, Record, Signature, Space, pattern};
use sliver_syntax::{Node, comments};

use super::{
    Script,
    exports::DEFAULT,
    jsdoc::{JsDoc, Tag},
};

const DECLARING_TAGS: [&str; 3] = ["@typedef", "@callback", "@import"];

impl<'t> Script<'t> {
    /// Reads a comment that stands among statements.
    pub(super) fn jsdoc_declarations(&mut self, comment: Node<'t>) {
        let text = comment.text();
        if !DECLARING_TAGS.iter().any(|tag| text.contains(tag)) {
            return;
        }
        let doc = JsDoc::parse(text);
        for (index, tag) in doc.tags.iter().enumerate() {
            let following = &doc.tags[index + 1..];
            match tag.keyword {
                "import" => self.jsdoc_import(tag, comment),
                "callback" => {
                    let function = self.callback(following, comment);
                    self.bind_jsdoc_type(tag.name, function);
                }
                "typedef" if tag.written_type.starts_with("import(") => {
                    let value = self.jsdoc_name(tag.written_type, Space::TYPE, comment);
                    self.bind_jsdoc_type(tag.name, value);
                }
                "typedef" if tag.name.starts_with(char::is_alphabetic) => {
                    self.typedef(tag, following, comment);
                }
                _ => {}
            }
        }
    }

    /// Other files can import each type that the top level declares.
    fn bind_jsdoc_type(&mut self, name: &str, value: ExprId) {
        self.out.bind(name, Space::TYPE, value);
        if self.out.at_top_level() {
            self.out.interface.exports.push(name, Space::TYPE, value);
        }
    }

    /// Reads `@import { A, B as C } from "…"`, `@import * as A from "…"` or `@import A from "…"`.
    fn jsdoc_import(&mut self, tag: &Tag<'t>, comment: Node<'t>) {
        let source = pattern!(
            r#"^(?:(?<star>\* as )?(?<name>[0-9A-Za-z_$]+) +)?from *['"](?<module>[^'"]+)"#
        );
        let Some(found) = source.captures(tag.rest) else {
            return;
        };
        let module = self.module_named(&found["module"], comment.line());
        match found.name("name") {
            Some(name) if found.name("star").is_some() => {
                self.out.bind(name.as_str(), Space::TYPE, module);
            }
            Some(name) => self.import_type(name.as_str(), module, DEFAULT),
            None => {
                for entry in tag.written_type.split(',') {
                    let entry = entry.trim_matches([' ', '\t', '\n', '*']);
                    let (exported, local) = entry.split_once(" as ").unwrap_or((entry, entry));
                    self.import_type(local, module, exported);
                }
            }
        }
    }

    /// A comment must not hide a name that the code declares.
    fn import_type(&mut self, local: &str, module: ExprId, exported: &str) {
        for space in [Space::VALUE, Space::TYPE] {
            let value = self.out.member(module, exported, space);
            self.out.bind_unless_declared(local, space, value);
        }
    }

    /// The function type that the tags after a `@callback` describe.
    fn callback(&mut self, following: &[Tag<'t>], comment: Node<'t>) -> ExprId {
        let mut signature = Signature::default();
        for tag in following {
            match tag.keyword {
                "callback" | "typedef" => break,
                "returns" | "return" => {
                    signature.returns = self.jsdoc_type(tag.written_type, comment);
                }
                _ if tag.is_param() => signature.params.push(Param {
                    name: tag.name.into(),
                    value: self.jsdoc_type(tag.written_type, comment),
                    is_optional: true,
                }),
                _ => {}
            }
        }
        self.out.function(signature)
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
        let named = self.symbol(id);
        self.bind_jsdoc_type(tag.name, named);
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

    /// Declares the type parameters of `@template {Bound} A, B`, where the bound is only `A`'s.
    pub(super) fn templates(&mut self, doc: &JsDoc<'t>, at: Node<'t>) -> Vec<ExprId> {
        let mut params = Vec::new();
        for tag in doc.tags_named("template") {
            let first = params.len();
            for name in tag.listed_names() {
                params.push(self.out.type_param(name));
            }
            let bound = self.jsdoc_type(tag.written_type, at);
            self.out.add_bound(params[first], bound);
        }
        params
    }
}
