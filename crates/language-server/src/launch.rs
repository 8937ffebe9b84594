//! Works out which program to start and where, so that the repository has no say in it.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use crate::{Failure, settings::ServerSettings};

/// These speak the protocol only when told to, so a bare name is given `--stdio`.
const NEED_STDIO_FLAG: &[&str] = &[
    "typescript-language-server",
    "pyright-langserver",
    "basedpyright-langserver",
];

pub(crate) struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    /// The server's `PATH`, in which it finds programs of its own, such as `node` or `python`.
    pub search_path: OsString,
}

impl Launch {
    pub fn plan(settings: &ServerSettings, root: &Path) -> Result<Self, Failure> {
        let name = &settings.command.program;
        let mut search_path = env::var_os("PATH").unwrap_or_default();
        if !settings.run_repository_code {
            search_path = without_repository(&search_path, root)?;
        }
        let Ok(program) = which::which_in(name, Some(&search_path), root) else {
            return Err(Failure::NotStarted(format!("{name} is not found")));
        };
        let mut folder = root;
        if !settings.run_repository_code {
            if is_inside(&program, root) {
                let reason = format!("{name} lies in the repository");
                return Err(Failure::NotStarted(reason));
            }
            // `npx`, `python -m` and rustup all look in the working folder for what to run.
            folder = program.parent().unwrap_or(&program);
        }
        let mut arguments = settings.command.arguments.clone();
        let needs_flag = |stem| NEED_STDIO_FLAG.iter().any(|known| stem == *known);
        if arguments.is_empty() && program.file_stem().is_some_and(needs_flag) {
            arguments.push("--stdio".to_owned());
        }
        Ok(Self {
            folder: folder.to_owned(),
            program,
            arguments,
            search_path,
        })
    }

    /// The program, and the arguments, one of which may be the script that the program runs.
    pub fn words(&self) -> impl Iterator<Item = &Path> {
        let arguments = self.arguments.iter().map(Path::new);
        std::iter::once(self.program.as_path()).chain(arguments)
    }
}

/// Whether a path, or a folder on the way to it, is really in the repository.
pub(crate) fn is_inside(path: &Path, root: &Path) -> bool {
    let leads_inside = |step| dunce::canonicalize(step).is_ok_and(|real| real.starts_with(root));
    path.ancestors().any(leads_inside)
}

fn without_repository(search_path: &OsString, root: &Path) -> Result<OsString, Failure> {
    let mut kept = Vec::new();
    for folder in env::split_paths(search_path) {
        if folder.is_absolute() && !is_inside(&folder, root) && !is_added_by_npx(&folder, root) {
            kept.push(folder);
        }
    }
    env::join_paths(kept).map_err(|error| Failure::NotStarted(format!("PATH: {error}")))
}

/// npx adds the programs of each package around the working folder. Such a package may be a
/// monorepo that holds the root, or the project from which another root is visited.
fn is_added_by_npx(folder: &Path, root: &Path) -> bool {
    if !folder.ends_with("node_modules/.bin") {
        return false;
    }
    let Some(package) = folder.ancestors().nth(2) else {
        return false;
    };
    root.starts_with(package) || env::current_dir().is_ok_and(|here| here.starts_with(package))
}
