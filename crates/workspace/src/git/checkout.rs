//! What git knows of one repository that bears on which of its files are indexed: the settings of
//! its ignore rules, and the files that it tracks in spite of them.

use std::path::{Path, PathBuf};

use sliver_model::Result;

use super::{Answer, Git, TIME_LIMIT, command::split_fields};

#[derive(Default)]
pub struct IgnoreSettings {
    /// `core.excludesFile`
    pub user_file: Option<PathBuf>,
    /// `core.ignoreCase`, which git sets on macOS and Windows.
    pub ignores_case: bool,
}

/// The paths in git's index, from the folder in which it was asked.
#[derive(Default)]
pub struct Tracked(Vec<String>);

impl IgnoreSettings {
    /// git itself is asked, since its settings may come from several files that include others.
    pub fn read(top: &Path) -> Result<Self> {
        let names = r"^core\.(excludesfile|ignorecase)$";
        let args = ["config", "--null", "--type=path", "--get-regexp", names];
        let mut settings = Self::default();
        // It refuses when neither is set.
        let Answer::Output(output) = Git::new(top, TIME_LIMIT).ask(&args, "")? else {
            return Ok(settings);
        };
        for field in split_fields(&output) {
            match field.split_once('\n') {
                Some(("core.excludesfile", path)) => settings.user_file = Some(top.join(path)),
                Some(("core.ignorecase", value)) => {
                    let value = value.to_lowercase();
                    settings.ignores_case = ["true", "yes", "on", "1"].contains(&value.as_str());
                }
                _ => {}
            }
        }
        Ok(settings)
    }
}

impl Tracked {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paths = Git::new(folder, TIME_LIMIT).fields(&["ls-files", "-z", "--cached"], "")?;
        paths.sort();
        Ok(Self(paths))
    }

    /// Whether it is a tracked file or submodule, or a folder that holds one.
    pub fn has(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let next = self.0.get(self.0.partition_point(|known| *known < prefix));
        self.has_file(path) || next.is_some_and(|known| known.starts_with(&prefix))
    }

    /// The paths that only one of the two has.
    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        let lost = self.0.iter().filter(|path| !other.has_file(path));
        lost.chain(other.0.iter().filter(|path| !self.has_file(path)))
    }

    fn has_file(&self, path: &str) -> bool {
        self.0
            .binary_search_by(|known| known.as_str().cmp(path))
            .is_ok()
    }
}

#[test]
fn a_folder_is_tracked_through_a_file_in_it() {
    let tracked = Tracked(["a-b", "a/b/c", "ab"].map(str::to_owned).to_vec());
    assert!(tracked.has("a") && tracked.has("a/b") && tracked.has("a/b/c"));
    assert!(!tracked.has("a/b/c/d") && !tracked.has("b") && !tracked.has("a/"));
}
