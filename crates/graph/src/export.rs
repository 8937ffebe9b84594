//! The whole graph, in an order that depends on nothing but the repository's files.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sliver_model::{Confidence, Dispatch, Edge, EdgeKind, Result, Symbol};
use sliver_store::File;

use crate::Graph;

/// One record of the export. Symbols are named by their public ids.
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
        /// The rule of a framework that made it.
        rule: Option<&'a str>,
    },
}

type Emit<'e> = &'e mut dyn FnMut(Exported) -> Result<()>;

impl Graph<'_> {
    pub fn export(&self, emit: Emit) -> Result<()> {
        for file in self.catalog().under("") {
            if file.status.is_readable() {
                self.export_file(file, emit)?;
            }
        }
        Ok(())
    }

    fn export_file(&self, file: &File, emit: Emit) -> Result<()> {
        emit(Exported::File(file))?;
        let mut public_ids = FxHashMap::default();
        // Not through `outline`, which would keep the symbols of every file.
        let definitions = self.store.symbols_in(file.id)?;
        for symbol in definitions
            .into_iter()
            .chain(self.store.routes_in(file.id)?)
        {
            emit(Exported::Symbol(&symbol))?;
            public_ids.insert(symbol.id, symbol.public_id());
        }
        let mut edges = self.store.edges_in(file.id)?;
        edges.retain(is_exported);
        edges.extend(self.code_span_edges(file)?);
        for id in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
            if let Entry::Vacant(entry) = public_ids.entry(id) {
                entry.insert(self.load_symbol(id)?.public_id());
            }
        }
        edges.sort_by_cached_key(|edge| {
            let ends = [&public_ids[&edge.from], &public_ids[&edge.to]];
            (edge.line, edge.kind, ends, edge.confidence)
        });
        for edge in edges {
            let rule = self.store.rule_of(&edge)?;
            emit(Exported::Edge {
                kind: exported_kind(&edge),
                from: &public_ids[&edge.from],
                to: &public_ids[&edge.to],
                path: &file.path,
                line: edge.line,
                confidence: edge.confidence,
                rule: rule.as_deref(),
            })?;
        }
        Ok(())
    }

    /// An edge for each code span in a document that has one meaning.
    fn code_span_edges(&self, file: &File) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for site in self.store.unresolved_in(file.id)? {
            if site.kind == EdgeKind::Documents
                && let Some(meant) = self.meaning_of_span(&site.name)?
            {
                edges.push(Edge {
                    from: site.from,
                    file: file.id,
                    line: site.line,
                    to: meant.id,
                    kind: EdgeKind::Documents,
                    confidence: Confidence::Named,
                    dispatch: Dispatch::Direct,
                });
            }
        }
        Ok(edges)
    }
}

/// In the export a call is one that is written at its line, which none of a rule's is.
fn exported_kind(edge: &Edge) -> EdgeKind {
    match edge.confidence {
        Confidence::Rule => EdgeKind::References,
        _ => edge.kind,
    }
}

/// The export shows the use of a module as the import of its file, and in no other way.
fn is_exported(edge: &Edge) -> bool {
    match edge.kind {
        EdgeKind::ImportsName => false,
        EdgeKind::References => !edge.to.is_file() || edge.confidence == Confidence::Rule,
        _ => true,
    }
}
