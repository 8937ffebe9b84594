//! Joins a model's leads to the ranking by words: they add candidates, and multiply the odds.

use sliver_model::Result;

use super::{
    FirstStage, boosts::Reason, candidates::Candidate, passages, query::Query, reading::Reading,
};
use crate::{Lead, Retriever};

/// A longer text is a report, with details that a single vector blurs.
const MAX_QUESTION_WORDS: usize = 40;
/// A lead that shares no word with the task enters with this share of the best score.
const MIN_SHARE_OF_BEST: f32 = 0.1;

/// The ways in which a task can point at code that is really there.
const POINTING: [Reason; 5] = [
    Reason::Target,
    Reason::Name,
    Reason::Path,
    Reason::Frame,
    Reason::Message,
];

/// How far each side is believed.
struct Trust {
    /// The power to which the odds from words are raised.
    words: f32,
    /// What one standard deviation of a lead adds to the logarithm of the odds.
    leads: f32,
}

/// A short question in plain words may share none with its answer.
const IN_QUESTION: Trust = Trust {
    words: 0.5,
    leads: 1.0,
};
/// A task that names or quotes code is best found by those names, so leads only break near ties.
const IN_REPORT: Trust = Trust {
    words: 1.0,
    leads: 0.15,
};

impl Retriever<'_> {
    /// Adds the passages of `leads` that words alone did not bring this far.
    pub(super) fn add_leads(&self, stage: &mut FirstStage, leads: &[Lead]) -> Result<()> {
        let floor = super::candidates::best_score(&stage.candidates) * MIN_SHARE_OF_BEST;
        for lead in leads {
            if stage.candidates.iter().any(|known| points_at(lead, known)) {
                continue;
            }
            let in_file = passages::score(self.store, self.graph.file(lead.file)?, &stage.terms)?;
            if let Some(mut candidate) = in_file.into_iter().find(|one| points_at(lead, one)) {
                candidate.score = candidate.score.max(floor);
                stage.candidates.push(candidate);
            }
        }
        Ok(())
    }
}

/// Changes each passage's share of the odds by the leads that point at it.
pub fn fuse(query: &Query, readings: &[Reading], shares: &mut [f32], leads: &[Lead]) {
    if leads.is_empty() {
        return;
    }
    let trust = if is_plain_question(query, readings) {
        IN_QUESTION
    } else {
        IN_REPORT
    };
    for (reading, share) in readings.iter().zip(shares.iter_mut()) {
        let own = leads
            .iter()
            .filter(|lead| points_at(lead, reading.candidate));
        let strength = own.map(|lead| lead.strength).fold(0.0, f32::max);
        *share = share.powf(trust.words) * (trust.leads * strength).exp();
    }
    let total: f32 = shares.iter().sum();
    for share in shares {
        *share /= total;
    }
}

fn is_plain_question(query: &Query, readings: &[Reading]) -> bool {
    let is_pointed_at = |reading: &Reading| {
        let mut reasons = POINTING.iter();
        reasons.any(|&reason| reading.candidate.boost(reason) > 0.0)
    };
    query.text.split_whitespace().count() <= MAX_QUESTION_WORDS
        && !readings.iter().any(is_pointed_at)
}

/// A lead to a class or a long function points at the passage in which that starts.
fn points_at(lead: &Lead, candidate: &Candidate) -> bool {
    lead.file == candidate.file && candidate.lines.contains(lead.lines.first)
}
