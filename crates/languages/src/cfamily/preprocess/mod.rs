//! Makes C and C++ fit for their grammars without running the preprocessor.
//!
//! Directives, and the macros that stand where the syntax has no place for them, are overwritten
//! with spaces, so that every other word keeps its position. What was taken out is handed on.

mod brackets;
mod conditionals;
mod declarations;
mod declarators;
mod heads;
mod likelihood;
mod parameters;
mod spellings;
mod statements;
mod tokens;
mod words;

use std::ops::Range;

pub use tokens::{Directive, Token};
pub use words::{is_keyword, is_macro_like};

use super::Dialect;

/// Declarations that are nested deeper are left as they are.
const MAX_DEPTH: usize = 100;

pub struct Prepared<'t> {
    /// What the grammar is to read. It is as long as the text.
    pub source: Vec<u8>,
    pub directives: Vec<Directive<'t>>,
    /// The names in the uses of macros that were taken out, in the order of the text.
    pub annotations: Vec<Token<'t>>,
    /// The bytes of the branches that a usual build leaves out, in order.
    pub unlikely: Vec<Range<usize>>,
    /// The first line with a bracket or a quote that is not closed.
    pub broken_line: Option<u32>,
}

pub fn prepare(text: &str, dialect: Dialect) -> Prepared<'_> {
    let mut source = Source {
        bytes: text.into(),
        broken_line: None,
    };
    let scanned = tokens::scan(text);
    let live = conditionals::choose_branches(scanned, &mut source);
    let mut tokens = brackets::mend(live.code, &mut source);
    spellings::unreserve_names(&mut tokens, &mut source);
    let mut repair = Repair {
        partners: brackets::partners(&tokens),
        tokens: &tokens,
        source,
        dialect,
        annotations: Vec::new(),
        class: "",
        depth: 0,
    };
    repair.spellings();
    repair.declarations(0..tokens.len());
    repair.annotations.sort_by_key(|name| name.start);
    repair.annotations.dedup_by_key(|name| name.start);
    Prepared {
        source: repair.source.bytes,
        directives: live.directives,
        unlikely: live.unlikely,
        annotations: repair.annotations,
        broken_line: repair.source.broken_line,
    }
}

struct Source {
    bytes: Vec<u8>,
    broken_line: Option<u32>,
}

impl Source {
    fn blank(&mut self, bytes: Range<usize>) {
        for byte in &mut self.bytes[bytes] {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }

    /// Puts a mark of one byte in place of a token.
    fn replace<'t>(&mut self, token: Token<'t>, mark: &'static str) -> Token<'t> {
        self.blank(token.start..token.end());
        self.bytes[token.start] = mark.as_bytes()[0];
        Token {
            text: mark,
            ..token
        }
    }

    fn note_break(&mut self, line: u32) {
        self.broken_line = Some(self.broken_line.map_or(line, |first| first.min(line)));
    }
}

/// Works on tokens by their positions in the list.
struct Repair<'a, 't> {
    tokens: &'a [Token<'t>],
    /// For an opening bracket, the one that closes it. Any other token is its own partner.
    partners: Vec<usize>,
    source: Source,
    dialect: Dialect,
    annotations: Vec<Token<'t>>,
    /// The name of the class whose members are being repaired.
    class: &'t str,
    depth: usize,
}

impl<'t> Repair<'_, 't> {
    /// Empty past the last token.
    fn text(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_word)
    }

    fn is_name(&self, at: usize) -> bool {
        self.is_word(at) && !is_keyword(self.text(at), self.dialect)
    }

    fn is_literal(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_literal)
    }

    /// The position past a token, and past all that it encloses.
    fn after(&self, at: usize) -> usize {
        self.partners.get(at).map_or(at, |&partner| partner) + 1
    }

    fn inside(&self, opening: usize) -> Range<usize> {
        opening + 1..self.partners[opening]
    }

    /// The parts between the commas of a list in brackets.
    fn items(&self, opening: usize) -> Vec<Range<usize>> {
        self.items_of(self.inside(opening))
    }

    fn items_of(&self, inside: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let mut start = inside.start;
        let mut at = start;
        while at < inside.end {
            if self.text(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            at = self.after_type_arguments(at).unwrap_or(self.after(at));
        }
        items.push(start..inside.end);
        items
    }

    fn blank(&mut self, tokens: Range<usize>) {
        for token in self.tokens.get(tokens).unwrap_or_default() {
            self.source.blank(token.start..token.end());
        }
    }

    /// Takes out a use of a macro, with its arguments.
    fn remove_macro(&mut self, tokens: Range<usize>) {
        let name = self.tokens[tokens.start];
        self.annotations.push(name);
        // One that starts a line outside any class writes code, which uses what it is given.
        if name.indent.is_some() && self.class.is_empty() {
            for at in tokens.start + 1..tokens.end {
                if self.is_name(at) && !matches!(self.text(at - 1), "." | "->" | "::") {
                    self.annotations.push(self.tokens[at]);
                }
            }
        }
        self.blank(tokens);
    }

    /// Ends a statement in front of a token, if there is a space to write the `;` in.
    fn end_statement_before(&mut self, at: usize) -> bool {
        let Some(next) = self.tokens.get(at) else {
            return false;
        };
        let room = [self.tokens[at - 1].end(), next.start - 1]
            .into_iter()
            .find(|&byte| matches!(self.source.bytes[byte], b' ' | b'\t'));
        if let Some(byte) = room {
            self.source.bytes[byte] = b';';
        }
        room.is_some()
    }
}
