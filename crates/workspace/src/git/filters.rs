//! Clean filters, such as those of git-crypt and Git LFS. They are programs that a repository's
//! settings name, so git is kept from running them.

use rustc_hash::FxHashMap;
use sliver_model::{Error, Result};

use super::command::{Answer, Git, split_fields};

/// The names of the filters that are set up in one repository.
pub(super) struct Filters(Vec<String>);

impl Filters {
    /// Finds them, and turns them off for the later commands of `git`.
    pub fn disable(git: &mut Git) -> Result<Self> {
        let query = ["config", "-z", "--name-only", "--get-regexp"];
        let pattern = r"^filter\..*\.(clean|process)$";
        // It refuses when nothing matches.
        let Answer::Output(settings) = git.ask(&[&query[..], &[pattern]].concat(), "")? else {
            return Ok(Self(Vec::new()));
        };
        let mut names = Vec::new();
        for setting in split_fields(&settings) {
            let Some((section, _)) = setting.rsplit_once('.') else {
                continue;
            };
            if section.contains('=') {
                return Err(Error::Failed(format!(
                    "git's {section:?} cannot be turned off, as its name has an equals sign"
                )));
            }
            git.set(&format!("{section}.clean"), "");
            git.set(&format!("{section}.process"), "");
            git.set(&format!("{section}.required"), "false");
            names.extend(section.strip_prefix("filter.").map(str::to_owned));
        }
        Ok(Self(names))
    }

    /// The filter of each path that has one. Git stores such a file in another form than it has on
    /// disk.
    pub fn of(&self, git: &Git, paths: &[&str]) -> Result<FxHashMap<String, String>> {
        let mut by_path = FxHashMap::default();
        if self.0.is_empty() || paths.is_empty() {
            return Ok(by_path);
        }
        let query = ["check-attr", "-z", "--stdin", "filter"];
        let fields = git.fields(&query, &(paths.join("\0") + "\0"))?;
        for answer in fields.chunks(3) {
            if let [path, _, filter] = answer
                && self.0.contains(filter)
            {
                by_path.insert(path.clone(), filter.clone());
            }
        }
        Ok(by_path)
    }
}
