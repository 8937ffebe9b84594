//! Sets up the clients in a project, and takes that back.
//!
//! Every edit merges, and a file that cannot be understood is left alone.

mod clients;
mod editor;
mod hooks;
mod init;
mod instructions;
mod json;
mod lasting;
mod launch;
mod receipt;
mod text_file;
mod toml;
mod uninstall;

use std::{io, path::Path};

pub use clients::Client;
pub use init::init;
pub use launch::WORKSPACE_FOLDER;
use sliver_workspace::read_text;
pub use uninstall::uninstall;

/// The name of our entry in every client's configuration.
const SERVER: &str = "contextsliver";

/// Our entry in one client's configuration.
pub struct Entry {
    pub file: &'static str,
    /// Its command, or why the file cannot be read.
    pub command: Result<Vec<String>, String>,
}

/// Each configuration that has our entry, or that cannot be read.
pub fn entries(root: &Path) -> Vec<Entry> {
    let mut entries = Vec::new();
    for spec in clients::SPECS.iter().filter(|spec| spec.has_project_file()) {
        let file = spec.file(root);
        let found = match read_text(&root.join(file)) {
            Ok(text) => spec.format.server_command(&text),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        if let Some(command) = found.transpose() {
            entries.push(Entry { file, command });
        }
    }
    entries
}

/// A project may have a file where a client would have its folder.
fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
