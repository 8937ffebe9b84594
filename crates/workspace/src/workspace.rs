//! A root with its settings and ignore rules, which are read again when their files change.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use sliver_model::{Result, locked, paths};

use crate::{
    CONFIG_FILE, Config, Entry, Touched,
    filter::Filter,
    git::{Churn, is_linked_worktree},
    ignores::Checkouts,
    in_parallel,
    stamp::Input,
    walk::Walk,
};

/// Clones are looked for among this many entries of each ignored folder.
const ENTRIES_SEARCHED: usize = 200;

/// Says which files under a root are indexed.
pub struct Workspace {
    root: PathBuf,
    pub config: Config,
    filter: Filter,
    checkouts: Checkouts,
    /// `None` until the first [`Self::reload`].
    config_file: Option<Input>,
    /// Those that a walk has met.
    ignored_folders: Mutex<Touched>,
    churn: Churn,
}

impl Workspace {
    /// Has the default settings until [`Self::reload`] reads the root's own.
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            config: Config::default(),
            filter: Filter::empty(root),
            checkouts: Checkouts::new(root),
            config_file: None,
            ignored_folders: Mutex::default(),
            churn: Churn::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads the settings and git's rules again if they have changed. Gives the paths that this
    /// may bring in or leave out, or `None` for any, as when another branch is checked out.
    pub fn reload(&mut self) -> Result<Option<Touched>> {
        if self.config_file.as_ref().is_some_and(Input::is_unchanged) {
            return Ok(self.checkouts.catch_up());
        }
        // The stamp is taken before the file is read, so that a write in between is noticed.
        let config_file = Input::as_it_stands(self.root.join(CONFIG_FILE));
        let config = Config::load(&self.root)?;
        self.filter = Filter::new(&self.root, &config)?;
        self.checkouts = Checkouts::new(&self.root);
        self.config = config;
        self.config_file = Some(config_file);
        Ok(None)
    }

    /// Every indexed file, or those at and under the `touched` paths. `entering` is called before
    /// a folder is listed.
    pub fn walk(&self, touched: Option<&Touched>, entering: &(dyn Fn(&str) + Sync)) -> Vec<Entry> {
        if touched.is_some_and(Touched::is_empty) {
            return Vec::new();
        }
        let walk = Walk {
            root: &self.root,
            filter: &self.filter,
            checkouts: &self.checkouts,
            ignored_folders: &self.ignored_folders,
            entering,
        };
        let mut entries = in_parallel(|| walk.run(touched));
        // A file must be read again when the settings give it another language.
        for entry in &mut entries {
            if let Some(language) = self.config.language_of(&entry.path) {
                entry.stamp ^= sliver_model::hash(language.label());
            }
        }
        entries
    }

    /// Where a symbolic link leads, if that is inside the root.
    pub fn link_target(&self, link: &str) -> Option<String> {
        let target = self.root.join(link).read_link().ok()?;
        let (folder, relative) = match target.strip_prefix(&self.root) {
            Ok(inside) => ("", inside),
            Err(_) if target.has_root() => return None,
            Err(_) => (paths::parent(link), target.as_path()),
        };
        let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
        paths::join(folder, &names.join("/"))
    }

    /// Why a path under the root is not indexed, if a rule leaves it out. It need not exist.
    pub fn why_left_out(&self, path: &str) -> Option<String> {
        self.filter.explain(&self.checkouts, path)
    }

    /// Where git's rules could not be followed.
    pub fn problems(&self) -> Vec<String> {
        self.checkouts.problems()
    }

    /// The repositories that are ignored folders, or lie directly in one.
    pub fn ignored_clones(&self) -> Vec<String> {
        let mut clones = Vec::new();
        for folder in locked(&self.ignored_folders).clone() {
            let mut candidates = vec![folder.clone()];
            if !self.is_clone(&folder) {
                let entries = self.root.join(&folder).read_dir().into_iter().flatten();
                for entry in entries.flatten().take(ENTRIES_SEARCHED) {
                    candidates.push(paths::child(&folder, &entry.file_name().to_string_lossy()));
                }
            }
            candidates.retain(|path| self.is_clone(path) && self.why_left_out(path).is_some());
            clones.extend(candidates);
        }
        clones.sort();
        clones
    }

    fn is_clone(&self, folder: &str) -> bool {
        let folder = self.root.join(folder);
        folder.join(".git").exists() && !is_linked_worktree(&folder)
    }

    /// In how many of the latest commits a file changed.
    pub fn churn(&self, path: &str) -> u32 {
        self.churn.of(&self.root, path)
    }
}
