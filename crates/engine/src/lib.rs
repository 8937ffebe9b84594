//! A project's life: its roots, policy and recovery, and all that is asked of it besides one tool.
//!
//! MCP, the command line and the Node API all go through [`Project::call`].

mod export;
pub mod gateway;
mod hints;
mod memories;
mod pack;
mod project;
mod views;

pub use hints::{forget_conversations, hint};
pub use pack::PackOptions;
pub use project::{Health, Project, Summary};
