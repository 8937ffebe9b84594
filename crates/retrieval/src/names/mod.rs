//! Finds symbols by name: exactly, by prefix, by parts, or despite a typo.
//!
//! The hits of a query have one order, whatever the limit, so pages neither skip nor repeat. A
//! short query matches much of a repository, so the matching names are sorted first, and their
//! symbols are loaded and ordered a batch at a time until there are enough.

mod files;
mod order;
mod query;
mod typos;

use order::Hit;
use query::{NameMatch, NameQuery};
use sliver_model::{Result, Symbol};

use crate::Retriever;

/// A batch is closed once it has this many hits. Within a batch, a well-used symbol passes one
/// whose name is merely shorter.
const BATCH_HITS: usize = 100;
/// At most this many words of a query can be those of the symbol's owner.
const MAX_OWNER_WORDS: usize = 5;

/// Says whether a symbol is wanted. It is asked before any limit applies.
pub type SymbolFilter<'f> = &'f dyn Fn(&Symbol) -> bool;

pub struct SymbolHits {
    /// Best first.
    pub symbols: Vec<Symbol>,
    pub has_more: bool,
}

impl SymbolHits {
    pub fn first(limit: usize, mut symbols: Vec<Symbol>) -> Self {
        let has_more = symbols.len() > limit;
        symbols.truncate(limit);
        Self { symbols, has_more }
    }
}

/// A name in the index that answers the query.
struct MatchedName {
    quality: NameMatch,
    name: String,
}

impl Retriever<'_> {
    /// The first `limit` symbols that match `query` and pass `keep`.
    pub fn find_symbols(
        &self,
        query: &str,
        limit: usize,
        keep: SymbolFilter,
    ) -> Result<SymbolHits> {
        let query = NameQuery::parse(query);
        let names = self.matching_names(&query)?;
        let symbols = if names.is_empty() {
            self.split_between_owner_and_name(&query, keep)?
        } else {
            self.symbols_in_order(&query, &names, limit.saturating_add(1), keep)?
        };
        Ok(SymbolHits::first(limit, symbols))
    }

    /// The first `limit` symbols that pass `keep`, of those whose names are the fewest typos away.
    pub fn nearest(&self, query: &str, limit: usize, keep: SymbolFilter) -> Result<Vec<Symbol>> {
        let query = NameQuery::parse(query).without_owner();
        for names in typos::names_by_distance(self.store, query.name())? {
            let quality = NameMatch::Typo;
            let names: Vec<_> = names
                .into_iter()
                .map(|name| MatchedName { quality, name })
                .collect();
            let mut symbols = self.symbols_in_order(&query, &names, limit, keep)?;
            if !symbols.is_empty() {
                symbols.truncate(limit);
                return Ok(symbols);
            }
        }
        Ok(Vec::new())
    }

    /// Best first, and among equals the shortest.
    fn matching_names(&self, query: &NameQuery) -> Result<Vec<MatchedName>> {
        let Some(probe) = query.probe() else {
            return Ok(Vec::new());
        };
        let mut names = Vec::new();
        for name in self.store.names_containing(probe)? {
            if let Some(quality) = query.match_name(&name) {
                names.push(MatchedName { quality, name });
            }
        }
        names.sort_by(|a, b| {
            let by_length = a.name.len().cmp(&b.name.len());
            a.quality
                .cmp(&b.quality)
                .then(by_length)
                .then_with(|| a.name.cmp(&b.name))
        });
        Ok(names)
    }

    /// The start of the list of hits: at least `wanted` of them, if there are so many.
    fn symbols_in_order(
        &self,
        query: &NameQuery,
        mut names: &[MatchedName],
        wanted: usize,
        keep: SymbolFilter,
    ) -> Result<Vec<Symbol>> {
        let mut symbols = Vec::new();
        let mut postponed = Vec::new();
        while symbols.len() < wanted && !names.is_empty() {
            let batch = self.take_batch(query, &mut names, keep)?;
            let (last, first) = batch.into_iter().partition(Hit::follows_all_product_code);
            symbols.extend(order::sorted(self.store, first)?);
            postponed.push(last);
        }
        for batch in postponed {
            if symbols.len() >= wanted {
                break;
            }
            symbols.extend(order::sorted(self.store, batch)?);
        }
        Ok(symbols)
    }

    /// Loads the hits of the first few `names`, and takes those off the list. The first batch has
    /// all whose name is the query's.
    fn take_batch(
        &self,
        query: &NameQuery,
        names: &mut &[MatchedName],
        keep: SymbolFilter,
    ) -> Result<Vec<Hit>> {
        let mut batch = Vec::new();
        while let Some((next, rest)) = names.split_first() {
            if batch.len() >= BATCH_HITS && next.quality > NameMatch::SameWords {
                break;
            }
            *names = rest;
            for symbol in self.store.symbols_named(&next.name, u32::MAX)? {
                // The store ignores letter case, and each spelling has its own entry in `names`.
                if symbol.name == next.name
                    && keep(&symbol)
                    && !self.graph.repeats_its_source(&symbol)?
                {
                    let status = self.graph.file(symbol.id.file())?.status;
                    batch.extend(Hit::new(query, next.quality, symbol, status));
                }
            }
        }
        Ok(batch)
    }

    /// Finds `Auth.login` for `auth login`: the last words are the name, and the others are in
    /// what holds it.
    fn split_between_owner_and_name(
        &self,
        query: &NameQuery,
        keep: SymbolFilter,
    ) -> Result<Vec<Symbol>> {
        let words = query.words();
        let mut symbols = Vec::new();
        for split in (1..words.len()).take(MAX_OWNER_WORDS) {
            let (owner_words, name_words) = words.split_at(split);
            let mut spellings = vec![name_words.concat(), name_words.join("_")];
            spellings.dedup();
            let mut hits = Vec::new();
            for name in spellings {
                for symbol in self.store.symbols_named(&name, u32::MAX)? {
                    let qualified = symbol.qualified.to_lowercase();
                    if owner_words.iter().all(|word| qualified.contains(word))
                        && keep(&symbol)
                        && !self.graph.repeats_its_source(&symbol)?
                    {
                        let status = self.graph.file(symbol.id.file())?.status;
                        hits.extend(Hit::new(query, NameMatch::Parts, symbol, status));
                    }
                }
            }
            symbols.extend(order::sorted(self.store, hits)?);
        }
        Ok(symbols)
    }
}
