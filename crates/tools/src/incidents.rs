//! Failures that did not fail a call. Each is logged, and kept for the status to show.

use std::sync::Mutex;

use sliver_model::locked;

/// A failure that repeats is kept once, so a few tell the whole story.
const MAX_KEPT: usize = 5;

#[derive(Default)]
pub struct Incidents {
    /// Oldest first.
    messages: Mutex<Vec<String>>,
}

impl Incidents {
    pub fn report(&self, message: String) {
        tracing::warn!("{message}");
        self.keep(message);
    }

    /// For a failure that the caller has logged.
    pub fn keep(&self, message: String) {
        let mut messages = locked(&self.messages);
        messages.retain(|earlier| *earlier != message);
        if messages.len() == MAX_KEPT {
            messages.remove(0);
        }
        messages.push(message);
    }

    pub fn latest(&self) -> Vec<String> {
        locked(&self.messages).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_few_are_kept_each_once() {
        let incidents = Incidents::default();
        for message in ["a", "b", "c", "d", "e", "b", "f", "f"] {
            incidents.report(message.to_owned());
        }
        assert_eq!(incidents.latest(), ["c", "d", "e", "b", "f"]);
    }
}
