//! Counts the reasons that callers give for reading source, where the policy asks for them.

use sliver_model::{Result, shorten};
use sliver_store::State;

use crate::wording::on_one_line;

/// The name of a reason's counter starts with this.
const PREFIX: &str = "reason: ";
/// Further distinct reasons are counted together.
const MAX_REASONS: usize = 200;
const KEPT_CHARS: usize = 60;

pub fn count_reason(state: &State, reason: &str) -> Result<()> {
    let mut name = format!("{PREFIX}{}", shorten(&on_one_line(reason), KEPT_CHARS));
    if state.counter(&name)? == 0 && reason_counts(state)?.len() >= MAX_REASONS {
        name = format!("{PREFIX}others");
    }
    state.add_to_counter(&name, 1)
}

/// Each reason with its count, the commonest first.
pub fn reason_counts(state: &State) -> Result<Vec<(String, i64)>> {
    state.counters(PREFIX)
}
