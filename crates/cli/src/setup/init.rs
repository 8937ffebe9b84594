//! The part of `init` that edits the clients' configurations and the agents' instructions.

use std::path::Path;

use sliver_model::{Error, Result};

use super::{
    clients::{Client, SPECS, Spec},
    editor::Editor,
    hooks,
    instructions::{self, Block, CLAUDE, DOCUMENTS, GEMINI},
    lasting::lasting_copy,
    launch::Launch,
};
use crate::{Install, arguments::Init, streams::Output};

const NOT_PORTABLE: &str = "The entries hold this machine's paths to Node and ContextSliver: run \
                            init again if either moves. For entries that a team can share, run \
                            `npm install -D contextsliver` first.";
const NEXT_STEP: &str = "Next: restart your agent and approve the contextsliver server. \
                         `contextsliver doctor` checks the set-up.";

pub fn init(root: &Path, install: &Install, options: &Init, out: &mut Output) -> Result<()> {
    let copy = lasting_copy(install)?;
    if let Some(copy) = &copy {
        out.line(format!(
            "Copied to {}, since a package runner's cache does not last",
            copy.package.display()
        ))?;
    }
    let launch = Launch::new(root, copy.as_ref().unwrap_or(install));
    let is_wanted = |spec: &&Spec| options.client.contains(&spec.client) || spec.is_in_use(root);
    let specs: Vec<&Spec> = SPECS.iter().filter(is_wanted).collect();

    let mut editor = Editor::new(root);
    for spec in specs.iter().filter(|spec| spec.has_project_file()) {
        let command = launch.server(spec.place);
        editor.add(spec.file(root), |text| {
            spec.format.set_server(text, &command)
        });
    }
    add_instructions(root, &specs, &mut editor);
    if options.hooks {
        editor.add(hooks::FILE, |text| hooks::set(text, &launch.hook()));
    } else if hooks::may_be_installed(root) {
        editor.add(hooks::FILE, |text| hooks::update(text, &launch.hook()));
    }
    editor.finish("Set up", out)?;

    for spec in specs {
        if !spec.has_project_file() || editor.left_alone(spec.file(root)) {
            print_entry(root, spec, &launch, out)?;
        }
    }
    if !launch.is_portable() {
        out.line(NOT_PORTABLE)?;
    }
    out.line(NEXT_STEP)
}

fn add_instructions(root: &Path, specs: &[&Spec], editor: &mut Editor) {
    let uses_gemini = specs.iter().any(|spec| spec.client == Client::Gemini);
    for &file in DOCUMENTS {
        let block = match file {
            GEMINI if !uses_gemini => continue,
            CLAUDE if !root.join(file).exists() => Block::ImportingAgents,
            _ => Block::Plain,
        };
        editor.add(file, |text| instructions::set_block(text, block));
    }
}

/// Prints a whole configuration that holds only our entry, for the user to merge by hand.
fn print_entry(root: &Path, spec: &Spec, launch: &Launch, out: &mut Output) -> Result<()> {
    let command = launch.server(spec.place);
    let entry = spec
        .format
        .set_server("", &command)
        .map_err(Error::Unexpected)?;
    let file = spec.file(root);
    out.line(format!(
        "For {}, add this to {file}:\n{}",
        spec.title,
        entry.trim_end()
    ))
}
