//! Extracts a name-level language, which `grammars/<lang>/tags.scm` alone describes.
//!
//! Each pattern of the query gives one node a role. Of two patterns that do so for the same node,
//! the earlier wins.
//!
//! | Role | The node is |
//! |---|---|
//! | `@definition.KIND` | a symbol of that kind |
//! | `@extension` | a block that adds members to the type `@name`, and is no symbol itself |
//! | `@call` | a name that is called bare |
//! | `@call.this` | a name that is called on `this` or `self` |
//! | `@call.function` | a name that is called bare, where that never means a method |
//! | `@call.type` | the name of a type that is constructed |
//! | `@call.any` | a name that is called bare: a function, or else a type that is constructed |
//! | `@call.member` | a name that is called on some other value |
//! | `@reference`, `@extends`, `@implements` | the name of a type that is used, or inherited from |
//! | `@reference.member` | a name that is taken from some other value, and not called |
//! | `@import` | the path of another file, whose top-level names come into scope |
//! | `@import.private` | the same, where they are not passed on. With a `@name`, only that is bound. |
//! | `@local`, `@local.type` | a variable or a type parameter, which hides a symbol of that name |
//! | `@ignored` | nothing, though a later pattern would take it |
//! | `@attribute` | the name of an attribute or an annotation |
//! | `@test.block` | a test that is no definition, such as the block of `it "…" do` |
//!
//! Other captures of the same pattern give details. Those that start with `_` serve predicates.
//!
//! | Detail | Meaning |
//! |---|---|
//! | `@name` | the name of a definition. If it is the very node, its parent is the declaration. |
//! | `@singleton` | the type is itself a value, as a Scala `object` is |
//! | `@body` | where a definition's signature ends |
//! | `@declaration` | the definition only announces what is defined elsewhere |
//! | `@test` | the definition is a test, or the attribute makes its definition one |
//! | `@receiver` | the name that a member is called on |

mod namesakes;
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
        self.extract_from(text, text.as_bytes())
    }

    /// Parses `source` in place of `text`, as [`Grammar::parse`] does.
    pub fn extract_from(&self, text: &str, source: &[u8]) -> Facts {
        let (tree, raw) = self.grammar.parse_keeping_raw(text, source);
        let compile = || TagQuery::new(self.grammar.language(), self.source);
        let tags = match &raw {
            Some(raw) => self.query.get_or_init(compile).run(raw, text),
            None => TagMap::default(),
        };
        reader::read(text, &tree, tags)
    }
}
