//! The rules of frameworks, one in each file, and what they share.

mod actix;
mod axum;
mod chains;
mod requests;
mod test_modules;
mod utoipa;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[axum::RULE, actix::RULE, requests::RULE];
