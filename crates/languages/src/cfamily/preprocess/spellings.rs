//! Rewrites the short forms that the grammars reject, wherever they stand.

use super::{
    Repair, Source, Token,
    words::{is_annotation_like, is_macro_like},
};

/// Keywords of C++ that a header of C may use as names.
const NAMES_IN_C: &[&str] = &[
    "class",
    "namespace",
    "new",
    "private",
    "protected",
    "public",
    "template",
    "using",
    "virtual",
];
/// As long as the longest of them.
const PLAIN_NAME: &str = "xxxxxxxxx";

/// Makes a plain name of each such keyword that stands where only a name can.
pub fn unreserve_names(tokens: &mut [Token], source: &mut Source) {
    for at in 1..tokens.len().saturating_sub(1) {
        let (previous, token) = (tokens[at - 1], tokens[at]);
        if matches!(tokens[at + 1].text, ";" | "," | ")" | "=")
            && NAMES_IN_C.contains(&token.text)
            && (matches!(previous.text, "*" | "." | "->")
                || previous.is_word() && previous.text != "operator")
        {
            tokens[at].text = &PLAIN_NAME[..token.text.len()];
            source.bytes[token.start] = b'x';
        }
    }
}

impl Repair<'_, '_> {
    pub(super) fn spellings(&mut self) {
        for at in 1..self.tokens.len() {
            let (previous, next) = (self.text(at - 1), self.text(at + 1));
            match self.text(at) {
                // A pointer to a member reads as any pointer.
                "::" if next == "*" && self.is_name(at - 1) => self.blank(at - 1..at + 1),
                "->" | "." if next == "*" => {
                    self.blank(at + 1..at + 2);
                    self.source.replace(self.tokens[at], ",");
                }
                // `new Item*[count]`.
                "*" if next == "[" && previous != "," && previous != "(" => self.blank(at..at + 1),
                // The grammar takes `(a = b, c)` for a fold.
                "=" if self.text(at.wrapping_sub(2)) == "(" && self.is_assignment_in_list(at) => {
                    self.source.replace(self.tokens[at], ",");
                }
                "throw" if matches!(previous, "(" | ",") => self.blank(at..at + 1),
                "typename" if previous == "using" => self.blank(at..at + 1),
                "decltype" if next == "(" => self.keep_last_operand(at + 1),
                _ if self.is_name(at) => self.repair_name(at),
                _ => {}
            }
        }
    }

    fn is_assignment_in_list(&self, equals: usize) -> bool {
        let opening = equals - 2;
        !self.is_word(opening.wrapping_sub(1))
            && self.is_name(equals - 1)
            && self.text(equals + 1) != "="
            && self.items(opening).len() > 1
    }

    fn keep_last_operand(&mut self, list: usize) {
        if let Some(last) = self.items(list).pop() {
            self.blank(list + 1..last.start);
        }
    }

    fn repair_name(&mut self, at: usize) {
        let (word, previous, next) = (self.text(at), self.text(at - 1), self.text(at + 1));
        // With no space between them, a word is a prefix or a suffix of the string.
        let is_apart = |left: usize| self.tokens[left].end() < self.tokens[left + 1].start;
        let follows_string = previous.ends_with('"')
            && is_apart(at - 1)
            && !matches!(self.text(at.wrapping_sub(2)), "extern" | "operator");
        let precedes_string = next.starts_with('"') && is_apart(at);
        // `void (WINAPI *handler)(void)`.
        let is_convention = previous == "("
            && next == "*"
            && self.text(at + 3) == ")"
            && self.text(at + 4) == "("
            && (is_annotation_like(word)
                || is_macro_like(word) && self.is_word(at.wrapping_sub(2)));
        if follows_string && next == "(" {
            self.remove_macro(at..self.after(at + 1));
        } else if follows_string
            || precedes_string
            || is_convention
            || previous == "if" && next == "("
        {
            self.remove_macro(at..at + 1);
        }
    }
}
