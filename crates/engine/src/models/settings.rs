//! The sections of the user's settings that name a model, and the flags that stand for them.

use std::{num::NonZeroU32, time::Duration};

use serde::{Deserialize, Deserializer, de};
use sliver_inference::{BaseUrl, Client};
use sliver_model::{Error, Result, pattern};

const QUESTION_SECONDS: u32 = 3;
/// A small model on a busy processor can take this long for a batch or a summary.
const REQUEST_SECONDS: u32 = 120;
const BATCH_SIZE: u32 = 32;
/// Enough for a sentence. A model that reasons first needs many times as much.
const SUMMARY_TOKENS: u32 = 100;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmbeddingSettings {
    url: BaseUrl,
    pub model: String,
    #[serde(default, deserialize_with = "variable_name")]
    key_variable: Option<String>,
    /// Some models are trained to see a word such as `query: ` first.
    #[serde(default)]
    pub question_prefix: String,
    #[serde(default)]
    pub passage_prefix: String,
    batch_size: Option<NonZeroU32>,
    question_seconds: Option<NonZeroU32>,
    request_seconds: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SummarySettings {
    url: BaseUrl,
    pub model: String,
    #[serde(default, deserialize_with = "variable_name")]
    key_variable: Option<String>,
    max_tokens: Option<NonZeroU32>,
    request_seconds: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Default)]
pub struct ServiceFlags {
    pub url: Option<String>,
    pub model: Option<String>,
}

/// What the flags need of either section.
pub trait Section: Sized {
    const NAME: &str;

    /// With the defaults for all else.
    fn new(url: BaseUrl, model: String) -> Self;
    fn model_mut(&mut self) -> &mut String;
}

impl ServiceFlags {
    /// Another address replaces the whole section, so that its key does not go there.
    pub fn over<S: Section>(&self, mut section: Option<S>) -> Result<Option<S>> {
        let name = S::NAME;
        match (&self.url, &self.model, &mut section) {
            (None, None, _) => {}
            (None, Some(model), Some(section)) => model.clone_into(section.model_mut()),
            (Some(url), Some(model), _) => {
                let mistake = |problem| Error::Usage(format!("--{name}-url: {problem}"));
                section = Some(S::new(url.parse().map_err(mistake)?, model.clone()));
            }
            _ => {
                return Err(Error::Usage(format!(
                    "give both --{name}-url and --{name}-model"
                )));
            }
        }
        Ok(section)
    }
}

/// The error of a command whose model is not turned on.
pub fn missing<S: Section>() -> Error {
    let name = S::NAME;
    Error::Usage(format!(
        "no model is named for {name}: give --{name}-url and --{name}-model, or a section \
         \"{name}\" in your settings file"
    ))
}

impl EmbeddingSettings {
    pub fn client(&self) -> Client {
        let variable = self.key_variable.as_deref();
        Client::new(
            &self.url,
            &self.model,
            variable.unwrap_or("SLIVER_EMBEDDINGS_KEY"),
        )
    }

    pub fn batch_size(&self) -> u32 {
        self.batch_size.map_or(BATCH_SIZE, u32::from)
    }

    pub fn question_limit(&self) -> Duration {
        seconds(self.question_seconds, QUESTION_SECONDS)
    }

    pub fn request_limit(&self) -> Duration {
        seconds(self.request_seconds, REQUEST_SECONDS)
    }
}

impl SummarySettings {
    pub fn client(&self) -> Client {
        let variable = self.key_variable.as_deref();
        Client::new(
            &self.url,
            &self.model,
            variable.unwrap_or("SLIVER_SUMMARIES_KEY"),
        )
    }

    pub fn max_tokens(&self) -> u32 {
        self.max_tokens.map_or(SUMMARY_TOKENS, u32::from)
    }

    pub fn request_limit(&self) -> Duration {
        seconds(self.request_seconds, REQUEST_SECONDS)
    }
}

impl Section for EmbeddingSettings {
    const NAME: &str = "embeddings";

    fn new(url: BaseUrl, model: String) -> Self {
        Self {
            url,
            model,
            key_variable: None,
            question_prefix: String::new(),
            passage_prefix: String::new(),
            batch_size: None,
            question_seconds: None,
            request_seconds: None,
        }
    }

    fn model_mut(&mut self) -> &mut String {
        &mut self.model
    }
}

impl Section for SummarySettings {
    const NAME: &str = "summaries";

    fn new(url: BaseUrl, model: String) -> Self {
        Self {
            url,
            model,
            key_variable: None,
            max_tokens: None,
            request_seconds: None,
        }
    }

    fn model_mut(&mut self) -> &mut String {
        &mut self.model
    }
}

fn seconds(given: Option<NonZeroU32>, default: u32) -> Duration {
    Duration::from_secs(given.map_or(default, u32::from).into())
}

/// People paste the key itself here, so the error does not repeat the value.
fn variable_name<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(input)?;
    if !pattern!("^[A-Za-z_][A-Za-z0-9_]*$").is_match(&name) {
        return Err(de::Error::custom(
            "expected the name of an environment variable, and not the key",
        ));
    }
    Ok(Some(name))
}
