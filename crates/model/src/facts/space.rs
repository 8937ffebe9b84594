//! The namespaces that a name can be looked up in.

use serde::{Deserialize, Serialize};

/// A set of namespaces. One name can mean a value, a type, a method and a macro at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Space(u16);

impl Space {
    pub const VALUE: Self = Self(1);
    pub const TYPE: Self = Self(2);
    /// For languages in which a field and a method may share a name.
    pub const METHOD: Self = Self(4);
    pub const MACRO: Self = Self(8);
    /// A property that is declared away from its type. Its value is the function that reads it.
    pub const EXTENSION_PROPERTY: Self = Self(32);
    /// A field that is also a parameter of its constructor, and so is named by an argument's label.
    pub const LABEL: Self = Self(128);
    /// A function of a type that takes no receiver, where only a path can reach one.
    pub const ASSOCIATED: Self = Self(16);
    pub const ANY: Self = Self(31);
    /// Only for asking: the member may be an [`Extension`](crate::Extension).
    pub const OR_EXTENSION: Self = Self(64);
    /// The bits above these hold a count of type parameters.
    const KINDS: u16 = 255;

    /// For languages in which `Task` and `Task<T>` are two types. Spaces of different arities do
    /// not meet, unless one is [`Self::ANY`].
    pub const fn with_arity(self, type_params: usize) -> Self {
        Self(self.0 & Self::KINDS | (type_params as u16) << 8)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        let is_same_arity = self.0 ^ other.0 <= Self::KINDS;
        self.0 & other.0 & Self::KINDS != 0
            && (is_same_arity || self == Self::ANY || other == Self::ANY)
    }
}
