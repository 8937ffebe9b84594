//! What a module exports, and all that can be reached by importing some modules.

use rustc_hash::FxHashSet;
use sliver_model::{DefId, EdgeKind, Expr, FileId, Interface, ModulePath, Name, Result, SymbolId};

use crate::Graph;

/// The name of an export that stands for its whole module.
const WHOLE_MODULE: &str = "default";

pub(super) enum Exported<'i> {
    Def(DefId),
    /// All the exports of another module.
    Module(&'i ModulePath),
}

/// Each export with its name, but for single names that are passed on from other modules.
pub(super) fn of(interface: &Interface) -> Vec<(Name, Exported<'_>)> {
    let mut roots = Vec::new();
    for field in &interface.exports.fields {
        roots.push((field.name.clone(), field.value));
    }
    for &whole in interface
        .exports
        .spreads
        .iter()
        .chain(&interface.module_value)
    {
        roots.push((WHOLE_MODULE.into(), whole));
    }
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some((name, id)) = roots.pop() {
        if !seen.insert((name.clone(), id)) {
            continue;
        }
        match interface.expr(id) {
            Expr::Def(def) => found.push((name, Exported::Def(*def))),
            Expr::Import(module) => found.push((name, Exported::Module(module))),
            Expr::Alias(inner) | Expr::Inferred(inner) => roots.push((name, *inner)),
            Expr::FirstFound(choices) | Expr::Either(choices) => {
                roots.extend(choices.iter().map(|&choice| (name.clone(), choice)));
            }
            Expr::Record(record) => {
                let fields = record.fields.iter();
                roots.extend(fields.map(|field| (field.name.clone(), field.value)));
                roots.extend(record.spreads.iter().map(|&spread| (name.clone(), spread)));
            }
            _ => {}
        }
    }
    found
}

/// What some modules give away.
#[derive(Default)]
pub(super) struct Exposure {
    /// The files of which every export is given away.
    pub files: FxHashSet<FileId>,
    /// What those take by name from others, and may pass on.
    pub symbols: FxHashSet<SymbolId>,
}

impl Exposure {
    pub fn through(graph: &Graph, mut pending: Vec<FileId>) -> Result<Self> {
        let mut exposure = Self::default();
        while let Some(file) = pending.pop() {
            if !exposure.files.insert(file) {
                continue;
            }
            let lines = lines_of_whole_reexports(graph, file)?;
            for edge in graph.store.edges_in(file)? {
                if edge.kind == EdgeKind::ImportsName {
                    exposure.symbols.insert(edge.to);
                } else if edge.kind == EdgeKind::Imports && lines.contains(&edge.line) {
                    pending.push(edge.to.file());
                }
            }
        }
        Ok(exposure)
    }
}

/// The lines of `export * from` and its kin.
fn lines_of_whole_reexports(graph: &Graph, file: FileId) -> Result<FxHashSet<u32>> {
    let stored = graph.store.facts(file)?;
    let (interface, bodies) = (stored.interface()?, stored.bodies()?);
    let mut modules = FxHashSet::default();
    for (_, exported) in of(&interface) {
        if let Exported::Module(module) = exported {
            modules.insert(module);
        }
    }
    let mut lines = FxHashSet::default();
    for site in &bodies.sites {
        // What an export leads to is part of the interface.
        if let Some(Expr::Import(module)) = interface.exprs.get(site.expr.index())
            && modules.contains(module)
        {
            lines.insert(site.span.line);
        }
    }
    Ok(lines)
}
