//! Text in, [`Facts`] out. The only crate that knows tree-sitter. No I/O.
//!
//! ```
//! use sliver_model::Language;
//! let facts = sliver_syntax::extract(Language::Python, "def greet(): pass");
//! assert_eq!(facts.defs[0].name, "greet");
//! ```

// Each language uses its own part of the shared helpers, so a build without some of them leaves a few unused.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

mod builder;
mod comments;
mod definitions;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
mod languages;
#[cfg(feature = "markdown")]
mod markdown;
mod parser;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "rust")]
mod rust;
mod scopes;
#[cfg(feature = "typescript")]
mod script;
mod tags;
mod tree;

pub use languages::{detect, prelude};
use sliver_model::{Error, Facts, Language, pattern};

/// The stack that a thread needs to extract a file that is nested to the limit.
pub const STACK_BYTES: usize = 64 << 20;

/// Never fails: what could not be parsed is named in [`Facts::problem`].
pub fn extract(language: Language, text: &str) -> Facts {
    contained(|| {
        languages::row(language)
            .map_or_else(|| builder::Builder::new().finish(), |row| row.extract(text))
    })
}

/// A panic costs this file its symbols, and nothing else.
fn contained(extract: impl FnOnce() -> Facts) -> Facts {
    Error::catch(|| Ok(extract())).unwrap_or_else(|error| Facts {
        problem: Some(error.to_string()),
        ..builder::Builder::new().finish()
    })
}

#[test]
fn a_panic_in_one_file_becomes_its_problem() {
    let facts = contained(|| panic!("in one file"));
    assert!(facts.defs.is_empty() && facts.problem.unwrap().contains("in one file"));
}
