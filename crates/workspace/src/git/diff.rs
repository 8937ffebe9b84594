//! The files that differ between two revisions, with their texts, in nested repositories too.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Error, RelPath, Result, paths};

use super::{
    Divergence, Range, TIME_LIMIT,
    blobs::{self, Blob},
    command::Git,
    filters::Filters,
    listing::{Listing, Side, Sides},
    range::{find_commit, why_no_repository},
};
use crate::{Workspace, is_secret};

/// Each file is parsed twice, so a larger diff would keep the agent waiting.
const MAX_FILES: usize = 2000;

/// It holds nothing of a file that a rule leaves out of the index, or that is named like a secret.
pub struct Diff {
    pub range: Range,
    pub files: Vec<FileDiff>,
    pub gaps: Vec<Gap>,
    pub divergence: Option<Divergence>,
    /// Whether some of the repository's files are not on disk.
    pub is_sparse: bool,
}

pub struct FileDiff {
    pub path: RelPath,
    pub before: Content,
    pub after: Content,
}

pub enum Content {
    Absent,
    Stored(String),
    /// That of the working tree, which may have no such file.
    Working,
}

/// A file or a nested repository that may differ, and cannot be compared.
#[derive(Clone)]
pub struct Gap {
    pub path: String,
    pub obstacle: Obstacle,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// Git stores it in the form that the filter of this name gives.
    Filter(String),
    /// This is a partial clone, which has not fetched that version.
    NotFetched,
    /// It is a submodule that is not checked out, or lacks one of the two commits.
    SubmoduleNotFetched,
    /// It is a submodule that was added or removed.
    WholeSubmodule,
    /// It is a nested repository, of which git says this.
    Refused(String),
    TooLarge,
    /// It is binary, minified or unreadable.
    NotSource,
}

impl Diff {
    /// It needs no index, so that other calls can go on while git works.
    pub fn read(root: &Path, range: Range) -> Result<Self> {
        let git = Git::new(root, TIME_LIMIT);
        let commits = range.resolve(&git)?;
        let mut workspace = Workspace::empty(root);
        workspace.reload()?;
        let sparse = git.line(&["config", "--type=bool", "core.sparseCheckout"])?;
        let mut reader = Reader {
            workspace,
            diff: Self {
                range,
                files: Vec::new(),
                gaps: Vec::new(),
                divergence: commits.divergence,
                is_sparse: sparse.as_deref() == Some("true"),
            },
        };
        let outcome =
            reader.add_repository(git.clone(), "", &commits.base, commits.head.as_deref());
        match outcome {
            Ok(()) => Ok(reader.diff),
            Err(Error::Failed(why)) if is_partial_clone(&git) => Err(Error::Failed(format!(
                "{why}; this is a partial clone, and `git diff` on these revisions fetches what it lacks"
            ))),
            Err(error) => Err(error),
        }
    }
}

/// It only adds to the words of another failure.
fn is_partial_clone(git: &Git) -> bool {
    let pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$";
    matches!(git.line(&["config", "--get-regexp", pattern]), Ok(Some(_)))
}

struct Reader {
    workspace: Workspace,
    diff: Diff,
}

impl Reader {
    /// `folder` is the repository's path from the root.
    fn add_repository(
        &mut self,
        mut git: Git,
        folder: &str,
        base: &str,
        head: Option<&str>,
    ) -> Result<()> {
        let filters = Filters::disable(&mut git)?;
        let mut listing = match head {
            Some(head) => Listing::between(&git, base, head)?,
            None => Listing::since(&git, base)?,
        };
        listing
            .files
            .retain(|path, _| self.may_show(&paths::child(folder, path)));
        let count = self.diff.files.len() + listing.files.len();
        if count > MAX_FILES {
            return Err(Error::Usage(format!(
                "the diff has {count} files, over the limit of {MAX_FILES}; choose a nearer base"
            )));
        }
        self.add_files(&git, folder, &listing, &filters)?;
        for (path, sides) in &listing.nested {
            let inner_folder = paths::child(folder, path);
            if sides.before != sides.after && self.may_show(&paths::child(&inner_folder, "file")) {
                self.add_nested(git.inside(path), &inner_folder, sides)?;
            }
        }
        Ok(())
    }

    /// History must not show what the index would refuse to.
    fn may_show(&self, path: &str) -> bool {
        !is_secret(path) && self.workspace.why_left_out(path).is_none()
    }

    fn add_files(
        &mut self,
        git: &Git,
        folder: &str,
        listing: &Listing,
        filters: &Filters,
    ) -> Result<()> {
        let paths: Vec<_> = listing.files.keys().map(String::as_str).collect();
        let mut filtered = filters.of(git, &paths)?;
        let mut ids = FxHashSet::default();
        for sides in listing.files.values() {
            for side in [&sides.before, &sides.after] {
                if let Side::Object(id) = side {
                    ids.insert(id.as_str());
                }
            }
        }
        let blobs = blobs::read(git, &ids, self.workspace.config.max_file_bytes as usize)?;
        for (inner_path, sides) in &listing.files {
            let Some(path) = RelPath::new(&paths::child(folder, inner_path)) else {
                continue;
            };
            let filter = filtered.remove(inner_path);
            let read = |side| content(side, filter.as_deref(), &blobs);
            match (read(&sides.before), read(&sides.after)) {
                (Ok(before), Ok(after)) => self.diff.files.push(FileDiff {
                    path,
                    before,
                    after,
                }),
                (Err(obstacle), _) | (_, Err(obstacle)) => self.add_gap(&path, obstacle),
            }
        }
        Ok(())
    }

    fn add_nested(&mut self, git: Git, folder: &str, sides: &Sides) -> Result<()> {
        let (base, head) = match (&sides.before, &sides.after) {
            (Side::Object(base), Side::Object(head)) => (base.as_str(), Some(head.as_str())),
            (Side::Object(base), Side::Working) => (base.as_str(), None),
            // The outer repository has no record of it, so its own last commit is the base.
            (Side::Absent, Side::Working) => ("HEAD", None),
            _ => {
                self.add_gap(folder, Obstacle::WholeSubmodule);
                return Ok(());
            }
        };
        match obstacle_in_nested(&git, base, head)? {
            Some(obstacle) => self.add_gap(folder, obstacle),
            None => self.add_repository(git, folder, base, head)?,
        }
        Ok(())
    }

    fn add_gap(&mut self, path: &str, obstacle: Obstacle) {
        self.diff.gaps.push(Gap {
            path: path.to_owned(),
            obstacle,
        });
    }
}

fn obstacle_in_nested(git: &Git, base: &str, head: Option<&str>) -> Result<Option<Obstacle>> {
    if !git.folder().join(".git").exists() {
        return Ok(Some(Obstacle::SubmoduleNotFetched));
    }
    for commit in [Some(base), head].into_iter().flatten() {
        if find_commit(git, commit)?.is_none() {
            return Ok(Some(match why_no_repository(git)? {
                Some(why) => Obstacle::Refused(why),
                None if commit == "HEAD" => Obstacle::Refused("it has no commit yet".to_owned()),
                None => Obstacle::SubmoduleNotFetched,
            }));
        }
    }
    Ok(None)
}

fn content(
    side: &Side,
    filter: Option<&str>,
    blobs: &FxHashMap<String, Blob>,
) -> Result<Content, Obstacle> {
    let id = match side {
        Side::Absent => return Ok(Content::Absent),
        Side::Working => return Ok(Content::Working),
        Side::Object(id) => id,
    };
    if let Some(filter) = filter {
        return Err(Obstacle::Filter(filter.to_owned()));
    }
    match blobs.get(id) {
        Some(Blob::Text(text)) => Ok(Content::Stored(text.clone())),
        Some(Blob::TooLarge) => Err(Obstacle::TooLarge),
        Some(Blob::Missing) | None => Err(Obstacle::NotFetched),
    }
}
