//! Whether a file's path stands in a string or a setting, from where a tool may load it whole.

use rustc_hash::FxHashSet;
use sliver_model::{FileId, IndexStatus, Result, paths, pattern};
use sliver_store::File;

use crate::{Graph, read_indexed};

/// Stands for every file of a folder, as in a glob or in `./locales/${name}`.
const ANY_FILE: &str = "*";

/// Reads only the files that mention a word of a path, and each of them once.
pub(super) struct WrittenPaths<'g> {
    graph: &'g Graph<'g>,
    searched_words: FxHashSet<String>,
    read_files: FxHashSet<FileId>,
    /// Each `folder/stem` that was found.
    endings: FxHashSet<String>,
}

impl<'g> WrittenPaths<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self {
            graph,
            searched_words: FxHashSet::default(),
            read_files: FxHashSet::default(),
            endings: FxHashSet::default(),
        }
    }

    pub fn has(&mut self, file: &File) -> Result<bool> {
        let module = paths::module_path(&file.path);
        let (folder, stem) = (paths::file_name(paths::parent(module)), paths::stem(module));
        self.search(folder)?;
        self.search(stem)?;
        let mut endings = [stem, ANY_FILE].into_iter();
        Ok(endings.any(|end| self.endings.contains(&format!("{folder}/{end}"))))
    }

    fn search(&mut self, name: &str) -> Result<()> {
        let word = name.rsplit('-').next().unwrap_or(name);
        if word.is_empty() || !self.searched_words.insert(word.to_owned()) {
            return Ok(());
        }
        for mentions in self.graph.store.mentions(word)? {
            let file = self.graph.file(mentions.file)?;
            if file.status == IndexStatus::Full
                && !sliver_languages::is_document(&file.path)
                && self.read_files.insert(file.id)
            {
                self.read(file)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, file: &File) -> Result<()> {
        let text = read_indexed(self.graph.workspace, file)?;
        let own_folder = paths::file_name(paths::parent(&file.path));
        let quoted_path = pattern!(r#"["'`](\./)?([\w@~./-]*[\w/])(["'`?:]|\*|\$?\{)"#);
        for found in quoted_path.captures_iter(&text) {
            let mut parts = Vec::new();
            if found.get(1).is_some() {
                parts.push(own_folder);
            }
            parts.extend(found[2].split(['/', '.']).filter(|part| !part.is_empty()));
            // The globs of settings choose what to compile or to check, and load nothing.
            if found[3].ends_with(['*', '{']) && !file.language.is_prose() {
                parts.push(ANY_FILE);
            }
            self.endings
                .extend(parts.windows(2).map(|pair| pair.join("/")));
        }
        Ok(())
    }
}
