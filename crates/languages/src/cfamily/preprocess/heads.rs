//! Reads the head of a declaration as a row of parts, and tells its name and type from the macros
//! around them.

use std::ops::Range;

use super::{
    Repair,
    words::{
        is_annotation_like, is_attribute_keyword, is_macro_like, is_specifier, is_tag_keyword,
        is_type_keyword, is_type_operator,
    },
};
use crate::cfamily::Dialect;

/// A `<` that is not closed within this many tokens is a comparison.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A name, with its qualifiers and type arguments.
    Word,
    /// A name with a list in parentheses, which opens at this position.
    Call(usize),
    /// Keywords that name a type.
    Type,
    /// `struct` and its kin.
    Tag,
    Pointer,
    /// Parentheses around a declarator, or the parameters after them.
    Group,
}

#[derive(Clone)]
pub struct Part {
    pub form: Form,
    pub tokens: Range<usize>,
    pub is_macro_like: bool,
}

impl Part {
    pub fn is_named(&self) -> bool {
        matches!(self.form, Form::Word | Form::Call(_))
    }
}

pub struct Head {
    /// Without specifiers such as `static`.
    pub parts: Vec<Part>,
    /// The first token that is no part of it.
    pub end: usize,
}

impl<'t> Repair<'_, 't> {
    pub(super) fn head(&mut self, tokens: Range<usize>) -> Head {
        let mut parts = Vec::new();
        let mut at = tokens.start;
        while at < tokens.end {
            if let Some(after) = self.after_specifier(at) {
                at = after;
                continue;
            }
            let Some(part) = self.part(at) else { break };
            at = part.tokens.end;
            parts.push(part);
        }
        Head { parts, end: at }
    }

    fn after_specifier(&mut self, at: usize) -> Option<usize> {
        let word = self.text(at);
        let has_list = self.text(at + 1) == "(";
        if is_attribute_keyword(word) && has_list {
            self.blank(at..self.after(at + 1));
            Some(self.after(at + 1))
        } else if word == "[" && self.text(at + 1) == "[" {
            self.blank(at..self.after(at));
            Some(self.after(at))
        } else if matches!(word, "noexcept" | "throw" | "explicit") && has_list {
            Some(self.after(at + 1))
        } else if is_specifier(word, self.dialect) && !self.is_literal(at + 1) {
            Some(at + 1)
        } else {
            None
        }
    }

    fn part(&self, at: usize) -> Option<Part> {
        let word = self.text(at);
        let (form, end) = match word {
            "*" | "&" => (Form::Pointer, at + 1),
            "(" => (Form::Group, self.after(at)),
            _ if is_type_operator(word) => (Form::Type, self.after(at + 1)),
            _ if is_type_keyword(word) => (Form::Type, at + 1),
            _ if is_tag_keyword(word, self.dialect) => (Form::Tag, at + 1),
            _ => {
                let end = self.after_name(at)?;
                let encloses_declarator = matches!(self.text(self.after(end)), "(" | "[");
                if self.text(end) == "(" && !encloses_declarator {
                    (Form::Call(end), self.after(end))
                } else {
                    (Form::Word, end)
                }
            }
        };
        let is_one_word = end == at + 1 || form == Form::Call(at + 1);
        Some(Part {
            form,
            tokens: at..end,
            is_macro_like: is_one_word && self.is_name(at) && is_macro_like(word),
        })
    }

    /// The end of a name such as `a`, `::a::b<c>::~d` or `operator+=`.
    pub(super) fn after_name(&self, mut at: usize) -> Option<usize> {
        at += usize::from(self.text(at) == "::");
        loop {
            at += usize::from(self.text(at) == "~");
            if self.text(at) == "operator" && self.dialect == Dialect::Cpp {
                // The first token may be the `(` of `operator()`.
                let mut rest = (at + 2..).take(MAX_TYPE_ARGUMENT_TOKENS);
                return rest.find(|&at| self.text(at) == "(");
            }
            if !self.is_name(at) {
                return None;
            }
            at = self.after_type_arguments(at + 1).unwrap_or(at + 1);
            // After a space, `::` starts a name of its own.
            if self.text(at) != "::" || self.tokens[at - 1].end() < self.tokens[at].start {
                return Some(at);
            }
            at += 1 + usize::from(self.text(at + 1) == "template");
        }
    }

    pub(super) fn after_type_arguments(&self, mut at: usize) -> Option<usize> {
        if self.text(at) != "<" || self.dialect == Dialect::C {
            return None;
        }
        let mut depth = 0;
        for _ in 0..MAX_TYPE_ARGUMENT_TOKENS {
            match self.text(at) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "" | ";" | "}" | ")" | "]" => break,
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    /// The position, among the parts, of what is declared.
    pub(super) fn declared_name(&self, parts: &[Part]) -> Option<usize> {
        let type_end = parts
            .iter()
            .position(|part| matches!(part.form, Form::Type | Form::Pointer));
        let candidates = type_end.map_or(0, |at| at + 1)..parts.len();
        let is_function = |&at: &usize| match parts[at].form {
            Form::Call(list) => !self.is_literal(list + 1),
            _ => false,
        };
        let is_plain = |&at: &usize| !parts[at].is_macro_like;
        let follows_type = |&at: &usize| parts[..at].iter().any(|part| !self.is_annotation(part));
        let functions = candidates.clone().filter(is_function);
        // Only a constructor comes first, and nothing but macros follows that.
        let can_be_name = |&at: &usize| at > 0 || parts[1..].iter().all(|part| part.is_macro_like);
        let plain_function = functions.clone().filter(can_be_name).find(is_plain);
        let group = candidates.clone().find(|&at| parts[at].form == Form::Group);
        let last_word = candidates
            .clone()
            .rfind(|&at| parts[at].form == Form::Word && is_plain(&at));
        plain_function
            .into_iter()
            .chain(group)
            .min()
            .or(last_word.filter(follows_type))
            .or(functions.clone().find(follows_type))
            .or(candidates.clone().rfind(|&at| parts[at].is_named()))
    }

    /// The part that names the type, among those in front of the declarator.
    pub(super) fn declared_type(&self, parts: &[Part]) -> Option<usize> {
        let likeness = |&at: &usize| {
            let part = &parts[at];
            (
                part.form == Form::Type,
                part.form == Form::Word && !part.is_macro_like,
                !self.is_annotation(part),
                part.form == Form::Word,
            )
        };
        (0..parts.len()).max_by_key(likeness)
    }

    pub(super) fn is_constructor(&self, name: &Part) -> bool {
        let Form::Call(list) = name.form else {
            return false;
        };
        match list - name.tokens.start {
            1 => self.text(list - 1) == self.class,
            _ => {
                self.text(list - 2) == "::"
                    && (name.tokens.start..list - 2).any(|at| self.text(at) == self.text(list - 1))
            }
        }
    }

    /// The last name of a path, before any type arguments.
    pub(super) fn last_word(&self, part: &Part) -> &'t str {
        let words = part.tokens.clone().map(|at| self.text(at));
        words
            .take_while(|&word| word != "<")
            .last()
            .unwrap_or_default()
    }

    pub(super) fn is_annotation(&self, part: &Part) -> bool {
        part.is_macro_like && is_annotation_like(self.text(part.tokens.start))
    }
}
