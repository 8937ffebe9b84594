//! The path of a file in the index.

use std::{borrow::Borrow, fmt, ops::Deref, sync::Arc};

use crate::paths;

/// Relative to the root, with forward slashes, and with no `.` or `..`. It is cheap to clone, and
/// the functions of [`paths`] apply to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct RelPath(Arc<str>);

impl RelPath {
    /// Gives `None` if the path leaves the root. The root itself is the empty path.
    pub fn new(path: &str) -> Option<Self> {
        let is_normal = path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        if is_normal {
            return Some(Self(path.into()));
        }
        paths::join("", path).map(|normal| Self(normal.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for RelPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for RelPath {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for RelPath {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[test]
fn a_path_is_normalised_and_never_leaves_the_root() {
    assert_eq!(RelPath::new("./a//b/../c.ts").unwrap().as_str(), "a/c.ts");
    assert_eq!(RelPath::new("a/../../c.ts"), None);
}
