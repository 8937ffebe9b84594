//! HTML pages and templates. They are searched and ranked as text, and their words are mentions.
//! Only what ties them to code is extracted, for the rules of frameworks to read.

pub mod jinja;
mod semantics;
pub mod templates;
pub mod thymeleaf;

use sliver_model::Facts;
use sliver_syntax::Builder;

use crate::{name_level::NameLevel, table::Support};

pub static SUPPORT: Support = Support {
    semantics: &Html,
    modules: &NameLevel,
    conventions: &NameLevel,
};

struct Html;

pub fn extract(text: &str) -> Facts {
    let mut out = Builder::new(text);
    jinja::read(&mut out, text);
    thymeleaf::extract(&mut out, text);
    out.finish()
}
