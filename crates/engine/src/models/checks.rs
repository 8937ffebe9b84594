//! What `doctor` tries of the models. It sends none of the repository.

use std::time::{Duration, Instant};

use sliver_inference::Patience;
use sliver_model::Result;
use sliver_store::ModelStore;

use super::{Embedder, SummarySettings, embedder::PROBE, summaries::question_about};
use crate::root::Root;

/// Enough for a local server to load its model.
const PATIENCE: Patience = Patience::Once(Duration::from_secs(30));
const SAMPLE_CODE: &str = "def double(x):\n    return 2 * x";

pub struct ModelCheck {
    pub part: &'static str,
    pub outcome: Result<String>,
}

pub fn check(root: &Root) -> Vec<ModelCheck> {
    let mut checks = Vec::new();
    if let Some(embedder) = root.embedder() {
        checks.push(ModelCheck {
            part: "embeddings",
            outcome: check_embeddings(root, embedder),
        });
    }
    if let Some(settings) = &root.user_settings().summaries {
        checks.push(ModelCheck {
            part: "summaries",
            outcome: check_summaries(settings),
        });
    }
    if root.models_path().exists() {
        let verified = super::with_store(root.models_path(), ModelStore::verify);
        checks.push(ModelCheck {
            part: "models.db",
            outcome: verified.map(|()| "in use".to_owned()),
        });
    }
    checks
}

fn check_embeddings(root: &Root, embedder: &Embedder) -> Result<String> {
    let started = Instant::now();
    let vector = embedder.client.embed(&[PROBE], PATIENCE)?.remove(0);
    let milliseconds = started.elapsed().as_millis();
    if root.models_path().exists() {
        super::with_store(root.models_path(), |store| {
            store.check_dimensions(&embedder.model, &vector)
        })?;
    }
    let by = embedder.client.description();
    let mut detail = format!("{by} gave {} dimensions in {milliseconds} ms", vector.len());
    if let Err(denial) = super::check_policy(root, None) {
        detail += &format!("; {denial}");
    }
    Ok(detail)
}

fn check_summaries(settings: &SummarySettings) -> Result<String> {
    let client = settings.client();
    let question = question_about("function double", SAMPLE_CODE);
    let line = client.ask_for_line(&question, settings.max_tokens(), PATIENCE)?;
    Ok(format!("{} wrote {line:?}", client.description()))
}
