//! What a conversation holds, and so whether to send a thing, send its difference, or only name it.
//!
//! A session is a tree of replies. Each records the lines and blocks (cards and skeletons) that it
//! rendered, with a snapshot of the files that they came from. In any doubt, such as a missing
//! snapshot, an unreadable row or an unknown id, nothing counts as held.
//!
//! A call opens a [`Conversation`], asks it what is held, notes what it writes, and commits.

mod blocks;
mod conversation;
mod held;
mod record;
mod replay;
mod session;

pub use blocks::{BlockRow, RowChange, compare};
pub use conversation::{Conversation, Request};
pub use held::{HeldLines, HeldRun, Told};
pub use replay::FileVersion;
pub use session::{check_id, new_session_id};
