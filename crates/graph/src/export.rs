//! The whole graph, in an order that depends on nothing but the repository's files.

use rustc_hash::FxHashMap;
use sliver_model::{Confidence, EdgeKind, Result, Symbol};
use sliver_store::File;

use crate::Graph;

pub enum Exported<'a> {
    File(&'a File),
    Symbol(&'a Symbol),
    Edge {
        kind: EdgeKind,
        from: &'a str,
        to: &'a str,
        path: &'a str,
        line: u32,
        confidence: Confidence,
    },
}

impl Graph<'_> {
    pub fn export(&self, emit: &mut dyn FnMut(Exported) -> Result<()>) -> Result<()> {
        for file in self
            .catalog()
            .under("")
            .filter(|file| file.status.is_readable())
        {
            emit(Exported::File(file))?;
            let symbols = self.store.symbols_in(file.id)?;
            symbols
                .iter()
                .try_for_each(|symbol| emit(Exported::Symbol(symbol)))?;
            let mut ids: FxHashMap<_, _> = symbols
                .iter()
                .map(|symbol| (symbol.id, symbol.public_id()))
                .collect();
            let mut edges = self.edges_with_mentions(file)?;
            edges.retain(|edge| edge.kind != EdgeKind::ImportsName);
            for id in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
                if let std::collections::hash_map::Entry::Vacant(entry) = ids.entry(id) {
                    entry.insert(self.symbol(id)?.public_id());
                }
            }
            let mut rows: Vec<_> = edges
                .iter()
                .map(|edge| {
                    (
                        edge.line,
                        edge.kind,
                        &ids[&edge.from],
                        &ids[&edge.to],
                        edge.confidence,
                    )
                })
                .collect();
            rows.sort();
            rows.into_iter()
                .try_for_each(|(line, kind, from, to, confidence)| {
                    emit(Exported::Edge {
                        kind,
                        from,
                        to,
                        path: &file.path,
                        line,
                        confidence,
                    })
                })?;
        }
        Ok(())
    }
}
