//! The few things that are asked of git. It is never made to fetch, prompt or write.
//!
//! What users type reaches it only after `--end-of-options`.

mod blobs;
mod churn;
mod command;
mod diff;
mod filters;
mod listing;
mod range;
mod repository;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

pub(crate) use churn::Churn;
use command::{Answer, Git};
pub use diff::{Content, Diff, FileDiff, Gap, Obstacle};
pub use range::{Divergence, Range};
pub(crate) use repository::{Repository, is_linked_worktree};

/// For all the commands that one call needs.
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// The folders of the repository's worktrees; none without git.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let answer = Git::new(root, TIME_LIMIT).ask(&["worktree", "list", "--porcelain"], "");
    let listing = match answer.and_then(Answer::output) {
        Ok(listing) => listing,
        Err(error) => {
            tracing::debug!("no worktrees for {}: {error}", root.display());
            return Vec::new();
        }
    };
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(|line| line.strip_prefix("worktree "))
        .map(PathBuf::from)
        .collect()
}
