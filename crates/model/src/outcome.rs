//! What becomes of a file's sites. Each is resolved, and so an [`Edge`]; or is kept by name as an
//! [`UnresolvedSite`], which is either proven external or unknown for a stated reason.

use std::cmp::Reverse;

use crate::{Dispatch, Edge, EdgeKind, Name, SymbolId, wiring::Wiring};

/// Everything that resolving one file gives, sorted.
#[derive(Debug, Default, Hash)]
pub struct Resolution {
    pub edges: Vec<Edge>,
    pub unresolved: Vec<UnresolvedSite>,
    pub dependencies: Vec<Dependency>,
    pub wiring: Wiring,
}

/// A site that is stored by name, because an edge would be a guess or would leave the repository.
/// A site whose edges may not be all of its targets is stored in this way too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnresolvedSite {
    pub from: SymbolId,
    pub line: u32,
    /// The edge that it would have made.
    pub kind: EdgeKind,
    /// For an imported name, the one that its module exports.
    pub name: Name,
    pub form: NameForm,
    /// How many arguments a call passes, unless it spreads some.
    pub argument_count: Option<u8>,
    /// The receiver's class, where that is one of the repository's but lacks the member. A subclass
    /// may then be what defines it, even if the class also inherits it from a library.
    pub receiver: Option<SymbolId>,
    pub outcome: Unresolved,
}

crate::labelled! {
    /// How a name is reached, which limits what it can mean.
    NameForm {
        /// `x.name`, where `x` may be an object, a class, or a module that was passed as a value.
        Member = "member",
        /// `name` alone, or as taken from a module.
        Bare = "bare",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unresolved {
    /// Proven to be a library's or the language's own. `module` is the dotted path to the name, as
    /// far as it is known. Reads of the standard library are not stored.
    External { module: Name },
    /// It may mean any symbol of its name.
    Unknown(Reason),
}

crate::labelled! {
    /// Why the meaning of a site is unknown.
    Reason {
        /// Its receiver has no type that could be found.
        Untyped = "untyped",
        /// Its receiver was returned by a library, which may hand back the repository's own values.
        ThroughLibrary = "through a library",
        /// Its receiver has several types, and not every one of them gave an edge.
        PartlyKnown = "partly known",
        /// The scope, module or type that it is looked up in has nothing of that name.
        NotFound = "not found",
        /// A code span in a document. It is matched by name when it is asked for.
        InDocument = "in a document",
        /// Evaluation reached its limit on depth or steps.
        Limit = "limit",
        /// The resolver failed on this file.
        Fault = "fault",
    }
}

/// Something that resolving a file looked at, whether or not it was there. When it changes, that
/// file is resolved again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency {
    pub key: i64,
    /// A one-word Bloom filter of the names that were looked up under `key`.
    pub names: i64,
}

impl UnresolvedSite {
    pub fn is_unknown(&self) -> bool {
        matches!(self.outcome, Unresolved::Unknown(_))
    }
}

impl Resolution {
    /// Sorts everything, and makes one edge of those that differ only in their place on a line.
    pub fn tidy(&mut self) {
        let identity = |edge: &Edge| (edge.from, edge.line, edge.to, edge.kind);
        self.edges
            .sort_unstable_by_key(|edge| (identity(edge), Reverse(edge.confidence)));
        self.edges.dedup_by(|later, kept| {
            let is_same = identity(later) == identity(kept);
            if is_same && later.dispatch != kept.dispatch {
                kept.dispatch = Dispatch::Any;
            }
            is_same
        });
        self.unresolved.sort_unstable();
        self.unresolved.dedup();
        self.dependencies.sort_unstable();
        self.dependencies.dedup_by(|later, kept| {
            let is_same = later.key == kept.key;
            if is_same {
                kept.names |= later.names;
            }
            is_same
        });
    }
}
