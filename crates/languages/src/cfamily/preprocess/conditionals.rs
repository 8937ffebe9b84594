//! Decides which branches of each `#if` are read. All are, where they can stand one after another.
//! Otherwise only the likeliest is, and the words of the others are mentions.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Source, likelihood,
    tokens::{Directive, Scanned, Token},
};

/// How many conditions around a macro are searched for the one that asks if it is defined.
const MAX_GUARD_DEPTH: usize = 4;

/// What is read of a file.
#[derive(Default)]
pub struct Live<'t> {
    pub code: Vec<Token<'t>>,
    pub directives: Vec<Directive<'t>>,
    pub unlikely: Vec<Range<usize>>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional<'t> {
    /// The names that its condition asks about.
    names: Vec<&'t str>,
    /// Where the latest branch that is read starts among the tokens that are kept.
    first_token: usize,
    /// How many brackets were open there.
    open_brackets: isize,
    /// Whether a branch has ended in the middle of something.
    is_taken: bool,
    is_live: bool,
    is_in_live_code: bool,
    /// Whether a usual build takes the present branch or an earlier one.
    has_held: bool,
    is_likely: bool,
    is_in_likely_code: bool,
}

pub fn choose_branches<'t>(scanned: Scanned<'t>, source: &mut Source) -> Live<'t> {
    let mut chooser = Chooser {
        live: Live::default(),
        defined: FxHashSet::default(),
        open: Vec::new(),
        open_brackets: 0,
    };
    let mut next_token = 0;
    let mut next_byte = 0;
    for directive in scanned.directives {
        if !chooser.is_likely() {
            chooser.live.unlikely.push(next_byte..directive.end);
        }
        next_byte = directive.end;
        chooser.code(&scanned.code[next_token..directive.position], source);
        next_token = directive.position;
        source.blank(directive.start..directive.end);
        chooser.directive(directive, source);
    }
    chooser.code(&scanned.code[next_token..], source);
    chooser.live
}

struct Chooser<'t> {
    live: Live<'t>,
    defined: FxHashSet<&'t str>,
    open: Vec<Conditional<'t>>,
    open_brackets: isize,
}

impl<'t> Chooser<'t> {
    fn is_live(&self) -> bool {
        self.open.last().is_none_or(|branch| branch.is_live)
    }

    fn is_likely(&self) -> bool {
        self.open.last().is_none_or(|branch| branch.is_likely)
    }

    fn code(&mut self, tokens: &[Token<'t>], source: &mut Source) {
        let is_live = self.is_live();
        for &token in tokens {
            if !is_live || token.is_unclosed {
                source.blank(token.start..token.end());
                if is_live {
                    source.note_break(token.line);
                }
                continue;
            }
            match token.text {
                "(" | "{" => self.open_brackets += 1,
                ")" | "}" => self.open_brackets -= 1,
                _ => {}
            }
            self.live.code.push(token);
        }
    }

    fn directive(&mut self, mut directive: Directive<'t>, source: &mut Source) {
        match directive.name {
            "if" | "ifdef" | "ifndef" => self.open_conditional(&directive),
            "else" | "elif" | "elifdef" | "elifndef" => self.next_branch(&directive, source),
            "define" => self.define(&mut directive),
            "endif" => {
                self.open.pop();
            }
            _ => {}
        }
        // A macro disturbs no syntax, so one in a branch that is left out is still defined.
        let is_left_out = |open: &Conditional| open.is_in_live_code && open.is_taken;
        if self.is_live() || self.open.last().is_some_and(is_left_out) {
            self.live.directives.push(directive);
        }
    }

    fn open_conditional(&mut self, directive: &Directive<'t>) {
        let holds = likelihood::holds(directive, &self.defined);
        self.open.push(Conditional {
            names: directive.tokens.iter().map(|token| token.text).collect(),
            first_token: self.live.code.len(),
            open_brackets: self.open_brackets,
            is_taken: false,
            is_live: self.is_live() && !is_switched_off(directive),
            is_in_live_code: self.is_live(),
            has_held: holds,
            is_likely: holds && self.is_likely(),
            is_in_likely_code: self.is_likely(),
        });
    }

    fn next_branch(&mut self, directive: &Directive<'t>, source: &mut Source) {
        let Some(open) = self.open.last_mut() else {
            return;
        };
        let holds = !open.has_held && likelihood::holds(directive, &self.defined);
        open.is_likely = holds && open.is_in_likely_code;
        open.has_held |= holds;
        open.is_taken |= open.open_brackets != self.open_brackets
            || !can_be_followed(&self.live.code[open.first_token..]);
        if open.is_taken && holds {
            for token in self.live.code.drain(open.first_token..) {
                source.blank(token.start..token.end());
            }
            self.open_brackets = open.open_brackets;
            open.is_taken = false;
        }
        if !open.is_taken {
            open.first_token = self.live.code.len();
        }
        open.is_live = open.is_in_live_code && !open.is_taken && !is_switched_off(directive);
    }

    fn define(&mut self, directive: &mut Directive<'t>) {
        let Some(name) = directive.tokens.first() else {
            return;
        };
        let mut nearest = self.open.iter().rev().take(MAX_GUARD_DEPTH);
        directive.is_default = nearest.any(|open| open.names.contains(&name.text));
        // An include guard holds, whatever platform its name speaks of.
        if let Some(open) = self.open.last_mut()
            && directive.tokens.len() == 1
            && open.names == [name.text]
        {
            open.is_likely = open.is_in_likely_code;
        }
        if self.is_likely() {
            self.defined.insert(name.text);
        }
    }
}

fn is_switched_off(directive: &Directive) -> bool {
    matches!(directive.tokens[..], [Token { text: "0", .. }])
}

/// Whether another branch can be written after these tokens.
fn can_be_followed(branch: &[Token]) -> bool {
    let (Some(first), Some(last)) = (branch.first(), branch.last()) else {
        return true;
    };
    let needs_predecessor = matches!(first.text, "else" | ":" | "=") && last.text != "}";
    matches!(last.text, ";" | "}" | "," | ":" | "else") && !needs_predecessor || first.text == "if"
}
