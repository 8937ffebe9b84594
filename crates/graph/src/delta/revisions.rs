//! Parses the files that differ, on both sides of a diff.

use rayon::prelude::*;
use sliver_model::{IndexStatus, RelPath, Result};
use sliver_workspace::{
    Config,
    git::{Content, Diff, Gap, Obstacle},
    in_parallel,
};

use super::{moves, version::FileVersion};
use crate::{Graph, read_indexed};

/// A file before and after. The two have different paths if it has moved.
pub(super) struct Revision {
    pub before: Option<FileVersion>,
    pub after: Option<FileVersion>,
    /// Whether the working tree, and so the index, is as `after` says.
    pub is_in_tree: bool,
}

pub(super) struct Revisions {
    pub files: Vec<Revision>,
    pub gaps: Vec<Gap>,
}

struct Texts<'d> {
    path: &'d RelPath,
    before: Option<String>,
    after: Option<String>,
    is_in_tree: bool,
}

impl Revision {
    /// The version that says where the file is, or last was.
    pub fn latest(&self) -> &FileVersion {
        let latest = self.after.as_ref().or(self.before.as_ref());
        latest.expect("a revision has at least one side")
    }

    /// The line of a syntax error that it did not have before.
    pub fn new_syntax_error(&self) -> Option<u32> {
        if self
            .before
            .as_ref()
            .is_some_and(|old| old.facts.problem.is_some())
        {
            return None;
        }
        self.after.as_ref()?.facts.syntax_error_line()
    }
}

impl Revisions {
    /// A secret is not even named.
    fn skip(&mut self, path: &RelPath, status: IndexStatus) {
        let obstacle = match status {
            IndexStatus::Secret => return,
            IndexStatus::Oversized => Obstacle::TooLarge,
            _ => Obstacle::NotSource,
        };
        self.gaps.push(Gap {
            path: path.to_string(),
            obstacle,
        });
    }
}

impl Graph<'_> {
    pub(super) fn revisions(&self, diff: &Diff) -> Result<Revisions> {
        let mut revisions = Revisions {
            files: Vec::new(),
            gaps: diff.gaps.clone(),
        };
        let mut texts = Vec::new();
        for file in &diff.files {
            let indexed = self.catalog().by_path(&file.path);
            if let Some(skipped) = indexed.filter(|indexed| !indexed.status.is_readable()) {
                revisions.skip(&file.path, skipped.status);
                continue;
            }
            let before = self.text_of(&file.path, &file.before)?;
            let after = self.text_of(&file.path, &file.after)?;
            if before != after {
                let hash_after = after.as_ref().map(sliver_model::hash);
                texts.push(Texts {
                    path: &file.path,
                    is_in_tree: hash_after == indexed.map(|indexed| indexed.hash),
                    before,
                    after,
                });
            }
        }
        let config = &self.workspace.config;
        let parsed: Vec<_> = in_parallel(|| {
            let texts = texts.into_par_iter();
            texts
                .map(|texts| (texts.path, parse(texts, config)))
                .collect()
        });
        for (path, outcome) in parsed {
            match outcome {
                Ok(revision) => revisions.files.push(revision),
                Err(status) => revisions.skip(path, status),
            }
        }
        revisions.files = moves::join_moved_files(revisions.files);
        Ok(revisions)
    }

    fn text_of(&self, path: &RelPath, content: &Content) -> Result<Option<String>> {
        match (content, self.catalog().by_path(path)) {
            (Content::Stored(text), _) => {
                Ok(Some(sliver_languages::shown_text(path, text.clone())))
            }
            (Content::Working, Some(file)) => read_indexed(self.workspace, file).map(Some),
            (Content::Working, None) | (Content::Absent, _) => Ok(None),
        }
    }
}

fn parse(texts: Texts, config: &Config) -> Result<Revision, IndexStatus> {
    let version = |text| FileVersion::parse(texts.path, text, config);
    Ok(Revision {
        before: texts.before.map(version).transpose()?,
        after: texts.after.map(version).transpose()?,
        is_in_tree: texts.is_in_tree,
    })
}
