//! A repository in memory.

use std::collections::BTreeSet;

use sliver_languages::Manifests;
use sliver_model::{FileId, RelPath, Role, SymbolId, paths};
use sliver_resolve::{Barrels, Modules, Unit, World};

use crate::suite::Files;

pub struct MemoryWorld {
    pub files: Vec<File>,
    pub modules: Modules,
    barrels: Barrels,
}

pub struct File {
    pub text: String,
    pub unit: Unit,
    pub role: Role,
    pub explained_words: Vec<u32>,
    provided_keys: Vec<i64>,
}

impl MemoryWorld {
    pub fn of(texts: &Files) -> Self {
        let mut files = Vec::new();
        let mut manifests = Manifests::new();
        for (id, (path, text)) in (1..).zip(texts) {
            files.push(File::new(FileId(id), path, text));
            if let Some(summary) = sliver_languages::manifest_summary(path, text) {
                manifests.insert(path.clone(), summary);
            }
        }
        let paths: BTreeSet<String> = texts.keys().cloned().collect();
        Self {
            files,
            barrels: Barrels::default(),
            modules: sliver_languages::modules(manifests, move |path| paths.contains(path)),
        }
    }

    /// `path#Outer.inner`, or the path of a file.
    pub fn public_id(&self, id: SymbolId) -> String {
        let unit = self.unit(id.file()).unwrap();
        match id.slot().checked_sub(1) {
            Some(index) => format!(
                "{}#{}",
                unit.path, unit.interface.defs[index as usize].qualified
            ),
            None => unit.path.to_string(),
        }
    }
}

impl File {
    fn new(id: FileId, path: &str, text: &str) -> Self {
        let text = &sliver_languages::shown_text(path, text.to_owned());
        let language = sliver_languages::detect(path, text);
        let facts = sliver_languages::extract(language, text);
        let slots = (1..=facts.interface.defs.len() as u32).collect();
        let mut unit = sliver_languages::unit(
            id,
            RelPath::new(path).unwrap(),
            language,
            facts.interface,
            slots,
        );
        unit.bodies = facts.bodies;
        Self {
            text: text.to_owned(),
            provided_keys: sliver_resolve::provided_keys(&unit),
            unit,
            role: sliver_languages::role(path, language, facts.has_tests),
            explained_words: facts.explained_words,
        }
    }
}

impl World for MemoryWorld {
    fn file(&self, path: &str) -> Option<FileId> {
        self.files
            .iter()
            .find(|file| file.unit.path == *path)
            .map(|file| file.unit.id)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.files
            .iter()
            .any(|file| paths::ancestors(&file.unit.path).any(|folder| folder == path))
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        self.files.get(id.index() - 1).map(|file| &file.unit)
    }

    fn barrels(&self) -> &Barrels {
        &self.barrels
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let providers = self
            .files
            .iter()
            .filter(|file| file.provided_keys.contains(&key));
        providers.map(|file| file.unit.id).collect()
    }
}
