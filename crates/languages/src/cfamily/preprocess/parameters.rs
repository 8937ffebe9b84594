//! Repairs the parameters of functions and of templates.

use std::ops::Range;

use super::{Repair, declarations::MAX_PARTS, heads::Form, words::is_macro_like};

impl Repair<'_, '_> {
    pub(super) fn repair_parameters(&mut self, list: usize) {
        for parameter in self.items(list) {
            let mut head = self.head(parameter);
            if head.parts.len() > MAX_PARTS
                || head.parts.iter().any(|part| part.form == Form::Group)
            {
                continue;
            }
            self.join_tags(&mut head.parts);
            self.repair_declarator(&head.parts, ",");
            if self.text(head.end) == "=" {
                let is_unnamed_pointer = head
                    .parts
                    .last()
                    .filter(|last| self.text(last.tokens.start) == "*");
                self.repair_default(head.end, is_unnamed_pointer.map(|star| star.tokens.end));
            }
        }
    }

    /// The grammar takes no braces as a default, and none for a pointer without a name.
    fn repair_default(&mut self, equals: usize, pointer_end: Option<usize>) {
        if self.text(equals + 1) == "{" {
            self.blank(equals + 1..self.after(equals + 1));
            self.source.replace(self.tokens[equals + 1], "0");
        }
        if let Some(pointer_end) = pointer_end {
            self.blank(pointer_end..equals);
            let before = &mut self.source.bytes[self.tokens[equals].start - 1];
            if *before == b' ' {
                *before = b'_';
            }
        }
    }

    /// `tokens` are those between the `<` and the `>`.
    pub(super) fn repair_template_parameters(&mut self, tokens: Range<usize>) {
        for parameter in self.items_of(tokens) {
            let first = parameter.start;
            if is_macro_like(self.text(first)) && self.text(first + 1) == "(" {
                self.blank(first + 1..self.after(first + 1));
                continue;
            }
            // Of a default type the grammar takes only a name.
            let Some(equals) = parameter.clone().find(|&at| self.text(at) == "=") else {
                continue;
            };
            if self.after_name(equals + 1) != Some(parameter.end) {
                self.blank(equals..parameter.end);
            }
        }
    }
}
