//! The rules that leave paths out of the index: our own, git's, and those of the settings.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
};

use ignore::{
    Match,
    gitignore::{self, Gitignore, GitignoreBuilder, Glob},
};
use sliver_model::{Error, Result};

use crate::{
    CONFIG_FILE, Config, DATA_FOLDER,
    git::{Repository, is_linked_worktree},
    read_text,
};

pub const IGNORE_FILE: &str = ".gitignore";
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
    /// Git's rules from outside the tree, strongest first.
    outer: Vec<Gitignore>,
}

/// The `.gitignore` files from a folder up to the root.
pub struct FolderRules<'a> {
    pub own: Option<Gitignore>,
    pub above: Option<&'a FolderRules<'a>>,
}

/// A file of ignore patterns. It need not exist.
pub struct IgnoreFile {
    pub path: PathBuf,
    /// The folder that its patterns are relative to.
    base: PathBuf,
}

impl Filter {
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            include: Gitignore::empty(),
            exclude: Gitignore::empty(),
            outer: Vec::new(),
        }
    }

    pub fn new(root: &Path, config: &Config, outer_files: &[IgnoreFile]) -> Result<Self> {
        let mut outer = Vec::new();
        for rules in outer_files.iter().filter_map(IgnoreFile::read) {
            // A repository that ignores the whole root, as one of dotfiles may, has no say in it.
            let ignores_root =
                rules.path() != root && rules.matched_path_or_any_parents(root, true).is_ignore();
            if !ignores_root {
                outer.push(rules);
            }
        }
        Ok(Self {
            root: root.to_owned(),
            include: configured_patterns(root, "include", &config.include)?,
            exclude: configured_patterns(root, "exclude", &config.exclude)?,
            outer,
        })
    }

    /// Why a path is left out, given the rules of its folder. Its folders are taken to be indexed.
    pub fn reason(&self, rules: &FolderRules, path: &Path, is_folder: bool) -> Option<String> {
        if NEVER_INDEXED.contains(&name_of(path)) {
            return Some("installed dependencies and version control are never indexed".to_owned());
        }
        if let Match::Ignore(glob) = self.git_verdict(rules, path, is_folder) {
            let file = self.source_of(glob);
            return Some(format!("ignored by {file}: {}", glob.original()));
        }
        if let Match::Ignore(glob) = self.exclude.matched(path, is_folder) {
            return Some(format!("excluded by {CONFIG_FILE}: {}", glob.original()));
        }
        if !is_folder && !self.includes(path) {
            return Some(format!("not matched by include in {CONFIG_FILE}"));
        }
        None
    }

    /// Why a path, given from the root, or any folder on the way to it is left out.
    pub fn explain(&self, path: &str) -> Option<String> {
        self.explain_below(&self.root, None, path)
    }

    fn explain_below(
        &self,
        folder: &Path,
        above: Option<&FolderRules>,
        relative: &str,
    ) -> Option<String> {
        let own = IgnoreFile::in_folder(folder).read();
        let rules = FolderRules { own, above };
        let (name, rest) = relative.split_once('/').unwrap_or((relative, ""));
        let path = folder.join(name);
        if path.is_symlink() {
            return Some("symbolic links are not followed".to_owned());
        }
        let is_folder = !rest.is_empty() || path.is_dir();
        if let Some(reason) = self.reason(&rules, &path, is_folder) {
            return Some(reason);
        }
        if let Some(reason) = why_foreign(&path, |name| path.join(name).exists()) {
            return Some(reason.to_owned());
        }
        if rest.is_empty() {
            return None;
        }
        self.explain_below(&path, Some(&rules), rest)
    }

    /// The nearest file that has a pattern for the path decides.
    fn git_verdict<'a>(
        &'a self,
        rules: &'a FolderRules,
        path: &Path,
        is_folder: bool,
    ) -> Match<&'a Glob> {
        let folders = std::iter::successors(Some(rules), |rules| rules.above);
        let inner = folders.filter_map(|rules| rules.own.as_ref());
        for patterns in inner.chain(&self.outer) {
            let verdict = patterns.matched(path, is_folder);
            if !verdict.is_none() {
                return verdict;
            }
        }
        Match::None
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

impl IgnoreFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            path: folder.join(IGNORE_FILE),
            base: folder.to_owned(),
        }
    }

    /// Like git, passes over a file or a pattern that it cannot read.
    pub fn read(&self) -> Option<Gitignore> {
        let file = self.path.display();
        let text = match read_text(&self.path) {
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => {
                tracing::warn!("cannot read {file}: {error}");
                return None;
            }
        };
        let mut builder = GitignoreBuilder::new(&self.base);
        for line in text.lines() {
            if let Err(error) = builder.add_line(Some(self.path.clone()), line) {
                tracing::debug!("passing over a pattern of {file}: {error}");
            }
        }
        builder
            .build()
            .inspect_err(|error| tracing::warn!("cannot use {file}: {error}"))
            .ok()
    }
}

/// The ignore files outside the tree, strongest first: those of the folders above the root, the
/// repository's `info/exclude`, and the user's own.
pub fn outer_ignore_files(root: &Path, repository: Option<&Repository>) -> Vec<IgnoreFile> {
    let top = repository.map_or(root, |repository| &repository.top);
    let mut files = Vec::new();
    for folder in root.ancestors().skip(1) {
        if folder.starts_with(top) {
            files.push(IgnoreFile::in_folder(folder));
        }
    }
    let repository_file = repository.map(Repository::exclude_file);
    let user_file = gitignore::gitconfig_excludes_path();
    for path in [repository_file, user_file].into_iter().flatten() {
        let base = top.to_owned();
        files.push(IgnoreFile { path, base });
    }
    files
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
