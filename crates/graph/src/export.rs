//! The whole graph, in an order that depends on nothing but the repository's files.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sliver_model::{Confidence, Dispatch, Edge, EdgeKind, Result, Symbol, wiring::HANDLER_RULE};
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
            let edge = self.as_exported(edge, rule.as_deref())?;
            emit(Exported::Edge {
                kind: edge.kind,
                from: &public_ids[&edge.from],
                to: &public_ids[&edge.to],
                path: &self.file(edge.file)?.path,
                line: edge.line,
                confidence: edge.confidence,
                rule: rule.as_deref(),
            })?;
        }
        Ok(())
    }

    /// In the export a call stands on a line that has its target's name. For a route's call of its
    /// handler that is the handler's declaration. No other edge of a rule has such a line.
    fn as_exported(&self, edge: Edge, rule: Option<&str>) -> Result<Edge> {
        if edge.confidence != Confidence::Rule {
            return Ok(edge);
        }
        if rule == Some(HANDLER_RULE)
            && let Some(handler) = self.definition(&self.load_symbol(edge.to)?)?
            && handler.def().name_span.length > 0
        {
            return Ok(Edge {
                kind: EdgeKind::Calls,
                file: edge.to.file(),
                line: handler.def().name_span.line,
                ..edge
            });
        }
        Ok(Edge {
            kind: EdgeKind::References,
            ..edge
        })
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

/// The export shows the use of a module as the import of its file, and in no other way.
fn is_exported(edge: &Edge) -> bool {
    match edge.kind {
        EdgeKind::ImportsName => false,
        EdgeKind::References => !edge.to.is_file() || edge.confidence == Confidence::Rule,
        _ => true,
    }
}
