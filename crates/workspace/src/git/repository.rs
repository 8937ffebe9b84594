//! Finds git's own files on disk, without running git.

use std::path::{Path, PathBuf};

use crate::read_text;

/// In the git folder of a linked worktree, this file leads to the folder that all worktrees share.
const COMMON_POINTER: &str = "commondir";

pub struct Repository {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    git_folder: PathBuf,
}

impl Repository {
    /// The nearest repository at or above a folder.
    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|top| top.join(".git").exists())?;
        Some(Self {
            top: top.to_owned(),
            git_folder: git_folder(top),
        })
    }

    pub fn head_file(&self) -> PathBuf {
        self.git_folder.join("HEAD")
    }

    pub fn exclude_file(&self) -> PathBuf {
        let common = match read_text(&self.git_folder.join(COMMON_POINTER)) {
            Ok(relative) => self.git_folder.join(relative.trim()),
            Err(_) => self.git_folder.clone(),
        };
        common.join("info").join("exclude")
    }
}

/// Whether `git worktree add` made this folder.
pub fn is_linked_worktree(folder: &Path) -> bool {
    git_folder(folder).join(COMMON_POINTER).exists()
}

/// The folder that the `.git` in `top` is, or points to.
fn git_folder(top: &Path) -> PathBuf {
    let dot_git = top.join(".git");
    if let Ok(text) = read_text(&dot_git)
        && let Some(target) = text.strip_prefix("gitdir:")
    {
        return top.join(target.trim());
    }
    dot_git
}
