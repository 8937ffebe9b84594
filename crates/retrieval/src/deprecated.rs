//! Older forms of the searches, for their remaining callers.

use sliver_model::{FileId, Lines, Result, Symbol};

use crate::{Ranked, Retriever, SymbolFilter, TaskTarget};

impl Retriever<'_> {
    #[deprecated(note = "use `find_symbols`")]
    pub fn search(
        &self,
        query: &str,
        limit: usize,
        keep: SymbolFilter,
    ) -> Result<(Vec<Symbol>, bool)> {
        let hits = self.find_symbols(query, limit, keep)?;
        Ok((hits.symbols, hits.has_more))
    }

    #[deprecated(note = "use `matching_files`")]
    pub fn rank_files(&self, text: &str, folder: &str) -> Result<Vec<(FileId, Vec<Lines>)>> {
        let files = self.matching_files(text, folder)?.into_iter();
        Ok(files.map(|found| (found.file, found.passages)).collect())
    }

    #[deprecated(note = "use `rank_passages`")]
    pub fn rank(&self, text: &str, targets: &[(Symbol, Lines)]) -> Result<Vec<Ranked>> {
        let targets = targets.iter().cloned();
        let targets: Vec<_> = targets
            .map(|(symbol, lines)| TaskTarget { symbol, lines })
            .collect();
        self.rank_passages(text, &targets)
    }
}
