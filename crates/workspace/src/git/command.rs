//! Runs the `git` program.

use std::{
    io::{self, Write},
    path::Path,
    process::{Child, Command, Output, Stdio},
    thread,
};

use sliver_model::{Error, Result};

/// Inside a git hook these would point at the hook's own repository.
const REPOSITORY_VARIABLES: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub enum Answer {
    Output(Vec<u8>),
    /// Git ran and said no, with this explanation.
    Refused(String),
}

impl Answer {
    /// For a question that git has no reason to refuse.
    pub fn output(self) -> Result<Vec<u8>> {
        match self {
            Self::Output(output) => Ok(output),
            Self::Refused(why) => Err(Error::Failed(why)),
        }
    }
}

/// Fails only if git cannot be run.
pub fn ask(root: &Path, args: &[&str], input: &str) -> Result<Answer> {
    let output = match spawn(root, args).and_then(|child| exchange(child, input)) {
        Ok(output) => output,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(Error::Usage(
                "git is not installed, or not on PATH".to_owned(),
            ));
        }
        Err(error) => return Err(Error::stream("git", error)),
    };
    if output.status.success() {
        return Ok(Answer::Output(output.stdout));
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let why = complaint.lines().next().unwrap_or("it gave no reason");
    Ok(Answer::Refused(format!("git {} failed: {why}", args[0])))
}

/// Runs a command that ends each path with a NUL.
pub fn ask_for_paths(root: &Path, args: &[&str]) -> Result<Vec<String>> {
    let output = ask(root, args, "")?.output()?;
    let text = String::from_utf8_lossy(&output);
    let paths = text.split('\0').filter(|path| !path.is_empty());
    Ok(paths.map(str::to_owned).collect())
}

fn spawn(root: &Path, args: &[&str]) -> io::Result<Child> {
    let mut command = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    // A repository's settings could name any program as its monitor.
    command
        .current_dir(root)
        .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
}

/// Writes on a thread of its own, since git stops reading while its output is not read.
fn exchange(mut child: Child, input: &str) -> io::Result<Output> {
    let mut stdin = child.stdin.take().expect("standard input is piped");
    thread::scope(|scope| {
        scope.spawn(move || {
            if let Err(error) = stdin.write_all(input.as_bytes()) {
                tracing::debug!("git did not read all its input: {error}");
            }
        });
        child.wait_with_output()
    })
}
