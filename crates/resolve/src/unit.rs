use sliver_model::{Def, DefId, Expr, ExprId, FileId, Interface, Language, SymbolId};

/// A file with its facts, ready for lookups.
pub struct Unit {
    pub id: FileId,
    pub path: String,
    pub language: Language,
    pub facts: Interface,
    pub bodies: sliver_model::Bodies,
    /// The slot of each definition's [`SymbolId`].
    pub slots: Vec<u32>,
    /// The definitions, sorted by parent and name.
    sorted: Vec<DefId>,
    pub(crate) key: i64,
}

impl Unit {
    /// No file has this id.
    const PRELUDE: FileId = FileId(0);

    pub fn new(
        id: FileId,
        path: String,
        language: Language,
        facts: Interface,
        slots: Vec<u32>,
    ) -> Self {
        let mut sorted: Vec<_> = facts.def_ids().collect();
        sorted.sort_by_key(|&def| (facts.def(def).parent, &facts.def(def).name));
        Self {
            key: crate::keys::file_key(&path),
            id,
            path,
            language,
            facts,
            bodies: Default::default(),
            slots,
            sorted,
        }
    }

    pub fn prelude(facts: Interface) -> Self {
        Self::new(
            Self::PRELUDE,
            String::new(),
            Language::Text,
            facts,
            Vec::new(),
        )
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        match id.index().checked_sub(self.facts.exprs.len()) {
            Some(index) => &self.bodies.exprs[index],
            None => self.facts.expr(id),
        }
    }

    pub(crate) fn is_prelude(&self) -> bool {
        self.id == Self::PRELUDE
    }

    pub fn symbol(&self, def: Option<DefId>) -> SymbolId {
        SymbolId::new(self.id, def.map_or(0, |def| self.slots[def.index()]))
    }

    /// The definitions directly inside `parent`, all of them or those of one name.
    pub(crate) fn children<'w>(
        &'w self,
        parent: Option<DefId>,
        name: Option<&str>,
    ) -> impl Iterator<Item = DefRef<'w>> + use<'w> {
        let compare = |&def: &DefId| {
            let def = self.facts.def(def);
            def.parent.cmp(&parent).then_with(|| {
                name.map_or(std::cmp::Ordering::Equal, |name| {
                    def.name.as_str().cmp(name)
                })
            })
        };
        let from = &self.sorted[self.sorted.partition_point(|def| compare(def).is_lt())..];
        let count = from.iter().take_while(|def| compare(def).is_eq()).count();
        from[..count]
            .iter()
            .map(move |&id| DefRef { unit: self, id })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct DefRef<'w> {
    pub unit: &'w Unit,
    pub id: DefId,
}

impl<'w> DefRef<'w> {
    pub fn get(self) -> &'w Def {
        self.unit.facts.def(self.id)
    }

    pub fn key(self) -> (FileId, DefId) {
        (self.unit.id, self.id)
    }

    pub fn expr(self, id: ExprId) -> ExprRef<'w> {
        ExprRef {
            unit: self.unit,
            id,
        }
    }

    /// Its id in the index. What the prelude declares has none.
    pub fn symbol(self) -> Option<SymbolId> {
        (!self.unit.is_prelude()).then(|| self.unit.symbol(Some(self.id)))
    }
}

impl PartialEq for DefRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ExprRef<'w> {
    pub unit: &'w Unit,
    pub id: ExprId,
}

impl<'w> ExprRef<'w> {
    pub fn get(self) -> &'w Expr {
        self.unit.expr(self.id)
    }

    pub fn key(self) -> (FileId, ExprId) {
        (self.unit.id, self.id)
    }

    /// Another expression of the same file.
    pub fn at(self, id: ExprId) -> Self {
        Self { id, ..self }
    }
}
