//! The tree and the statements of each dialect, parsed with the same repairs as for extraction.

use sliver_model::Language;
use sliver_syntax::{Statements, Tree};

use super::{Dialect, component::Parts, javascript_dialect, parse, repair};
use crate::statements::role;

pub fn typescript(text: &str) -> Statements {
    statements(Dialect::TypeScript, text, repair::typescript(text))
}

pub fn tsx(text: &str) -> Statements {
    statements(Dialect::Tsx, text, repair::typescript(text))
}

pub fn javascript(text: &str) -> Statements {
    statements(javascript_dialect(text), text, text.into())
}

/// A component's template has no statements, and so is folded as plain text.
pub fn component(text: &str) -> Statements {
    statements(Dialect::TypeScript, text, Parts::of(text).script)
}

/// A template is blank in it.
pub fn tree_of(language: Language, text: &str) -> Tree<'_> {
    match language {
        Language::TypeScript => parse(Dialect::TypeScript, text, repair::typescript(text)),
        Language::Tsx => parse(Dialect::Tsx, text, repair::typescript(text)),
        Language::JavaScript => parse(javascript_dialect(text), text, text.into()),
        _ => parse(Dialect::TypeScript, text, Parts::of(text).script),
    }
}

fn statements(dialect: Dialect, text: &str, source: Vec<u8>) -> Statements {
    Statements::of(&parse(dialect, text, source), role)
}
