//! The two optional models: one that embeds passages, and one that writes summaries.
//!
//! Text reaches them only through a snapshot, so only from files that are indexed. No request is
//! made while the index is locked.

mod background;
mod checks;
mod embedder;
mod embedding;
mod settings;
mod summaries;

use std::path::Path;

pub use background::embed_behind;
pub use checks::{ModelCheck, check};
pub use embedder::Embedder;
pub use embedding::embed_now;
pub use settings::{EmbeddingSettings, ServiceFlags, SummarySettings};
use sliver_model::{Error, Result};
use sliver_store::{ModelStore, State};
pub use summaries::{SummaryPlan, SummaryStep};

use crate::{logging::NOTICES, policy, root::Root};

/// Runs `work` on `models.db`. One that is damaged is renamed, since it was paid for, and the work
/// starts again on a new one.
fn with_store<T>(path: &Path, mut work: impl FnMut(&ModelStore) -> Result<T>) -> Result<T> {
    let mut attempt = || work(&ModelStore::open(path)?);
    match attempt() {
        Err(Error::Corrupt { path: damaged, .. }) if damaged == path => {
            let aside = State::set_aside(path)?;
            tracing::warn!(target: NOTICES, "models.db was damaged; it is kept as {}", aside.display());
            attempt()
        }
        outcome => outcome,
    }
}

fn check_policy(root: &Root, reason: Option<&str>) -> Result<()> {
    match policy::withholds_source(&root.config()?, reason) {
        Some(denial) => Err(Error::Denied(denial)),
        None => Ok(()),
    }
}

/// The status counts the reasons that source was sent for.
fn count_reason(root: &Root, reason: Option<&str>) -> Result<()> {
    match reason {
        Some(reason) if root.config()?.require_reason => {
            root.with_state(|state| state.count_reason(reason))
        }
        _ => Ok(()),
    }
}
