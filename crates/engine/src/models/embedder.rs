//! The embedding model of one root: asking it, and remembering that it has just failed.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use sliver_inference::{Cause, Client, Failure, Patience};
use sliver_model::{locked, shorten};
use sliver_tools::EmbeddingState;
use sliver_workspace::Config;

use super::{EmbeddingSettings, background::Worker};
use crate::policy;

/// What the smallest models read. A report's title and first lines say what it is about.
const QUESTION_CHARS: usize = 1000;
/// A text that is refused is cut to half and sent again, until it is this short.
const SHORTEST_CUT_CHARS: usize = 200;
/// After a failure the model is left alone this long, so that not every call waits for it.
const PAUSE: Duration = Duration::from_secs(30);
/// Any working model embeds this.
pub const PROBE: &str = "hello";

pub struct Embedder {
    pub settings: EmbeddingSettings,
    pub client: Client,
    /// The name under which its vectors are stored.
    pub model: String,
    pub worker: Worker,
    question_failure: LastFailure,
    pub passage_failure: LastFailure,
}

#[derive(Default)]
pub struct LastFailure(Mutex<Option<(Instant, String)>>);

impl Embedder {
    pub fn new(settings: &EmbeddingSettings) -> Self {
        Self {
            settings: settings.clone(),
            client: settings.client(),
            // Another prefix gives other vectors.
            model: format!("{}\n{}", settings.model, settings.passage_prefix),
            worker: Worker::default(),
            question_failure: LastFailure::default(),
            passage_failure: LastFailure::default(),
        }
    }

    pub fn state(&self, config: &Config) -> EmbeddingState {
        EmbeddingState {
            model: self.model.clone(),
            description: self.client.description(),
            obstacle: policy::withholds_source(config, None).or(self.passage_failure.message()),
        }
    }

    /// Takes no longer than `question_seconds`.
    pub fn embed_question(&self, question: &str) -> Result<Vec<f32>, String> {
        if let Some(failure) = self.question_failure.if_recent() {
            return Err(failure);
        }
        let prefix = &self.settings.question_prefix;
        let text = format!("{prefix}{}", shorten(question.trim(), QUESTION_CHARS));
        let patience = Patience::Once(self.settings.question_limit());
        match self.client.embed(&[&text], patience) {
            Ok(mut vectors) => Ok(vectors.remove(0)),
            Err(failure) => {
                tracing::warn!("a question was not embedded: {failure}");
                if failure.cause != Cause::Input {
                    self.question_failure.set(Some(failure.to_string()));
                }
                Err(failure.message)
            }
        }
    }

    /// A vector for each text, or `None` for one that the model refuses however it is cut.
    pub fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Option<Vec<f32>>>, Failure> {
        match self.send(texts) {
            Ok(vectors) => Ok(vectors.into_iter().map(Some).collect()),
            Err(failure) if failure.cause == Cause::Input => {
                // Some servers give the same status to a wrong model, which no cut would mend.
                self.send(&[PROBE])?;
                texts.iter().map(|text| self.embed_alone(text)).collect()
            }
            Err(failure) => Err(failure),
        }
    }

    fn embed_alone(&self, text: &str) -> Result<Option<Vec<f32>>, Failure> {
        let length = text.chars().count();
        match self.send(&[text]) {
            Ok(mut vectors) => Ok(vectors.pop()),
            Err(failure) if failure.cause != Cause::Input => Err(failure),
            Err(_) if length > SHORTEST_CUT_CHARS => self.embed_alone(&shorten(text, length / 2)),
            Err(failure) => {
                tracing::warn!("a passage was refused: {failure}");
                Ok(None)
            }
        }
    }

    fn send(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        let prefix = &self.settings.passage_prefix;
        let texts: Vec<_> = texts.iter().map(|text| format!("{prefix}{text}")).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let patience = Patience::Retrying(self.settings.request_limit());
        self.client.embed(&texts, patience)
    }
}

impl LastFailure {
    pub fn set(&self, message: Option<String>) {
        *locked(&self.0) = message.map(|message| (Instant::now(), message));
    }

    pub fn if_recent(&self) -> Option<String> {
        let (time, message) = locked(&self.0).clone()?;
        (time.elapsed() < PAUSE).then_some(message)
    }

    fn message(&self) -> Option<String> {
        locked(&self.0).clone().map(|(_, message)| message)
    }
}
