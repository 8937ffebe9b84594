//! A definition and its declaration in a stub beside its file are one symbol.

use sliver_model::{Result, Symbol};

use crate::Graph;

impl Graph<'_> {
    /// The declaration of a symbol in its file's stub.
    pub fn stub_of(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        let files = sliver_languages::stub_files(symbol.language);
        match files.and_then(|files| files.stub_of(&symbol.path)) {
            Some(path) => self.find(&path, &symbol.qualified),
            None => Ok(None),
        }
    }

    /// Whether a symbol stands in a stub, and only declares one that is defined beside that.
    pub fn repeats_its_source(&self, symbol: &Symbol) -> Result<bool> {
        let files = sliver_languages::stub_files(symbol.language);
        match files.and_then(|files| files.source_of(&symbol.path)) {
            Some(path) => Ok(self.find(&path, &symbol.qualified)?.is_some()),
            None => Ok(false),
        }
    }

    pub(crate) fn without_stubs(&self, found: Vec<Symbol>) -> Result<Vec<Symbol>> {
        let mut kept = Vec::new();
        for symbol in found {
            if !self.repeats_its_source(&symbol)? {
                kept.push(symbol);
            }
        }
        Ok(kept)
    }
}
