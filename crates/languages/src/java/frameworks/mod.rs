//! The rules of frameworks, one in each file.

mod spring;
mod spring_requests;
mod spring_views;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[spring::RULE, spring_requests::RULE, spring_views::RULE];
