//! The command that starts this very install.
//!
//! It never goes through npx, which could fetch another package of the same name, and which some
//! clients cannot start on Windows.

use std::path::{Path, PathBuf};

use crate::Install;

/// What some clients replace by the project's folder.
pub const WORKSPACE_FOLDER: &str = "${workspaceFolder}";
const LAUNCHER: &str = "bin/contextsliver.js";
/// Node looks for the package upwards from the current folder, so this holds on any machine and in
/// any subfolder.
const FROM_DEPENDENCY: &str = "require('contextsliver/cli')(process.argv.slice(1))";
pub const HOOK_END: &str = "hook; exit 0";
const START: &str = "start";
const ROOT_FLAG: &str = "--root";

/// Where a client starts its servers.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In the project, or a folder inside it.
    InProject,
    /// Anywhere, but it expands [`WORKSPACE_FOLDER`].
    Expanded,
    /// Anywhere, from one configuration for all of the user's projects.
    Anywhere,
}

pub struct Launch<'a> {
    root: &'a Path,
    install: &'a Install,
}

impl<'a> Launch<'a> {
    pub fn new(root: &'a Path, install: &'a Install) -> Self {
        Self { root, install }
    }

    pub fn server(&self, place: Place) -> Vec<String> {
        let mut command = self.program(place);
        command.push(START.to_owned());
        let root = match place {
            // No root is named, so that a worktree with the same file gets an index of its own.
            Place::InProject => return command,
            Place::Expanded => WORKSPACE_FOLDER.to_owned(),
            Place::Anywhere => as_word(self.root),
        };
        command.extend([ROOT_FLAG.to_owned(), root]);
        command
    }

    /// One line for a POSIX shell or PowerShell. Some clients deny the agent's call if it fails,
    /// as it would in a clone with nothing installed yet, so it always exits with 0.
    pub fn hook(&self) -> String {
        if self.is_portable() {
            return format!("node -e \"{FROM_DEPENDENCY}\" {HOOK_END}");
        }
        let mut words = Vec::new();
        for word in self.program(Place::InProject) {
            words.push(format!("'{}'", word.replace('\'', r"'\''")));
        }
        if cfg!(windows) {
            // PowerShell takes a quoted program for a string.
            words[0] = "node".to_owned();
        }
        format!("{} {HOOK_END}", words.join(" "))
    }

    /// Whether this install is a dependency of the project, so that everyone who has the project
    /// has it too.
    pub fn is_portable(&self) -> bool {
        let dependency = self.root.join("node_modules").join("contextsliver");
        let Ok(dependency) = dunce::canonicalize(dependency) else {
            return false;
        };
        dunce::canonicalize(&self.install.package).is_ok_and(|package| package == dependency)
    }

    fn program(&self, place: Place) -> Vec<String> {
        match place {
            Place::InProject if self.is_portable() => {
                vec![
                    "node".to_owned(),
                    "-e".to_owned(),
                    FROM_DEPENDENCY.to_owned(),
                ]
            }
            Place::Expanded if self.is_portable() => {
                let launcher = format!("{WORKSPACE_FOLDER}/node_modules/contextsliver/{LAUNCHER}");
                vec!["node".to_owned(), launcher]
            }
            _ => {
                // Joining the parts again gives every separator the platform's form.
                let launcher: PathBuf = self.install.package.join(LAUNCHER).components().collect();
                vec![as_word(&self.install.node), as_word(&launcher)]
            }
        }
    }
}

/// A new command, with the flags that the user has added to an earlier one.
pub fn with_flags_of(earlier: &[String], command: &[String]) -> Vec<String> {
    let names_root = command.iter().any(|word| word == ROOT_FLAG);
    let mut merged = command.to_vec();
    let mut flags = earlier.iter().skip_while(|word| *word != START).skip(1);
    while let Some(flag) = flags.next() {
        if names_root && flag == ROOT_FLAG {
            let _earlier_root = flags.next();
        } else {
            merged.push(flag.clone());
        }
    }
    merged
}

fn as_word(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

#[test]
fn earlier_flags_stay_but_an_earlier_root_gives_way() {
    let words = |line: &str| -> Vec<String> { line.split(' ').map(str::to_owned).collect() };
    let earlier = words("old start --root a --gateway");
    let merged = |command| with_flags_of(&earlier, &words(command)).join(" ");
    assert_eq!(merged("new start"), "new start --root a --gateway");
    assert_eq!(merged("new start --root b"), "new start --root b --gateway");
}
