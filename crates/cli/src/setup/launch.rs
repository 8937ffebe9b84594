//! The command that starts this very install. It never goes through npx, which could fetch another package of the
//! same name, and which some clients cannot start on Windows.

use std::path::Path;

use crate::Install;

/// Where a client starts its servers.
#[derive(Clone, Copy)]
pub enum Place {
    /// In the project, or a folder inside it.
    InProject,
    /// Anywhere, but it expands `${workspaceFolder}`.
    Expanded,
    Anywhere,
}

const LAUNCHER: &str = "bin/contextsliver.js";
/// Node looks for the package upwards from the current folder, so this holds on any machine and in any subfolder.
const FROM_DEPENDENCY: &str = "require('contextsliver/cli')(process.argv.slice(1))";

pub struct Launch<'a> {
    root: &'a Path,
    install: &'a Install,
}

impl<'a> Launch<'a> {
    pub fn new(root: &'a Path, install: &'a Install) -> Self {
        Self { root, install }
    }

    /// Whether this install is a dependency of the project, so that everyone who has the project has it too.
    pub fn is_portable(&self) -> bool {
        let real = |path: &Path| dunce::canonicalize(path).ok();
        real(&self.root.join("node_modules").join("contextsliver"))
            .is_some_and(|installed| Some(installed) == real(&self.install.package))
    }

    fn program(&self, place: Place) -> Vec<String> {
        match (place, self.is_portable()) {
            (Place::InProject, true) => ["node", "-e", FROM_DEPENDENCY].map(str::to_owned).into(),
            (Place::Expanded, true) => {
                vec![
                    "node".to_owned(),
                    format!("${{workspaceFolder}}/node_modules/contextsliver/{LAUNCHER}"),
                ]
            }
            _ => [
                self.install.node.clone(),
                self.install.package.join(LAUNCHER).components().collect(),
            ]
            .map(|path| path.to_string_lossy().into_owned())
            .into(),
        }
    }

    /// In the project no root is named, so that a worktree with the same file gets an index of its own.
    pub fn server(&self, place: Place) -> Vec<String> {
        let root = match place {
            Place::InProject => None,
            Place::Expanded => Some("${workspaceFolder}".to_owned()),
            Place::Anywhere => Some(self.root.to_string_lossy().into_owned()),
        };
        [
            self.program(place),
            vec!["start".to_owned()],
            root.map(|root| vec!["--root".to_owned(), root])
                .unwrap_or_default(),
        ]
        .concat()
    }

    pub fn hook(&self) -> Vec<String> {
        [self.program(Place::InProject), vec!["hook".to_owned()]].concat()
    }
}
