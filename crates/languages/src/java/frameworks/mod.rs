//! The rules of frameworks, one in each file.

mod spring;
mod spring_requests;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[spring::RULE, spring_requests::RULE];
