//! Repairs the bodies of functions, where macros act as loops and take types as arguments.

use std::ops::Range;

use super::{
    Repair,
    words::{
        is_annotation_like, is_attribute_keyword, is_macro_like, is_specifier, is_tag_keyword,
        is_type_keyword,
    },
};
use crate::cfamily::Dialect;

/// The head of a local class, or the shape of a CUDA launch, has no more tokens.
const MAX_LOOKAHEAD: usize = 40;
/// As in `operator<<=`.
const MAX_OPERATOR_TOKENS: usize = 4;

impl Repair<'_, '_> {
    pub(super) fn statements(&mut self, tokens: Range<usize>) {
        let mut at = tokens.start;
        // The end of the latest condition, such as that of an `if`.
        let mut condition_end = 0;
        while at < tokens.end {
            let previous = self.text(at - 1);
            let starts_statement =
                at == condition_end || matches!(previous, ";" | "{" | "}" | ":" | "else");
            let has_list = self.text(at + 1) == "(";
            if starts_statement && self.opens_class(at) {
                at = self.declaration(at..tokens.end).max(at + 1);
                continue;
            }
            if starts_statement && self.is_word(at) {
                self.repair_statement(at);
                if has_list {
                    condition_end = self.after(at + 1);
                }
            }
            if has_list && is_attribute_keyword(self.text(at)) {
                self.blank(at..self.after(at + 1));
            } else if has_list && self.is_name(at) && !is_type_keyword(previous) {
                self.repair_arguments(at + 1);
            } else if self.text(at) == "operator" {
                self.spell_as_word(at);
            } else if self.text(at) == "<" {
                self.remove_launch(at);
            }
            at += 1;
        }
    }

    fn opens_class(&self, at: usize) -> bool {
        if !is_tag_keyword(self.text(at), self.dialect) {
            return false;
        }
        let mut following = (at..at + MAX_LOOKAHEAD).map(|at| self.text(at));
        following.find(|&mark| matches!(mark, "{" | ";" | "=" | "(")) == Some("{")
    }

    fn repair_statement(&mut self, at: usize) {
        if self.is_name(at) && self.repair_leading_macro(at) {
            return;
        }
        if self.dialect == Dialect::Cpp {
            self.brace_constructor_arguments(at);
        }
    }

    /// A macro that a block or another statement follows becomes a statement of its own.
    fn repair_leading_macro(&mut self, at: usize) -> bool {
        let word = self.text(at);
        if self.text(at + 1) == "(" {
            let next = self.after(at + 1);
            let is_operator = matches!(self.text(next), "and" | "or" | "xor");
            let ends_block = self.text(next) == "}"
                && (!matches!(self.text(at - 1), "{" | ":")
                    || self.text(at.wrapping_sub(2)) == ")");
            if self.text(next) == "{" || self.is_word(next) && !is_operator || ends_block {
                // With no room for a `;`, the arguments at least are kept.
                if !self.end_statement_before(next) && ends_block && next > at + 3 {
                    self.source.replace(self.tokens[at + 1], ",");
                    self.source.replace(self.tokens[next - 1], ";");
                }
            }
            return true;
        }
        let next = self.text(at + 1);
        let is_qt_keyword = matches!(word, "emit" | "Q_EMIT") && self.is_word(at + 1);
        let is_alone = self.tokens[at].indent.is_some()
            && self
                .tokens
                .get(at + 1)
                .is_some_and(|next| next.indent.is_some())
            && (self.is_word(at + 1) || next == "}" && self.text(at - 1) != "{");
        let precedes_type = is_type_keyword(next)
            || is_tag_keyword(next, self.dialect)
            || is_annotation_like(word)
                && self.is_word(at + 1)
                && (self.is_word(at + 2) || self.text(at + 2) == "::");
        let opens_block = next == "{" && self.text(self.after(at + 1)) != ",";
        if is_qt_keyword || is_macro_like(word) && (is_alone || precedes_type || opens_block) {
            self.remove_macro(at..at + 1);
            return true;
        }
        false
    }

    /// The grammar takes `Lock guard(mutex());` for a function's declaration, but not so with braces.
    fn brace_constructor_arguments(&mut self, mut at: usize) {
        while is_specifier(self.text(at), self.dialect) && self.text(at) != "throw" {
            at += 1;
        }
        let Some(name) = self.after_name(at) else {
            return;
        };
        let name = name + usize::from(self.text(name) == "const");
        let list = name + 1;
        if !self.is_name(name) || self.text(list) != "(" || self.text(self.after(list)) != ";" {
            return;
        }
        let first = self.text(list + 1);
        if first != ")" && first != "const" && !is_type_keyword(first) {
            self.source.replace(self.tokens[list], "{");
            self.source.replace(self.tokens[self.partners[list]], "}");
        }
    }

    /// Leaves one word of each argument that is a type, and takes out those that are empty or an operator.
    pub(super) fn repair_arguments(&mut self, list: usize) {
        let items = self.items(list);
        for (position, item) in items.iter().enumerate() {
            if item.is_empty() && items.len() > 1 {
                let comma = if position == 0 {
                    item.end
                } else {
                    item.start - 1
                };
                self.blank(comma..comma + 1);
            } else if self.is_type(item.clone()) {
                let name = item.clone().find(|&at| self.is_name(at));
                let kept = name.and_then(|name| Some(name..self.after_name(name)?));
                self.keep_only(item.clone(), kept);
            } else if self.is_operator(item.clone())
                && (items.len() > 1
                    || self.text(item.start) == "..." && self.text(self.after(list)) == "{")
            {
                self.keep_only(item.clone(), None);
            } else if !item.is_empty() && self.text(item.end - 1) == ";" {
                self.blank(item.end - 1..item.end);
            }
        }
    }

    fn keep_only(&mut self, argument: Range<usize>, kept: Option<Range<usize>>) {
        match kept {
            Some(kept) => {
                self.blank(argument.start..kept.start);
                self.blank(kept.end..argument.end);
            }
            None => {
                self.blank(argument.clone());
                self.source.replace(self.tokens[argument.start], "0");
            }
        }
    }

    fn is_operator(&self, mut tokens: Range<usize>) -> bool {
        !tokens.is_empty()
            && tokens.all(|at| {
                self.text(at)
                    .bytes()
                    .all(|byte| b"+-*/%<>=!&|^~.".contains(&byte))
            })
    }

    fn is_type(&self, tokens: Range<usize>) -> bool {
        let first = self.text(tokens.start);
        let starts_type =
            is_type_keyword(first) || is_tag_keyword(first, self.dialect) || first == "const";
        let mut all = tokens.clone();
        !tokens.is_empty()
            && self.is_word(tokens.start)
            && all.all(|at| self.is_word(at) || matches!(self.text(at), "*" | "&" | "::"))
            && (starts_type || !self.is_word(tokens.end - 1))
    }

    /// An operator that is called by its name reads as any other function.
    fn spell_as_word(&mut self, at: usize) {
        if let Some(end) = self.after_name(at)
            && self.tokens[end - 1].line == self.tokens[at].line
            && end - at <= MAX_OPERATOR_TOKENS
        {
            self.source.bytes[self.tokens[at].end()..self.tokens[end - 1].end()].fill(b'_');
        }
    }

    /// CUDA's `kernel<<<blocks, threads>>>(…)`.
    fn remove_launch(&mut self, at: usize) {
        let is_three = |at: usize, mark: &str| (at..at + 3).all(|at| self.text(at) == mark);
        if is_three(at, "<")
            && let Some(end) = (at..at + MAX_LOOKAHEAD).find(|&end| is_three(end, ">"))
        {
            self.blank(at..end + 3);
        }
    }
}
