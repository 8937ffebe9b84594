//! Extracts a name-level language, which `grammars/<lang>/tags.scm` alone describes.
//!
//! Each pattern of the query gives one node a role. Of two patterns that do so for the same node,
//! the earlier wins.
//!
//! | Role | The node is |
//! |---|---|
//! | `@definition.KIND` | a symbol of that kind |
//! | `@call` | a name that is called bare, or on `this` |
//! | `@call.function` | a name that is called bare, where that never means a method |
//! | `@call.type` | the name of a type that is constructed |
//! | `@call.any` | a name that is called bare: a function, or else a type that is constructed |
//! | `@call.member` | a name that is called on some other value |
//! | `@reference`, `@extends` | the name of a type that is used, or inherited from |
//! | `@import` | the path of another file, whose top-level names come into scope |
//! | `@local` | a parameter or a variable, which hides a function of that name |
//! | `@attribute` | the name of an attribute or an annotation |
//! | `@test.block` | a test that is no definition, such as the block of `it "…" do` |
//!
//! Other captures of the same pattern give details. Those that start with `_` serve predicates.
//!
//! | Detail | Meaning |
//! |---|---|
//! | `@name` | the name of a definition |
//! | `@owner` | the type of a member that is defined away from it |
//! | `@body` | where a definition's signature ends |
//! | `@declaration` | the definition only announces what is defined elsewhere |
//! | `@test` | the definition is a test, or the attribute makes its definition one |
//! | `@receiver` | the name that a member is called on |

mod query;
mod reader;

use std::sync::OnceLock;

use query::{TagMap, TagQuery};
use sliver_model::Facts;

use crate::Grammar;

pub struct Tags {
    grammar: Grammar,
    source: &'static str,
    /// Compiled on first use, which takes longer than a sync of one file.
    query: OnceLock<TagQuery>,
}

impl Tags {
    pub const fn new(grammar: Grammar, source: &'static str) -> Self {
        Self {
            grammar,
            source,
            query: OnceLock::new(),
        }
    }

    pub fn extract(&self, text: &str) -> Facts {
        let (tree, raw) = self.grammar.parse_keeping_raw(text, text.as_bytes());
        let compile = || TagQuery::new(self.grammar.language(), self.source);
        let tags = match &raw {
            Some(raw) => self.query.get_or_init(compile).run(raw, text),
            None => TagMap::default(),
        };
        reader::read(text, &tree, tags)
    }
}
