//! A project's life: its roots, policy and recovery, and all that is asked of it besides one tool.
//!
//! MCP, the command line and the Node API all go through [`Project`].

mod batch;
mod busy;
mod dispatch;
mod export;
pub mod gateway;
mod health;
mod hints;
mod logging;
mod memories;
mod models;
mod other_roots;
mod pack;
mod policy;
mod project;
mod recovery;
mod root;
mod shared_notes;
mod sweeping;
mod user_settings;
mod views;

pub use health::{Health, Summary};
pub use hints::{forget_conversations, hint};
pub use logging::init_logging;
pub use models::{ModelCheck, ServiceFlags, SummaryPlan, SummaryStep};
pub use pack::PackOptions;
pub use project::Project;
pub use user_settings::{Origin, UserFlags, UserSettings, usual_settings_file};
pub use views::{Grouping, ViewOptions};
