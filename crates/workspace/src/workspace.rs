//! A root with its settings and ignore rules, which are read again when their files change.

use std::path::{Path, PathBuf};

use sliver_model::Result;

use crate::{
    CONFIG_FILE, Config, Entry, Touched,
    filter::{Filter, outer_ignore_files},
    git::{Churn, Repository},
    in_parallel,
    stamp::stamp_of,
    walk::Walk,
};

/// Says which files under a root are indexed.
pub struct Workspace {
    root: PathBuf,
    pub config: Config,
    filter: Filter,
    /// Empty until the first [`Self::reload`].
    inputs: Vec<Input>,
    churn: Churn,
}

/// A file whose change calls for a reload. It need not exist.
struct Input {
    path: PathBuf,
    stamp: Option<i64>,
}

impl Input {
    fn as_it_stands(path: PathBuf) -> Self {
        let stamp = stamp_of(&path);
        Self { path, stamp }
    }

    fn is_unchanged(&self) -> bool {
        stamp_of(&self.path) == self.stamp
    }
}

impl Workspace {
    /// Has the default settings until [`Self::reload`] reads the root's own.
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            config: Config::default(),
            filter: Filter::empty(root),
            inputs: Vec::new(),
            churn: Churn::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads the settings and the ignore rules from outside the tree again if they, or the branch
    /// that is checked out, have changed. Says whether it did.
    pub fn reload(&mut self) -> Result<bool> {
        if !self.inputs.is_empty() && self.inputs.iter().all(Input::is_unchanged) {
            return Ok(false);
        }
        let repository = Repository::around(&self.root);
        let ignore_files = outer_ignore_files(&self.root, repository.as_ref());

        // The stamps are taken before the files are read, so that a write in between is noticed.
        let mut inputs = vec![Input::as_it_stands(self.root.join(CONFIG_FILE))];
        if let Some(repository) = &repository {
            inputs.push(Input::as_it_stands(repository.head_file()));
        }
        for file in &ignore_files {
            inputs.push(Input::as_it_stands(file.path.clone()));
        }

        let config = Config::load(&self.root)?;
        self.filter = Filter::new(&self.root, &config, &ignore_files)?;
        self.config = config;
        self.inputs = inputs;
        Ok(true)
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

    /// Why a path under the root is not indexed, if a rule leaves it out. It need not exist.
    pub fn why_left_out(&self, path: &str) -> Option<String> {
        self.filter.explain(path)
    }

    /// In how many of the latest commits a file changed.
    pub fn churn(&self, path: &str) -> u32 {
        self.churn.of(&self.root, path)
    }
}
