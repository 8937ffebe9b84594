//! One file's symbols with their definitions. They are not cached, since every file is visited.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Def, DefId, Interface, Name, Result, Symbol, SymbolId};
use sliver_store::File;

use super::exports::{self, Exported};
use crate::Graph;

/// No real definition lies deeper. It also ends a circle of parents.
const MAX_NESTING: usize = 64;

pub(super) struct FileFacts<'g> {
    pub file: &'g File,
    /// In the order of the text, an outer one before those inside it.
    pub symbols: Vec<Symbol>,
    pub interface: Interface,
    positions: FxHashMap<SymbolId, usize>,
    defs: FxHashMap<SymbolId, DefId>,
    export_names: FxHashMap<DefId, Vec<Name>>,
    /// The members of blocks that implement a trait.
    implementations: FxHashSet<DefId>,
}

impl<'g> FileFacts<'g> {
    pub fn load(graph: &Graph, file: &'g File) -> Result<Self> {
        let stored = graph.store.facts_without_bodies(file.id)?;
        let interface = stored.interface()?;
        let symbols = graph.store.symbols_in(file.id)?;
        let slots = stored.slots()?;
        let ids = slots.iter().map(|&slot| SymbolId::new(file.id, slot));
        let mut export_names = FxHashMap::<_, Vec<_>>::default();
        for (name, exported) in exports::of(&interface) {
            if let Exported::Def(def) = exported {
                export_names.entry(def).or_default().push(name);
            }
        }
        let mut implementations = FxHashSet::default();
        for block in &interface.attachments {
            if block.supertype.is_some() {
                implementations.extend(&block.members);
            }
        }
        Ok(Self {
            file,
            positions: symbols.iter().map(|symbol| symbol.id).zip(0..).collect(),
            defs: ids.zip(interface.def_ids()).collect(),
            symbols,
            interface,
            export_names,
            implementations,
        })
    }

    pub fn symbol(&self, id: SymbolId) -> Option<&Symbol> {
        self.symbols.get(*self.positions.get(&id)?)
    }

    pub fn def(&self, id: SymbolId) -> Option<&Def> {
        Some(self.interface.def(*self.defs.get(&id)?))
    }

    /// A symbol, and then those that hold it, from the inside out.
    pub fn with_holders(&self, id: SymbolId) -> impl Iterator<Item = &Symbol> {
        std::iter::successors(self.symbol(id), |inner| self.symbol(inner.parent?)).take(MAX_NESTING)
    }

    /// Whether it starts on the same line as a symbol that is not inside it.
    pub fn shares_line(&self, symbol: &Symbol) -> bool {
        let line = symbol.lines.first;
        let first = self
            .symbols
            .partition_point(|other| other.lines.first < line);
        let mut on_line = self.symbols[first..]
            .iter()
            .take_while(|other| other.lines.first == line);
        on_line.any(|other| {
            self.with_holders(other.id)
                .all(|holder| holder.id != symbol.id)
        })
    }

    pub fn export_names(&self, id: SymbolId) -> Vec<&str> {
        let names = self.defs.get(&id).and_then(|id| self.export_names.get(id));
        names.into_iter().flatten().map(Name::as_str).collect()
    }

    pub fn implements_trait(&self, id: SymbolId) -> bool {
        let def = self.defs.get(&id);
        def.is_some_and(|def| self.implementations.contains(def))
    }
}
