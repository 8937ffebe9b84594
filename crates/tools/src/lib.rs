//! The one table of tools: their arguments, the policy over them, and their replies within a budget.
//!
//! MCP, the command line and the Node API all go through [`Project::call`], so a tool is written once.

mod answer;
mod args;
mod call;
mod export;
pub mod gateway;
mod hints;
mod lists;
mod notes;
mod outline;
mod pack;
mod page;
mod project;
mod source;
mod table;
mod tokens;
mod tools;
mod tree;
mod views;

pub use hints::{forget_conversations, hint};
pub use notes::has_memories;
pub use pack::PackOptions;
pub use page::{Item, Level, Reply};
pub use project::{CallOptions, Health, Project, Summary};
pub use table::{INSTRUCTIONS, Listing, TOOLS, Tool};
pub use tokens::{count_tokens, warm_tokenizer};

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
