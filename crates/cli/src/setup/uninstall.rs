//! The `uninstall` command, which removes what `init` added, and the index.

use std::{fs, io, path::Path};

use sliver_model::{Error, Result};
use sliver_tools::has_memories;
use sliver_workspace::{STATE_FILE, data_folders, git};

use super::{clients::SPECS, editor::Editor, hooks, instructions};
use crate::{arguments::Uninstall, streams::Output};

pub fn uninstall(root: &Path, options: &Uninstall, out: &mut Output) -> Result<()> {
    let mut editor = Editor::new(root);
    for spec in SPECS.iter().filter(|spec| spec.has_project_file()) {
        editor.remove(spec.file(root), |text| spec.format.remove_server(text));
    }
    for file in instructions::DOCUMENTS {
        editor.remove(file, instructions::remove_block);
    }
    editor.remove(hooks::FILE, hooks::remove);
    editor.finish("Removed from", out)?;

    for folder in data_folders(root) {
        let failed = |error| removal_error(&folder, error);
        if !options.purge && has_memories(&folder.join(STATE_FILE)) {
            remove_all_but_state(&folder).map_err(failed)?;
            out.line(format!(
                "Removed the index. The memories stay in {}; --purge deletes them.",
                folder.join(STATE_FILE).display()
            ))?;
        } else {
            fs::remove_dir_all(&folder).map_err(failed)?;
            out.line(format!("Removed {}", folder.display()))?;
        }
    }
    match git::notes_path(root) {
        Some(notes) if notes.exists() => remove_shared_notes(&notes, options, out),
        _ => Ok(()),
    }
}

fn remove_shared_notes(notes: &Path, options: &Uninstall, out: &mut Output) -> Result<()> {
    if !options.purge && has_memories(notes) {
        let file = notes.display();
        return out.line(format!(
            "The memories stay in {file}; --purge deletes them."
        ));
    }
    let (Some(folder), Some(name)) = (notes.parent(), notes.file_name()) else {
        return Ok(());
    };
    let failed = |error| removal_error(notes, error);
    // With its journal and any damaged copy. The other files are those of other roots.
    let mut is_shared = false;
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        if entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(name.as_encoded_bytes())
        {
            fs::remove_file(entry.path()).map_err(failed)?;
        } else {
            is_shared = true;
        }
    }
    if !is_shared {
        fs::remove_dir(folder).map_err(failed)?;
    }
    out.line(format!("Removed {}", notes.display()))
}

/// Keeps the state's database with its journal, and the file that hides them from git.
fn remove_all_but_state(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if name.to_string_lossy().starts_with(STATE_FILE) || name == ".gitignore" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn removal_error(folder: &Path, error: io::Error) -> Error {
    let folder = folder.display();
    Error::stream(
        format!("cannot remove {folder} (is an agent still using it?)"),
        error,
    )
}
