//! Finds files by part of their path.

use sliver_model::paths;

use crate::{PathFilter, Retriever, SymbolHits};

impl Retriever<'_> {
    /// The files whose paths hold `query`, or match it as a glob: those of that very name first, and
    /// product code before tests.
    pub fn find_files(&self, query: &str, filter: &PathFilter) -> SymbolHits {
        let mut glob = None;
        if query.contains(['*', '?', '{']) {
            glob = Some(PathFilter::new(self.graph, &[query]));
        }
        let query = paths::composed(query).to_lowercase();
        let mut symbols = Vec::new();
        for file in self.graph.catalog().under("") {
            let is_match = match &glob {
                Some(glob) => glob.takes(&file.path),
                None => paths::composed(&file.path).to_lowercase().contains(&query),
            };
            if is_match && file.status.is_readable() && filter.takes(&file.path) {
                symbols.push(file.as_symbol());
            }
        }
        symbols.sort_by_cached_key(|file| {
            let name = file.name.to_lowercase();
            let has_other_name = name != query && paths::stem(&name) != query;
            (has_other_name, file.role)
        });
        SymbolHits {
            symbols,
            has_more: false,
        }
    }
}
