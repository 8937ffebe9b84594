//! Finds the one definition that an unknown site of a name-level language can mean, if there is
//! just one. That makes the site likely but not sure, since it may mean a library's.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sliver_model::{
    EdgeKind, Family, FileId, Kind, Result, Role, Symbol, SymbolId, UnresolvedSite,
};

use crate::Graph;

/// With this many symbols of a name, some were not read, so none is taken for the only one.
const MAX_NAMESAKES: u32 = 100;

/// The definitions of one name.
pub(crate) struct Namesakes<'g> {
    graph: &'g Graph<'g>,
    symbols: Vec<Symbol>,
    /// The answer for each file that was asked about.
    by_file: FxHashMap<FileId, Option<SymbolId>>,
}

impl<'g> Namesakes<'g> {
    pub fn of(graph: &'g Graph, name: &str) -> Result<Self> {
        let mut named = graph.store.symbols_named(name, MAX_NAMESAKES)?;
        if named.len() == MAX_NAMESAKES as usize {
            named.clear();
        }
        let mut symbols = Vec::new();
        for symbol in named {
            let owner = graph.owner(&symbol)?;
            let stands_for_class = symbol.kind == Kind::Constructor
                && owner.as_ref().is_some_and(|owner| owner.name == name);
            // A site that could see a local definition would have been bound to it.
            let is_local = owner.is_some_and(|owner| owner.kind.has_body());
            if symbol.name == name
                && !matches!(symbol.kind, Kind::Heading | Kind::File)
                && !stands_for_class
                && !is_local
            {
                symbols.push(symbol);
            }
        }
        Ok(Self {
            graph,
            symbols,
            by_file: FxHashMap::default(),
        })
    }

    /// The only one of them that the sites in a file can reach.
    pub fn sole_for(&mut self, file: FileId) -> Result<Option<SymbolId>> {
        if let Some(&known) = self.by_file.get(&file) {
            return Ok(known);
        }
        let sole = match self.in_reach_of(file)?[..] {
            [symbol] => Some(symbol.id),
            _ => None,
        };
        self.by_file.insert(file, sole);
        Ok(sole)
    }

    fn in_reach_of(&self, id: FileId) -> Result<Vec<&Symbol>> {
        let file = self.graph.file(id)?;
        if file.language.family() != Family::NameLevel {
            return Ok(Vec::new());
        }
        let mut symbols: Vec<_> = self.symbols.iter().collect();
        symbols.retain(|symbol| {
            let is_only_for_tests = symbol.role >= Role::Test && file.role < Role::Test;
            file.language.can_call(symbol.language) && !is_only_for_tests
        });
        if symbols.len() > 1 {
            self.keep_imported(&mut symbols, id)?;
        }
        let defined: Vec<_> = symbols
            .iter()
            .filter(|symbol| !symbol.is_declaration)
            .map(|symbol| symbol.title().to_owned())
            .collect();
        symbols.retain(|symbol| {
            !symbol.is_declaration || !defined.iter().any(|title| title == symbol.title())
        });
        Ok(symbols)
    }

    /// If a file imports some of them, it is taken to reach only those and its own.
    fn keep_imported(&self, symbols: &mut Vec<&Symbol>, file: FileId) -> Result<()> {
        let mut imports = self.graph.store.edges_from(SymbolId::of_file(file))?;
        imports.retain(|edge| edge.kind == EdgeKind::Imports);
        let is_imported = |symbol: &Symbol| {
            imports
                .iter()
                .any(|edge| edge.to.file() == symbol.id.file())
        };
        // A header stands for the file that defines what it declares.
        let announced: Vec<_> = symbols
            .iter()
            .copied()
            .filter(|symbol| symbol.is_declaration && is_imported(symbol))
            .map(Symbol::title)
            .collect();
        if symbols.iter().any(|symbol| is_imported(symbol)) {
            symbols.retain(|symbol| {
                is_imported(symbol)
                    || symbol.id.file() == file
                    || announced.contains(&symbol.title())
            });
        }
        Ok(())
    }
}

impl Graph<'_> {
    /// For each of these unknown sites, the only definition in its reach.
    pub(crate) fn sole_definitions(
        &self,
        sites: &[UnresolvedSite],
    ) -> Result<Vec<Option<SymbolId>>> {
        let mut by_name = FxHashMap::default();
        let mut definitions = Vec::new();
        for site in sites {
            let namesakes = match by_name.entry(&site.name) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(Namesakes::of(self, &site.name)?),
            };
            definitions.push(namesakes.sole_for(site.from.file())?);
        }
        Ok(definitions)
    }
}
