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

    pub fn index_file(&self) -> PathBuf {
        self.git_folder.join("index")
    }

    pub fn config_file(&self) -> PathBuf {
        self.common_folder().join("config")
    }

    pub fn exclude_file(&self) -> PathBuf {
        self.common_folder().join("info").join("exclude")
    }

    fn common_folder(&self) -> PathBuf {
        match read_text(&self.git_folder.join(COMMON_POINTER)) {
            Ok(relative) => self.git_folder.join(relative.trim()),
            Err(_) => self.git_folder.clone(),
        }
    }
}

/// The same folder in the main worktree, if `root` is in a linked one.
pub fn in_main_worktree(root: &Path) -> Option<PathBuf> {
    let repository = Repository::around(root)?;
    let common = dunce::canonicalize(repository.common_folder()).ok()?;
    let main = common.parent().filter(|_| common.ends_with(".git"))?;
    let inside = root.strip_prefix(&repository.top).ok()?;
    (main != repository.top).then(|| main.join(inside))
}

/// The file for the notes that all worktrees share. A root below the top has one of its own, since
/// the ids of its symbols start there.
pub fn notes_path(root: &Path) -> Option<PathBuf> {
    let repository = Repository::around(root)?;
    let common = dunce::canonicalize(repository.common_folder()).ok()?;
    if !common.join("HEAD").is_file() {
        return None;
    }
    let inside = root.strip_prefix(&repository.top).ok()?;
    let name = match inside.to_string_lossy().replace('\\', "/").as_str() {
        "" => "notes.db".to_owned(),
        folder => format!("notes-{:016x}.db", sliver_model::hash(folder)),
    };
    Some(common.join("contextsliver").join(name))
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
