//! `init` and `uninstall`. Every edit merges, and a file that cannot be understood is left alone.

mod clients;
mod files;
mod instructions;
mod json;
mod launch;
mod toml;

use std::path::Path;

pub use clients::Client;
use clients::{Format, Spec};
use files::Editor;
use launch::Launch;
use sliver_model::{Error, Result};
use sliver_workspace::home;

use crate::{Install, Output};

/// The name of our entry in every client's configuration.
const SERVER: &str = "contextsliver";
const HOOKS_FILE: &str = ".claude/settings.json";

pub fn init(
    root: &Path,
    install: &Install,
    named: &[Client],
    with_hooks: bool,
    out: &mut Output,
) -> Result<()> {
    let (launch, mut editor) = (Launch::new(root, install), Editor::new(root));
    let specs: Vec<_> = clients::SPECS
        .iter()
        .filter(|spec| named.contains(&spec.client) || spec.is_in_use(root))
        .collect();
    for spec in &specs {
        let (file, command) = (spec.file(root), launch.server(spec.place));
        match spec.format {
            Format::Json { servers, shape } => editor.add(file, |text| {
                json::set_server(text, servers, shape, &command)
            }),
            Format::Toml => editor.add(file, |text| toml::set_server(text, &command)),
            Format::Printed => {}
        }
    }
    let mut documents = vec![
        instructions::AGENTS,
        instructions::CLAUDE,
        ".github/copilot-instructions.md",
    ];
    documents.extend(
        specs
            .iter()
            .any(|spec| spec.client == Client::Gemini)
            .then_some("GEMINI.md"),
    );
    for file in documents {
        editor.add(file, |text| {
            instructions::set_block(
                text,
                file == instructions::CLAUDE && !root.join(file).exists(),
            )
        });
    }
    if with_hooks {
        editor.add(HOOKS_FILE, |text| json::set_hooks(text, &launch.hook()));
    }
    let failures = editor.finish("Set up", out)?;
    for spec in specs.iter().filter(|spec| {
        matches!(spec.format, Format::Printed) || failures.contains(&spec.file(root))
    }) {
        let command = launch.server(spec.place);
        out.line(format!(
            "For {}, add this to {}:\n{}",
            spec.title,
            spec.file(root),
            spec.entry_text(&command)
        ))?;
    }
    if !launch.is_portable() {
        out.line("The entries hold this machine's paths to Node and ContextSliver: run init again if either moves. For entries that a team can share, run `npm install -D contextsliver` first.")?;
    }
    out.line("Next: restart your agent and approve the contextsliver server. `contextsliver doctor` checks the set-up.")
}

pub fn uninstall(root: &Path, purges: bool, out: &mut Output) -> Result<()> {
    let mut editor = Editor::new(root);
    for spec in clients::SPECS {
        match spec.format {
            Format::Json { servers, .. } => {
                editor.remove(spec.file(root), |text| json::remove_server(text, servers))
            }
            Format::Toml => editor.remove(spec.file(root), toml::remove_server),
            Format::Printed => {}
        }
    }
    for file in [
        instructions::AGENTS,
        instructions::CLAUDE,
        ".github/copilot-instructions.md",
        "GEMINI.md",
    ] {
        editor.remove(file, instructions::remove_block);
    }
    editor.remove(HOOKS_FILE, json::remove_hooks);
    editor.finish("Removed from", out)?;
    for folder in home::existing_folders(root) {
        let keeps_state = !purges && sliver_tools::has_memories(&folder);
        let failed = |error| {
            Error::stream(
                format!(
                    "cannot remove {} (is an agent still using it?)",
                    folder.display()
                ),
                error,
            )
        };
        for entry in std::fs::read_dir(&folder).map_err(failed)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !keeps_state || !name.starts_with(home::STATE_FILE) && name != ".gitignore" {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    std::fs::remove_dir_all(entry.path())
                } else {
                    std::fs::remove_file(entry.path())
                }
                .map_err(failed)?;
            }
        }
        out.line(match keeps_state {
            true => format!(
                "Removed the index. The memories stay in {}; --purge deletes them.",
                folder.join(home::STATE_FILE).display()
            ),
            false => std::fs::remove_dir(&folder)
                .map(|()| format!("Removed {}", folder.display()))
                .map_err(failed)?,
        })?;
    }
    Ok(())
}

/// Each configuration that has our entry, with its command, or that cannot be read, with the reason.
pub fn entries(root: &Path) -> Vec<(String, Result<Vec<String>, String>)> {
    let entry = |spec: &Spec| {
        let file = spec.file(root);
        let text = sliver_workspace::read_text(&root.join(file)).ok()?;
        let command = match spec.format {
            Format::Json { servers, .. } => json::server_command(&text, servers),
            Format::Toml => toml::server_command(&text),
            Format::Printed => Ok(None),
        };
        Some((file.to_owned(), command.transpose()?))
    };
    clients::SPECS.iter().filter_map(entry).collect()
}

/// A new command, with the flags that the user has added to the old one.
fn with_own_flags(command: &[String], old: Option<Vec<String>>) -> Vec<String> {
    let old = old.unwrap_or_default();
    let mut flags: Vec<_> = old
        .into_iter()
        .skip_while(|word| word != "start")
        .skip(1)
        .collect();
    if let Some(at) = flags
        .iter()
        .position(|flag| flag == "--root")
        .filter(|_| command.iter().any(|word| word == "--root"))
    {
        flags.drain(at..flags.len().min(at + 2));
    }
    [command, &flags].concat()
}
