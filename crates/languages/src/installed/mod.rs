//! Finds one declaration in an installed package, by parsing only the files on the way to it.

mod node;
mod python;
mod walk;

use std::rc::Rc;

use sliver_model::{DefId, Interface, Language, RelPath};

use self::walk::Walk;

/// The packages that are installed for a repository. Paths start at its root.
pub trait InstalledFiles {
    /// Where a file really is, if it is one of theirs.
    fn locate(&self, path: &str) -> Option<RelPath>;

    fn read(&self, path: &str) -> Option<String>;

    /// The `site-packages` of the virtual environments that stand directly in a folder.
    fn site_packages(&self, folder: &str) -> Vec<String>;
}

pub struct InstalledFile {
    pub path: RelPath,
    pub language: Language,
    pub text: String,
    pub interface: Interface,
}

#[derive(Clone)]
pub struct Declaration {
    pub file: Rc<InstalledFile>,
    pub def: DefId,
}

impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        self.file.path == other.file.path && self.def == other.def
    }
}

pub enum Installed {
    /// One, or several that share the name, such as a value and its type.
    Declared(Vec<Declaration>),
    /// The name stands for a whole module.
    Module(RelPath),
    /// The module is there, but the name was not found in it.
    Undeclared {
        module: RelPath,
    },
    Absent,
}

/// Looks up declarations, and keeps the files that it has parsed for that.
pub struct Packages<'a> {
    walk: Walk<'a>,
    /// Folders that may have packages installed in or above them, the likeliest first.
    folders: &'a [&'a str],
}

impl<'a> Packages<'a> {
    pub fn new(files: &'a dyn InstalledFiles, folders: &'a [&'a str]) -> Self {
        let walk = Walk::new(files);
        Self { walk, folders }
    }

    /// `name` is `pick` or `Class.method`. `module` may end in such names too, as the paths of
    /// external sites do.
    pub fn find(&mut self, module: &str, name: &str) -> Installed {
        let path = format!("{module}.{name}");
        let mut module_ends: Vec<_> = module.match_indices('.').map(|(at, _)| at).collect();
        module_ends.push(module.len());
        for &end in module_ends.iter().rev() {
            let (module, names) = (&path[..end], &path[end + 1..]);
            let entries = self.entries(module);
            for entry in &entries {
                if let Some(found) = self.walk.find(entry, module, names) {
                    return found;
                }
            }
            if let Some(module) = entries.into_iter().next() {
                return Installed::Undeclared { module };
            }
        }
        Installed::Absent
    }

    /// The files that a module may be, in the first folder that has it.
    fn entries(&self, module: &str) -> Vec<RelPath> {
        let files = self.walk.files;
        for folder in self.folders {
            let mut found = node::package_entries(files, folder, module);
            found.extend(python::package_entries(files, folder, module));
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}
