//! Questions over the store: targets, search, neighbours, reach, ranking and deltas. It returns data and never
//! formats a reply.

mod delta;
mod export;
mod neighbours;
mod reach;
mod target;
mod test_cases;
mod traits;

use std::{cell::RefCell, rc::Rc};

pub use delta::{Change, ChangeKind};
pub use export::Exported;
pub use neighbours::{Site, Users};
pub use reach::{Direction, Hop};
use rustc_hash::FxHashMap;
use sliver_model::{Error, FileId, Kind, Lines, Result, Symbol, SymbolId};
use sliver_store::{Catalog, File, Store};
use sliver_workspace::Workspace;
pub use target::{Target, dotted};
pub use test_cases::is_test;
pub use traits::Behaviour;

/// One state of the index, for the length of one call.
pub struct Graph<'a> {
    pub store: &'a Store,
    pub workspace: &'a Workspace,
    sources: RefCell<FxHashMap<FileId, Rc<Source>>>,
    outlines: RefCell<FxHashMap<FileId, Rc<[Symbol]>>>,
}

/// A file's text, known to be the text that was indexed.
pub struct Source {
    pub text: String,
    pub hash: i64,
    /// Where each line starts, and where one more would.
    starts: Vec<usize>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        Self {
            starts: [0].into_iter().chain(ends).collect(),
            hash: sliver_model::hash(&text),
            text,
        }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Without the last line end. Lines past the end of the file are empty.
    pub fn slice(&self, lines: Lines) -> &str {
        let start = |line: u32| self.starts[line.min(self.line_count()) as usize];
        let text = self
            .text
            .get(start(lines.first.saturating_sub(1))..start(lines.last))
            .unwrap_or_default();
        text.strip_suffix('\n').unwrap_or(text)
    }

    pub fn line(&self, number: u32) -> &str {
        self.slice(Lines::new(number, number))
    }
}

/// The only way in which text leaves the repository. Since it must match the hash of a file that was indexed, a file
/// that has become a link to a secret, say, gives an error and no text.
pub fn read_indexed(workspace: &Workspace, file: &File) -> Result<String> {
    let text = sliver_workspace::read_text(&workspace.root().join(&*file.path)).ok();
    text.filter(|text| file.status.is_readable() && sliver_model::hash(text) == file.hash)
        .ok_or_else(|| Error::Stale(file.path.clone()))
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
        let source = Rc::new(Source::new(read_indexed(self.workspace, self.file(id)?)?));
        self.sources.borrow_mut().insert(id, source.clone());
        Ok(source)
    }

    /// A hash of a symbol's text with its comment, which stays the same when it only moves.
    pub fn fingerprint(&self, symbol: &Symbol) -> Result<i64> {
        Ok(sliver_model::hash(
            self.source(symbol.id.file())?.slice(symbol.with_comment()),
        ))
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

    /// The innermost symbol around some lines, or the file. A field that a method assigns does not count as one.
    pub fn enclosing(&self, file: FileId, lines: Lines) -> Result<Symbol> {
        let outline = self.outline(file)?;
        let around = outline
            .iter()
            .filter(|symbol| symbol.with_comment().covers(lines));
        let in_body = around.clone().any(|symbol| symbol.kind.has_body());
        let innermost = around
            .filter(|symbol| !in_body || symbol.kind != Kind::Field)
            .min_by_key(|symbol| symbol.lines.count());
        Ok(innermost.cloned().unwrap_or(self.file(file)?.as_symbol()))
    }
}
