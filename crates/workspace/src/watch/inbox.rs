//! Collects the system's events as the paths that they touch.

use std::{
    path::{Path, PathBuf},
    sync::{Condvar, Mutex},
    time::Duration,
};

use notify::Event;
use sliver_model::{locked, paths};

use crate::{DATA_FOLDER, Touched, filter::steers_its_folder};

/// With more paths than this waiting, a sweep is no slower.
const MAX_TOUCHED: usize = 10_000;

/// Is filled by the watcher's thread, and emptied by the calls.
pub struct Inbox {
    root: PathBuf,
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    touched: Touched,
    has_lost_events: bool,
    awaited_cookie: Option<PathBuf>,
}

impl Inbox {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            state: Mutex::default(),
            arrived: Condvar::new(),
        }
    }

    pub fn receive(&self, event: notify::Result<Event>) {
        let mut state = locked(&self.state);
        match event {
            Ok(event) if !event.need_rescan() && state.touched.len() < MAX_TOUCHED => {
                for path in &event.paths {
                    if state.awaited_cookie.as_ref() == Some(path) {
                        state.awaited_cookie = None;
                    }
                    if let Some(touched) = self.touched_by(path) {
                        state.touched.insert(touched);
                    }
                }
            }
            Ok(_) => state.has_lost_events = true,
            Err(error) => {
                tracing::warn!("while watching {}: {error}", self.root.display());
                state.has_lost_events = true;
            }
        }
        self.arrived.notify_all();
    }

    /// Names the file that is about to be made for [`Self::await_cookie`].
    pub fn expect_cookie(&self, cookie: &Path) {
        locked(&self.state).awaited_cookie = Some(cookie.to_owned());
    }

    /// Whether the cookie's event, or word that events were lost, came in time.
    pub fn await_cookie(&self, limit: Duration) -> bool {
        let is_waiting =
            |state: &mut State| state.awaited_cookie.is_some() && !state.has_lost_events;
        self.arrived
            .wait_timeout_while(locked(&self.state), limit, is_waiting)
            .is_ok_and(|(_, wait)| !wait.timed_out())
    }

    /// Empties the inbox. Gives `None` if events were lost.
    pub fn take(&self) -> Option<Touched> {
        let state = std::mem::take(&mut *locked(&self.state));
        if state.has_lost_events {
            return None;
        }
        Some(state.touched)
    }

    /// The path to look at again after an event at `path`, if any.
    fn touched_by(&self, path: &Path) -> Option<String> {
        let relative = path.strip_prefix(&self.root).ok()?;
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        let relative = parts.join("/");
        if paths::below(&relative, DATA_FOLDER).is_some() || relative.starts_with(".git/") {
            return None;
        }
        // Windows may report a short name such as `LONGNA~1`, which no listing has.
        if cfg!(windows)
            && let Some((before, _)) = relative.split_once('~')
        {
            return Some(paths::parent(before).to_owned());
        }
        if relative != ".git" && steers_its_folder(paths::file_name(&relative)) {
            return Some(paths::parent(&relative).to_owned());
        }
        Some(relative)
    }
}
