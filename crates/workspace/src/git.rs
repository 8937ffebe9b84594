//! The few things that are asked of git. What users type goes in only after `--end-of-options` or on standard input.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Mutex,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use sliver_model::{Error, Result, locked};

use crate::Workspace;

/// Churn is a file's number of commits among this many of the latest.
const CHURN_COMMITS: u32 = 500;
const CHURN_LIFETIME: Duration = Duration::from_secs(300);

/// Git's output, or `None` if it refused.
fn run(root: &Path, args: &[&str], input: &str) -> Result<Option<Vec<u8>>> {
    let mut command = Command::new("git");
    command
        .current_dir(root)
        .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
        .args(args);
    // Inside a git hook these would point at the hook's own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::Usage("git is not installed, or not on PATH".to_owned())
            }
            _ => Error::stream("git", error),
        })?;
    let output = std::thread::scope(|scope| {
        let stdin = child.stdin.take();
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    let output = output.map_err(|error| Error::stream("git", error))?;
    Ok(output.status.success().then_some(output.stdout))
}

fn fields(root: &Path, args: &[&str]) -> Result<Vec<String>> {
    let output =
        run(root, args, "")?.ok_or_else(|| Error::Failed(format!("git {} failed", args[0])))?;
    Ok(String::from_utf8_lossy(&output)
        .split('\0')
        .filter(|field| !field.is_empty())
        .map(str::to_owned)
        .collect())
}

/// The folders of the repository's worktrees; none without git.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let listed = run(root, &["worktree", "list", "--porcelain"], "")
        .ok()
        .flatten()
        .unwrap_or_default();
    String::from_utf8_lossy(&listed)
        .lines()
        .filter_map(|line| line.strip_prefix("worktree "))
        .map(PathBuf::from)
        .collect()
}

pub fn commit(root: &Path, name: &str) -> Result<String> {
    let parse = |name: &str| {
        run(
            root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{}^{{commit}}", name.replace('\0', " ")),
            ],
            "",
        )
    };
    match parse(name)? {
        Some(id) => Ok(String::from_utf8_lossy(&id).trim().to_owned()),
        None if run(root, &["rev-parse", "--git-dir"], "")?.is_none() => Err(Error::Usage(
            "this folder is not a git repository, so there is nothing to compare with".to_owned(),
        )),
        None if parse("HEAD")?.is_none() => Err(Error::Usage(
            "this repository has no commit yet, so there is nothing to compare with".to_owned(),
        )),
        None => Err(Error::Usage(format!(
            "git knows no commit, branch or tag named {:?}",
            sliver_model::shorten(name, 80)
        ))),
    }
}

/// The paths that differ between two commits, or between one and the working tree with its untracked files.
pub fn changed_paths(root: &Path, base: &str, head: Option<&str>) -> Result<Vec<String>> {
    let diff = [
        "diff",
        "--name-only",
        "--no-renames",
        "--no-ext-diff",
        "--relative",
        "-z",
        base,
    ]
    .into_iter()
    .chain(head)
    .chain(["--"]);
    let mut paths = fields(root, &diff.collect::<Vec<_>>())?;
    if head.is_none() {
        paths.extend(fields(
            root,
            &["ls-files", "--others", "--exclude-standard", "-z"],
        )?);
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
    let output = run(root, &["cat-file", "--batch=%(objectsize)"], &request)?
        .ok_or(Error::Failed("git cat-file failed".to_owned()))?;
    let mut rest = &output[..];
    let mut next = || {
        let (header, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
        rest = body;
        let (content, after) =
            body.split_at_checked(str::from_utf8(header).ok()?.trim().parse().ok()?)?;
        rest = after.get(1..)?;
        Some(content.to_vec())
    };
    Ok(paths.iter().map(|_| next()).collect())
}

impl Workspace {
    /// In how many of the latest commits a file changed.
    pub fn churn(&self, path: &str) -> u32 {
        type Counts = FxHashMap<String, u32>;
        static KNOWN: Mutex<Option<(PathBuf, Instant, Counts)>> = Mutex::new(None);
        let (root, mut known) = (self.root(), locked(&KNOWN));
        known.take_if(|(counted, when, _)| counted != root || when.elapsed() > CHURN_LIFETIME);
        let (.., counts) = known.get_or_insert_with(|| {
            let mut counts = FxHashMap::default();
            let log = [
                "log",
                "--format=",
                "--name-only",
                "--no-renames",
                "--relative",
                "-z",
                &format!("--max-count={CHURN_COMMITS}"),
            ];
            fields(root, &log)
                .unwrap_or_default()
                .into_iter()
                .for_each(|path| *counts.entry(path).or_default() += 1);
            (root.to_owned(), Instant::now(), counts)
        });
        counts.get(path).copied().unwrap_or(0)
    }
}
