//! The toolkit that turns a syntax tree into [`Facts`](sliver_model::Facts). It names no language,
//! and does no I/O.
//!
//! A [`Grammar`] parses text into a [`Tree`]. An extractor walks its [`Node`]s and tells a
//! [`Builder`] what they define and use. A language without an extractor gives [`Tags`] a query.

mod brackets;
mod builder;
pub mod comments;
mod nesting;
mod parser;
mod pieces;
mod places;
mod reassignments;
mod recovery;
mod scopes;
mod statements;
mod tags;
mod tree;
mod truth;

pub use brackets::split_outside_brackets;
pub use builder::{AssignedField, Builder, SiteMark, Typing};
pub use nesting::Nesting;
pub use parser::Grammar;
pub use reassignments::Reassignments;
pub use scopes::ScopeKind;
pub use statements::{NodeRole, Statement, Statements};
pub use tags::Tags;
pub use tree::{Node, Tree};
pub use truth::Truth;
