//! The tests of a name-level language, by the names that are usual everywhere.

use sliver_model::paths;

use super::NameLevel;
use crate::{Liveness, Loading, conventions::Conventions, roles::TestNaming};

impl Liveness for NameLevel {}

impl Loading for NameLevel {}

impl Conventions for NameLevel {
    /// A tags query recognises few frameworks, so an underscore in the name has to be enough.
    fn test_naming(&self, path: &str) -> TestNaming {
        let stem = paths::stem(path);
        if stem.ends_with("_test") || stem.ends_with("_unittest") {
            return TestNaming::Certain;
        }
        TestNaming::by_affix(path)
    }

    fn is_typed(&self) -> bool {
        false
    }
}
