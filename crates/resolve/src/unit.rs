//! A file as the evaluator sees it, and references into one.

use std::{
    cmp::Ordering,
    sync::{
        OnceLock,
        atomic::{self, AtomicU32},
    },
};

use rustc_hash::FxHashSet;
use sliver_model::{
    Attachment, Bodies, Def, DefId, Expr, ExprId, FileId, Interface, Kind, Language, Name, RelPath,
    Space, SymbolId,
};

use crate::{Semantics, SpecialMember, dependencies::file_key, interfaces::Interfaces};

/// A file with its facts, ready for lookups.
pub struct Unit {
    pub id: FileId,
    pub path: RelPath,
    pub language: Language,
    pub interface: Interface,
    /// Empty unless this is the file that is being resolved.
    pub bodies: Bodies,
    /// The slot of each definition's [`SymbolId`].
    pub slots: Vec<u32>,
    pub(crate) semantics: &'static dyn Semantics,
    /// The key under which reads of its names are logged.
    pub(crate) key: i64,
    /// The path of the module that it declares, if it is the declarations of a library.
    pub(crate) library: Option<&'static str>,
    by_parent_and_name: Vec<DefId>,
    /// The positions of its attachments, sorted by their owners' names.
    attachments_by_owner: OnceLock<Vec<usize>>,
    interfaces: OnceLock<Box<Interfaces>>,
    /// Those of its definitions and exports.
    names: OnceLock<FxHashSet<Name>>,
}

impl Unit {
    /// Files are numbered from 1, so none has this id.
    const PRELUDE: FileId = FileId(0);

    pub fn new(
        id: FileId,
        path: RelPath,
        language: Language,
        semantics: &'static dyn Semantics,
        interface: Interface,
        slots: Vec<u32>,
    ) -> Self {
        let mut by_parent_and_name: Vec<_> = interface.def_ids().collect();
        by_parent_and_name.sort_by_key(|&id| (interface.def(id).parent, &interface.def(id).name));
        Self {
            id,
            key: file_key(&path),
            path,
            language,
            interface,
            bodies: Bodies::default(),
            slots,
            semantics,
            library: None,
            by_parent_and_name,
            attachments_by_owner: OnceLock::new(),
            interfaces: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    pub fn prelude(semantics: &'static dyn Semantics, interface: Interface) -> Self {
        Self::new(
            Self::PRELUDE,
            RelPath::default(),
            Language::Text,
            semantics,
            interface,
            Vec::new(),
        )
    }

    pub(crate) fn library(
        module: &'static str,
        semantics: &'static dyn Semantics,
        interface: Interface,
    ) -> Self {
        // These ids count down from the top, where those of files never get. None is stored.
        static NEXT_ID: AtomicU32 = AtomicU32::new(u32::MAX);
        Self {
            id: FileId(NEXT_ID.fetch_sub(1, atomic::Ordering::Relaxed)),
            library: Some(module),
            ..Self::prelude(semantics, interface)
        }
    }

    /// Whether it is neither the prelude nor the declarations of a library.
    pub(crate) fn is_in_repository(&self) -> bool {
        !self.is_prelude() && self.library.is_none()
    }

    pub(crate) fn is_prelude(&self) -> bool {
        self.id == Self::PRELUDE
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        match id.index().checked_sub(self.interface.exprs.len()) {
            Some(index) => &self.bodies.exprs[index],
            None => self.interface.expr(id),
        }
    }

    /// The id of a definition, or without one, of the file.
    pub fn symbol(&self, def: Option<DefId>) -> SymbolId {
        match def {
            Some(def) => SymbolId::new(self.id, self.slots[def.index()]),
            None => SymbolId::of_file(self.id),
        }
    }

    /// The definitions directly inside `parent`, or at the top level, sorted by name.
    pub fn children(&self, parent: Option<DefId>) -> impl Iterator<Item = DefRef<'_>> {
        self.matching(|def| def.parent.cmp(&parent))
            .iter()
            .map(|&id| DefRef { unit: self, id })
    }

    pub fn children_named<'w>(
        &'w self,
        parent: Option<DefId>,
        name: &str,
    ) -> impl Iterator<Item = DefRef<'w>> + use<'w> {
        let found = self.matching(|def| {
            def.parent
                .cmp(&parent)
                .then_with(|| def.name.as_str().cmp(name))
        });
        found.iter().map(|&id| DefRef { unit: self, id })
    }

    fn matching(&self, compare: impl Fn(&Def) -> Ordering) -> &[DefId] {
        let compare = |id: &DefId| compare(self.interface.def(*id));
        let start = self
            .by_parent_and_name
            .partition_point(|id| compare(id).is_lt());
        let rest = &self.by_parent_and_name[start..];
        let count = count_leading(rest, |id| compare(id).is_eq());
        &rest[..count]
    }

    /// Whether it exports this name, or defines it at any depth.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let names = self.names.get_or_init(|| {
            let defined = self.interface.defs.iter().map(|def| &def.name);
            let exports = self.interface.exports.fields.iter();
            let exported = exports.map(|export| &export.name);
            defined.chain(exported).cloned().collect()
        });
        names.contains(name)
    }

    /// Its attachments to types of this name, in order.
    pub(crate) fn attachments_to(&self, owner: &str) -> impl Iterator<Item = &Attachment> {
        let blocks = &self.interface.attachments;
        let sorted = self.attachments_by_owner.get_or_init(|| {
            let mut positions: Vec<_> = (0..blocks.len()).collect();
            positions.sort_by_key(|&position| &blocks[position].owner_name);
            positions
        });
        let start = sorted.partition_point(|&at| blocks[at].owner_name.as_str() < owner);
        let end = sorted.partition_point(|&at| blocks[at].owner_name.as_str() <= owner);
        sorted[start..end].iter().map(|&at| &blocks[at])
    }

    pub(crate) fn interfaces(&self) -> &Interfaces {
        self.interfaces.get_or_init(|| Interfaces::of(self).into())
    }
}

/// Like `partition_point`, but quicker where the answer is small, as it mostly is.
fn count_leading(ids: &[DefId], is_wanted: impl Fn(&DefId) -> bool) -> usize {
    let mut limit = 1;
    while limit < ids.len() && is_wanted(&ids[limit]) {
        limit *= 2;
    }
    ids[..limit.min(ids.len())].partition_point(is_wanted)
}

/// A definition in some file.
#[derive(Clone, Copy)]
pub struct DefRef<'w> {
    pub unit: &'w Unit,
    pub id: DefId,
}

pub(crate) type DefKey = (FileId, DefId);

impl<'w> DefRef<'w> {
    pub fn get(self) -> &'w Def {
        self.unit.interface.def(self.id)
    }

    pub fn parent(self) -> Option<Self> {
        self.get().parent.map(|id| Self { id, ..self })
    }

    pub(crate) fn key(self) -> DefKey {
        (self.unit.id, self.id)
    }

    /// The full name of the namespace that it lies in: its file's package, and the modules around it.
    pub fn namespace(self) -> String {
        let mut around = std::iter::successors(self.parent(), |def| def.parent());
        let module = around.find(|def| def.get().kind == Kind::Module);
        let inner = module.map_or("", |def| {
            sliver_model::without_ordinal(&def.get().qualified)
        });
        match self.unit.interface.package.as_str() {
            "" => inner.to_owned(),
            package if inner.is_empty() => package.to_owned(),
            package => format!("{package}.{inner}"),
        }
    }

    /// An expression of the same file.
    pub fn expr(self, id: ExprId) -> ExprRef<'w> {
        ExprRef {
            unit: self.unit,
            id,
        }
    }

    pub fn value(self) -> ExprRef<'w> {
        self.expr(self.get().value)
    }

    /// Its id in the index. What the prelude or a library declares has none.
    pub fn symbol(self) -> Option<SymbolId> {
        if self.unit.is_in_repository() {
            Some(self.unit.symbol(Some(self.id)))
        } else {
            None
        }
    }

    /// Its dotted path, if it is in the declarations of a library: `react.useState`.
    pub fn library_path(self) -> Option<String> {
        let module = self.unit.library?;
        let owner = match self.parent() {
            Some(parent) => parent.library_path()?,
            None if self.is_default_export() => return Some(module.to_owned()),
            None => module.to_owned(),
        };
        Some(format!("{owner}.{}", self.get().name))
    }

    /// Whether its module exports it as the default, and by no name.
    pub(crate) fn is_default_export(self) -> bool {
        let exports = &self.unit.interface.exports;
        !exports.has(&self.get().name, Space::ANY)
            && exports.fields.iter().any(|export| {
                self.unit.semantics.special_member(&export.name)
                    == Some(SpecialMember::DefaultExport)
                    && self.expr(export.value).names(self.id)
            })
    }
}

impl PartialEq for DefRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// An expression in some file.
#[derive(Clone, Copy)]
pub struct ExprRef<'w> {
    pub unit: &'w Unit,
    pub id: ExprId,
}

pub(crate) type ExprKey = (FileId, ExprId);

impl<'w> ExprRef<'w> {
    pub fn get(self) -> &'w Expr {
        self.unit.expr(self.id)
    }

    pub(crate) fn key(self) -> ExprKey {
        (self.unit.id, self.id)
    }

    fn names(self, def: DefId) -> bool {
        match *self.get() {
            Expr::Alias(inner) => *self.at(inner).get() == Expr::Def(def),
            ref expr => *expr == Expr::Def(def),
        }
    }

    /// Another expression of the same file.
    pub fn at(self, id: ExprId) -> Self {
        Self { id, ..self }
    }
}
