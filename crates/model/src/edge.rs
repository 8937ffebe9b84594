use crate::{Name, SymbolId};

crate::labelled! {
    EdgeKind {
        Calls = "calls",
        References = "references",
        Imports = "imports",
        Extends = "extends",
        Implements = "implements",
        Overrides = "overrides",
        Documents = "documents",
    }
}

crate::labelled! {
    /// How an edge was found. Its label is a floor on the precision of such edges against a compiler.
    Confidence {
        /// A name in a document that only one symbol has. Matched when asked, never stored.
        Named = "0.5",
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
    pub file: crate::FileId,
    pub line: u32,
    pub to: SymbolId,
    pub kind: EdgeKind,
    pub confidence: Confidence,
}

crate::labelled! {
    LooseKind {
        /// `x.name()` where the type of `x` is not known.
        Method = "method",
        /// `name()` with no definition in scope, or imported from a module that lacks it.
        Bare = "bare",
        /// A code span in a document.
        Mention = "mention",
        /// A call into a dependency or the standard library, named with its module.
        External = "external",
    }
}

/// A site that is stored by name, because any edge from it would be a guess or would leave the repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loose {
    pub from: SymbolId,
    pub line: u32,
    pub kind: LooseKind,
    pub name: Name,
}

impl Loose {
    /// The name of an external call. `fs.promises.open` becomes `open fs.promises`, so that it is found by its last part.
    pub fn external_name(path: &str) -> Name {
        let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
        [name, " ", module].into_iter().collect()
    }

    /// The name that is called, and for an external call its module.
    pub fn split_name(&self) -> (&str, &str) {
        self.name.split_once(' ').unwrap_or((&self.name, ""))
    }
}

/// Something that resolving a file looked at, whether or not it was there. When it changes, that file is resolved
/// again. `names` is a one-word Bloom filter of the names looked up under `key`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Read {
    pub key: i64,
    pub names: i64,
}

/// Everything that resolving one file gives, sorted.
#[derive(Debug, Default, Hash)]
pub struct Resolution {
    pub edges: Vec<Edge>,
    pub loose: Vec<Loose>,
    pub reads: Vec<Read>,
}

impl Resolution {
    /// Sorts everything, and keeps one edge per site: the surest.
    pub fn tidy(&mut self) {
        self.edges.sort_unstable_by_key(|edge| {
            (
                edge.from,
                edge.line,
                edge.to,
                edge.kind,
                std::cmp::Reverse(edge.confidence),
            )
        });
        self.edges
            .dedup_by_key(|edge| (edge.from, edge.line, edge.to, edge.kind));
        self.loose.sort_unstable();
        self.loose.dedup();
        self.reads.sort_unstable();
        self.reads.dedup_by(|later, kept| {
            kept.names |= if later.key == kept.key {
                later.names
            } else {
                0
            };
            later.key == kept.key
        });
    }
}
