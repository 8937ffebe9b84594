//! The few things that are asked of git. It is never made to fetch, prompt or write.
//!
//! What users type reaches it only after `--end-of-options`.

mod blobs;
mod checkout;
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

pub(crate) use checkout::{IgnoreSettings, Tracked};
pub(crate) use churn::Churn;
use command::{Answer, Git};
pub use diff::{Content, Diff, FileDiff, Gap, Obstacle};
pub use range::{Divergence, Range};
pub(crate) use repository::{Repository, is_linked_worktree};
pub use repository::{in_main_worktree, notes_path};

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

/// The path from the top of the repository to a folder, with a slash at its end unless it is empty.
pub(crate) fn prefix(folder: &Path) -> String {
    // `git apply` works without a repository too, as it does in one that it does not trust.
    let answer = Git::new(folder, TIME_LIMIT).line(&["rev-parse", "--show-prefix"]);
    line_or_nothing(answer).unwrap_or_default()
}

/// Whether git gives Windows line ends to the text files that it writes in a folder.
pub(crate) fn writes_windows_line_ends(folder: &Path) -> bool {
    let answer = Git::new(folder, TIME_LIMIT).line(&["config", "--type=bool", "core.autocrlf"]);
    line_or_nothing(answer).is_some_and(|value| value == "true")
}

fn line_or_nothing(answer: sliver_model::Result<Option<String>>) -> Option<String> {
    answer.unwrap_or_else(|error| {
        tracing::warn!("the patch is made without git's settings: {error}");
        None
    })
}
