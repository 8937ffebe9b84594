//! Why a server gave no answer. Each message follows "the rust language server".

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("was not started: {0}")]
    NotStarted(String),
    #[error("did not finish within {} s", .0.as_secs_f64())]
    Slow(Duration),
    #[error("was still loading after {} s", .0.as_secs_f64())]
    Loading(Duration),
    #[error("ended{}", .last_words.as_ref().map(|line| format!(": {line}")).unwrap_or_default())]
    Ended { last_words: Option<String> },
    #[error("broke the protocol: {0}")]
    Garbled(String),
    #[error("gave an error: {0}")]
    Refused(String),
}

/// What ends the questions to a server. Only a fault of our own fails the call.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Interruption {
    #[error(transparent)]
    Server(#[from] Failure),
    #[error(transparent)]
    Index(#[from] sliver_model::Error),
}

impl Failure {
    /// Whether nothing more can be had from the process, so that the next call starts another.
    pub(crate) fn is_fatal(&self) -> bool {
        match self {
            Self::NotStarted(_) | Self::Ended { .. } | Self::Garbled(_) => true,
            Self::Slow(_) | Self::Loading(_) | Self::Refused(_) => false,
        }
    }
}

/// A server's own words are cut to this, since they end up in a reply.
const MAX_QUOTED_CHARS: usize = 120;

/// The start of what a server has said, as one line.
pub(crate) fn quoted(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    sliver_model::shorten(&line.replace(char::is_control, " "), MAX_QUOTED_CHARS).to_string()
}
