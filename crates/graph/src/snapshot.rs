//! One state of the index, with the files and symbols in it.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use sliver_model::{Edge, EdgeKind, Error, FileId, Kind, Lines, Result, Symbol, SymbolId};
use sliver_store::{Catalog, File, Store, Totals};
use sliver_workspace::Workspace;

use crate::{Source, read_indexed};

/// One state of the index, for the length of one call. It keeps what it has loaded.
pub struct Graph<'a> {
    #[deprecated(
        note = "use verify, revision, totals, calls_in, user_file_counts, file_links or search_index"
    )]
    pub store: &'a Store,
    pub workspace: &'a Workspace,
    sources: RefCell<FxHashMap<FileId, Rc<Source>>>,
    outlines: RefCell<FxHashMap<FileId, Rc<[Symbol]>>>,
}

/// The edges that lead from one file to another.
pub struct FileLink {
    pub from: FileId,
    pub to: FileId,
    pub edge_count: u32,
}

impl<'a> Graph<'a> {
    pub fn new(store: &'a Store, workspace: &'a Workspace) -> Self {
        Self {
            store,
            workspace,
            sources: RefCell::default(),
            outlines: RefCell::default(),
        }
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
        self.store.counter("changes")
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
        self.store
            .symbol(id)?
            .ok_or_else(|| Error::Unexpected(format!("symbol {} is missing", id.0)))
    }

    pub fn source(&self, id: FileId) -> Result<Rc<Source>> {
        if let Some(known) = self.sources.borrow().get(&id) {
            return Ok(known.clone());
        }
        let text = read_indexed(self.workspace, self.file(id)?)?;
        let source = Rc::new(Source::new(text));
        self.sources.borrow_mut().insert(id, source.clone());
        Ok(source)
    }

    /// A hash of a symbol's text with its comment, which stays the same when it only moves.
    pub fn fingerprint(&self, symbol: &Symbol) -> Result<i64> {
        let source = self.source(symbol.id.file())?;
        Ok(sliver_model::hash(source.slice(symbol.with_comment())))
    }

    /// A file's symbols in the order of the text.
    pub fn outline(&self, id: FileId) -> Result<Rc<[Symbol]>> {
        if let Some(known) = self.outlines.borrow().get(&id) {
            return Ok(known.clone());
        }
        let outline: Rc<[_]> = self.store.symbols_in(id)?.into();
        self.outlines.borrow_mut().insert(id, outline.clone());
        Ok(outline)
    }

    /// The innermost symbol around some lines, or the file. A field that a method assigns does not
    /// count as one.
    pub fn enclosing(&self, file: FileId, lines: Lines) -> Result<Symbol> {
        let outline = self.outline(file)?;
        let mut around: Vec<_> = outline
            .iter()
            .filter(|symbol| symbol.with_comment().covers(lines))
            .collect();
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
        let mut edges = self.store.edges_in(file)?;
        edges.retain(|edge| edge.kind == EdgeKind::Calls && lines.contains(edge.line));
        Ok(edges)
    }

    /// For each symbol of a file that is used at all, how many files use it.
    pub fn user_file_counts(&self, file: FileId) -> Result<FxHashMap<SymbolId, u32>> {
        let uses = self.store.uses_in(file)?;
        Ok(uses.into_iter().map(|(id, files, _)| (id, files)).collect())
    }

    /// Each pair of different files that an edge joins.
    pub fn file_links(&self) -> Result<Vec<FileLink>> {
        let mut links = Vec::new();
        for (from, to, edge_count) in self.store.file_links()? {
            links.push(FileLink {
                from,
                to,
                edge_count,
            });
        }
        Ok(links)
    }
}
