//! Looks at every file now and then, behind the answers, for the writes that raise no event.

use std::{
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use sliver_model::locked;

use crate::root::Root;

/// With the time that a sweep takes, no write stays unseen for 30 s of use.
const INTERVAL: Duration = Duration::from_secs(20);

/// When the last one was started.
pub struct SweepClock(Mutex<Instant>);

impl Default for SweepClock {
    fn default() -> Self {
        Self(Mutex::new(Instant::now()))
    }
}

impl SweepClock {
    /// Says yes once in each interval.
    fn is_due(&self, now: Instant) -> bool {
        let mut last = locked(&self.0);
        let is_due = now.duration_since(*last) >= INTERVAL;
        if is_due {
            *last = now;
        }
        is_due
    }
}

/// Returns at once.
pub fn sweep_behind(root: &Arc<Root>) {
    if root.sweep_clock.is_due(Instant::now()) {
        let root = Arc::clone(root);
        thread::spawn(move || root.sweep());
    }
}

#[test]
fn a_sweep_is_due_once_in_each_interval() {
    let clock = SweepClock::default();
    let now = Instant::now();
    let due = [0, 25, 26, 44, 46].map(|seconds| clock.is_due(now + Duration::from_secs(seconds)));
    assert_eq!(due, [false, true, false, false, true]);
}
