//! Passes each module lookup to its language, with the manifests that steer that language.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use rustc_hash::FxHashMap;
use sliver_model::{Family, Language, ModulePath, ProjectImport};
use sliver_resolve::{ImplicitImport, Module, ModuleFinder, Modules, Probe, Unit};

use crate::table::{self, ROWS, Row};

/// The summary of each manifest, by its path. See [`manifest_summary`].
pub type Manifests = BTreeMap<String, String>;

/// Whether a path is an indexed file, for a finder that has to own its file system.
pub type IsFile = Arc<dyn Fn(&str) -> bool + Send + Sync>;

pub trait ModuleRules: Sync {
    /// Whether a file of this name can be one of the language's manifests.
    fn may_be_manifest(&self, _path: &str) -> bool {
        false
    }

    /// The part of a manifest that [`Self::finder`] reads, or `None` if it is no manifest after all.
    fn summarize(&self, _path: &str, _text: &str) -> Option<String> {
        None
    }

    /// Why a file that is surely a manifest cannot be read as one.
    fn problem(&self, _path: &str, _text: &str) -> Option<String> {
        None
    }

    /// `manifests` holds only the language's own.
    fn finder(&self, manifests: Manifests, is_file: IsFile) -> Box<dyn ModuleFinder>;
}

/// The lookups for one state of the index.
pub fn modules(
    manifests: Manifests,
    is_file: impl Fn(&str) -> bool + Send + Sync + 'static,
) -> Modules {
    let finders = ROWS
        .iter()
        .map(|row| (FinderKey::of(row.language), OnceLock::new()))
        .collect();
    Modules::new(EveryFinder {
        manifests,
        is_file: Arc::new(is_file),
        finders,
    })
}

/// The languages that a file of this name may steer.
pub fn manifest_family(path: &str) -> Option<Family> {
    steered_row(path).map(|row| row.language.family())
}

/// If the file is a manifest, the part of it that resolution reads. Any other change to it, such as
/// a new version or dependency, resolves nothing again.
pub fn manifest_summary(path: &str, text: &str) -> Option<String> {
    steered_row(path)?.support.modules.summarize(path, text)
}

/// Imports that such a manifest would steer are then unknown, or taken for a library's.
pub fn manifest_problem(path: &str, text: &str) -> Option<String> {
    let problem = steered_row(path)?.support.modules.problem(path, text)?;
    Some(format!("a manifest that cannot be parsed: {problem}"))
}

fn steered_row(path: &str) -> Option<&'static Row> {
    ROWS.iter()
        .find(|row| row.support.modules.may_be_manifest(path))
}

struct EveryFinder {
    manifests: Manifests,
    is_file: IsFile,
    /// Each is made when a file of its language first imports something.
    finders: FxHashMap<FinderKey, OnceLock<Box<dyn ModuleFinder>>>,
}

/// The languages of a family share a finder, but name-level ones have only the lack of types in common.
#[derive(PartialEq, Eq, Hash)]
enum FinderKey {
    Family(Family),
    Language(Language),
}

impl FinderKey {
    fn of(language: Language) -> Self {
        match language.family() {
            Family::NameLevel => Self::Language(language),
            family => Self::Family(family),
        }
    }
}

impl ModuleFinder for EveryFinder {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        match self.finder_for(from) {
            Some(finder) => finder.find(probe, from, path),
            None => Module::Missing,
        }
    }

    fn implicit_imports(&self, probe: &mut Probe, from: &Unit, name: &str) -> Vec<ImplicitImport> {
        match self.finder_for(from) {
            Some(finder) => finder.implicit_imports(probe, from, name),
            None => Vec::new(),
        }
    }

    fn is_same_project(&self, one: &Unit, other: &Unit) -> bool {
        self.finder_for(one)
            .is_none_or(|finder| finder.is_same_project(one, other))
    }

    fn references_between(&self, from: &Unit, to: &Unit) -> Option<usize> {
        self.finder_for(from)?.references_between(from, to)
    }

    fn project_imports(&self, from: &Unit) -> Vec<ProjectImport> {
        self.finder_for(from)
            .map_or(Vec::new(), |finder| finder.project_imports(from))
    }

    fn is_declared(&self, from: &Unit, library: &str) -> bool {
        self.finder_for(from)
            .is_some_and(|finder| finder.is_declared(from, library))
    }
}

impl EveryFinder {
    fn finder_for(&self, from: &Unit) -> Option<&dyn ModuleFinder> {
        let finder = self.finders.get(&FinderKey::of(from.language))?;
        let finder = finder.get_or_init(|| {
            let rules = table::support(from.language).modules;
            let mut manifests = self.manifests.clone();
            manifests.retain(|path, _| rules.may_be_manifest(path));
            rules.finder(manifests, self.is_file.clone())
        });
        Some(finder.as_ref())
    }
}
