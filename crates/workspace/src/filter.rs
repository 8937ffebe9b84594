//! The rules that leave paths out of the index: our own, git's, and those of the settings.

use std::{
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
};

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder, Glob},
};
use sliver_model::{Error, Result, paths};

use crate::{
    CONFIG_FILE, Config, DATA_FOLDER,
    git::is_linked_worktree,
    ignores::{Checkouts, FolderRules, IGNORE_FILE},
};

const NEVER_INDEXED: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    ".jj",
    DATA_FOLDER,
    "node_modules",
    "bower_components",
    "site-packages",
    "__pycache__",
];
/// A folder that holds one of these is a virtual environment or a build cache.
const FOREIGN_MARKERS: &[&str] = &["pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"];
const MANIFESTS: &[&str] = &[
    "package.json",
    "pnpm-workspace.yaml",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "go.mod",
    "Cargo.toml",
];

/// The rules that hold for a whole root. Those of each folder come as [`FolderRules`].
pub struct Filter {
    root: PathBuf,
    include: Gitignore,
    exclude: Gitignore,
}

/// Why a path is left out.
pub enum Reason {
    NeverIndexed,
    Ignored { file: String, pattern: String },
    Excluded { pattern: String },
    NotIncluded,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NeverIndexed => write!(
                out,
                "installed dependencies and version control are never indexed"
            ),
            Self::Ignored { file, pattern } => write!(out, "ignored by {file}: {pattern}"),
            Self::Excluded { pattern } => write!(out, "excluded by {CONFIG_FILE}: {pattern}"),
            Self::NotIncluded => write!(out, "not matched by include in {CONFIG_FILE}"),
        }
    }
}

impl Filter {
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            include: Gitignore::empty(),
            exclude: Gitignore::empty(),
        }
    }

    pub fn new(root: &Path, config: &Config) -> Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            include: configured_patterns(root, "include", &config.include)?,
            exclude: configured_patterns(root, "exclude", &config.exclude)?,
        })
    }

    /// Why a path is left out, given the rules of its folder. Its folders are taken to be indexed.
    pub fn reason(&self, rules: &FolderRules, path: &Path, is_folder: bool) -> Option<Reason> {
        if NEVER_INDEXED.contains(&name_of(path)) {
            return Some(Reason::NeverIndexed);
        }
        if let Match::Ignore(glob) = self.exclude.matched(path, is_folder) {
            let pattern = glob.original().to_owned();
            return Some(Reason::Excluded { pattern });
        }
        if let Some(glob) = rules.ignoring(path, is_folder) {
            return Some(Reason::Ignored {
                file: self.source_of(glob),
                pattern: glob.original().to_owned(),
            });
        }
        if !is_folder && !self.includes(path) {
            return Some(Reason::NotIncluded);
        }
        None
    }

    /// Why a path, given from the root, or any folder on the way to it is left out.
    pub fn explain(&self, checkouts: &Checkouts, path: &str) -> Option<String> {
        self.explain_below(checkouts, "", None, path)
    }

    fn explain_below(
        &self,
        checkouts: &Checkouts,
        folder: &str,
        above: Option<&FolderRules>,
        relative: &str,
    ) -> Option<String> {
        let absolute = self.root.join(folder);
        let rules = checkouts.rules(folder, above, |name| absolute.join(name).exists());
        let (name, rest) = relative.split_once('/').unwrap_or((relative, ""));
        let path = absolute.join(name);
        if path.is_symlink() {
            return Some("symbolic links are followed only to indexed files".to_owned());
        }
        let is_folder = !rest.is_empty() || path.is_dir();
        if let Some(reason) = self.reason(&rules, &path, is_folder) {
            return Some(reason.to_string());
        }
        if let Some(reason) = why_foreign(&path, |name| path.join(name).exists()) {
            return Some(reason.to_owned());
        }
        if rest.is_empty() {
            return None;
        }
        self.explain_below(checkouts, &paths::child(folder, name), Some(&rules), rest)
    }

    fn source_of(&self, glob: &Glob) -> String {
        match glob.from().map(|file| file.strip_prefix(&self.root)) {
            Some(Ok(file)) => file.display().to_string(),
            _ => "git".to_owned(),
        }
    }

    /// `include` names source, and manifests are still needed to resolve that.
    fn includes(&self, file: &Path) -> bool {
        if self.include.is_empty() || is_manifest(file) {
            return true;
        }
        let verdict = self.include.matched_path_or_any_parents(file, false);
        verdict.is_ignore()
    }
}

/// Why a folder is not the project's own, judging by the names that it `holds`.
pub fn why_foreign(folder: &Path, holds: impl Fn(&str) -> bool) -> Option<&'static str> {
    if FOREIGN_MARKERS.iter().any(|marker| holds(marker)) {
        return Some("virtual environments and build caches are never indexed");
    }
    if holds(".git") && is_linked_worktree(folder) {
        return Some("a git worktree has an index of its own");
    }
    None
}

/// Whether a change to a file of this name can change which of its neighbours are indexed.
pub fn steers_its_folder(name: &str) -> bool {
    name == IGNORE_FILE || name == ".git" || FOREIGN_MARKERS.contains(&name)
}

fn configured_patterns(root: &Path, setting: &str, patterns: &[String]) -> Result<Gitignore> {
    let invalid = |error| Error::Usage(format!("{CONFIG_FILE}: {setting}: {error}"));
    let mut builder = GitignoreBuilder::new(root);
    for pattern in patterns {
        // People write `./src` for what git spells `/src`.
        let pattern = match pattern.strip_prefix("./") {
            Some(rest) => format!("/{rest}"),
            None => pattern.clone(),
        };
        builder.add_line(None, &pattern).map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}

fn is_manifest(path: &Path) -> bool {
    let name = name_of(path);
    if MANIFESTS.contains(&name) {
        return true;
    }
    // Any JSON file may be the base of a tsconfig, but one that is has "config" in its own name or
    // in its folder's.
    let folder = path.parent().map_or("", name_of);
    name.ends_with(".json") && (name.contains("config") || folder.contains("config"))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}
