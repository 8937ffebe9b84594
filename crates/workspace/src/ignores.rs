//! Git's ignore rules. A repository inside another has its own, and a tracked file is never ignored.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use ignore::{
    Match,
    gitignore::{self, Gitignore, GitignoreBuilder, Glob},
};
use sliver_model::{locked, paths};

use crate::{
    Touched,
    git::{IgnoreSettings, Repository, Tracked},
    read_text,
    stamp::Input,
};

pub const IGNORE_FILE: &str = ".gitignore";

/// The repositories that a root's files belong to, by their folder in it. Each is read on first need.
pub struct Checkouts {
    root: PathBuf,
    known: Mutex<BTreeMap<String, Arc<Checkout>>>,
}

/// The part of one repository that lies in the root, or a root that is in none.
pub struct Checkout {
    folder: PathBuf,
    repository: Option<Repository>,
    ignores_case: bool,
    /// The rules from outside its folder, strongest first.
    outer: Vec<Gitignore>,
    /// The files that all of the above came from.
    inputs: Vec<Input>,
    /// Listed when a pattern first matches.
    tracked: Mutex<Option<Listing>>,
}

struct Listing {
    index_file: Input,
    /// Or why git would not say.
    tracked: Result<Tracked, String>,
}

/// The rules that hold in one folder.
pub struct FolderRules<'a> {
    own: Option<Gitignore>,
    /// Those of the folder above, if that is of the same repository.
    above: Option<&'a FolderRules<'a>>,
    checkout: Arc<Checkout>,
    /// The pattern that matches this folder or one above it, which was entered for a tracked file.
    inherited: Option<Glob>,
}

impl Checkouts {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            known: Mutex::default(),
        }
    }

    /// The paths whose verdict may have changed since the last call, or `None` if any may have.
    pub fn catch_up(&self) -> Option<Touched> {
        let mut known = locked(&self.known);
        let is_current = |checkout: &Arc<Checkout>| checkout.inputs.iter().all(Input::is_unchanged);
        if !known.values().all(is_current) {
            known.clear();
            return None;
        }
        let mut touched = Touched::new();
        for (folder, checkout) in known.iter() {
            for path in checkout.list_again() {
                touched.insert(paths::child(folder, &path));
            }
        }
        Some(touched)
    }

    /// Why tracked files may be missing.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for checkout in locked(&self.known).values() {
            if let Some(Listing {
                tracked: Err(why), ..
            }) = &*locked(&checkout.tracked)
            {
                problems.push(format!(
                    "tracked files that match an ignore pattern are left out: {why}"
                ));
            }
        }
        problems
    }

    /// The rules of a folder, given those of its parent. It `holds` the names that are asked about.
    pub fn rules<'a>(
        &self,
        folder: &str,
        above: Option<&'a FolderRules<'a>>,
        holds: impl Fn(&str) -> bool,
    ) -> FolderRules<'a> {
        let absolute = self.absolute(folder);
        let above = above.filter(|_| !holds(".git"));
        let checkout = match above {
            Some(above) => above.checkout.clone(),
            None => self.checkout(folder),
        };
        let mut own = None;
        if holds(IGNORE_FILE) {
            own = read_patterns(
                &absolute.join(IGNORE_FILE),
                &absolute,
                checkout.ignores_case,
            );
        }
        FolderRules {
            own,
            above,
            checkout,
            inherited: above.and_then(|above| above.pattern_for(&absolute, true).cloned()),
        }
    }

    fn checkout(&self, folder: &str) -> Arc<Checkout> {
        let mut known = locked(&self.known);
        let read = || Arc::new(Checkout::read(self.absolute(folder)));
        known.entry(folder.to_owned()).or_insert_with(read).clone()
    }

    fn absolute(&self, folder: &str) -> PathBuf {
        let mut absolute = self.root.clone();
        absolute.extend(folder.split('/').filter(|name| !name.is_empty()));
        absolute
    }
}

impl FolderRules<'_> {
    /// The pattern by which git ignores a path in this folder, if it does.
    pub fn ignoring(&self, path: &Path, is_folder: bool) -> Option<&Glob> {
        let pattern = self.pattern_for(path, is_folder)?;
        (!self.checkout.tracks(path)).then_some(pattern)
    }

    /// The nearest file that has a pattern for the path decides.
    fn pattern_for(&self, path: &Path, is_folder: bool) -> Option<&Glob> {
        if self.inherited.is_some() {
            return self.inherited.as_ref();
        }
        let folders = std::iter::successors(Some(self), |rules| rules.above);
        let inner = folders.filter_map(|rules| rules.own.as_ref());
        for patterns in inner.chain(&self.checkout.outer) {
            match patterns.matched(path, is_folder) {
                Match::Ignore(pattern) => return Some(pattern),
                Match::Whitelist(_) => return None,
                Match::None => {}
            }
        }
        None
    }
}

impl Checkout {
    /// Each stamp is taken before its file is read, so that a write in between is noticed.
    fn read(folder: PathBuf) -> Self {
        let repository = Repository::around(&folder);
        let mut inputs = Vec::new();
        let mut settings = IgnoreSettings::default();
        match &repository {
            Some(repository) => {
                inputs.push(Input::as_it_stands(repository.head_file()));
                inputs.push(Input::as_it_stands(repository.config_file()));
                match IgnoreSettings::read(&repository.top) {
                    Ok(read) => settings = read,
                    Err(error) => tracing::warn!("git's settings are not read: {error}"),
                }
            }
            None => inputs.push(Input::as_it_stands(folder.join(".git").join("HEAD"))),
        }
        let mut outer = Vec::new();
        for (file, base) in outer_files(&folder, repository.as_ref(), &settings) {
            inputs.push(Input::as_it_stands(file.clone()));
            let Some(rules) = read_patterns(&file, &base, settings.ignores_case) else {
                continue;
            };
            // A repository that ignores the whole root, as one of dotfiles may, has no say in it.
            if base == folder || !rules.matched_path_or_any_parents(&folder, true).is_ignore() {
                outer.push(rules);
            }
        }
        Self {
            folder,
            repository,
            ignores_case: settings.ignores_case,
            outer,
            inputs,
            tracked: Mutex::default(),
        }
    }

    fn tracks(&self, path: &Path) -> bool {
        let (Some(repository), Ok(inside)) = (&self.repository, path.strip_prefix(&self.folder))
        else {
            return false;
        };
        let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
        let mut listing = locked(&self.tracked);
        let listing = listing.get_or_insert_with(|| self.list(repository));
        let tracked = listing.tracked.as_ref();
        tracked.is_ok_and(|tracked| tracked.has(&names.join("/")))
    }

    fn list(&self, repository: &Repository) -> Listing {
        let index_file = Input::as_it_stands(repository.index_file());
        let tracked = if index_file.exists() {
            Tracked::read(&self.folder).map_err(|error| error.to_string())
        } else {
            Ok(Tracked::default())
        };
        Listing {
            index_file,
            tracked,
        }
    }

    /// The paths that git has begun or ceased to track.
    fn list_again(&self) -> Vec<String> {
        let mut listing = locked(&self.tracked);
        let (Some(repository), Some(listing)) = (&self.repository, &mut *listing) else {
            return Vec::new();
        };
        if listing.index_file.is_unchanged() {
            return Vec::new();
        }
        let old = std::mem::replace(listing, self.list(repository));
        let none = Tracked::default();
        let (old, new) = (old.tracked.as_ref(), listing.tracked.as_ref());
        let difference = old.unwrap_or(&none).difference(new.unwrap_or(&none));
        difference.cloned().collect()
    }
}

/// The files of patterns outside a folder, strongest first, each with the folder that its patterns
/// are relative to: those of the folders above, the repository's `info/exclude`, and the user's.
fn outer_files(
    folder: &Path,
    repository: Option<&Repository>,
    settings: &IgnoreSettings,
) -> Vec<(PathBuf, PathBuf)> {
    let top = repository.map_or(folder, |repository| &repository.top);
    let mut files = Vec::new();
    for above in folder.ancestors().skip(1) {
        if above.starts_with(top) {
            files.push((above.join(IGNORE_FILE), above.to_owned()));
        }
    }
    let repository_file = repository.map(Repository::exclude_file);
    let user_file = settings
        .user_file
        .clone()
        .or_else(gitignore::gitconfig_excludes_path);
    for file in [repository_file, user_file].into_iter().flatten() {
        files.push((file, top.to_owned()));
    }
    files
}

/// Like git, passes over a file or a pattern that it cannot read.
fn read_patterns(path: &Path, base: &Path, ignores_case: bool) -> Option<Gitignore> {
    let file = path.display();
    let text = match read_text(path) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        Err(error) => {
            tracing::warn!("cannot read {file}: {error}");
            return None;
        }
    };
    let mut builder = GitignoreBuilder::new(base);
    builder.case_insensitive(ignores_case).ok()?;
    for line in text.lines() {
        if let Err(error) = builder.add_line(Some(path.to_owned()), &with_literal_braces(line)) {
            tracing::debug!("passing over a pattern of {file}: {error}");
        }
    }
    builder
        .build()
        .inspect_err(|error| tracing::warn!("cannot use {file}: {error}"))
        .ok()
}

/// To git `{a,b}` is just that text, and to the `ignore` crate a choice.
fn with_literal_braces(pattern: &str) -> String {
    let mut escaped = String::new();
    for character in pattern.chars() {
        if matches!(character, '{' | '}') && !escaped.ends_with('\\') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
