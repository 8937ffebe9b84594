//! Guesses whether the condition of an `#if` holds in a usual build: one for Linux, with nothing
//! switched on by hand. The guess only chooses among several definitions of one name.

use rustc_hash::FxHashSet;

use super::{Directive, Token};

/// Parts of the names that such a build defines, in small letters.
const USUAL_PARTS: &[&str] = &[
    "__cpp",
    "__gnuc",
    "__has_attribute",
    "__has_builtin",
    "__has_cpp",
    "__has_include",
    "__stdc",
    "cplusplus",
    "have_",
    "linux",
    "posix",
    "unix",
];
const MAX_DEPTH: usize = 32;

/// `defined` holds the macros that the file has defined so far.
pub fn holds(directive: &Directive, defined: &FxHashSet<&str>) -> bool {
    let is_negated = directive.name.ends_with("ndef");
    directive.name == "else" || any_holds(&directive.tokens, defined, 0) != is_negated
}

fn any_holds(tokens: &[Token], defined: &FxHashSet<&str>, depth: usize) -> bool {
    let all_hold = |terms: &[Token]| {
        let mut terms = split(terms, "&").into_iter();
        terms.all(|term| term_holds(term, defined, depth))
    };
    depth < MAX_DEPTH && split(tokens, "|").into_iter().any(all_hold)
}

fn term_holds(term: &[Token], defined: &FxHashSet<&str>, depth: usize) -> bool {
    let negations = term.iter().take_while(|token| token.text == "!").count();
    let rest = &term[negations..];
    let holds = match rest {
        [open, inner @ .., close] if open.text == "(" && close.text == ")" => {
            any_holds(inner, defined, depth + 1)
        }
        [number] if number.is_literal() => number.text != "0",
        _ => {
            let mut names = rest.iter().filter(|token| token.is_word());
            let is_compared = rest.iter().any(|token| token.text == ">");
            // Only a compiler's own names are compared without being sure to exist.
            let is_set = names.any(|name| {
                defined.contains(name.text)
                    || is_usual(name.text)
                    || is_compared && !name.text.starts_with('_')
            });
            // The version of whatever is there is a recent one.
            is_set != rest.iter().any(|token| token.text == "<")
        }
    };
    holds == negations.is_multiple_of(2)
}

fn is_usual(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    USUAL_PARTS.iter().any(|part| name.contains(part))
}

/// The parts between the marks that no parentheses enclose.
fn split<'a, 't>(tokens: &'a [Token<'t>], mark: &str) -> Vec<&'a [Token<'t>]> {
    let mut depth = 0;
    let splits = |token: &Token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0 && token.text == mark
    };
    tokens
        .split(splits)
        .filter(|part| !part.is_empty())
        .collect()
}
