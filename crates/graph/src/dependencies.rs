//! What a symbol uses.

use rustc_hash::FxHashSet;
use sliver_model::{Edge, EdgeKind, Family, Kind, Result, Symbol, SymbolId, UnresolvedSite};

use crate::Graph;

/// What is worth listing of all that a symbol uses.
#[derive(Default)]
pub struct Dependencies {
    /// In the order of the text. A symbol comes once for each use.
    pub used: Vec<SymbolId>,
    pub overridden: Vec<SymbolId>,
    /// In a name-level language, the only definitions that some of its unknown calls can reach.
    pub possible: Vec<SymbolId>,
    /// How many other calls in its body have an unknown target.
    pub unknown_calls: usize,
}

impl Graph<'_> {
    pub fn dependencies(&self, symbol: &Symbol) -> Result<Dependencies> {
        let mut dependencies = Dependencies::default();
        for edge in self.uses(symbol)? {
            if edge.kind == EdgeKind::Overrides {
                if edge.from == symbol.id {
                    dependencies.overridden.push(edge.to);
                }
            } else if self.is_worth_listing(symbol, &edge)? {
                dependencies.used.push(self.defining_symbol(edge.to)?);
            }
        }
        dependencies.unknown_calls = self.unknown_calls(symbol)?;
        if dependencies.unknown_calls > 0 && symbol.language.family() == Family::NameLevel {
            let mut calls = self.unresolved_within(symbol)?;
            calls.retain(|site| site.kind == EdgeKind::Calls && site.is_unknown());
            for id in self.sole_definitions(&calls)?.into_iter().flatten() {
                // A call that has only the name of a value, or its caller's own, is a library's.
                let kind = self.symbol(id)?.kind;
                let can_be_called =
                    kind.is_callable() || kind.is_class_like() || kind == Kind::Variant;
                if id == symbol.id || !can_be_called {
                    continue;
                }
                dependencies.unknown_calls -= 1;
                if !dependencies.used.contains(&id) {
                    dependencies.possible.push(id);
                }
            }
        }
        Ok(dependencies)
    }

    fn is_worth_listing(&self, user: &Symbol, edge: &Edge) -> Result<bool> {
        if user.id.is_file() {
            return Ok(matches!(edge.kind, EdgeKind::Imports | EdgeKind::Documents));
        }
        if edge.kind != EdgeKind::References {
            return Ok(true);
        }
        // A field or a variant goes with its type, which is listed.
        let kind = self.symbol(edge.to)?.kind;
        Ok(!matches!(
            kind,
            Kind::Field | Kind::Property | Kind::Variant
        ))
    }

    /// The edges that leave a symbol or anything inside it, in the order of the text. An import of
    /// a name is left out, since the uses of that name say more.
    pub fn uses(&self, symbol: &Symbol) -> Result<Vec<Edge>> {
        let contents = self.with_contents(symbol)?;
        let mut edges = if contents.len() == 1 {
            self.store.edges_from(symbol.id)?
        } else {
            self.store.edges_in(symbol.id.file())?
        };
        // What a header only declares is no part of what that file depends on.
        for &id in &contents {
            if id.file() != symbol.id.file() && !symbol.id.is_file() {
                edges.extend(self.store.edges_from(id)?);
            }
        }
        let inside: FxHashSet<_> = contents.into_iter().collect();
        edges.retain(|edge| {
            let leaves = inside.contains(&edge.from) && !inside.contains(&edge.to);
            leaves && edge.kind != EdgeKind::ImportsName
        });
        edges.sort_by_key(|edge| edge.line);
        Ok(edges)
    }

    /// How many calls in a function's body may go to a symbol of the repository that no edge shows.
    pub(crate) fn unknown_calls(&self, symbol: &Symbol) -> Result<usize> {
        if !symbol.kind.has_body() {
            return Ok(0);
        }
        let mut count = 0;
        for site in self.unresolved_within(symbol)? {
            if site.kind == EdgeKind::Calls
                && site.is_unknown()
                && self.store.has_symbol_named(&site.name)?
            {
                count += 1;
            }
        }
        Ok(count)
    }

    pub(crate) fn unresolved_within(&self, symbol: &Symbol) -> Result<Vec<UnresolvedSite>> {
        let sites = self.unresolved_in(symbol.id.file())?;
        let within = sites.iter().filter(|site| symbol.lines.contains(site.line));
        Ok(within.cloned().collect())
    }
}
