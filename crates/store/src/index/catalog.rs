//! The list of files, kept in memory. Everything else is loaded when it is asked for.

use std::{borrow::Cow, collections::BTreeMap, ops::Bound};

use sliver_model::{FileId, IndexStatus, Language, RelPath, Role, Symbol, paths};

use super::aliases::Aliases;

/// A file of the working tree, whether it is indexed or skipped.
#[derive(Clone, Debug)]
pub struct File {
    pub id: FileId,
    pub path: RelPath,
    pub language: Language,
    pub status: IndexStatus,
    /// A hash of its size, times and inode; 0 if it was too new for those to be trusted.
    pub stamp: i64,
    /// A hash of its decoded text.
    pub hash: i64,
    pub bytes: u32,
    pub lines: u32,
    /// Why some of its symbols or edges may be missing.
    pub problem: Option<Box<str>>,
    /// Where it leads, if it is a symbolic link to somewhere in the root.
    pub link: Option<RelPath>,
    /// PageRank, scaled so that the mean is 1.
    pub rank: f32,
    /// The file that its community is named after.
    pub community: Option<FileId>,
    pub role: Role,
}

impl File {
    pub fn as_symbol(&self) -> Symbol {
        Symbol::file(self.id, &self.path, self.language, self.role, self.lines)
    }

    pub fn is_wholly_indexed(&self) -> bool {
        self.status.is_readable() && self.problem.is_none()
    }

    pub fn estimated_tokens(&self) -> usize {
        sliver_model::estimated_tokens(self.bytes as usize)
    }
}

#[derive(Clone, Default)]
pub struct Catalog {
    ids: BTreeMap<RelPath, FileId>,
    /// By id. A file that was removed leaves a gap.
    files: Vec<Option<File>>,
    aliases: Aliases,
}

impl Catalog {
    pub(crate) fn new(files: Vec<File>) -> Self {
        let ids = files.iter().map(|file| (file.path.clone(), file.id));
        let mut catalog = Self {
            ids: ids.collect(),
            ..Self::default()
        };
        for file in files {
            catalog.place(file);
        }
        catalog
    }

    pub(crate) fn insert(&mut self, file: File) {
        self.ids.insert(file.path.clone(), file.id);
        self.place(file);
    }

    fn place(&mut self, file: File) {
        self.aliases.add(&file);
        let index = file.id.index();
        if index >= self.files.len() {
            self.files.resize(index + 1, None);
        }
        self.files[index] = Some(file);
    }

    /// The id for a file that is new. Files are numbered from 1.
    pub(crate) fn next_id(&self) -> FileId {
        FileId(self.id_limit().max(1) as u32)
    }

    pub(crate) fn remove(&mut self, id: FileId) {
        if let Some(file) = self.files.get_mut(id.index()).and_then(Option::take) {
            self.aliases.remove(&file);
            self.ids.remove(&file.path);
        }
    }

    /// One more than the highest id.
    pub fn id_limit(&self) -> usize {
        self.files.len()
    }

    pub fn get(&self, id: FileId) -> Option<&File> {
        self.files.get(id.index())?.as_ref()
    }

    pub fn by_path(&self, path: &str) -> Option<&File> {
        self.get(*self.ids.get(path)?)
    }

    /// The path that the index has for what a person or an import calls `path`.
    pub fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.aliases
            .real_path(path, |path| self.under(path).next().is_some())
    }

    /// A file whose text may be shown.
    pub fn readable(&self, path: &str) -> Option<&File> {
        self.by_path(path).filter(|file| file.status.is_readable())
    }

    /// Whether `path` is a folder with a readable file somewhere below it.
    pub fn has_folder(&self, path: &str) -> bool {
        self.under(path)
            .any(|file| file.status.is_readable() && file.path.as_str() != path)
    }

    /// The file at `path`, or the files under it, sorted. Skipped files are included.
    pub fn under<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        let prefix = paths::child(path, "");
        let inside = self
            .ids
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let inside = inside
            .take_while(move |(path, _)| path.starts_with(&prefix))
            .filter_map(|(_, &id)| self.get(id));
        self.by_path(path).into_iter().chain(inside)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.files.iter().flatten()
    }
}
