//! What an id names now: a symbol with its card, or what is left where it was.

use serde::Serialize;
use sliver_graph::{Graph, Target};
use sliver_model::{Error, Lines, RelPath, Result, Symbol, hash, paths, without_ordinal, words};
use sliver_tools::{Snapshot, phrases, table};

use super::shapes::Node;

/// Each is read to see whether the missing symbol has moved there.
const MAX_NAMESAKES: usize = 30;

#[derive(Serialize)]
pub struct Whereabouts {
    /// `None` if nothing has this id.
    symbol: Option<Candidate>,
    /// `None` too where the policy denies cs_read.
    card: Option<Card>,
    /// `None` if its file is gone too.
    file: Option<FileState>,
    /// If it is missing, what it may have become: its file's symbols, and namesakes elsewhere.
    candidates: Vec<Candidate>,
    /// The nearest folder that still has files.
    folder: String,
}

#[derive(Serialize)]
struct Candidate {
    #[serde(flatten)]
    node: Node,
    /// A hash of its words but for its own name, which a rename or a move leaves alone.
    shape: String,
}

#[derive(Serialize)]
struct Card {
    signature: String,
    doc: String,
    written_summary: Option<String>,
    guards: Vec<String>,
    effects: Vec<&'static str>,
}

#[derive(Serialize)]
struct FileState {
    path: RelPath,
    /// Why it could be read only in part.
    problem: Option<String>,
    /// The ids of its symbols, by which a later answer tells what is new.
    ids: Vec<String>,
}

/// `id` may also be `path:line`. A name is never guessed at, since a namesake would pass for it.
pub fn draw(snapshot: &Snapshot, id: &str) -> Result<Whereabouts> {
    let graph = &snapshot.graph;
    let symbol = find(graph, id)?;
    let path = match &symbol {
        Some(symbol) => symbol.path.as_str(),
        None => path_of(graph, id),
    };
    let mut folders = paths::ancestors(path);
    let folder = folders.find(|folder| graph.catalog().has_folder(folder));
    let mut whereabouts = Whereabouts {
        symbol: None,
        card: None,
        file: FileState::of(graph, path)?,
        candidates: Vec::new(),
        folder: folder.unwrap_or_default().to_owned(),
    };
    let Some(symbol) = &symbol else {
        for candidate in candidates(graph, path, id)? {
            whereabouts
                .candidates
                .push(Candidate::of(graph, &candidate)?);
        }
        return Ok(whereabouts);
    };
    whereabouts.symbol = Some(Candidate::of(graph, symbol)?);
    if table::READ.is_allowed(snapshot.config) {
        whereabouts.card = Some(Card::of(snapshot, symbol)?);
    }
    Ok(whereabouts)
}

/// For the other views of a symbol.
pub fn by_id(graph: &Graph, id: &str) -> Result<Symbol> {
    find(graph, id)?.ok_or_else(|| Error::NotFound(format!("{id} is not in the index")))
}

fn find(graph: &Graph, id: &str) -> Result<Option<Symbol>> {
    let path = path_of(graph, id);
    let qualified = id[path.len()..].strip_prefix('#').unwrap_or_default();
    if let Some(symbol) = graph.find(path, qualified)? {
        return Ok(Some(symbol));
    }
    match graph.target(id)? {
        Target::Range(file, lines) => {
            let line = Lines::new(lines.first, lines.first);
            graph.enclosing(file.id.file(), line).map(Some)
        }
        _ => Ok(None),
    }
}

/// A path may hold a `#` itself.
fn path_of<'i>(graph: &Graph, id: &'i str) -> &'i str {
    let mut starts = id.match_indices('#').map(|(at, _)| &id[..at]).chain([id]);
    let known = starts.find(|path| graph.catalog().readable(path).is_some());
    known.unwrap_or_else(|| id.split_once('#').map_or(id, |(path, _)| path))
}

fn candidates(graph: &Graph, path: &str, id: &str) -> Result<Vec<Symbol>> {
    let mut elsewhere = match id[path.len()..].strip_prefix('#') {
        Some(qualified) => graph.named(without_ordinal(qualified))?,
        None => {
            let files = graph.files_ending_in(paths::file_name(path));
            files.iter().map(|file| file.as_symbol()).collect()
        }
    };
    elsewhere.retain(|symbol| symbol.path.as_str() != path);
    elsewhere.truncate(MAX_NAMESAKES);
    if let Some(file) = graph.catalog().readable(path) {
        elsewhere.extend_from_slice(&graph.outline(file.id)?);
    }
    Ok(elsewhere)
}

impl Candidate {
    fn of(graph: &Graph, symbol: &Symbol) -> Result<Self> {
        let source = graph.source(symbol.id.file())?;
        let all = words::identifiers(source.slice(symbol.lines));
        let others: Vec<_> = all.filter(|word| *word != symbol.name).collect();
        Ok(Self {
            node: Node::of(symbol),
            shape: format!("{:x}", hash(others.join(" "))),
        })
    }
}

impl Card {
    fn of(snapshot: &Snapshot, symbol: &Symbol) -> Result<Self> {
        let mut card = Self {
            signature: symbol.signature.clone(),
            doc: symbol.summary(),
            written_summary: snapshot.models.summary(&snapshot.graph, symbol)?,
            guards: Vec::new(),
            effects: Vec::new(),
        };
        if symbol.kind.has_body() {
            let behaviour = snapshot.graph.behaviour(symbol)?;
            card.effects = behaviour
                .effects
                .iter()
                .map(|effect| effect.label())
                .collect();
            // Guards quote the source.
            if !snapshot.config.require_reason {
                card.guards = behaviour.guards.iter().map(phrases::guard).collect();
            }
        }
        Ok(card)
    }
}

impl FileState {
    fn of(graph: &Graph, path: &str) -> Result<Option<Self>> {
        let Some(file) = graph.catalog().readable(path) else {
            return Ok(None);
        };
        Ok(Some(Self {
            path: file.path.clone(),
            problem: file.problem.as_deref().map(str::to_owned),
            ids: graph
                .outline(file.id)?
                .iter()
                .map(Symbol::public_id)
                .collect(),
        }))
    }
}
