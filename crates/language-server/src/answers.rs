//! The answers that servers have given, each for as long as the files behind it stay the same.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use rustc_hash::FxHashMap;
use sliver_graph::{Destination, Graph, WordAt};
use sliver_model::{FileId, RelPath, Result};

/// Answers about old versions of files pile up, so at this many all are forgotten.
const MAX_ANSWERS: usize = 50_000;

#[derive(Default)]
pub(crate) struct Answers(FxHashMap<WordAt, Answer>);

struct Answer {
    destinations: Vec<Destination>,
    versions: Vec<Version>,
}

enum Version {
    Indexed {
        id: FileId,
        path: RelPath,
        hash: i64,
    },
    Library {
        path: PathBuf,
        modified: Option<SystemTime>,
    },
}

impl Answers {
    pub fn get(&self, graph: &Graph, word: WordAt) -> Option<&[Destination]> {
        let answer = self.0.get(&word)?;
        let is_current = answer.versions.iter().all(|it| it.is_current(graph));
        is_current.then_some(&answer.destinations)
    }

    /// An answer that settles nothing is not kept, since the server may yet come to know better.
    pub fn keep(&mut self, graph: &Graph, word: WordAt, found: &[Destination]) -> Result<()> {
        self.0.remove(&word);
        if found.iter().all(|it| *it == Destination::Unclear) {
            return Ok(());
        }
        // The type of a receiver is often written in a third file, which the site's file uses.
        let mut files = graph.files_used_by(word.file)?;
        files.push(word.file);
        let mut versions = Vec::new();
        for destination in found {
            match destination {
                Destination::Word(defined) => files.push(defined.file),
                Destination::Library(path) => versions.push(Version::Library {
                    path: path.clone(),
                    modified: modified(path),
                }),
                Destination::Unclear => {}
            }
        }
        for id in files {
            let file = graph.file(id)?;
            versions.push(Version::Indexed {
                id,
                path: file.path.clone(),
                hash: file.hash,
            });
        }
        if self.0.len() >= MAX_ANSWERS {
            self.0.clear();
        }
        let answer = Answer {
            destinations: found.to_vec(),
            versions,
        };
        self.0.insert(word, answer);
        Ok(())
    }
}

impl Version {
    fn is_current(&self, graph: &Graph) -> bool {
        match self {
            Self::Indexed { id, path, hash } => {
                let file = graph.catalog().get(*id);
                file.is_some_and(|file| file.hash == *hash && file.path == *path)
            }
            Self::Library {
                path,
                modified: then,
            } => modified(path) == *then,
        }
    }
}

/// `None` if the file is gone.
fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}
