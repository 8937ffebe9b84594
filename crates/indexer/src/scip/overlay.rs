//! Replaces our outcomes by the compiler's, at each site whose two files are as they were at the
//! import.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Confidence, Dependency, Dispatch, Edge, EdgeKind, Name, NameForm, Resolution, SymbolId,
    Unresolved, UnresolvedSite, hash,
};
use sliver_resolve::{Unit, World, path_key};
use sliver_store::{ScipDocument, ScipSite, ScipTarget};

use crate::world::StoredWorld;

/// Identifies a site as far as edges, unresolved sites and SCIP all can.
#[derive(PartialEq, Eq, Hash)]
struct SiteKey {
    line: u32,
    kind: EdgeKind,
    name: Name,
}

/// Stands for a file's whole text.
pub fn content_key(path: &str) -> Dependency {
    Dependency {
        key: hash(format!("content {path}")),
        names: 1,
    }
}

/// The caller has checked that `document` is of the unit's present text.
pub fn overlay(
    document: &ScipDocument,
    unit: &Unit,
    world: &StoredWorld,
    resolution: &mut Resolution,
) {
    let dispatches = dispatches_by_site(&resolution.edges, world);
    let known_externals = external_sites(&resolution.unresolved);
    let mut settled = FxHashSet::default();
    let mut edges = Vec::new();
    for site in &document.sites {
        let key = SiteKey::of_imported(site);
        let from = unit.symbol(site.from);
        match &site.target {
            ScipTarget::Symbol { path, hash, def } => {
                let dependencies = [content_key(path), path_key(path)];
                resolution.dependencies.extend(dependencies);
                let Some(home) = unchanged_unit(world, path, *hash) else {
                    continue;
                };
                let to = home.symbol(Some(*def));
                if to != from || site.kind == EdgeKind::Calls {
                    // SCIP does not say what the receiver is, or that a call goes through `super`.
                    let dispatch = dispatches.get(&key).copied().unwrap_or(Dispatch::Any);
                    edges.push(compiler_edge(site, unit, to, dispatch));
                }
            }
            ScipTarget::External { package } => {
                // Our own record of an external call has the more exact module.
                if site.kind == EdgeKind::Calls && !known_externals.contains(&key) {
                    let call = external_call(site, from, package);
                    resolution.unresolved.push(call);
                }
            }
        }
        settled.insert(key);
    }

    resolution
        .edges
        .retain(|edge| SiteKey::of_edge(edge, world).is_none_or(|key| !settled.contains(&key)));
    resolution
        .unresolved
        .retain(|site| !site.is_unknown() || !settled.contains(&SiteKey::of_unresolved(site)));
    resolution.edges.extend(edges);
    resolution.tidy();
}

fn unchanged_unit<'w>(world: &'w StoredWorld, path: &str, hash: i64) -> Option<&'w Unit> {
    let file = world.catalog().by_path(path)?;
    if file.hash != hash {
        return None;
    }
    world.unit(file.id)
}

/// Where our edges at one site disagree, any override may be reached.
fn dispatches_by_site(edges: &[Edge], world: &StoredWorld) -> FxHashMap<SiteKey, Dispatch> {
    let mut dispatches = FxHashMap::default();
    for edge in edges {
        if let Some(key) = SiteKey::of_edge(edge, world) {
            let dispatch = dispatches.entry(key).or_insert(edge.dispatch);
            if *dispatch != edge.dispatch {
                *dispatch = Dispatch::Any;
            }
        }
    }
    dispatches
}

fn external_sites(sites: &[UnresolvedSite]) -> FxHashSet<SiteKey> {
    let external = sites.iter().filter(|site| !site.is_unknown());
    external.map(SiteKey::of_unresolved).collect()
}

fn compiler_edge(site: &ScipSite, unit: &Unit, to: SymbolId, dispatch: Dispatch) -> Edge {
    Edge {
        from: unit.symbol(site.from),
        file: unit.id,
        line: site.line,
        to,
        kind: site.kind,
        confidence: Confidence::Compiler,
        dispatch,
    }
}

fn external_call(site: &ScipSite, from: SymbolId, package: &Name) -> UnresolvedSite {
    UnresolvedSite {
        from,
        line: site.line,
        kind: site.kind,
        name: site.name.clone(),
        form: NameForm::Bare,
        argument_count: None,
        receiver: None,
        outcome: Unresolved::External {
            module: package.clone(),
        },
    }
}

impl SiteKey {
    fn of_imported(site: &ScipSite) -> Self {
        Self {
            line: site.line,
            kind: site.kind,
            name: site.name.clone(),
        }
    }

    fn of_unresolved(site: &UnresolvedSite) -> Self {
        Self {
            line: site.line,
            kind: site.kind,
            name: site.name.clone(),
        }
    }

    /// An edge goes by the name of its target, so one to a whole file has no key.
    fn of_edge(edge: &Edge, world: &StoredWorld) -> Option<Self> {
        let home = world.unit(edge.to.file())?;
        let slot = edge.to.slot();
        // Slots follow the order of the definitions until a file is edited.
        let in_order = (slot as usize).checked_sub(1)?;
        let index = if home.slots.get(in_order) == Some(&slot) {
            in_order
        } else {
            home.slots.iter().position(|&other| other == slot)?
        };
        Some(Self {
            line: edge.line,
            kind: edge.kind,
            name: home.interface.defs[index].name.clone(),
        })
    }
}
