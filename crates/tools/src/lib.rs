//! The one table of tools: their arguments, the policy over them, and their replies within a budget.
//!
//! MCP, the command line and the Node API all go through [`Project::call`], so a tool is written once.

pub mod answer;
pub mod args;
pub mod call;
mod lists;
pub mod notes;
mod outline;
pub mod page;
mod source;
pub mod table;
pub mod tokens;
pub mod tools;
mod tree;

pub use answer::CallOptions;
pub use notes::has_memories;
pub use page::{Item, Level, Reply};
pub use table::{INSTRUCTIONS, Listing, TOOLS, Tool};
pub use tokens::{count_tokens, warm_tokenizer};

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
