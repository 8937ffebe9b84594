//! The tools: their arguments, what they find, and their replies within a budget.
//!
//! A call goes through three steps. [`Request::new`] checks its arguments. The tool's `run` asks
//! the index and gives a typed result. That result's `render` writes it, again and again with less
//! room if need be, until the reply fits its budget. [`answer`] does the last two.
//!
//! To add a tool, write a module under `tools/` and add its row to [`TOOLS`].

mod answer;
mod args;
mod definition;
mod incidents;
mod lookup;
mod models;
mod notes;
mod render;
mod reply;
mod request;
mod snapshot;
pub mod table;
mod tokens;
mod tools;
mod wording;

pub use answer::{CallOptions, ReplyCap, answer};
pub use args::CommonArgs;
pub use definition::{Listing, Tool};
pub use incidents::Incidents;
pub use models::{EmbeddingState, Models};
pub use notes::{MAX_NOTE_CHARS, has_memories};
pub use reply::{Item, Level, Reply, footer};
pub use request::Request;
pub use snapshot::Snapshot;
pub use table::{INSTRUCTIONS, TOOLS};
pub use tokens::{count_tokens, warm_tokenizer};
pub use tools::{
    delta::{DeltaReport, Reach},
    status::Contents,
};
pub use wording::{counted, rebuild_notice, rounded};

/// Wording that the graph page shares with the replies.
pub mod phrases {
    pub use crate::{
        render::{
            closing::{caveat, left_out},
            outline::guard_phrase as guard,
        },
        tools::delta::{broken::explain as cause, limits::all as limits_of_delta},
    };
}
