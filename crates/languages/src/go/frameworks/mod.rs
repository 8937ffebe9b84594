//! The rules of frameworks, one in each file, and what they share.

mod chi;
mod gin;
mod handlers;
mod net_http;
mod requests;
mod routers;
mod routes;

use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[net_http::RULE, requests::RULE, gin::RULE, chi::RULE];
