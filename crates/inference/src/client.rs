//! Posts JSON to one model's API, and tries again while the failure may pass.

use std::{env, sync::Arc, thread, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sliver_model::shorten;
use ureq::{Agent, tls::TlsConfig};

use crate::{BaseUrl, Cause, Failure};

const RETRIES: usize = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait has a daily limit, which is reported and not waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// Far more than a batch of the widest vectors takes.
const MAX_REPLY_BYTES: u64 = 32 << 20;
const MESSAGE_CHARS: usize = 200;
/// Local servers take any key, so people give them a word such as `ollama`, which is no secret.
const SHORTEST_REAL_KEY: usize = 8;

pub struct Client {
    agent: Agent,
    url: BaseUrl,
    pub(crate) model: String,
    key: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Patience {
    /// Somebody waits for the answer, so there is one attempt, of this length.
    Once(Duration),
    /// Several attempts, each of this length.
    Retrying(Duration),
}

impl Client {
    /// The key is read from the environment variable `key_variable`. Local servers need none.
    pub fn new(url: &BaseUrl, model: &str, key_variable: &str) -> Self {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is far smaller than aws-lc"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            // Code goes to the address that the person named, and to no other.
            .max_redirects(0)
            .user_agent(concat!("contextsliver/", env!("CARGO_PKG_VERSION")));
        if url.is_loopback() {
            config = config.proxy(None);
        }
        let key = env::var(key_variable).ok().map(|key| key.trim().to_owned());
        Self {
            agent: config.build().new_agent(),
            url: url.clone(),
            model: model.to_owned(),
            key: key.filter(|key| !key.is_empty()),
        }
    }

    /// `nomic-embed-text at http://localhost:11434/v1`
    pub fn description(&self) -> String {
        format!("{} at {}", self.model, self.url)
    }

    /// `check` turns the reply into a result. A reply that it refuses is a failure like any other.
    pub(crate) fn post<Reply: DeserializeOwned, T>(
        &self,
        call: &str,
        body: &Value,
        patience: Patience,
        check: impl Fn(Reply) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (limit, retries) = match patience {
            Patience::Once(limit) => (limit, 0),
            Patience::Retrying(limit) => (limit, RETRIES),
        };
        let mut waits = ExponentialBuilder::new()
            .with_min_delay(FIRST_WAIT)
            .with_max_times(retries)
            .with_jitter()
            .build();
        loop {
            let failure = match self.post_once(call, body, limit).and_then(&check) {
                Ok(result) => return Ok(result),
                Err(failure) => self.printable(failure),
            };
            let (Cause::Passing { wait: requested }, Some(own)) = (failure.cause, waits.next())
            else {
                return Err(failure);
            };
            let wait = requested.unwrap_or(own);
            if wait > LONGEST_WAIT {
                return Err(failure);
            }
            tracing::info!("{failure}; trying again in {wait:.1?}");
            thread::sleep(wait);
        }
    }

    fn post_once<Reply: DeserializeOwned>(
        &self,
        call: &str,
        body: &Value,
        limit: Duration,
    ) -> Result<Reply, Failure> {
        let request = self.agent.post(format!("{}/{call}", self.url));
        let request = request.config().timeout_global(Some(limit)).build();
        let mut request = request.content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let undelivered = |error| Failure::of_transport(&error, limit);
        let mut reply = request.send(body.to_string()).map_err(undelivered)?;
        let reader = reply.body_mut().with_config().limit(MAX_REPLY_BYTES);
        let bytes = reader.read_to_vec().map_err(undelivered)?;
        if !reply.status().is_success() {
            let text = String::from_utf8_lossy(&bytes);
            let status = reply.status().as_u16();
            return Err(Failure::of_status(status, reply.headers(), &text));
        }
        serde_json::from_slice(&bytes)
            .map_err(|error| Failure::passing(format!("a malformed reply: {error}")))
    }

    /// Servers repeat a key that they refuse.
    pub(crate) fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(key) if key.len() >= SHORTEST_REAL_KEY => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }

    fn printable(&self, failure: Failure) -> Failure {
        let message = self.without_key(&failure.message);
        let words = message.split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let line = shorten(&words.join(" "), MESSAGE_CHARS);
        Failure {
            cause: failure.cause,
            message: format!("{}: {line}", self.url),
        }
    }
}
