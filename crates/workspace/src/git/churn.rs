//! Counts how often each file has changed lately.

use std::{
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use sliver_model::locked;

use super::command::Git;

/// Churn is a file's number of commits among this many of the latest.
const COMMITS: u32 = 500;
/// History may lag behind the tree, and reading it is slow.
const LIFETIME: Duration = Duration::from_secs(300);
/// Other calls wait while the history is read, and a card can do without it.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The counts of one root, made on first use.
#[derive(Default)]
pub struct Churn(Mutex<Option<Counts>>);

struct Counts {
    made: Instant,
    by_path: FxHashMap<String, u32>,
}

impl Churn {
    pub fn of(&self, root: &Path, path: &str) -> u32 {
        let mut cached = locked(&self.0);
        let counts = match &mut *cached {
            Some(counts) if counts.made.elapsed() <= LIFETIME => counts,
            stale => stale.insert(count(root)),
        };
        counts.by_path.get(path).copied().unwrap_or(0)
    }
}

fn count(root: &Path) -> Counts {
    let limit = format!("--max-count={COMMITS}");
    let log = [
        "log",
        "--format=",
        "--name-only",
        "--no-renames",
        "--no-show-signature",
        "--relative",
        "-z",
        &limit,
    ];
    let mut by_path = FxHashMap::default();
    match Git::new(root, TIME_LIMIT).fields(&log, "") {
        Ok(paths) => {
            for path in paths {
                *by_path.entry(path).or_default() += 1;
            }
        }
        Err(error) => tracing::debug!("no history for {}: {error}", root.display()),
    }
    Counts {
        made: Instant::now(),
        by_path,
    }
}
