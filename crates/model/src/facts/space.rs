//! The namespaces that a name can be looked up in.

use serde::{Deserialize, Serialize};

/// A set of namespaces. One name can mean a value, a type, a method and a macro at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Space(u8);

impl Space {
    pub const VALUE: Self = Self(1);
    pub const TYPE: Self = Self(2);
    /// For languages in which a field and a method may share a name.
    pub const METHOD: Self = Self(4);
    pub const MACRO: Self = Self(8);
    /// A function of a type that takes no receiver, where only a path can reach one.
    pub const ASSOCIATED: Self = Self(16);
    pub const ANY: Self = Self(31);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
