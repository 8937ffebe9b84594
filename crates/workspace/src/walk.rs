//! Lists the files to index.
//!
//! The `ignore` crate matches the patterns, but the walk is our own. It has to watch a folder
//! before listing it, visit only the paths that changed, and say why a path is left out.

use std::{
    collections::BTreeSet,
    fs::{self, DirEntry},
    io,
    path::Path,
    sync::Mutex,
    time::SystemTime,
};

use rayon::prelude::*;
use sliver_model::{locked, paths};

use crate::{
    filter::{Filter, Reason, why_foreign},
    ignores::{Checkouts, FolderRules},
    stamp::{is_settled, stamp},
};

/// Paths to look at again. A folder stands for all that is in it.
pub type Touched = BTreeSet<String>;

/// A file that the rules let through, or a folder that cannot be listed.
pub struct Entry {
    pub path: String,
    pub kind: EntryKind,
    pub bytes: u64,
    /// Changes with every write, once the file is settled.
    pub stamp: i64,
    /// Whether its times are old enough that another write would change them.
    pub is_settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryKind {
    File,
    Link,
    /// A pipe or a device.
    Special,
    Unreadable,
}

pub struct Walk<'a> {
    pub root: &'a Path,
    pub filter: &'a Filter,
    pub checkouts: &'a Checkouts,
    /// Gets the folders that git ignores.
    pub ignored_folders: &'a Mutex<Touched>,
    /// Is called before a folder is listed.
    pub entering: &'a (dyn Fn(&str) + Sync),
}

/// Which paths of a folder to visit.
#[derive(Clone, Copy)]
enum Selection<'a> {
    All,
    Only(&'a Touched),
}

struct Child {
    name: String,
    entry: DirEntry,
}

impl Walk<'_> {
    pub fn run(&self, touched: Option<&Touched>) -> Vec<Entry> {
        let selection = match touched {
            Some(touched) if !touched.contains("") => Selection::Only(touched),
            _ => Selection::All,
        };
        self.visit("", None, selection)
    }

    fn visit(&self, folder: &str, above: Option<&FolderRules>, selection: Selection) -> Vec<Entry> {
        (self.entering)(folder);
        let is_root = folder.is_empty();
        let absolute = if is_root {
            self.root.to_owned()
        } else {
            self.root.join(folder)
        };
        let children = match list(&absolute) {
            Ok(children) => children,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Vec::new(),
            Err(error) => return vec![Entry::unreadable(folder.to_owned(), &error)],
        };
        let holds = |name: &str| children.iter().any(|child| child.name == name);
        if !is_root && why_foreign(&absolute, holds).is_some() {
            return Vec::new();
        }
        let rules = self.checkouts.rules(folder, above, holds);

        let now = SystemTime::now();
        let mut files = Vec::new();
        let mut subfolders = Vec::new();
        // The children are used up before the walk goes deeper. They keep the folder open, and a
        // deep tree could run out of descriptors.
        for Child { name, entry } in children {
            let path = paths::child(folder, &name);
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let Some(inner) = selection.narrowed_to(&path, is_folder) else {
                continue;
            };
            if let Some(reason) = self.filter.reason(&rules, &entry.path(), is_folder) {
                if is_folder && matches!(reason, Reason::Ignored { .. }) {
                    locked(self.ignored_folders).insert(path);
                }
                continue;
            }
            if is_folder {
                subfolders.push((path, inner));
            } else if let Some(file) = Entry::of_file(path, &entry, now) {
                files.push(file);
            }
        }
        let below = subfolders
            .par_iter()
            .flat_map_iter(|(path, inner)| self.visit(path, Some(&rules), *inner));
        files.par_extend(below);
        files
    }
}

impl Selection<'_> {
    /// What is selected at and under `path`, or `None` if nothing is.
    fn narrowed_to(self, path: &str, is_folder: bool) -> Option<Self> {
        match self {
            Self::All => Some(Self::All),
            Self::Only(touched) if touched.contains(path) => Some(Self::All),
            Self::Only(touched) if is_folder && has_path_below(touched, path) => Some(self),
            Self::Only(_) => None,
        }
    }
}

impl Entry {
    /// Gives `None` for a file that has gone since its folder was listed.
    fn of_file(path: String, entry: &DirEntry, now: SystemTime) -> Option<Self> {
        // Windows answers from the folder's listing, which lags while a writer has the file open.
        let metadata = if cfg!(windows) {
            fs::symlink_metadata(entry.path())
        } else {
            entry.metadata()
        };
        let metadata = match metadata {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => return Some(Self::unreadable(path, &error)),
        };
        let kind = if metadata.is_file() {
            EntryKind::File
        } else if metadata.is_symlink() {
            EntryKind::Link
        } else {
            EntryKind::Special
        };
        Some(Self {
            path,
            kind,
            bytes: metadata.len(),
            stamp: stamp(&metadata),
            is_settled: is_settled(&metadata, now),
        })
    }

    fn unreadable(path: String, error: &io::Error) -> Self {
        tracing::debug!("cannot read {path}: {error}");
        Self {
            path,
            kind: EntryKind::Unreadable,
            bytes: 0,
            // Any fixed value will do, since a path that becomes readable gets a real stamp.
            stamp: 1,
            is_settled: true,
        }
    }
}

fn list(folder: &Path) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry {
            Ok(entry) => {
                let name = entry.file_name().to_string_lossy().into_owned();
                children.push(Child { name, entry });
            }
            Err(error) => tracing::warn!("cannot list all of {}: {error}", folder.display()),
        }
    }
    Ok(children)
}

fn has_path_below(touched: &Touched, folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let next = touched.range(prefix.clone()..).next();
    next.is_some_and(|path| path.starts_with(&prefix))
}
