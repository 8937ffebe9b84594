//! What a repository's manifests say of it: its stack, its entry points, and the commands that build
//! it and run its tests. Each ecosystem is one [`Toolchain`]. Nothing is ever run.

mod bundler;
mod cargo;
mod composer;
mod dotnet;
mod go;
mod jvm;
mod node;
mod others;
mod overview;
mod publication;
mod python;
mod tasks;
mod test_commands;

pub use overview::{Overview, ProjectFile, overviews};
use publication::Publication;
pub use publication::{Offer, Publications};
use sliver_model::{Language, Result, paths};
pub use test_commands::{TestCommand, TestRun, test_commands};

use self::test_commands::Invocation;

/// The files of a repository.
pub trait ProjectFiles {
    fn has(&self, path: &str) -> bool;

    fn has_folder(&self, path: &str) -> bool;

    /// The paths of the files directly in a folder.
    fn files_in(&self, folder: &str) -> Vec<String>;

    /// Empty if there is no such file, or if its text may not be shown.
    fn text(&self, path: &str) -> Result<String>;
}

trait Toolchain: Sync {
    fn builds(&self, language: Language) -> bool;

    /// Whether a file of this name makes its folder a package.
    fn is_manifest(&self, name: &str) -> bool;

    fn describe(&self, package: &Package) -> Result<Description>;

    /// What the package in this folder offers to other projects.
    fn publication(&self, _folder: Folder) -> Result<Publication> {
        Ok(Publication::default())
    }

    /// How to run some tests of one file, if its runner can be told.
    fn invocation(&self, files: &dyn ProjectFiles, run: &TestRun) -> Result<Option<Invocation>>;
}

const TOOLCHAINS: &[&dyn Toolchain] = &[
    &node::Node,
    &python::Python,
    &go::Go,
    &cargo::Cargo,
    &jvm::Jvm,
    &bundler::Bundler,
    &composer::Composer,
    &dotnet::DotNet,
    &others::Native,
];

/// Where a package keeps the programs that are not its product.
const SIDE_FOLDERS: &[&str] = &["example", "demo", "testing", "hack", "scripts", "tools"];

/// Whether a file makes its folder a package.
pub fn is_manifest(path: &str) -> bool {
    let name = paths::file_name(path);
    TOOLCHAINS
        .iter()
        .any(|toolchain| toolchain.is_manifest(name))
}

/// A folder with a manifest, or the root, and the files that are nearer to it than to any other.
struct Package<'a> {
    folder: Folder<'a>,
    /// The product's own code, the least deeply buried first.
    sources: Vec<&'a ProjectFile<'a>>,
    /// One of its test files.
    test: Option<&'a str>,
}

#[derive(Default)]
struct Description {
    libraries: Vec<&'static str>,
    entry_points: Vec<String>,
    /// To be run in the package's folder.
    commands: Vec<String>,
}

/// A library that says what kind of program uses it: its name in a manifest, and in prose.
type Library = (&'static str, &'static str);

fn libraries_among(known: &[Library], is_declared: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let declared = known.iter().filter(|(name, _)| is_declared(name));
    declared.map(|&(_, title)| title).collect()
}

#[derive(Clone, Copy)]
struct Folder<'a> {
    files: &'a dyn ProjectFiles,
    path: &'a str,
}

impl<'a> Folder<'a> {
    /// The folder that holds a file.
    fn of(files: &'a dyn ProjectFiles, file: &'a str) -> Self {
        let path = paths::parent(file);
        Self { files, path }
    }

    fn child(self, name: &str) -> String {
        paths::child(self.path, name)
    }

    fn has(self, name: &str) -> bool {
        self.files.has(&self.child(name))
    }

    fn has_any(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    fn text(self, name: &str) -> Result<String> {
        self.files.text(&self.child(name))
    }

    /// The path of the first of these that exists.
    fn first_of(self, names: &[&str]) -> Option<String> {
        let name = names.iter().find(|name| self.has(name))?;
        Some(self.child(name))
    }

    /// This folder and those above it, ending with the root.
    fn upwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |folder| {
            (!folder.path.is_empty()).then(|| Self::of(folder.files, folder.path))
        })
    }

    /// The nearest folder, from this one up, that has a file of one of these names.
    fn nearest_with(self, names: &[&str]) -> Option<Self> {
        self.upwards().find(|folder| folder.has_any(names))
    }

    /// The way from this folder to something in it.
    fn way_to(self, path: &str) -> &str {
        paths::below(path, self.path).unwrap_or(path)
    }
}

impl Package<'_> {
    /// Its files that define a `main` function. Side programs count only if there is no other.
    fn mains(&self) -> Vec<String> {
        let is_aside = |path: &String| {
            let mut folders = paths::parent(self.folder.way_to(path)).split('/');
            folders.any(|folder| SIDE_FOLDERS.contains(&folder))
        };
        let mains = self.sources.iter().filter(|file| file.has_main);
        let mut mains: Vec<_> = mains.map(|file| file.path.to_owned()).collect();
        if !mains.iter().all(is_aside) {
            mains.retain(|path| !is_aside(path));
        }
        mains
    }
}

/// A word as a POSIX shell takes it. Names come from the repository, so none may act as syntax.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:=@,+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// A path that no program takes for an option.
fn as_operand(path: &str) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.to_owned()
    }
}
