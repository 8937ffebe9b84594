//! One state of the index, with the files and symbols in it.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;
use sliver_model::{
    Def, DefId, Edge, EdgeKind, Error, FileId, Interface, Kind, Lines, Result, Symbol, SymbolId,
    UnresolvedSite,
};
use sliver_store::{Catalog, File, FileLink, IndexCounter, Store, Totals};
use sliver_workspace::Workspace;

use crate::{
    Source,
    cache::Cache,
    loaded::{Loaded, Rows},
    nesting::Nesting,
    read_indexed,
};

/// One state of the index, for the length of one call. It keeps what it has loaded.
pub struct Graph<'a> {
    pub(crate) store: &'a Store,
    pub workspace: &'a Workspace,
    sources: Cache<FileId, Rc<Source>>,
    pub(crate) rows: Rows,
}

/// A symbol as the facts of its file have it.
pub(crate) struct Definition {
    pub interface: Arc<Interface>,
    pub id: DefId,
}

impl Definition {
    pub fn def(&self) -> &Def {
        self.interface.def(self.id)
    }
}

impl<'a> Graph<'a> {
    pub fn new(store: &'a Store, workspace: &'a Workspace) -> Self {
        Self::resuming(store, workspace, None)
    }

    /// Starts with what an earlier call has loaded, unless the index has changed since.
    pub fn resuming(store: &'a Store, workspace: &'a Workspace, earlier: Option<Loaded>) -> Self {
        let rows = earlier.and_then(|loaded| loaded.rows_of(store.generation()));
        Self {
            store,
            workspace,
            sources: Cache::default(),
            rows: rows.unwrap_or_default(),
        }
    }

    /// For [`Self::resuming`].
    pub fn into_loaded(self) -> Option<Loaded> {
        Loaded::new(self.rows, self.store.generation())
    }

    pub fn catalog(&self) -> &'a Catalog {
        self.store.catalog()
    }

    /// For retrieval, which reads the tables of names, terms and passages by itself.
    pub fn search_index(&self) -> &'a Store {
        self.store
    }

    /// Reads the whole index, for a caller that cannot start again once it has begun to print.
    pub fn verify(&self) -> Result<()> {
        self.store.verify()
    }

    /// A number that changes whenever the index does.
    pub fn revision(&self) -> Result<i64> {
        self.store.count(IndexCounter::Changes)
    }

    pub fn totals(&self) -> Result<Totals> {
        self.store.totals()
    }

    pub fn file(&self, id: FileId) -> Result<&'a File> {
        self.catalog()
            .get(id)
            .ok_or_else(|| Error::Unexpected(format!("file {} is missing", id.0)))
    }

    pub fn symbol(&self, id: SymbolId) -> Result<Symbol> {
        Ok(Symbol::clone(&*self.shared_symbol(id)?))
    }

    /// Spares a copy, in a walk over many symbols.
    pub(crate) fn shared_symbol(&self, id: SymbolId) -> Result<Arc<Symbol>> {
        self.rows
            .symbols
            .get_or_load(id, || Ok(Arc::new(self.load_symbol(id)?)))
    }

    /// For a caller that goes through the whole index, and must not keep it.
    pub(crate) fn load_symbol(&self, id: SymbolId) -> Result<Symbol> {
        self.store
            .symbol(id)?
            .ok_or_else(|| Error::Unexpected(format!("symbol {} is missing", id.0)))
    }

    pub fn source(&self, id: FileId) -> Result<Rc<Source>> {
        self.sources.get_or_load(id, || {
            let text = read_indexed(self.workspace, self.file(id)?)?;
            Ok(Rc::new(Source::new(text)))
        })
    }

    /// A hash of a symbol's text with its comment, which stays the same when it only moves.
    pub fn fingerprint(&self, symbol: &Symbol) -> Result<i64> {
        let source = self.source(symbol.id.file())?;
        Ok(sliver_model::hash(source.slice(symbol.with_comment())))
    }

    /// A file's symbols in the order of the text.
    pub fn outline(&self, id: FileId) -> Result<Arc<[Symbol]>> {
        self.rows
            .outlines
            .get_or_load(id, || Ok(self.store.symbols_in(id)?.into()))
    }

    /// The symbol of this qualified name in the file at `path`. An empty name means the file.
    pub fn find(&self, path: &str, qualified: &str) -> Result<Option<Symbol>> {
        let Some(file) = self.catalog().readable(path) else {
            return Ok(None);
        };
        if qualified.is_empty() {
            return Ok(Some(file.as_symbol()));
        }
        let outline = self.outline(file.id)?;
        if let Some(found) = outline.iter().find(|symbol| symbol.qualified == qualified) {
            return Ok(Some(found.clone()));
        }
        let mut routes = self.store.routes_in(file.id)?.into_iter();
        Ok(routes.find(|route| route.qualified == qualified))
    }

    /// A file has none.
    pub(crate) fn definition(&self, symbol: &Symbol) -> Result<Option<Definition>> {
        let file = symbol.id.file();
        let interface = self
            .rows
            .interfaces
            .get_or_load(file, || Ok(Arc::new(self.store.interface(file)?)))?;
        let ids = self.rows.def_ids.get_or_load(file, || {
            let mut ids = FxHashMap::default();
            for id in interface.def_ids() {
                ids.entry(interface.def(id).qualified.clone()).or_insert(id);
            }
            Ok(Arc::new(ids))
        })?;
        let id = ids.get(symbol.qualified.as_str()).copied();
        Ok(id.map(|id| Definition { interface, id }))
    }

    pub(crate) fn edges_to(&self, target: SymbolId) -> Result<Arc<[Edge]>> {
        self.rows
            .incoming
            .get_or_load(target, || Ok(self.store.edges_to(target)?.into()))
    }

    pub(crate) fn unresolved_in(&self, file: FileId) -> Result<Arc<[UnresolvedSite]>> {
        self.rows
            .unresolved_by_file
            .get_or_load(file, || Ok(self.store.unresolved_in(file)?.into()))
    }

    pub(crate) fn unresolved_named(&self, name: &str) -> Result<Arc<[UnresolvedSite]>> {
        self.rows.unresolved.get_or_load(name.to_owned(), || {
            Ok(self.store.unresolved_named(name)?.into())
        })
    }

    /// The files of code that were skipped or have a problem, sorted by path.
    pub(crate) fn files_not_wholly_indexed(&self) -> &[FileId] {
        self.rows.not_wholly_indexed.get_or_init(|| {
            let is_partial = |file: &&File| !file.is_wholly_indexed() && !file.language.is_prose();
            let mut files: Vec<_> = self.catalog().iter().filter(is_partial).collect();
            files.sort_by_key(|file| &file.path);
            files.iter().map(|file| file.id).collect()
        })
    }

    /// The innermost symbol around some lines, or the file. A field that a method assigns does not
    /// count as one.
    pub fn enclosing(&self, file: FileId, lines: Lines) -> Result<Symbol> {
        let outline = self.outline(file)?;
        let nesting = self.rows.nestings.get_or_load(file, || {
            Ok(Arc::new(Nesting::of(
                outline.iter().map(Symbol::with_comment),
            )))
        })?;
        let positions = nesting.around(lines);
        let mut around: Vec<_> = positions.iter().map(|&at| &outline[at]).collect();
        if around.iter().any(|symbol| symbol.kind.has_body()) {
            around.retain(|symbol| symbol.kind != Kind::Field);
        }
        match around.into_iter().min_by_key(|symbol| symbol.lines.count()) {
            Some(innermost) => Ok(innermost.clone()),
            None => Ok(self.file(file)?.as_symbol()),
        }
    }

    /// The resolved calls on some lines of a file.
    pub fn calls_in(&self, file: FileId, lines: Lines) -> Result<Vec<Edge>> {
        let mut edges = self.edges_on(file, lines)?;
        edges.retain(|edge| edge.kind == EdgeKind::Calls);
        Ok(edges)
    }

    /// The edges whose sites are on some lines of a file.
    pub fn edges_on(&self, file: FileId, lines: Lines) -> Result<Vec<Edge>> {
        let mut edges = self.store.edges_in(file)?;
        edges.retain(|edge| lines.contains(edge.line));
        Ok(edges)
    }

    /// For each symbol of a file that is used at all, how many files use it.
    pub fn user_file_counts(&self, file: FileId) -> Result<FxHashMap<SymbolId, u32>> {
        let usage = self.store.usage_in(file)?;
        Ok(usage
            .iter()
            .map(|usage| (usage.symbol, usage.files))
            .collect())
    }

    /// Each pair of different files that an edge joins.
    pub fn file_links(&self) -> Result<Vec<FileLink>> {
        self.store.links()
    }
}
