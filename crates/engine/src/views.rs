//! What the graph page draws, as JSON. Cards, source and blast radius come from the tools themselves.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sliver_graph::{Graph, Target};
use sliver_indexer::Refresh;
use sliver_model::{EdgeKind, Error, Family, Kind, Result, Symbol, paths};
use sliver_store::File;

use crate::Project;
use sliver_tools::{Snapshot, Tool, table};

/// More than this cannot be taken in at a glance.
const MAX_GROUPS: usize = 40;
const MAX_LINKS_PER_GROUP: usize = 3;
const MAX_NEIGHBOURS: usize = 18;

impl Project {
    /// A view shows what the tool of this name would, so the same policy holds.
    fn view(&self, tool: &Tool, draw: impl FnMut(&Snapshot) -> Result<Value>) -> Result<Value> {
        let config = self.config()?;
        tool.check_allowed(&config)?;
        self.with_snapshot(Refresh::Changed, &config, draw)
    }

    /// Cheap enough to poll. `revision` changes whenever the index does.
    pub fn summary_view(&self) -> Result<Value> {
        let config = self.config()?;
        let shows_counts = table::INDEX_STATUS.is_allowed(&config);
        self.with_snapshot(Refresh::Changed, &config, |Snapshot { graph, state, .. }| {
            let counter = |name| state.filter(|_| shows_counts).map(|state| state.counter(name)).transpose();
            Ok(json!({
                "name": self.root().file_name().map(|name| name.to_string_lossy()),
                "revision": graph.store.counter("changes")?,
                "files": shows_counts.then(|| graph.catalog().iter().filter(|file| file.status.is_readable()).count()),
                "tokens_sent": counter("tokens sent")?,
                "tokens_saved": counter("tokens saved")?,
            }))
        })
    }

    /// The source under `path` by folder, or by community; with `community`, the files of that one.
    pub fn overview(
        &self,
        path: &str,
        by_community: bool,
        community: Option<&str>,
    ) -> Result<Value> {
        self.view(&table::MAP, |Snapshot { graph, .. }| {
            let (catalog, path) = (graph.catalog(), path.trim_end_matches('/'));
            let centre = |file: &File| {
                file.community
                    .and_then(|centre| catalog.get(centre))
                    .map(|centre| centre.path.to_string())
            };
            let is_drawn = |file: &&File| {
                file.status.is_readable()
                    && file.language.family() != Family::Prose
                    && community.is_none_or(|wanted| centre(file).as_deref() == Some(wanted))
            };
            let files: Vec<_> = catalog.under(path).filter(is_drawn).collect();
            // A folder that holds nearly everything is opened, since a single circle says nothing.
            let mut opened = path.to_owned();
            let group_of = |file: &File, opened: &str| {
                let folder = paths::ancestors(&file.path)
                    .find(|folder| paths::below(opened, folder).is_some())
                    .unwrap_or_default();
                paths::child(
                    folder,
                    paths::below(&file.path, folder)
                        .and_then(|rest| rest.split('/').next())
                        .unwrap_or_default(),
                )
            };
            while let Some(middle) = files
                .get(files.len() / 2)
                .map(|file| group_of(file, &opened))
                .filter(|middle| {
                    catalog.by_path(middle).is_none() && paths::below(&opened, middle).is_none()
                })
                && files
                    .iter()
                    .filter(|file| paths::below(&file.path, &middle).is_some())
                    .count()
                    * 10
                    > files.len() * 7
            {
                opened = middle;
            }
            let mut groups = BTreeMap::<String, Vec<&File>>::new();
            for file in files {
                let key = if community.is_some() {
                    Some(file.path.to_string())
                } else if by_community {
                    centre(file)
                } else {
                    Some(group_of(file, &opened))
                };
                key.into_iter()
                    .for_each(|key| groups.entry(key).or_default().push(file));
            }
            draw_groups(
                graph,
                groups.into_iter().collect(),
                by_community && community.is_none(),
            )
        })
    }

    pub fn neighbourhood(&self, target: &str) -> Result<Value> {
        self.view(&table::GET_CONTEXT, |Snapshot { graph, .. }| {
            let symbol = match graph.target(target)? {
Target::Symbol(symbol) => symbol,
Target::Range(file, lines) => graph.enclosing(file.id.file(), lines)?,
Target::Ambiguous(meanings) => return Err(Error::Usage(format!("{target} has {} meanings; give its id", meanings.len()))),
_ => return Err(Error::NotFound(format!("{target} is not in the index"))),
};
            let users = graph.users_of_whole(&symbol)?;
            let users = users.sites.iter().map(|site| (site.from, site.kind)).chain(users.heirs.iter().map(|&heir| (heir, EdgeKind::Extends)));
            let is_field = |id| graph.symbol(id).is_ok_and(|used| used.kind == Kind::Field);
let used = graph.uses(&symbol)?.into_iter().filter(|edge| !is_field(edge.to)).map(|edge| (edge.to, edge.kind));
            let members: Vec<_> = graph.members(&symbol)?.iter().map(node).collect();
            Ok(json!({"symbol": node(&symbol), "members": members, "dependents": side(graph, &symbol, users)?, "dependencies": side(graph, &symbol, used)?}))
        })
    }
}

fn node(symbol: &Symbol) -> Value {
    let title = if symbol.id.is_file() {
        &symbol.name
    } else {
        symbol.title()
    };
    json!({"id": symbol.public_id(), "title": title, "kind": symbol.kind.label(), "path": symbol.path, "line": symbol.lines.first, "end_line": symbol.lines.last})
}

/// The neighbours on one side, those with the most sites first. A file's neighbours are files.
fn side(
    graph: &Graph,
    centre: &Symbol,
    links: impl Iterator<Item = (sliver_model::SymbolId, EdgeKind)>,
) -> Result<Value> {
    let mut counts = BTreeMap::<_, (usize, EdgeKind)>::new();
    for (id, kind) in links.filter(|(id, _)| *id != centre.id) {
        let entry = counts
            .entry(if centre.id.is_file() {
                sliver_model::SymbolId::of_file(id.file())
            } else {
                id
            })
            .or_insert((0, kind));
        *entry = (entry.0 + 1, entry.1.min(kind));
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, (sites, kind))| {
        (kind == EdgeKind::References, std::cmp::Reverse(sites))
    });
    let mut nodes = Vec::new();
    for &(id, (sites, kind)) in counts.iter().take(MAX_NEIGHBOURS) {
        nodes.push(
            json!({"symbol": node(&graph.symbol(id)?), "sites": sites, "edge": kind.label()}),
        );
    }
    Ok(json!({"total": counts.len(), "nodes": nodes}))
}

fn draw_groups(
    graph: &Graph,
    mut groups: Vec<(String, Vec<&File>)>,
    are_communities: bool,
) -> Result<Value> {
    let (total, tokens) = (groups.len(), |files: &[&File]| {
        files
            .iter()
            .map(|file| file.estimated_tokens())
            .sum::<usize>()
    });
    groups.sort_by_cached_key(|(_, files)| std::cmp::Reverse(tokens(files)));
    groups.truncate(MAX_GROUPS);
    let group_of: FxHashMap<_, _> = groups
        .iter()
        .enumerate()
        .flat_map(|(index, (_, files))| files.iter().map(move |file| (file.id, index)))
        .collect();
    let mut weights = vec![vec![0; groups.len()]; groups.len()];
    for (from, to, count) in graph.store.file_links()? {
        if let (Some(&from), Some(&to)) = (group_of.get(&from), group_of.get(&to))
            && from != to
        {
            weights[from][to] += count;
        }
    }
    let mut links = Vec::new();
    for (from, row) in weights.iter().enumerate() {
        let mut strongest: Vec<_> = row
            .iter()
            .enumerate()
            .filter(|(_, weight)| **weight > 0)
            .collect();
        strongest.sort_by_key(|(_, weight)| std::cmp::Reverse(**weight));
        links.extend(strongest.into_iter().take(MAX_LINKS_PER_GROUP).map(
            |(to, weight)| json!({"from": groups[from].0, "to": groups[to].0, "sites": weight}),
        ));
    }
    let nodes = groups.iter().map(|(id, files)| {
        let kind = if are_communities { "community" } else if *files[0].path == **id { "file" } else { "folder" };
        json!({"id": id, "kind": kind, "files": files.len(), "tokens": tokens(files), "is_test": files.iter().all(|file| paths::role(&file.path) >= paths::Role::Test)})
    });
    Ok(json!({"total": total, "nodes": nodes.collect::<Vec<_>>(), "links": links}))
}
