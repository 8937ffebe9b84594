//! Runs the `git` program, so that it only reads what is already here, and not for long.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use sliver_model::{Error, Result};

/// Inside a git hook these would point at the hook's own repository.
const REPOSITORY_VARIABLES: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

const ENVIRONMENT: &[(&str, &str)] = &[
    // A partial clone would fetch each object that it lacks. Before git 2.45, only a ban on every
    // protocol keeps it from that.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    // Some of its complaints are told apart by their words.
    ("LC_ALL", "C"),
];

/// The commands for one question, which share a time limit.
#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    /// Each is `name=value`, and overrides the repository's own setting.
    settings: Vec<String>,
    limit: Duration,
    started: Instant,
}

pub enum Answer {
    Output(Vec<u8>),
    /// Git ran and said no, with this explanation.
    Refused(String),
}

struct Printed {
    output: Vec<u8>,
    complaints: Vec<u8>,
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

impl Git {
    pub fn new(folder: &Path, limit: Duration) -> Self {
        Self {
            folder: folder.to_owned(),
            // A repository's settings could name any program as its monitor.
            settings: vec!["core.fsmonitor=false".to_owned()],
            limit,
            started: Instant::now(),
        }
    }

    /// For the repository in a folder below, with what is left of the time.
    pub fn inside(&self, path: &str) -> Self {
        Self {
            started: self.started,
            ..Self::new(&self.folder.join(path), self.limit)
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.settings.push(format!("{name}={value}"));
    }

    /// Fails only if git cannot be run, or takes too long.
    pub fn ask(&self, args: &[&str], input: &str) -> Result<Answer> {
        let mut child = self.spawn(args).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::Usage("git is not installed, or not on PATH".to_owned())
            }
            _ => Error::stream("git", error),
        })?;
        let time_left = self.limit.saturating_sub(self.started.elapsed());
        let Ok(printed) = exchange(&mut child, input).recv_timeout(time_left) else {
            if let Err(error) = child.kill().and_then(|()| child.wait()) {
                tracing::warn!("git could not be stopped: {error}");
            }
            return Err(Error::Failed(format!(
                "git {} was stopped after the limit of {} s",
                args[0],
                self.limit.as_secs()
            )));
        };
        let status = child.wait().map_err(|error| Error::stream("git", error))?;
        let printed = printed.map_err(|error| Error::stream("git", error))?;
        if status.success() {
            return Ok(Answer::Output(printed.output));
        }
        let complaints = String::from_utf8_lossy(&printed.complaints);
        let mut lines = complaints.lines();
        let why = lines.find(|line| !line.starts_with("warning:"));
        let why = why.unwrap_or("it gave no reason");
        Ok(Answer::Refused(format!("git {} failed: {why}", args[0])))
    }

    /// The one line that a command prints, or `None` if it refuses.
    pub fn line(&self, args: &[&str]) -> Result<Option<String>> {
        match self.ask(args, "")? {
            Answer::Output(line) => Ok(Some(String::from_utf8_lossy(&line).trim().to_owned())),
            Answer::Refused(_) => Ok(None),
        }
    }

    /// Runs a command that ends each field with a NUL.
    pub fn fields(&self, args: &[&str], input: &str) -> Result<Vec<String>> {
        Ok(split_fields(&self.ask(args, input)?.output()?))
    }

    fn spawn(&self, args: &[&str]) -> io::Result<Child> {
        let mut command = Command::new("git");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        for setting in &self.settings {
            command.args(["-c", setting]);
        }
        command
            .current_dir(&self.folder)
            .envs(ENVIRONMENT.iter().copied())
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    }
}

pub fn split_fields(output: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(output);
    let fields = text.split('\0').filter(|field| !field.is_empty());
    fields.map(str::to_owned).collect()
}

/// Each pipe has a thread, since git stops when any of them is full. Nobody waits for the threads
/// themselves: a child of git's could keep a pipe open after git is stopped.
fn exchange(child: &mut Child, input: &str) -> mpsc::Receiver<io::Result<Printed>> {
    let mut stdin = child.stdin.take().expect("standard input is piped");
    let stdout = child.stdout.take().expect("standard output is piped");
    let stderr = child.stderr.take().expect("standard error is piped");
    let input = input.to_owned();
    thread::spawn(move || {
        if let Err(error) = stdin.write_all(input.as_bytes()) {
            tracing::debug!("git did not read all its input: {error}");
        }
    });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        if sender.send(read_both(stdout, stderr)).is_err() {
            tracing::debug!("git's answer came too late");
        }
    });
    receiver
}

fn read_both(stdout: impl Read, stderr: impl Read + Send + 'static) -> io::Result<Printed> {
    let complaints = thread::spawn(move || read_all(stderr));
    Ok(Printed {
        output: read_all(stdout)?,
        complaints: complaints.join().expect("reading does not panic")?,
    })
}

fn read_all(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
#[test]
fn a_command_that_does_not_end_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let mut git = Git::new(folder.path(), Duration::ZERO);
    git.set("alias.wait", "!sleep 20");
    let Err(error) = git.ask(&["wait"], "") else {
        panic!("git was waited for");
    };
    assert!(error.to_string().contains("git wait was stopped"));
}
