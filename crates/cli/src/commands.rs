//! What each command does.

use std::{io::IsTerminal, path::Path, sync::mpsc, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use sliver_engine::{PackOptions, Project, Summary};
use sliver_model::{Error, Result};
use sliver_tools::{CallOptions, counted};
use sliver_workspace::{home, read_text};

use crate::{
    Install, Output,
    arguments::{Arguments, Command, Format, Memories, Pack},
    doctor, hook, setup,
};

pub fn run(
    Arguments { root, command }: Arguments,
    install: &Install,
    out: &mut Output,
) -> Result<()> {
    let root = root.as_deref();
    let open = || Project::open(root, false);
    match command {
        Command::Init {
            no_index,
            client,
            hooks,
        } => {
            let project = open()?;
            project.config()?;
            if !no_index {
                out.line(format!("Indexed {}", with_progress(&project, false)?.text))?;
            }
            setup::init(project.root(), install, &client, hooks, out)
        }
        Command::Uninstall { purge } => setup::uninstall(&home::find_root(root)?, purge, out),
        Command::Start {
            no_watch,
            gateway,
            http,
        } => {
            let project = Project::open(root, !no_watch)?;
            match http {
                Some(port) => sliver_mcp::serve_http(
                    project,
                    gateway,
                    port,
                    &install.package.join("crates").join("mcp").join("page"),
                ),
                None => sliver_mcp::serve_stdio(project, gateway),
            }
        }
        Command::Reindex { force } => {
            let Summary { changes, text } = with_progress(&open()?, force)?;
            let [added, changed, removed] =
                [&changes.added, &changes.changed, &changes.removed].map(Vec::len);
            out.line(format!(
                "{added} added, {changed} changed, {removed} removed, {} resolved\n{text}",
                changes.resolved
            ))
        }
        Command::Tool {
            name,
            arguments,
            json,
        } => {
            sliver_tools::warm_tokenizer();
            let arguments = if arguments == "-" {
                read_input()?
            } else {
                arguments
            };
            let arguments = serde_json::from_str(&arguments).map_err(|error| {
                Error::Usage(format!("the arguments are not valid JSON: {error}"))
            })?;
            let reply = open()?.call(&name, &arguments, &CallOptions::default())?;
            out.line(if json {
                json!(reply).to_string()
            } else {
                reply.text
            })
        }
        Command::Export => open()?.export(out),
        Command::Pack(options) => pack(&open()?, &options, out),
        Command::Scip { file } => {
            let report = open()?.import_scip(&file)?;
            out.line(format!(
                "Imported {} and {} in {}",
                counted(report.edges, "edge"),
                counted(report.external_calls, "external call"),
                counted(report.files, "file")
            ))?;
            let outdated = report.outdated.first().map(|first| {
                format!(
                    "Left out {} changed since the SCIP index was made, such as {first}",
                    counted(report.outdated.len(), "file")
                )
            });
            outdated.map_or(Ok(()), |line| out.line(line))
        }
        Command::Memories(Memories::Export) => out.line(open()?.export_memories()?),
        Command::Memories(Memories::Import { file }) => {
            let json = read_text(&file).map_err(|error| Error::file(&file, error))?;
            out.line(format!(
                "Imported {}",
                counted(open()?.import_memories(&json)?, "new note")
            ))
        }
        Command::Hook => {
            // Whatever goes wrong here, the agent's own call must go on.
            _ = Error::catch(|| {
                hook::answer(root, &read_input()?).map_or(Ok(()), |answer| out.line(answer))
            });
            Ok(())
        }
        Command::Doctor => doctor::run(root, install, out),
    }
}

fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::stdin(), &mut bytes)
        .map_err(|error| Error::stream("standard input", error))?;
    Ok(sliver_workspace::decode(&bytes))
}

fn with_progress(project: &Project, force: bool) -> Result<Summary> {
    if !std::io::stderr().is_terminal() {
        return project.reindex(force);
    }
    let style = ProgressStyle::with_template("{msg:8} {bar:30} {pos}/{len} files")
        .map_err(|error| Error::Unexpected(error.to_string()))?;
    let (bar, (running, finished)) = (ProgressBar::new(0).with_style(style), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(60))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                if let Some((doing, done, total)) =
                    project.progress().now().filter(|(.., total)| *total > 0)
                {
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                    bar.set_message(doing);
                }
            }
            bar.finish_and_clear();
        });
        let _running = running;
        project.reindex(force)
    })
}

fn pack(project: &Project, options: &Pack, out: &mut Output) -> Result<()> {
    let inside_root = |path: &Path| {
        Some(
            dunce::canonicalize(path)
                .ok()?
                .strip_prefix(project.root())
                .ok()?
                .to_str()?
                .replace('\\', "/"),
        )
    };
    let content = project.pack(&PackOptions {
        with_structure: !options.no_structure,
        with_contents: !options.no_contents,
        task: options.task.as_deref(),
        budget: options.budget.map(|budget| budget as usize),
        reason: options.reason.as_deref(),
        without: options.output.as_deref().and_then(inside_root).as_deref(),
    })?;
    let text = match options.json || options.format == Format::Json {
        true => json!({"content": content, "timestamp": format!("{:.0}", jiff::Timestamp::now())})
            .to_string(),
        false => content.trim_end().to_owned(),
    };
    match &options.output {
        Some(file) => std::fs::write(file, text + "\n").map_err(|error| Error::file(&file, error)),
        None => out.line(text),
    }
}
