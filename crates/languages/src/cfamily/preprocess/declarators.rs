//! Leaves a declarator one type and one name.

use std::ops::Range;

use super::{
    Repair,
    heads::{Form, Part},
};

impl Repair<'_, '_> {
    /// Makes one part of `struct name`.
    pub(super) fn join_tags(&mut self, parts: &mut Vec<Part>) {
        let Some(tag) = parts.iter().position(|part| part.form == Form::Tag) else {
            return;
        };
        let is_class = self.text(parts[tag].tokens.start) == "class";
        parts.retain(|part| part.form != Form::Tag);
        if let [first, second] = &parts[tag..]
            && second.form == Form::Word
            && (is_class && first.is_macro_like || self.is_annotation(first))
            && !self.text(first.tokens.start).starts_with('_')
        {
            let annotation = parts.remove(tag);
            self.remove_macro(annotation.tokens);
        }
        if let Some(name) = parts.get_mut(tag) {
            *name = keyword_type(name.tokens.clone());
        }
    }

    /// Leaves one type and one name. Gives the position of the name among the parts.
    pub(super) fn repair_declarator(&mut self, parts: &[Part], next: &str) -> Option<usize> {
        let name = self.declared_name(parts);
        let name_or_end = name.unwrap_or(parts.len());
        let pointer = parts[..name_or_end]
            .iter()
            .position(|part| part.form == Form::Pointer);
        let specifiers = &parts[..pointer.unwrap_or(name_or_end)];
        let written_type = match name {
            Some(name) if self.takes_no_type(&parts[name], next) => None,
            _ => self.declared_type(specifiers),
        };
        // The parameters of an old-style definition are declared after its name.
        let is_old_style = parts[name_or_end..]
            .iter()
            .any(|part| part.form == Form::Type);
        for (at, part) in parts.iter().enumerate() {
            if Some(at) == written_type {
                // A macro that makes a type stays as the name of one.
                if let Form::Call(list) = part.form {
                    self.blank(list..part.tokens.end);
                }
            } else if part.is_named() && Some(at) != name && !(is_old_style && at > name_or_end) {
                self.remove_macro(part.tokens.clone());
            }
        }
        name
    }

    /// Whether it is a destructor, a conversion, or a constructor.
    fn takes_no_type(&self, name: &Part, next: &str) -> bool {
        let first = name.tokens.start;
        let is_conversion = self.text(first) == "operator"
            && self.is_word(first + 1)
            && !matches!(self.text(first + 1), "new" | "delete");
        matches!(name.form, Form::Call(_))
            && (self.text(first) == "~"
                || is_conversion
                || next == ":"
                || self.is_constructor(name))
    }
}

pub fn keyword_type(tokens: Range<usize>) -> Part {
    Part {
        form: Form::Type,
        tokens,
        is_macro_like: false,
    }
}
