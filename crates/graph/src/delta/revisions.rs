//! Reads and parses the files that differ, on both sides of a diff.

use rayon::prelude::*;
use sliver_model::{Error, RelPath, Result};
use sliver_workspace::{decode, git, in_parallel, is_secret};

use super::version::{Version, versions};
use crate::{Graph, read_indexed};

/// Each file is parsed twice, so a larger diff would keep the agent waiting.
const MAX_FILES: usize = 2000;

pub(super) struct Revisions {
    pub before: Vec<Version>,
    pub after: Vec<Version>,
}

impl Graph<'_> {
    pub(super) fn revisions(&self, base: &str, head: Option<&str>) -> Result<Revisions> {
        let root = self.workspace.root();
        let base = git::commit(root, base)?;
        let head = head.map(|head| git::commit(root, head)).transpose()?;
        let mut paths = git::changed_paths(root, &base, head.as_deref())?;
        paths.retain(|path| self.may_compare(path));
        if paths.len() > MAX_FILES {
            return Err(Error::Usage(format!(
                "the diff has {} files, over the limit of {MAX_FILES}; choose a nearer base",
                paths.len()
            )));
        }
        let before = self.committed_texts(&base, &paths)?;
        let after = match head {
            Some(head) => self.committed_texts(&head, &paths)?,
            None => self.working_texts(&paths)?,
        };
        Ok(Revisions {
            before: self.parse(&paths, before),
            after: self.parse(&paths, after),
        })
    }

    /// History must not show what the index would refuse to.
    fn may_compare(&self, path: &str) -> bool {
        // Paths are given to git one to a line.
        if path.contains('\n') {
            return false;
        }
        match self.catalog().by_path(path) {
            Some(file) => file.status.is_readable(),
            None => !is_secret(path) && self.workspace.why_left_out(path).is_none(),
        }
    }

    fn committed_texts(&self, commit: &str, paths: &[String]) -> Result<Vec<Option<String>>> {
        let contents = git::contents(self.workspace.root(), commit, paths)?;
        let mut texts = Vec::new();
        for (path, bytes) in paths.iter().zip(contents) {
            texts.push(bytes.map(|bytes| sliver_languages::shown_text(path, decode(&bytes))));
        }
        Ok(texts)
    }

    fn working_texts(&self, paths: &[String]) -> Result<Vec<Option<String>>> {
        let mut texts = Vec::new();
        for path in paths {
            texts.push(match self.catalog().by_path(path) {
                Some(file) => Some(read_indexed(self.workspace, file)?),
                None => None,
            });
        }
        Ok(texts)
    }

    fn parse(&self, paths: &[String], texts: Vec<Option<String>>) -> Vec<Version> {
        let config = &self.workspace.config;
        let max_bytes = config.max_file_bytes as usize;
        let mut files = Vec::new();
        for (path, text) in paths.iter().zip(texts) {
            if let (Some(path), Some(text)) = (RelPath::new(path), text)
                && text.len() <= max_bytes
            {
                files.push((path, text));
            }
        }
        in_parallel(|| {
            files
                .into_par_iter()
                .flat_map_iter(|(path, text)| versions(&path, text, config))
                .collect()
        })
    }
}
