//! The rules of frameworks, one in each file.

mod pytest;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[pytest::RULE];
