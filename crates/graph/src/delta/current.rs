//! Finds the index's symbols by path and name, without a search of the file for each.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sliver_model::{FileId, Result, Symbol};

use crate::{Graph, cache::Cache};

pub(super) struct CurrentSymbols<'g> {
    pub graph: &'g Graph<'g>,
    by_file: Cache<FileId, Rc<FxHashMap<String, Symbol>>>,
}

impl<'g> CurrentSymbols<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self {
            graph,
            by_file: Cache::default(),
        }
    }

    pub fn like(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        self.find(&symbol.path, &symbol.qualified)
    }

    /// An empty name means the file.
    pub fn find(&self, path: &str, qualified: &str) -> Result<Option<Symbol>> {
        let Some(file) = self.graph.catalog().readable(path) else {
            return Ok(None);
        };
        if qualified.is_empty() {
            return Ok(Some(file.as_symbol()));
        }
        let by_name = self.by_file.get_or_load(file.id, || {
            let mut by_name = FxHashMap::default();
            for symbol in self.graph.outline(file.id)?.iter() {
                by_name.insert(symbol.qualified.clone(), symbol.clone());
            }
            Ok(by_name.into())
        })?;
        Ok(by_name.get(qualified).cloned())
    }
}
