//! Reads the best candidates, measures them, and gives each the chance that the fix touches it.

use sliver_model::Result;

use super::{
    FirstStage, Ranked,
    boosts::Reason,
    features::{Column, context, own},
    filler, fusion, model,
    query::Query,
    reading::Reading,
    weights,
    wording::Wording,
};
use crate::{Lead, Retriever};

/// The passages that were read, in no useful order, and all that the model sees.
pub struct Measurements {
    pub passages: Vec<Ranked>,
    pub features: Vec<Column>,
    /// How many of `features`, which come first, do not depend on the model.
    pub own_features: usize,
}

impl Retriever<'_> {
    pub(super) fn rerank(
        &self,
        query: &Query,
        stage: &FirstStage,
        leads: &[Lead],
    ) -> Result<Measurements> {
        let mut sources = Vec::new();
        for candidate in &stage.candidates {
            sources.push(self.graph.source(candidate.file)?);
        }
        let wording = Wording::new(query, &stage.terms);
        let mut readings = Vec::new();
        for (candidate, source) in stage.candidates.iter().zip(&sources) {
            let reading = Reading::new(self, &wording, candidate, source.slice(candidate.lines))?;
            if !filler::is_filler(&reading) {
                readings.push(reading);
            }
        }

        let mut features = own::measure(&readings, query, &stage.terms);
        let own_features = features.len();
        let leading_shares = model::LEADING.shares(&features);
        features.extend(context::measure(self.store, &readings, &leading_shares)?);
        let mut shares = model::FINAL.shares(&features);
        fusion::fuse(query, &readings, &mut shares, leads);
        Ok(Measurements {
            passages: rank(readings, &shares),
            features,
            own_features,
        })
    }
}

/// What the caller has named outweighs whatever the model found.
fn rank(readings: Vec<Reading>, shares: &[f32]) -> Vec<Ranked> {
    let best_share = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let mut passages = Vec::new();
    for (reading, &share) in readings.into_iter().zip(shares) {
        let given = reading.candidate.boost(Reason::Target);
        // Squared, the boost makes a target nearly certain and each of its many callees barely so.
        let doubt = (1.0 - model::probability(share)) * (-given * given).exp();
        passages.push(Ranked {
            lines: reading.candidate.lines,
            score: (share / best_share).powf(weights::TEMPERATURE.recip()) + given,
            probability: 1.0 - doubt,
            lines_matched: reading.overlap.best_lines(),
            symbol: reading.symbol,
        });
    }
    passages
}
