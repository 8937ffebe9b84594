//! The few things that are asked of git.
//!
//! What users type reaches it only after `--end-of-options`, or on standard input.

mod churn;
mod command;
mod repository;

use std::path::{Path, PathBuf};

pub(crate) use churn::Churn;
use command::{Answer, ask, ask_for_paths};
pub(crate) use repository::{Repository, is_linked_worktree};
use sliver_model::{Error, Result, shorten};

/// How much of an unknown revision an error repeats.
const MAX_QUOTED_CHARS: usize = 80;

/// The folders of the repository's worktrees; none without git.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let answer = ask(root, &["worktree", "list", "--porcelain"], "");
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

/// The id of the commit that a branch, a tag or another revision names.
pub fn commit(root: &Path, name: &str) -> Result<String> {
    if let Some(id) = find_commit(root, name)? {
        return Ok(id);
    }
    let problem = if let Answer::Refused(_) = ask(root, &["rev-parse", "--git-dir"], "")? {
        "this folder is not a git repository, so there is nothing to compare with".to_owned()
    } else if find_commit(root, "HEAD")?.is_none() {
        "this repository has no commit yet, so there is nothing to compare with".to_owned()
    } else {
        let name = shorten(name, MAX_QUOTED_CHARS);
        format!("git knows no commit, branch or tag named {name:?}")
    };
    Err(Error::Usage(problem))
}

fn find_commit(root: &Path, name: &str) -> Result<Option<String>> {
    // No argument of a program can hold a NUL.
    let revision = format!("{}^{{commit}}", name.replace('\0', " "));
    let args = [
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &revision,
    ];
    match ask(root, &args, "")? {
        Answer::Output(id) => Ok(Some(String::from_utf8_lossy(&id).trim().to_owned())),
        Answer::Refused(_) => Ok(None),
    }
}

/// The paths that differ between two commits, or between one and the working tree with its
/// untracked files. `base` and `head` are ids that [`commit`] gave.
pub fn changed_paths(root: &Path, base: &str, head: Option<&str>) -> Result<Vec<String>> {
    let mut diff = vec!["diff", "--name-only", "--no-renames", "--no-ext-diff"];
    diff.extend(["--relative", "-z", base]);
    if let Some(head) = head {
        diff.push(head);
    }
    diff.push("--");
    let mut paths = ask_for_paths(root, &diff)?;
    if head.is_none() {
        let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
        paths.extend(ask_for_paths(root, &untracked)?);
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// The bytes of each path at a commit, or `None` where it has no such file.
pub fn contents(root: &Path, commit: &str, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
    let request: String = paths
        .iter()
        .map(|path| format!("{commit}:./{path}\n"))
        .collect();
    let output = ask(root, &["cat-file", "--batch=%(objectsize)"], &request)?.output()?;
    let mut unread = output.as_slice();
    let mut files = Vec::new();
    for _ in paths {
        files.push(take_object(&mut unread).map(<[u8]>::to_vec));
    }
    Ok(files)
}

/// Takes one answer of `git cat-file` off the front. That is a line with a size, so many bytes and
/// a line break, or else a line that says that the object is missing.
fn take_object<'a>(unread: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header_end = memchr::memchr(b'\n', unread)?;
    let header = &unread[..header_end];
    *unread = &unread[header_end + 1..];
    let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
    let object = unread.get(..size)?;
    *unread = unread.get(size + 1..)?;
    Some(object)
}

#[test]
fn a_missing_object_does_not_shift_those_after_it() {
    let mut unread: &[u8] = b"2\na\n\nHEAD:./b missing\n1\nc\n";
    assert_eq!(take_object(&mut unread), Some(&b"a\n"[..]));
    assert_eq!(take_object(&mut unread), None);
    assert_eq!(take_object(&mut unread), Some(&b"c"[..]));
}
