//! Markdown. Its links are looked up as the includes of a name-level language are.

pub mod extract;
