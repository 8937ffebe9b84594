//! Runs the command that the arguments name. The longer ones have modules of their own.

use std::path::Path;

use serde_json::json;
use sliver_engine::{Project, Summary, UserFlags};
use sliver_mcp::Toolset;
use sliver_model::{Error, Result};
use sliver_tools::{CallOptions, counted};
use sliver_workspace::{find_root, read_text};

use crate::{
    Install,
    arguments::{Arguments, Command, Init, Memories, Start, ToolCall},
    doctor, hook, models, pack, progress, setup,
    streams::{Output, read_input},
};

pub fn run(arguments: Arguments, install: &Install, out: &mut Output) -> Result<()> {
    let root = arguments.root.as_deref();
    let flags = &UserFlags::from(arguments.back_ends);
    match arguments.command {
        Command::Init(options) => init(&open(root, flags)?, &options, install, out),
        Command::Uninstall(options) => setup::uninstall(&find_root(root)?, &options, out),
        Command::Start(options) => start(root, flags, &options, install),
        Command::Reindex { force } => reindex(&open(root, flags)?, force, out),
        Command::Tool(call) => call_tool(root, flags, call, out),
        Command::Export => open(root, flags)?.export(out),
        Command::Pack(options) => pack::run(&open(root, flags)?, &options, out),
        Command::Scip { file } => import_scip(&open(root, flags)?, &file, out),
        Command::Embed { reason } => models::embed(&open(root, flags)?, reason.as_deref(), out),
        Command::Summarize(options) => models::summarize(&open(root, flags)?, &options, out),
        Command::Memories(Memories::Export) => out.line(open(root, flags)?.export_memories()?),
        Command::Memories(Memories::Import { file }) => import_memories(root, flags, &file, out),
        Command::Hook => {
            hook::run(root, out);
            Ok(())
        }
        Command::Doctor => doctor::run(root, flags, install, out),
    }
}

/// A command asks one question, so watching the tree would gain it nothing.
fn open(root: Option<&Path>, flags: &UserFlags) -> Result<Project> {
    let watches = false;
    Project::open_for_user(root, watches, flags)
}

fn init(project: &Project, options: &Init, install: &Install, out: &mut Output) -> Result<()> {
    // A mistake in the settings is reported before any file is edited.
    project.config()?;
    if !options.no_index {
        let force = false;
        let summary = progress::show_while(project, || project.reindex(force))?;
        out.line(format!("Indexed {}", summary.text))?;
    }
    setup::init(project.root(), install, options, out)
}

fn start(root: Option<&Path>, flags: &UserFlags, options: &Start, install: &Install) -> Result<()> {
    let project = Project::open_for_user(root, !options.no_watch, flags)?;
    let toolset = if options.gateway {
        Toolset::Gateway
    } else {
        Toolset::Separate
    };
    match options.http {
        Some(port) => {
            let page = install.package.join("crates").join("mcp").join("page");
            sliver_mcp::serve_http(project, toolset, port, &page)
        }
        None => sliver_mcp::serve_stdio(project, toolset),
    }
}

fn reindex(project: &Project, force: bool, out: &mut Output) -> Result<()> {
    let Summary { changes, text } = progress::show_while(project, || project.reindex(force))?;
    out.line(format!(
        "{} added, {} changed, {} removed, {} resolved\n{text}",
        changes.added.len(),
        changes.changed.len(),
        changes.removed.len(),
        changes.resolved
    ))
}

fn call_tool(
    root: Option<&Path>,
    flags: &UserFlags,
    call: ToolCall,
    out: &mut Output,
) -> Result<()> {
    sliver_tools::warm_tokenizer();
    let arguments = match call.arguments.as_str() {
        "-" => read_input()?,
        _ => call.arguments,
    };
    let arguments = serde_json::from_str(&arguments)
        .map_err(|error| Error::Usage(format!("the arguments are not valid JSON: {error}")))?;
    let reply = open(root, flags)?.call(&call.name, &arguments, &CallOptions::default())?;
    if call.json {
        out.line(json!(reply))
    } else {
        out.line(reply.text)
    }
}

fn import_scip(project: &Project, file: &Path, out: &mut Output) -> Result<()> {
    let report = project.import_scip(file)?;
    out.line(format!(
        "Imported {} and {} in {}",
        counted(report.edges, "edge"),
        counted(report.external_calls, "external call"),
        counted(report.files, "file")
    ))?;
    if let Some(first) = report.outdated.first() {
        let files = counted(report.outdated.len(), "file");
        out.line(format!(
            "Left out {files} changed since the SCIP index was made, such as {first}"
        ))?;
    }
    Ok(())
}

fn import_memories(
    root: Option<&Path>,
    flags: &UserFlags,
    file: &Path,
    out: &mut Output,
) -> Result<()> {
    let json = read_text(file).map_err(|error| Error::file(file, error))?;
    let added = open(root, flags)?.import_memories(&json)?;
    out.line(format!("Imported {}", counted(added, "new note")))
}
