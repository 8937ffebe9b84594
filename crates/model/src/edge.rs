//! Edges: the sites that were resolved to a symbol.

use crate::{FileId, SymbolId};

crate::labelled! {
    EdgeKind {
        Calls = "calls",
        References = "references",
        /// From a file to a file that it imports.
        Imports = "imports",
        Extends = "extends",
        Implements = "implements",
        Overrides = "overrides",
        Documents = "documents",
        /// From an import or a re-export to a symbol that it names. The export leaves these out.
        ImportsName = "imports name",
    }
}

crate::labelled! {
    /// How an edge was found. Its label is a floor on the precision of such edges against a compiler.
    Confidence {
        /// A name in a document that only one symbol has. Matched when asked, never stored.
        Named = "0.5",
        /// By the rule of a framework, and not by a name that is written at the site.
        Rule = "0.7",
        Inferred = "0.7",
        /// Through scopes, imports and written types.
        Written = "0.9",
        Compiler = "0.95",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub from: SymbolId,
    /// The file that holds the site. It differs from that of `from` only for an `impl` written away from its type.
    pub file: FileId,
    pub line: u32,
    pub to: SymbolId,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    pub dispatch: Dispatch,
}

/// Which overrides of its target an edge may reach at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dispatch {
    /// Any of them.
    Any,
    /// Those that an instance of this class, or of a subclass of it, can have.
    Receiver(SymbolId),
    /// None, as with a call through `super`.
    Direct,
}

impl Confidence {
    pub fn as_number(self) -> f64 {
        match self {
            Self::Named => 0.5,
            Self::Rule | Self::Inferred => 0.7,
            Self::Written => 0.9,
            Self::Compiler => 0.95,
        }
    }
}
