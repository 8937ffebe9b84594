//! The fitted model, which turns features into probabilities. Its weights are in `model.tsv`, which
//! the fitter writes; `docs/ranking.md` says how.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::Column;

/// Keeps the logarithms of a share and of its complement finite. The fitter has the same.
const SMALLEST_SHARE: f32 = 1e-6;

/// Picks the leaders, by the passages' own features.
pub static LEADING: LazyLock<Weights> = LazyLock::new(|| Weights::of_stage("leading"));
/// Orders the passages, by their own features and those of their context.
pub static FINAL: LazyLock<Weights> = LazyLock::new(|| Weights::of_stage("final"));
static CALIBRATION: LazyLock<Weights> = LazyLock::new(|| Weights::of_stage("calibration"));

/// The weights of one stage, by the names of their features.
pub struct Weights(FxHashMap<&'static str, f32>);

impl Weights {
    fn of_stage(stage: &str) -> Self {
        let mut weights = FxHashMap::default();
        for row in include_str!("model.tsv").lines() {
            let cells: Vec<_> = row.split('\t').collect();
            if let [own_stage, name, weight] = cells[..]
                && own_stage == stage
            {
                weights.insert(name, weight.parse().expect("the fitter writes numbers"));
            }
        }
        Self(weights)
    }

    /// A new feature weighs nothing until it is fitted, so that it can be dumped.
    fn of(&self, feature: &str) -> f32 {
        self.0.get(feature).copied().unwrap_or_default()
    }

    /// Each passage's share of the odds: the softmax of the weighted sums of `columns`.
    pub fn shares(&self, columns: &[Column]) -> Vec<f32> {
        let mut sums = vec![0.0; columns.first().map_or(0, |column| column.values.len())];
        for column in columns {
            let weight = self.of(column.name);
            for (sum, value) in sums.iter_mut().zip(&column.values) {
                *sum += weight * value;
            }
        }
        let best = sums.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<_> = sums.iter().map(|sum| (sum - best).exp()).collect();
        let total: f32 = odds.iter().sum();
        odds.iter().map(|odds| odds / total).collect()
    }
}

/// The chance that a fix touches a passage with this share. It differs from the share because a
/// fix may touch several passages, or none that was found. The curve is that of beta calibration.
pub fn probability(share: f32) -> f32 {
    let share = share.clamp(SMALLEST_SHARE, 1.0 - SMALLEST_SHARE);
    let log_odds = CALIBRATION.of("bias")
        + CALIBRATION.of("log_share") * share.ln()
        + CALIBRATION.of("log_rest") * (1.0 - share).ln();
    1.0 / (1.0 + (-log_odds).exp())
}

#[test]
fn a_larger_share_is_never_less_probable() {
    let shares = (0..=100).map(|percent| percent as f32 / 100.0);
    let probabilities: Vec<_> = shares.map(probability).collect();
    assert!(probabilities.is_sorted());
    assert!(probabilities[0] < 0.001 && probabilities[100] > 0.5);
}
