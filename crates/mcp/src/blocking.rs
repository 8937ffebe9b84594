//! Keeps blocking work off the one thread that serves requests.

use sliver_model::{Error, Result};

/// A panic in `work` becomes an error, so that the request is answered.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(outcome) => outcome,
        Err(panic) => Err(Error::Unexpected(panic.to_string())),
    }
}

#[tokio::test]
async fn a_panic_in_a_call_is_an_error() {
    let outcome = off_thread::<()>(|| panic!("in one call")).await;
    assert!(matches!(outcome, Err(Error::Unexpected(message)) if message.contains("in one call")));
}
