//! The rules of frameworks, one in each file.

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[];
