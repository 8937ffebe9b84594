//! Embeds behind the answers, on a thread that lives only while there is work.

use std::{
    sync::{Arc, Mutex, Weak},
    thread,
    time::Duration,
};

use sliver_model::{Error, Result, locked};

use super::{
    Embedder, check_policy,
    embedding::{Pass, Step},
};
use crate::root::Root;

/// Before each step. It lets a call that waits take the index first, and gathers a run of edits.
const YIELD: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Worker(Mutex<Activity>);

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    #[default]
    Idle,
    Running,
    /// A call came during the pass, and may have brought edits to files that it had passed.
    RunningAndWanted,
}

/// Returns at once. It does nothing unless search by meaning is on.
pub fn embed_behind(root: &Arc<Root>) {
    let Some(embedder) = root.embedder() else {
        return;
    };
    // The status names either obstacle.
    if embedder.passage_failure.if_recent().is_some() || check_policy(root, None).is_err() {
        return;
    }
    if embedder.worker.claim() {
        let embedder = Arc::clone(embedder);
        let root = Arc::downgrade(root);
        thread::spawn(move || work(&embedder, &root));
    }
}

fn work(embedder: &Embedder, root: &Weak<Root>) {
    loop {
        let failure = Error::catch(|| run_pass(embedder, root)).err();
        let has_failed = failure.is_some();
        if let Some(failure) = &failure {
            tracing::warn!("embedding has stopped: {failure}");
        }
        let message = failure.map(|failure| failure.to_string());
        embedder.passage_failure.set(message);
        if !embedder.worker.goes_on(has_failed) {
            return;
        }
    }
}

/// It does not keep the root open while it waits for the model, and ends when the root is closed.
fn run_pass(embedder: &Embedder, root: &Weak<Root>) -> Result<()> {
    let Some(store_path) = root.upgrade().map(|root| root.models_path().to_owned()) else {
        return Ok(());
    };
    let Some(mut pass) = Pass::begin(embedder, &store_path)? else {
        return Ok(());
    };
    loop {
        thread::sleep(YIELD);
        let Some(step) = root.upgrade().map(|root| pass.next_step(&root, None)) else {
            return Ok(());
        };
        match step? {
            Step::Listing => {}
            Step::Embed(passages) => {
                pass.embed(&passages)?;
                embedder.passage_failure.set(None);
            }
            Step::Finished => return Ok(()),
        }
    }
}

impl Worker {
    /// Whether the caller is to start the thread.
    fn claim(&self) -> bool {
        let mut activity = locked(&self.0);
        let is_idle = *activity == Activity::Idle;
        *activity = if is_idle {
            Activity::Running
        } else {
            Activity::RunningAndWanted
        };
        is_idle
    }

    /// Whether the thread is to make another pass.
    fn goes_on(&self, has_failed: bool) -> bool {
        let mut activity = locked(&self.0);
        let is_wanted = *activity == Activity::RunningAndWanted && !has_failed;
        *activity = if is_wanted {
            Activity::Running
        } else {
            Activity::Idle
        };
        is_wanted
    }
}
