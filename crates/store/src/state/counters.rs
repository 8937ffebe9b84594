//! Usage counts. Their names are in users' databases, so they never change.

use sliver_model::{Result, shorten};

use crate::State;

const REASON_PREFIX: &str = "reason: ";
/// Further distinct reasons are counted together, as [`OTHER_REASONS`].
const MAX_REASONS: usize = 200;
const OTHER_REASONS: &str = "others";
const MAX_REASON_CHARS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counter {
    Replies,
    TokensSent,
    TokensSaved,
}

/// How often one reason was given for reading source.
#[derive(Clone, Debug, PartialEq)]
pub struct ReasonCount {
    pub reason: String,
    pub count: i64,
}

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Replies => "replies",
            Self::TokensSent => "tokens sent",
            Self::TokensSaved => "tokens saved",
        }
    }
}

impl State {
    pub fn count(&self, counter: Counter) -> Result<i64> {
        self.db.counter(counter.name())
    }

    pub fn increase(&self, counter: Counter, amount: i64) -> Result<()> {
        self.db.add_to_counter(counter.name(), amount)
    }

    /// Counts a reason under its first words.
    pub fn count_reason(&self, reason: &str) -> Result<()> {
        let words: Vec<_> = reason.split_whitespace().collect();
        let reason = shorten(&words.join(" "), MAX_REASON_CHARS);
        let mut name = format!("{REASON_PREFIX}{reason}");
        if self.db.counter(&name)? == 0 && self.reasons()?.len() >= MAX_REASONS {
            name = format!("{REASON_PREFIX}{OTHER_REASONS}");
        }
        self.db.add_to_counter(&name, 1)
    }

    /// The most frequent first.
    pub fn reasons(&self) -> Result<Vec<ReasonCount>> {
        let sql = "SELECT substr(name, length(?1) + 1) AS reason, value FROM counters
                   WHERE substr(name, 1, length(?1)) = ?1 ORDER BY value DESC, name";
        self.db.rows(sql, [REASON_PREFIX], |row| {
            Ok(ReasonCount {
                reason: row.get("reason")?,
                count: row.get("value")?,
            })
        })
    }
}
