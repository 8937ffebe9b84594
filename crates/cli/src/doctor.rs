//! `doctor`: checks each part by using it, and says how to mend what fails.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use serde_json::{Value, json};
use sliver_engine::Project;
use sliver_model::{Error, Result};
use sliver_tools::counted;

use crate::{Install, Output, setup};

const START_LIMIT: Duration = Duration::from_secs(20);

pub fn run(root: Option<&Path>, install: &Install, out: &mut Output) -> Result<()> {
    let project = Project::open(root, true)?;
    let mut failures = 0;
    let mut report = |part: &str, outcome: Result<String, String>, remedy: &str| {
        failures += usize::from(outcome.is_err());
        out.line(outcome.map_or_else(
            |problem| format!("FAIL {part}: {problem}\n     {remedy}"),
            |detail| format!("ok   {part}: {detail}"),
        ))
    };
    report(
        "addon",
        Ok(format!(
            "{} for {}-{}, in {}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH,
            install.package.display()
        )),
        "",
    )?;
    match project.examine() {
        Ok(health) => {
            report("index", Ok(health.contents), "")?;
            report(
                "watcher",
                health.watcher,
                "Answers stay fresh without it, but are slower on a large tree. `start --no-watch` stops trying.",
            )?;
            report(
                "state.db",
                health
                    .warnings
                    .first()
                    .cloned()
                    .map_or(Ok("in use".to_owned()), Err),
                "Recover what you need with sqlite3's .recover, then delete the damaged copy.",
            )?;
        }
        Err(error) => report(
            "index",
            Err(error.to_string()),
            "Mend what the message names, then run `contextsliver reindex --force`.",
        )?,
    }
    let entries = setup::entries(project.root());
    if entries.is_empty() {
        report(
            "clients",
            Err("no client is set up".to_owned()),
            "Run `contextsliver init`.",
        )?;
    }
    for (file, command) in entries {
        let remedy = if command.is_ok() {
            "Run `contextsliver init` to point it at this install."
        } else {
            "Mend the file, then run `contextsliver init`."
        };
        report(
            &file,
            command.and_then(|command| start(project.root(), &command)),
            remedy,
        )?;
    }
    if failures == 0 {
        Ok(())
    } else {
        Err(Error::Failed(format!(
            "{} failed",
            counted(failures, "check")
        )))
    }
}

/// Starts a client's command as that client would, and asks for its tools.
fn start(root: &Path, command: &[String]) -> Result<String, String> {
    let words: Vec<_> = command
        .iter()
        .map(|word| word.replace("${workspaceFolder}", &root.to_string_lossy()))
        .collect();
    let (program, args) = words.split_first().ok_or("the entry has no command")?;
    // On Windows npx is a script, which has to be named in full.
    let mut child = Command::new(if cfg!(windows) && program == "npx" {
        "npx.cmd"
    } else {
        program
    })
    .args(args)
    .current_dir(root)
    .stdin(Stdio::piped())
    .stdout(Stdio::piped())
    .stderr(Stdio::null())
    .spawn()
    .map_err(|error| format!("cannot start {program}: {error}"))?;
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "doctor", "version": "1"}});
    let requests = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    // A command that has already ended shows as a missing answer.
    child.stdin.iter_mut().for_each(|stdin| {
        requests
            .iter()
            .for_each(|request| _ = writeln!(stdin, "{request}"))
    });
    let ((sender, answer), stdout) = (mpsc::channel(), child.stdout.take());
    std::thread::spawn(move || {
        let lines = stdout
            .into_iter()
            .flat_map(|stdout| BufReader::new(stdout).lines())
            .map_while(Result::ok);
        sender.send(
            lines
                .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
                .find_map(|message| Some(message["result"]["tools"].as_array()?.len())),
        )
    });
    let tools = answer.recv_timeout(START_LIMIT).ok().flatten();
    _ = child.kill();
    _ = child.wait();
    tools
        .map(|count| format!("starts and lists {}", counted(count, "tool")))
        .ok_or(format!("`{}` does not answer as a server", words.join(" ")))
}
