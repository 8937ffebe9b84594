//! The members that a class has without declaring them: those that its docblock lists, and those
//! that it takes from another class.

use sliver_model::{Expr, ExprId, Record, Signature, Space, UNKNOWN};

use super::{
    Extractor,
    docs::{Doc, Tag, first_word, split_type},
};
use crate::php::semantics::MIXIN;

impl<'t> Extractor<'t> {
    pub(super) fn add_magic(&mut self, name: &str, space: Space, value: ExprId) {
        if let Some(class) = &mut self.class {
            class.magic.push(name, space, value);
        }
    }

    /// Completes the record of the class being read.
    pub(super) fn add_magic_members(&mut self, doc: &Doc<'t>) {
        let Some(class) = &mut self.class else {
            return;
        };
        let (def, is_facade) = (class.def, class.base_name == "Facade");
        let factory = class.factory;
        let mut record = std::mem::take(&mut class.magic);
        record.sort();
        if is_facade {
            let named = self.tag_type(doc.first("mixin").or(doc.first("see")));
            if named.is_known() {
                record.spreads.push(named);
            }
        }
        let mut listed = Record::default();
        for tag in doc.all() {
            match tag.name {
                "property" | "property-read" | "property-write" => {
                    self.listed_property(tag, &mut record, &mut listed);
                }
                "method" => {
                    let (name, method) = self.listed_method(tag);
                    // A facade lists the methods of its class, which are better found there.
                    if record.spreads.is_empty() && !record.has(name, Space::METHOD) {
                        listed.push(name, Space::METHOD, method);
                    }
                }
                "mixin" | "require-extends" | "require-implements" if !is_facade => {
                    let lender = self.tag_type(Some(tag));
                    listed.push(MIXIN, Space::METHOD, self.function_returning(lender));
                }
                _ => {}
            }
        }
        if let Some(factory) = factory
            && !listed.fields.iter().any(|field| field.name == "factory")
        {
            listed.push("factory", Space::METHOD, factory);
        }
        record.fields.append(&mut listed.fields);
        if !record.fields.is_empty() || !record.spreads.is_empty() {
            self.out.def(def).value = self.out.record(record);
        }
    }

    pub(super) fn function_returning(&mut self, returns: ExprId) -> ExprId {
        self.out.function(Signature {
            returns,
            ..Signature::default()
        })
    }

    /// A property that a method stands behind stays a use of that method.
    fn listed_property(&mut self, tag: Tag<'t>, known: &mut Record, listed: &mut Record) {
        let name = tag.variable().trim_start_matches('$');
        let value = self.doc_type(tag.written_type());
        let Some(accessor) = known.get(name, Space::VALUE).next() else {
            listed.push(name, Space::VALUE, self.out.add(Expr::Local(value)));
            return;
        };
        if let Expr::Accessor { field, function } = *self.out.interface.expr(accessor) {
            let function = if tag.written_type().ends_with("Collection") {
                self.first_known(function, value)
            } else {
                self.first_known(value, function)
            };
            self.out.set(accessor, Expr::Accessor { field, function });
        }
    }

    /// `@method static Result name(…)`, where only the name is sure to be there.
    fn listed_method(&mut self, tag: Tag<'t>) -> (&'t str, ExprId) {
        let (first, after_first) = first_word(tag.text);
        let is_static = first == "static" && !starts_with_call(after_first);
        let mut rest = if is_static { after_first } else { tag.text };
        let mut returns = UNKNOWN;
        if !starts_with_call(rest) {
            let (written, after_type) = split_type(rest);
            returns = self.doc_type(written);
            rest = after_type;
        }
        let name = rest.split(['(', '<']).next().unwrap_or_default();
        (name.trim(), self.function_returning(returns))
    }
}

fn starts_with_call(text: &str) -> bool {
    let after_name = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    after_name.starts_with('(') && after_name.len() < text.len()
}
