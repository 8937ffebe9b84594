//! What has been read from one state of the index. An agent asks about the same code again and
//! again, so this outlives a call if nothing is written in between.
//!
//! No file's text is here, since each call has to check that against the disk.

use std::{cell::OnceCell, sync::Arc};

use rustc_hash::FxHashMap;
use sliver_model::{DefId, Edge, FileId, Interface, Name, Symbol, SymbolId, UnresolvedSite};
use sliver_store::{Generation, Member};

use crate::{
    cache::Cache,
    hierarchy::{InstanceTypes, Towards},
    nesting::Nesting,
};

/// With more rows than this, the next call starts afresh.
const MAX_KEPT_ROWS: usize = 80_000;

#[derive(Default)]
pub(crate) struct Rows {
    pub symbols: Cache<SymbolId, Arc<Symbol>>,
    pub incoming: Cache<SymbolId, Arc<[Edge]>>,
    pub unresolved_by_file: Cache<FileId, Arc<[UnresolvedSite]>>,
    pub outlines: Cache<FileId, Arc<[Symbol]>>,
    pub nestings: Cache<FileId, Arc<Nesting>>,
    pub interfaces: Cache<FileId, Arc<Interface>>,
    /// By qualified name.
    pub def_ids: Cache<FileId, Arc<FxHashMap<Name, DefId>>>,
    pub unresolved: Cache<String, Arc<[UnresolvedSite]>>,
    pub not_wholly_indexed: OnceCell<Vec<FileId>>,
    pub test_files: OnceCell<Vec<FileId>>,
    pub instance_types: Cache<SymbolId, Arc<InstanceTypes>>,
    pub inheritance: Cache<(SymbolId, Towards), Vec<SymbolId>>,
    pub used_members: Cache<String, Arc<[Member]>>,
}

/// The rows of a finished call, with the state of the index that they are of.
pub struct Loaded {
    rows: Rows,
    generation: Generation,
}

impl Loaded {
    /// Gives `None` if they are too many to keep.
    pub(crate) fn new(rows: Rows, generation: Generation) -> Option<Self> {
        (rows.count() <= MAX_KEPT_ROWS).then_some(Self { rows, generation })
    }

    /// Gives `None` if the index has changed since.
    pub(crate) fn rows_of(self, generation: Generation) -> Option<Rows> {
        (self.generation == generation).then_some(self.rows)
    }
}

impl Rows {
    /// An empty list takes room too. What is only derived from other rows is not counted.
    fn count(&self) -> usize {
        let counts = [
            self.symbols.total(|_| 1),
            self.incoming.total(|edges| 1 + edges.len()),
            self.unresolved_by_file.total(|sites| 1 + sites.len()),
            self.outlines.total(|symbols| 1 + symbols.len()),
            self.interfaces
                .total(|interface| interface.defs.len() + interface.exprs.len()),
            self.unresolved.total(|sites| 1 + sites.len()),
            self.instance_types
                .total(|types| types.subtypes.len() + types.supertypes.len()),
            self.inheritance.total(|ids| 1 + ids.len()),
            self.used_members.total(|members| 1 + members.len()),
        ];
        counts.iter().sum()
    }
}
