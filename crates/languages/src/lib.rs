//! Every language that we index: one folder and one row of the table for each. No I/O.
//!
//! ```
//! use sliver_model::Language;
//! let facts = sliver_languages::extract(Language::Python, "def greet(): pass");
//! assert_eq!(facts.interface.defs[0].name, "greet");
//! ```

#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "markdown")]
mod markdown;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "typescript")]
mod script;
mod table;

use sliver_model::{Error, Facts, Language};
pub use table::{detect, prelude};

/// Never fails: what could not be parsed is named in [`Facts::problem`].
pub fn extract(language: Language, text: &str) -> Facts {
    match table::row(language) {
        Some(row) => contained(|| row.extract(text)),
        None => Facts::default(),
    }
}

/// A panic costs this file its symbols, and nothing else.
fn contained(extract: impl FnOnce() -> Facts) -> Facts {
    Error::catch(|| Ok(extract())).unwrap_or_else(|error| Facts {
        problem: Some(error.to_string()),
        ..Facts::default()
    })
}

#[test]
fn a_panic_in_one_file_becomes_its_problem() {
    let facts = contained(|| panic!("in one file"));
    assert!(facts.interface.defs.is_empty() && facts.problem.unwrap().contains("in one file"));
}
