//! Lists the paths that differ in one repository, and the repositories inside it.
//!
//! `git diff` would write git's index, so the working tree is compared in two steps that do not:
//! the commit with the index, and the index with the files.

use std::collections::BTreeMap;

use sliver_model::Result;

use super::command::Git;

const SUBMODULE_MODE: &str = "160000";
/// How the modes of regular files start. Links are never indexed.
const FILE_MODE: &str = "100";
const RAW_DIFF: [&str; 5] = [
    "--raw",
    "-z",
    "--no-renames",
    "--relative",
    "--ignore-submodules=dirty",
];

#[derive(Default)]
pub(super) struct Listing {
    pub files: BTreeMap<String, Sides>,
    /// Submodules and nested clones, with the commits that are recorded for them.
    pub nested: BTreeMap<String, Sides>,
}

#[derive(Default)]
pub(super) struct Sides {
    pub before: Side,
    pub after: Side,
}

#[derive(Default, Clone, PartialEq)]
pub(super) enum Side {
    #[default]
    Absent,
    /// The id of a blob, or of a nested repository's commit.
    Object(String),
    /// Whatever is on disk, if anything is.
    Working,
}

impl Listing {
    /// `base` and `head` are the ids of commits.
    pub fn between(git: &Git, base: &str, head: &str) -> Result<Self> {
        let mut listing = Self::default();
        let diff = [&["diff-tree", "-r"], &RAW_DIFF[..], &[base, head, "--"]].concat();
        listing.add_raw_diff(&git.fields(&diff, "")?);
        Ok(listing)
    }

    pub fn since(git: &Git, base: &str) -> Result<Self> {
        let mut listing = Self::default();
        let staged = [&["diff-index", "--cached"], &RAW_DIFF[..], &[base, "--"]].concat();
        listing.add_raw_diff(&git.fields(&staged, "")?);
        for (path, sides) in &mut listing.files {
            // A sparse checkout keeps some files in the index alone.
            if git.folder().join(path).exists() {
                sides.after = Side::Working;
            }
        }
        listing.add_modified(git)?;
        listing.add_untracked(git)?;
        listing.add_submodules(git, base)?;
        Ok(listing)
    }

    /// Each entry is `:old_mode new_mode old_id new_id status`, and then its path.
    fn add_raw_diff(&mut self, fields: &[String]) {
        for entry in fields.chunks(2) {
            let [header, path] = entry else { continue };
            let parts: Vec<_> = header.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, _] = parts[..] else {
                continue;
            };
            if let Some(sides) = self.entry(old_mode, path) {
                sides.before = Side::Object(old_id.to_owned());
            }
            if let Some(sides) = self.entry(new_mode, path) {
                sides.after = Side::Object(new_id.to_owned());
            }
        }
    }

    fn entry(&mut self, mode: &str, path: &str) -> Option<&mut Sides> {
        if mode == SUBMODULE_MODE {
            Some(self.nested.entry(path.to_owned()).or_default())
        } else if mode.starts_with(FILE_MODE) {
            Some(self.files.entry(path.to_owned()).or_default())
        } else {
            None
        }
    }

    /// Each entry is `tag mode id stage`, a tab and its path. Those of modified files are tagged `C`.
    fn add_modified(&mut self, git: &Git) -> Result<()> {
        for entry in git.fields(&["ls-files", "-z", "-t", "--modified", "--stage"], "")? {
            if let Some((header, path)) = entry.split_once('\t')
                && let ["C", mode, id, _] = header.split(' ').collect::<Vec<_>>()[..]
                && mode.starts_with(FILE_MODE)
            {
                // What is not staged is the same in the index as in the commit.
                let unstaged = || Sides {
                    before: Side::Object(id.to_owned()),
                    after: Side::Working,
                };
                let sides = self.files.entry(path.to_owned()).or_insert_with(unstaged);
                sides.after = Side::Working;
            }
        }
        Ok(())
    }

    /// A nested clone is listed as its folder, with a slash at the end.
    fn add_untracked(&mut self, git: &Git) -> Result<()> {
        for path in git.fields(&["ls-files", "-z", "--others", "--exclude-standard"], "")? {
            let sides = match path.strip_suffix('/') {
                Some(folder) => self.nested.entry(folder.to_owned()).or_default(),
                None => self.files.entry(path).or_default(),
            };
            sides.after = Side::Working;
        }
        Ok(())
    }

    /// Any of them may have edits of its own. Each entry is `mode type id`, a tab and its path.
    fn add_submodules(&mut self, git: &Git, base: &str) -> Result<()> {
        for entry in git.fields(&["ls-tree", "-r", "-d", "-z", base], "")? {
            if let Some((header, path)) = entry.split_once('\t')
                && let [SUBMODULE_MODE, _, id] = header.split(' ').collect::<Vec<_>>()[..]
            {
                let commit = Side::Object(id.to_owned());
                self.nested.entry(path.to_owned()).or_insert(Sides {
                    before: commit.clone(),
                    after: commit,
                });
            }
        }
        for (path, sides) in &mut self.nested {
            if git.folder().join(path).join(".git").exists() {
                sides.after = Side::Working;
            }
        }
        Ok(())
    }
}
