//! Places that a model speaks for: passages whose vectors are near a question's, and symbols whose
//! written summaries have its words.

use sliver_model::{FileId, Lines, Result, Symbol, words};
use sliver_store::{ModelStore, Neighbour, terms_of};

use crate::{PathFilter, Retriever, embedded_version};

/// The nearest of this many passages are leads. The rest show what a chance likeness looks like.
const NEIGHBOURS: u32 = 100;
const MAX_LEADS: usize = 30;
/// How many more are fetched when most may lie outside the paths that were asked for.
const FILTERED_FACTOR: u32 = 100;
/// Among a handful of passages, a tiny difference would otherwise count as a large one.
const MIN_DEVIATION: f32 = 0.01;
const MAX_QUESTION_WORDS: usize = 60;
/// The strength of a summary that has every word of the question.
const FULL_SUMMARY_MATCH: f32 = 6.0;

pub struct Lead {
    pub file: FileId,
    pub lines: Lines,
    /// By how many standard deviations it stands out. Cosines themselves differ from model to model.
    pub strength: f32,
}

pub struct DescribedSymbol {
    pub symbol: Symbol,
    /// The share of the question's words that its summary has.
    pub share: f32,
}

impl Retriever<'_> {
    /// The passages nearest to a question's vector, best first.
    pub fn leads_by_meaning(
        &self,
        models: &ModelStore,
        model: &str,
        question: &[f32],
        filter: Option<&PathFilter>,
    ) -> Result<Vec<Lead>> {
        let limit = match filter {
            Some(filter) if !filter.is_empty() => NEIGHBOURS * FILTERED_FACTOR,
            _ => NEIGHBOURS,
        };
        let mut leads = Vec::new();
        for neighbour in models.nearest(model, question, limit)? {
            let Neighbour { place, .. } = &neighbour;
            if let Some(file) = self.graph.catalog().readable(&place.path)
                && embedded_version(file) == Some(neighbour.version)
                && filter.is_none_or(|filter| filter.takes(&place.path))
            {
                leads.push(Lead {
                    file: file.id,
                    lines: place.lines,
                    strength: neighbour.similarity,
                });
            }
        }
        leads.truncate(NEIGHBOURS as usize);
        standardise(&mut leads);
        leads.retain(|lead| lead.strength > 0.0);
        leads.truncate(MAX_LEADS);
        Ok(leads)
    }

    /// The symbols whose summaries share a word with a question and are still true, best first.
    pub fn described_symbols(
        &self,
        models: &ModelStore,
        question: &str,
    ) -> Result<Vec<DescribedSymbol>> {
        let mut wanted = telling_words(question);
        wanted.truncate(MAX_QUESTION_WORDS);
        let mut described = Vec::new();
        for summary in models.search_summaries(&wanted, MAX_LEADS as u32)? {
            if let Some(symbol) = self.graph.find(&summary.path, &summary.qualified)?
                && self.graph.fingerprint(&symbol)? == summary.hash
            {
                let share = shared_words(&wanted, &summary.text);
                described.push(DescribedSymbol { symbol, share });
            }
        }
        Ok(described)
    }
}

impl DescribedSymbol {
    pub fn lead(&self) -> Lead {
        Lead {
            file: self.symbol.id.file(),
            lines: self.symbol.lines,
            strength: FULL_SUMMARY_MATCH * self.share,
        }
    }
}

fn standardise(leads: &mut [Lead]) {
    let count = leads.len() as f32;
    let mean = leads.iter().map(|lead| lead.strength).sum::<f32>() / count;
    let squares = leads.iter().map(|lead| (lead.strength - mean).powi(2));
    let deviation = (squares.sum::<f32>() / count).sqrt().max(MIN_DEVIATION);
    for lead in leads {
        lead.strength = (lead.strength - mean) / deviation;
    }
}

/// The parts of its identifiers, but for words such as "the".
fn telling_words(text: &str) -> Vec<&str> {
    let parts = words::identifiers(text).flat_map(words::each_part);
    parts.filter(|word| !terms_of(word).is_empty()).collect()
}

fn shared_words(wanted: &[&str], text: &str) -> f32 {
    let terms: Vec<_> = words::identifiers(text).flat_map(terms_of).collect();
    let is_shared = |word: &&&str| terms_of(word).iter().any(|term| terms.contains(term));
    wanted.iter().filter(is_shared).count() as f32 / wanted.len() as f32
}
