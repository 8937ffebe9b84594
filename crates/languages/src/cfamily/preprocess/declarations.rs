//! Takes macros out of the declarations in a file, a namespace or a class.

use std::ops::Range;

use super::{
    MAX_DEPTH, Repair,
    declarators::keyword_type,
    heads::{Form, Head, Part},
    words::is_keyword,
};
use crate::cfamily::Dialect;

/// A longer row of words is prose or a table, and no declaration.
pub const MAX_PARTS: usize = 64;

/// What the braces after a head hold.
#[derive(Clone, Copy, PartialEq)]
enum Body<'t> {
    /// Those of the class of this name.
    Members(&'t str),
    Variants,
    Code,
}

impl<'t> Repair<'_, 't> {
    pub(super) fn declarations(&mut self, tokens: Range<usize>) {
        if self.depth == MAX_DEPTH {
            return;
        }
        self.depth += 1;
        let mut at = tokens.start;
        while at < tokens.end {
            at = self.declaration(at..tokens.end).max(at + 1);
        }
        self.depth -= 1;
    }

    /// Repairs the first declaration among the tokens, and gives the position after it.
    pub(super) fn declaration(&mut self, tokens: Range<usize>) -> usize {
        let head = self.head(tokens.clone());
        let next = if head.end < tokens.end {
            self.text(head.end)
        } else {
            ""
        };
        let body = match next {
            "" | "namespace" | "template" | "using" | "extern" | "static_assert" | "public"
            | "protected" | "private" => {
                if head.parts.iter().all(|part| part.is_named()) {
                    self.remove_macros(&head.parts);
                }
                return self.after_opening_word(head.end..tokens.end);
            }
            ":" if matches!(self.text(head.end.wrapping_sub(1)), "signals" | "Q_SIGNALS") => {
                self.remove_macros(&head.parts);
                self.blank(head.end..head.end + 1);
                return head.end + 1;
            }
            _ => self.repair_head(head.parts.clone(), next),
        };
        if next == "[" {
            self.repair_after_array(head.end..tokens.end);
        }
        let end = self.next_of(head.end..tokens.end, &["{", ";"]);
        if self.text(end) != "{" {
            return end + 1;
        }
        match body {
            Body::Members(class) => {
                let outer = std::mem::replace(&mut self.class, class);
                self.declarations(self.inside(end));
                self.class = outer;
            }
            Body::Variants => self.repair_variants(end),
            Body::Code => {
                self.repair_macro_with_body(&head);
                self.statements(self.inside(end));
                return self.after(end);
            }
        }
        let mut declarators = self.head(self.after(end)..tokens.end);
        if matches!(self.text(declarators.end), ";" | "," | "=" | "[") {
            declarators.parts.insert(0, keyword_type(end..end));
            self.repair_declarator(&declarators.parts, ";");
        }
        self.after(end)
    }

    fn repair_after_array(&mut self, tokens: Range<usize>) {
        let mut at = tokens.start;
        while self.text(at) == "[" {
            at = self.after(at);
        }
        let annotations = self.head(at..tokens.end);
        self.remove_macros(&annotations.parts);
    }

    /// Takes out the macros that write variants, and those that annotate one.
    fn repair_variants(&mut self, body: usize) {
        for item in self.items(body) {
            let head = self.head(item.clone());
            let name = head.parts.iter().position(|part| part.form == Form::Word);
            for (at, part) in head.parts.iter().enumerate() {
                if Some(at) != name && part.is_named() {
                    self.remove_macro(part.tokens.clone());
                }
            }
            if name.is_none() && self.text(item.end) == "," {
                self.blank(item.end..item.end + 1);
            }
        }
    }

    fn next_of(&self, tokens: Range<usize>, marks: &[&str]) -> usize {
        let mut at = tokens.start;
        while at < tokens.end && !marks.contains(&self.text(at)) {
            at = self.after(at);
        }
        at
    }

    /// Passes a keyword that only a declaration can start with, and what belongs to it.
    fn after_opening_word(&mut self, tokens: Range<usize>) -> usize {
        let at = tokens.start;
        if tokens.is_empty() {
            return at;
        }
        let end = match self.text(at) {
            "template" => {
                if let Some(end) = self.after_type_arguments(at + 1) {
                    self.repair_template_parameters(at + 2..end - 1);
                    return end;
                }
                if self.text(at + 1) == "<" {
                    return at + 1;
                }
                // An explicit instantiation declares nothing new.
                let end = self.next_of(tokens, &["{", ";"]);
                if self.text(end) == ";" {
                    self.blank(
                        at - usize::from(self.text(at.wrapping_sub(1)) == "extern")..end + 1,
                    );
                }
                return end + 1;
            }
            "extern" if self.text(at + 2) != "{" => return at + 2,
            "public" | "protected" | "private" => {
                // Qt's `public slots:`.
                if self.is_word(at + 1) && self.text(at + 2) == ":" {
                    self.blank(at + 1..at + 2);
                    return at + 3;
                }
                return at + 2;
            }
            _ => self.next_of(tokens, &["{", ";"]),
        };
        if self.text(end) == "{" {
            self.declarations(self.inside(end));
        }
        self.after(end)
    }

    fn repair_head(&mut self, mut parts: Vec<Part>, next: &str) -> Body<'t> {
        if parts.len() > MAX_PARTS {
            return Body::Code;
        }
        if let Some(body) = self.repair_type_head(&parts, next) {
            return body;
        }
        if let [only] = &parts[..]
            && self.unwrap_declaration(only)
        {
            return Body::Code;
        }
        self.join_tags(&mut parts);
        // The `&` or `&&` after a method's parameters is no part of its type.
        while parts.pop_if(|last| last.form == Form::Pointer).is_some() {}
        let Some(name) = self.repair_declarator(&parts, next) else {
            return Body::Code;
        };
        let parameters = match (parts[name].form, parts.get(name + 1)) {
            (Form::Call(list), _) => list,
            (Form::Group, Some(next)) if next.form == Form::Group => next.tokens.start,
            _ => return Body::Code,
        };
        let is_macro = name == 0 && parts[0].is_macro_like && !self.is_constructor(&parts[0]);
        if !is_macro || next != ";" {
            self.repair_parameters(parameters);
        } else if self.class.is_empty() {
            self.repair_arguments(parameters);
        } else {
            self.remove_macro(parts[0].tokens.start..parts[0].tokens.end + 1);
        }
        Body::Code
    }

    /// `EXPORT(void open(int flags))` declares the function that is its argument.
    fn unwrap_declaration(&mut self, part: &Part) -> bool {
        let Form::Call(list) = part.form else {
            return false;
        };
        if !part.is_macro_like || self.is_constructor(part) {
            return false;
        }
        let inner = self.head(self.inside(list));
        let is_function = matches!(
            inner.parts[..],
            [
                _,
                ..,
                Part {
                    form: Form::Call(_),
                    ..
                }
            ]
        );
        if !is_function || inner.end != self.partners[list] {
            return false;
        }
        self.remove_macro(part.tokens.start..list + 1);
        self.blank(inner.end..inner.end + 1);
        true
    }

    /// Gives `None` unless the parts open the definition of a class or an enum.
    fn repair_type_head(&mut self, parts: &[Part], next: &str) -> Option<Body<'t>> {
        let tag = parts.iter().position(|part| part.form == Form::Tag)?;
        let mut names = parts[tag..].to_vec();
        names.retain(|part| part.form != Form::Tag);
        let is_function = names.len() > 1 && matches!(names[names.len() - 1].form, Form::Call(_));
        if !matches!(next, "{" | ":") || is_function || !names.iter().all(Part::is_named) {
            return None;
        }
        self.remove_macros(&parts[..tag]);
        let name = self.declared_type(&names);
        for (at, part) in names.iter().enumerate() {
            let is_call = part.form != Form::Word;
            if is_call || part.is_macro_like && Some(at) != name {
                self.remove_macro(part.tokens.clone());
            }
        }
        if self.text(parts[tag].tokens.start) == "enum" {
            Some(Body::Variants)
        } else {
            let class = name.map_or("", |name| self.last_word(&names[name]));
            Some(Body::Members(class))
        }
    }

    /// `TEST_CASE("adds") { … }` reads as a function once it has no arguments. C has no function
    /// without a type, so there the macro is called, and a block follows.
    fn repair_macro_with_body(&mut self, head: &Head) {
        let [part] = &head.parts[..] else { return };
        let Form::Call(list) = part.form else { return };
        if !part.is_macro_like || self.text(head.end) != "{" {
            return;
        }
        if self.dialect == Dialect::C {
            self.end_statement_before(head.end);
            return;
        }
        let items = self.items(list);
        if let Some(first) = items.iter().find(|item| {
            self.is_literal(item.start)
                || item.len() == 1 && is_keyword(self.text(item.start), self.dialect)
        }) {
            let comma = (first.start - 1).max(list + 1);
            self.blank(comma..self.partners[list]);
        }
    }

    fn remove_macros(&mut self, parts: &[Part]) {
        for part in parts.iter().filter(|part| part.is_named()) {
            self.remove_macro(part.tokens.clone());
        }
    }
}
