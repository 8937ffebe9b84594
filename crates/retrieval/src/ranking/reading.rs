//! A candidate whose text has been read and compared with the task.

use sliver_model::{Result, Symbol, paths};
use sliver_store::File;

use super::{
    candidates::Candidate,
    wording::{NameMatch, Overlap, Wording},
};
use crate::Retriever;

/// Uses are counted no further.
const MANY_USES: u32 = 50;

pub struct Reading<'a> {
    pub candidate: &'a Candidate,
    pub file: &'a File,
    /// The function that the passage is, or else what it lies in.
    pub symbol: Symbol,
    /// How often it is used, if it is a function.
    pub uses: u32,
    pub overlap: Overlap<'a>,
    pub name: NameMatch,
    pub owner_name: NameMatch,
    pub file_name: NameMatch,
}

impl<'a> Reading<'a> {
    pub fn new(
        retriever: &Retriever<'a>,
        wording: &Wording<'a>,
        candidate: &'a Candidate,
        text: &'a str,
    ) -> Result<Self> {
        let file = retriever.graph.file(candidate.file)?;
        let symbol = retriever.graph.enclosing(file.id, candidate.lines)?;
        let mut uses = 0;
        if symbol.kind.has_body() {
            uses = retriever.store.use_count(symbol.id, MANY_USES)?;
        }
        let mut names = symbol.qualified.rsplit('.');
        Ok(Self {
            candidate,
            file,
            uses,
            overlap: wording.compare(text, candidate.lines),
            name: wording.compare_name(names.next().map_or("", without_ordinal)),
            owner_name: wording.compare_name(names.next().map_or("", without_ordinal)),
            file_name: wording.compare_name(paths::module_name(&file.path)),
            symbol,
        })
    }
}

fn without_ordinal(name: &str) -> &str {
    name.split_once('~').map_or(name, |(plain, _)| plain)
}
