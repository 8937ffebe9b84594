//! The types that JSDoc comments write. No grammar reads them, so they are taken apart as text.

use sliver_model::{Expr, ExprId, Param, Record, Signature, Space, UNKNOWN, pattern};
use sliver_syntax::{Node, split_outside_brackets};

use super::{Script, jsdoc::JsDoc};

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

    /// The type of the cast `/** @type {T} */ (value)`, given the parentheses.
    pub(super) fn jsdoc_cast(&mut self, parenthesized: Node<'t>) -> Option<ExprId> {
        if !self.is_javascript {
            return None;
        }
        // The comment stands before the largest node that starts at the parenthesis.
        let mut commented = parenthesized;
        while commented.previous().is_none()
            && commented.parent() != commented
            && commented.parent().start() == commented.start()
        {
            commented = commented.parent();
        }
        let text = JsDoc::above(commented).type_of("type")?;
        if text == "const" {
            return None;
        }
        Some(self.jsdoc_type(text, parenthesized))
    }

    /// Reads a type from a comment. Its names mean what they do at the node `at`.
    pub(super) fn jsdoc_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        // These say that a value is nullable, optional or repeated, or start a line of the comment.
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || "?!.*".contains(c));
        let text = text.trim_end_matches(|c: char| c.is_whitespace() || "=?!*".contains(c));
        if text.is_empty() || text.len() > MAX_TYPE_BYTES {
            return UNKNOWN;
        }
        if let Some(function) = self.jsdoc_function(text, at) {
            return function;
        }
        let alternatives = split_outside_brackets(text, '|');
        if alternatives.len() > 1 {
            let types = self.jsdoc_types(&alternatives, at);
            return self.out.either(types);
        }
        let parts = split_outside_brackets(text, '&');
        if parts.len() > 1 {
            let types = self.jsdoc_types(&parts, at);
            return self.out.both(types);
        }
        if let Some(item) = text.strip_suffix("[]") {
            let item = self.jsdoc_type(item, at);
            return self.out.builtin("Array", vec![item]);
        }
        if let Some(inner) = enclosed(text, '(', ')') {
            return self.jsdoc_type(inner, at);
        }
        if let Some(items) = enclosed(text, '[', ']') {
            let items = self.jsdoc_types(&split_outside_brackets(items, ','), at);
            return self.out.add(Expr::Tuple(items));
        }
        if let Some(members) = enclosed(text, '{', '}') {
            return self.jsdoc_record(members, at);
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

    /// Reads `(a: A) => B` or `function(A): B`.
    fn jsdoc_function(&mut self, text: &str, at: Node<'t>) -> Option<ExprId> {
        let text = text.strip_prefix("function").unwrap_or(text).trim_start();
        let inside = text.strip_prefix('(')?;
        let (params, result) = inside.split_once(')')?;
        let result = result.trim_start();
        let result = result.strip_prefix("=>").or(result.strip_prefix(':'))?;
        let mut signature = Signature::default();
        for param in split_outside_brackets(params, ',') {
            if let Some(written) = split_outside_brackets(param, ':').pop() {
                signature.params.push(Param {
                    name: Default::default(),
                    value: self.jsdoc_type(written, at),
                    is_optional: true,
                });
            }
        }
        signature.returns = self.jsdoc_type(result, at);
        Some(self.out.function(signature))
    }

    /// Reads the inside of `{ a: A, b?: B }`.
    fn jsdoc_record(&mut self, members: &str, at: Node<'t>) -> ExprId {
        let mut record = Record::default();
        for group in split_outside_brackets(members, ';') {
            for member in split_outside_brackets(group, ',') {
                if let Some((name, written)) = member.split_once(':') {
                    let name = name.trim_matches([' ', '\t', '\n', '*', '?']);
                    record.push(name, Space::VALUE, self.jsdoc_type(written, at));
                }
            }
        }
        self.out.record(record)
    }

    /// Reads `Name`, `Name<A, B>` or `Name.<A, B>`.
    fn jsdoc_named_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        let name = match text.split_once('<') {
            Some((name, _)) if text.ends_with('>') => name,
            _ => text,
        };
        let args = self.jsdoc_type_args(text, at);
        match name.trim_end_matches('.') {
            "Object" if args.len() == 2 => self.out.builtin("Record", args),
            "Object" | "Any" => UNKNOWN,
            written => {
                let name = self.jsdoc_name(written, Space::TYPE, at);
                self.applied_type(written, name, args)
            }
        }
    }

    /// The `A` and `B` of `Name<A, B>`.
    pub(super) fn jsdoc_type_args(&mut self, text: &str, at: Node<'t>) -> Vec<ExprId> {
        match text.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            Some((_, args)) => self.jsdoc_types(&split_outside_brackets(args, ','), at),
            None => Vec::new(),
        }
    }

    /// Reads `a.b.C` or `import("…").C`.
    pub(super) fn jsdoc_name(&mut self, text: &str, space: Space, at: Node<'t>) -> ExprId {
        let dotted_name = pattern!(
            r#"(?x) ^ (?: import\(['"] (?<module>[^'"]+) ['"]\)
                        | (?<name>[A-Za-z_$][0-9A-Za-z_$]*) )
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
}

fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}
