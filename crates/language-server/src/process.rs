//! A server's process, which ends with all that it has started.

use std::{
    io::{self, BufRead, BufReader, Read},
    process::{ChildStderr, ChildStdin, ChildStdout, Stdio},
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::{failure::quoted, launch::Launch};

/// A longer line of the server's log is read in pieces.
const MAX_LOG_LINE_BYTES: u64 = 4096;
/// How long the log of a server that has ended may stay open, as it does if a child holds it.
const LAST_WORDS_WAIT: Duration = Duration::from_millis(200);

pub(crate) struct Process {
    /// Dropping it tells the keeper to end the process.
    lease: Option<Sender<()>>,
    keeper: Option<JoinHandle<()>>,
    last_log_line: Receiver<String>,
}

pub(crate) struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
}

impl Process {
    /// Linux signals a child when the thread that started it ends, which covers our being killed.
    /// So each process is started by a thread that stays for as long as it is wanted.
    pub fn start(launch: Launch) -> io::Result<(Self, Pipes)> {
        let (lease, lease_end) = mpsc::channel::<()>();
        let (started, outcome) = mpsc::channel();
        let keeper = thread::Builder::new().spawn(move || {
            let mut child = match spawn(&launch) {
                Ok(child) => child,
                Err(error) => return drop(started.send(Err(error))),
            };
            if started.send(take_pipes(child.as_mut())).is_ok() {
                // Nothing is ever sent, so this returns when the lease is dropped.
                let _ = lease_end.recv();
            }
            end(child.as_mut());
        })?;
        let (pipes, log) = outcome.recv().map_err(io::Error::other)??;
        let (log_end, last_log_line) = mpsc::channel();
        thread::Builder::new().spawn(move || read_log(log, &log_end))?;
        let process = Self {
            lease: Some(lease),
            keeper: Some(keeper),
            last_log_line,
        };
        Ok((process, pipes))
    }

    /// The last line that a server wrote to its standard error before it ended.
    pub fn last_words(&self) -> Option<String> {
        self.last_log_line.recv_timeout(LAST_WORDS_WAIT).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.lease = None;
        if let Some(keeper) = self.keeper.take()
            && keeper.join().is_err()
        {
            tracing::warn!("a language server may have been left running");
        }
    }
}

fn spawn(launch: &Launch) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::with_new(&launch.program, |command| {
        command
            .args(&launch.arguments)
            .current_dir(&launch.folder)
            .env("PATH", &launch.search_path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
    });
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::default());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

fn take_pipes(child: &mut dyn ChildWrapper) -> io::Result<(Pipes, ChildStderr)> {
    let missing = || io::Error::other("it has no pipes");
    let pipes = Pipes {
        input: child.stdin().take().ok_or_else(missing)?,
        output: child.stdout().take().ok_or_else(missing)?,
    };
    Ok((pipes, child.stderr().take().ok_or_else(missing)?))
}

fn end(child: &mut dyn ChildWrapper) {
    // Some systems refuse to signal a group whose members have all ended.
    if let Err(error) = child.start_kill() {
        tracing::debug!("a language server was not killed: {error}");
    }
    if let Err(error) = child.wait() {
        tracing::warn!("cannot wait for a language server: {error}");
    }
}

fn read_log(log: ChildStderr, last_line: &Sender<String>) {
    let mut log = BufReader::new(log);
    let mut last = None;
    loop {
        let mut bytes = Vec::new();
        match log
            .by_ref()
            .take(MAX_LOG_LINE_BYTES)
            .read_until(b'\n', &mut bytes)
        {
            Ok(0) => break,
            Ok(_) => {}
            Err(error) => {
                tracing::debug!("cannot read a language server's log: {error}");
                break;
            }
        }
        let line = String::from_utf8_lossy(&bytes);
        if !line.trim().is_empty() {
            tracing::debug!("language server: {}", line.trim_end());
            last = Some(quoted(&line));
        }
    }
    if let Some(line) = last {
        // Nobody asks for the last words of a server that was stopped.
        let _ = last_line.send(line);
    }
}
