//! Starts a client's command as that client would, and asks it for its tools.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::setup::WORKSPACE_FOLDER;

const START_LIMIT: Duration = Duration::from_secs(20);
const PROTOCOL_VERSION: &str = "2025-11-25";

/// How many tools the server lists, or what went wrong.
pub fn count_tools(root: &Path, command: &[String]) -> Result<usize, String> {
    let folder = root.to_string_lossy();
    let expand = |word: &String| word.replace(WORKSPACE_FOLDER, &folder);
    let words: Vec<String> = command.iter().map(expand).collect();
    let (program, args) = words.split_first().ok_or("the entry has no command")?;
    let mut server =
        spawn(root, program, args).map_err(|error| format!("cannot start {program}: {error}"))?;
    let count = ask(&mut server);
    if let Err(error) = server.kill().and_then(|()| server.wait()) {
        tracing::warn!("cannot stop {program}: {error}");
    }
    count.ok_or_else(|| format!("`{}` does not answer as a server", words.join(" ")))
}

fn spawn(root: &Path, program: &str, args: &[String]) -> io::Result<Child> {
    let program = match program {
        // On Windows npx is a script, which has to be named in full.
        "npx" if cfg!(windows) => "npx.cmd",
        _ => program,
    };
    Command::new(program)
        .args(args)
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
}

fn ask(server: &mut Child) -> Option<usize> {
    // The input stays open, since a server ends when it is closed.
    if let Err(error) = send_requests(server.stdin.as_mut()?) {
        tracing::debug!("the server does not read its input: {error}");
    }
    let replies = server.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_tool_count(replies)));
    receiver.recv_timeout(START_LIMIT).ok()?
}

fn send_requests(input: &mut ChildStdin) -> io::Result<()> {
    let hello = json!({
        "protocolVersion": PROTOCOL_VERSION,
        "capabilities": {},
        "clientInfo": {"name": "doctor", "version": "1"},
    });
    let requests = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    for request in requests {
        writeln!(input, "{request}")?;
    }
    Ok(())
}

fn read_tool_count(replies: ChildStdout) -> Option<usize> {
    for line in BufReader::new(replies).lines() {
        if let Ok(message) = serde_json::from_str::<Value>(&line.ok()?)
            && let Some(tools) = message["result"]["tools"].as_array()
        {
            return Some(tools.len());
        }
    }
    None
}
