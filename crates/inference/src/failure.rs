//! Why a request failed, and so whether to send it again.
//!
//! This follows OpenAI's guide to its error codes: a rate limit or a fault of the server passes,
//! and a 429 for a spent quota does not.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use sliver_model::{Error, pattern};
use ureq::http::HeaderMap;

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    /// One line, without the key.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The same request may succeed later. The server may have said how much later.
    Passing { wait: Option<Duration> },
    /// Another input may succeed.
    Input,
    /// The person has to mend something, such as the key or the model's name.
    Lasting,
}

impl Failure {
    pub(crate) fn passing(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Passing { wait: None },
            message: message.into(),
        }
    }

    pub(crate) fn lasting(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Lasting,
            message: message.into(),
        }
    }

    pub(crate) fn of_status(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let cause = match status {
            429 if body.contains("insufficient_quota") => Cause::Lasting,
            400 | 413 | 422 => Cause::Input,
            // llama.cpp and Ollama report an input that is too long as a fault of their own.
            500 if pattern!("too (large|long)|context (length|size)").is_match(body) => {
                Cause::Input
            }
            408 | 409 | 429 | 500 | 502.. => Cause::Passing {
                wait: requested_wait(headers),
            },
            _ => Cause::Lasting,
        };
        Self {
            cause,
            message: format!("status {status}: {}", explanation(body)),
        }
    }

    pub(crate) fn of_transport(error: &ureq::Error, limit: Duration) -> Self {
        match error {
            ureq::Error::Timeout(_) => {
                Self::passing(format!("no reply within {} s", limit.as_secs_f32()))
            }
            // rustls reports a certificate that it does not trust so.
            ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                Self::lasting(error.to_string())
            }
            ureq::Error::Io(error) => Self::passing(error.to_string()),
            ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => {
                Self::passing(error.to_string())
            }
            _ => Self::lasting(error.to_string()),
        }
    }
}

/// OpenAI and llama.cpp put it in `error.message`, Ollama in `error`, and a proxy anywhere.
fn explanation(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let error = &json["error"];
    let message = error["message"].as_str().or(error.as_str());
    message.unwrap_or(body).to_owned()
}

fn requested_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    if let Some(Ok(milliseconds)) = header("retry-after-ms").map(str::parse::<f64>) {
        return Duration::try_from_secs_f64(milliseconds / 1000.0).ok();
    }
    let after = header("retry-after")?;
    if let Ok(seconds) = after.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(after).ok()?;
    date.duration_since(SystemTime::now()).ok()
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.message)
    }
}

#[test]
fn only_what_can_pass_is_tried_again() {
    let cause = |status, body| Failure::of_status(status, &HeaderMap::new(), body).cause;
    let passing = Cause::Passing { wait: None };
    assert_eq!(cause(429, "rate_limit_exceeded"), passing);
    assert_eq!(cause(503, "Loading model"), passing);
    assert_eq!(cause(429, "insufficient_quota"), Cause::Lasting);
    assert_eq!(cause(401, ""), Cause::Lasting);
    assert_eq!(cause(501, "does not support embeddings"), Cause::Lasting);
    assert_eq!(cause(500, "input is too large to process"), Cause::Input);
}

#[test]
fn a_wait_is_read_in_each_of_its_forms() {
    let wait = |name: &'static str, value: &str| {
        let mut headers = HeaderMap::new();
        headers.insert(name, value.parse().unwrap());
        requested_wait(&headers)
    };
    assert_eq!(wait("retry-after", "2"), Some(Duration::from_secs(2)));
    assert_eq!(
        wait("retry-after-ms", "500"),
        Some(Duration::from_millis(500))
    );
    assert!(wait("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT").is_some());
    assert_eq!(wait("retry-after", "-1"), None);
}
