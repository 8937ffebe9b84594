//! Writes a patch for `git apply` into the data folder. The files that it is about are only read.

mod bytes;
mod diff;

use std::{
    fs::{self, File},
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    time::Duration,
};

use sliver_model::{Error, RelPath, Result};

use crate::{DataDir, decode, git};

const NAME_START: &str = "rename-";
const NAME_END: &str = ".patch";
/// Calls that are sent together, and agents that share a root, each need their own patch for a
/// while. So a new one clears away only those that are older than this, or more than this many.
const OLD_PATCH_AGE: Duration = Duration::from_secs(60 * 60);
const MAX_PATCHES: usize = 8;

pub struct FileChange {
    pub path: RelPath,
    /// Of the decoded text that the replacements are for.
    pub hash: i64,
    pub new_path: Option<String>,
    /// In the order of the text, and without line breaks.
    pub replacements: Vec<Replacement>,
}

pub struct Replacement {
    /// Bytes of the decoded text.
    pub range: Range<usize>,
    pub text: String,
}

pub struct Patch {
    /// From the root if it lies under that, with forward slashes.
    pub path: String,
    /// Whether git would give some file Windows line ends, unless it is told not to.
    pub is_at_risk_from_autocrlf: bool,
    /// Whether a changed line ends in white space, which git would complain of or remove.
    pub has_trailing_space: bool,
}

pub fn replaced(text: &str, replacements: &[Replacement]) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for replacement in replacements {
        result.push_str(&text[copied..replacement.range.start]);
        result.push_str(&replacement.text);
        copied = replacement.range.end;
    }
    result + &text[copied..]
}

pub fn write_patch(root: &Path, changes: &[FileChange]) -> Result<Patch> {
    // Git takes a patch's paths from the top of its repository, wherever it is run.
    let prefix = git::prefix(root);
    let mut diff = diff::Diff::default();
    let mut has_unix_line_ends = false;
    for change in changes {
        let old = read_unchanged(root, change)?;
        let new = bytes::replaced(&old, &change.replacements);
        has_unix_line_ends |= !old.contains(&b'\r');
        let new_path = change.new_path.as_deref().unwrap_or(&change.path);
        diff.add(
            &format!("{prefix}{}", change.path),
            &format!("{prefix}{new_path}"),
            &old,
            &new,
        );
    }
    let folder = DataDir::open(root)?.folder;
    let id = sliver_model::hash(&diff.bytes) as u32;
    let path = folder.join(format!("{NAME_START}{id:08x}{NAME_END}"));
    write_anew(&path, &diff.bytes).map_err(|error| Error::file(&path, error))?;
    if let Err(error) = remove_old_patches(&folder, &path) {
        tracing::warn!(
            "cannot clear old patches from {}: {error}",
            folder.display()
        );
    }
    let shown = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
    Ok(Patch {
        path: shown.replace(std::path::MAIN_SEPARATOR, "/"),
        is_at_risk_from_autocrlf: has_unix_line_ends && git::writes_windows_line_ends(root),
        has_trailing_space: diff.has_trailing_space,
    })
}

fn read_unchanged(root: &Path, change: &FileChange) -> Result<Vec<u8>> {
    let path = root.join(change.path.as_str());
    let bytes = fs::read(&path).map_err(|error| Error::file(&path, error))?;
    if sliver_model::hash(decode(&bytes)) != change.hash {
        return Err(Error::Stale(change.path.clone()));
    }
    Ok(bytes)
}

/// What has that name is removed first, so that no link is followed into the source.
fn write_anew(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove_if_present(path)?;
    File::create_new(path)?.write_all(bytes)
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

fn remove_old_patches(folder: &Path, current: &Path) -> io::Result<()> {
    let mut others: Vec<(Duration, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(NAME_START) && name.ends_with(NAME_END) && entry.path() != current {
            let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
            others.push((age, entry.path()));
        }
    }
    others.sort();
    for (newer_count, (age, path)) in (1..).zip(others) {
        if newer_count >= MAX_PATCHES || age > OLD_PATCH_AGE {
            remove_if_present(&path)?;
        }
    }
    Ok(())
}
