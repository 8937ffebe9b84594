//! Learns which paths changed without looking at them all.
//!
//! Events arrive late, so a call writes a *cookie* file and waits for its event: by then, every
//! earlier write has been reported. Whenever that cannot be relied on, the answer is "look at
//! everything".

mod inbox;
mod subscription;

use std::sync::Mutex;

use notify::ErrorKind;
use sliver_model::locked;
use subscription::Subscription;

use crate::{DataDir, Touched, mounts::shared_file_system};

pub struct Watcher(Mutex<Mode>);

enum Mode {
    Off,
    /// It starts with the first call.
    Unstarted,
    Active(Subscription),
    /// On this kind of file system, only our own writes would raise events.
    Distrusted(&'static str),
    Failed(String),
}

impl Watcher {
    pub fn new(is_wanted: bool) -> Self {
        let mode = if is_wanted {
            Mode::Unstarted
        } else {
            Mode::Off
        };
        Self(Mutex::new(mode))
    }

    pub fn status(&self) -> String {
        match &*locked(&self.0) {
            Mode::Off | Mode::Unstarted => "off; every call checks all files".to_owned(),
            Mode::Active(_) => "on".to_owned(),
            Mode::Distrusted(kind) => {
                format!("off, as a {kind} mount hides writes; every call checks all files")
            }
            Mode::Failed(why) => format!("failed ({why}); every call checks all files instead"),
        }
    }

    pub fn is_active(&self) -> bool {
        matches!(*locked(&self.0), Mode::Active(_))
    }

    /// Whether it is off for a good reason.
    pub fn is_distrusted(&self) -> bool {
        matches!(*locked(&self.0), Mode::Distrusted(_))
    }

    /// The paths that changed since the last call, or `None` if anything may have.
    pub fn catch_up(&self, data_dir: &DataDir) -> Option<Touched> {
        let mut mode = locked(&self.0);
        match &mut *mode {
            Mode::Unstarted if let Some(kind) = shared_file_system(&data_dir.root) => {
                *mode = Mode::Distrusted(kind);
            }
            Mode::Unstarted => match Subscription::start(&data_dir.root) {
                Ok(subscription) => *mode = Mode::Active(subscription),
                Err(error) => mode.fail(&error.to_string()),
            },
            Mode::Active(subscription) if subscription.receives_no_events() => {
                mode.fail("this file system sends no events");
            }
            Mode::Active(subscription) => return subscription.catch_up(data_dir),
            Mode::Off | Mode::Distrusted(_) | Mode::Failed(_) => {}
        }
        None
    }

    /// Makes sure that changes in a folder are reported from here on.
    pub fn watch(&self, folder: &str) {
        let mut mode = locked(&self.0);
        if let Mode::Active(subscription) = &mut *mode
            && let Err(error) = subscription.watch(folder)
        {
            mode.could_not_watch(folder, &error);
        }
    }
}

impl Mode {
    fn could_not_watch(&mut self, folder: &str, error: &notify::Error) {
        match error.kind {
            ErrorKind::MaxFilesWatch => {
                self.fail("no watches left: raise fs.inotify.max_user_watches");
            }
            // It is gone or unreadable, and its parent reports when that changes.
            _ => tracing::debug!("cannot watch {folder}: {error}"),
        }
    }

    fn fail(&mut self, why: &str) {
        tracing::warn!("the watcher failed: {why}");
        *self = Self::Failed(why.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use notify::{Event, EventKind, event::Flag};
    use tempfile::TempDir;

    use super::{
        subscription::{COOKIE_FOLDER, MAX_MISSED_COOKIES},
        *,
    };

    fn started() -> (TempDir, DataDir, Watcher) {
        let folder = tempfile::tempdir().unwrap();
        let data_dir = DataDir::open(&dunce::canonicalize(folder.path()).unwrap()).unwrap();
        let watcher = Watcher::new(true);
        assert_eq!(watcher.catch_up(&data_dir), None);
        (folder, data_dir, watcher)
    }

    #[test]
    fn an_overflow_asks_for_a_sweep_and_watching_then_goes_on() {
        let (_folder, data_dir, watcher) = started();
        watcher.watch("");
        if let Mode::Active(subscription) = &*locked(&watcher.0) {
            let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
            subscription.inbox.receive(Ok(overflow));
        }
        assert_eq!(watcher.catch_up(&data_dir), None);
        fs::write(data_dir.root.join("a.ts"), "").unwrap();
        assert!(watcher.catch_up(&data_dir).unwrap().contains("a.ts"));
    }

    #[test]
    fn a_rename_that_changes_only_case_touches_both_names() {
        let (_folder, data_dir, watcher) = started();
        fs::write(data_dir.root.join("a.ts"), "").unwrap();
        watcher.watch("");
        fs::rename(data_dir.root.join("a.ts"), data_dir.root.join("A.ts")).unwrap();
        let touched = watcher.catch_up(&data_dir).unwrap();
        assert!(
            touched.contains("a.ts") && touched.contains("A.ts"),
            "{touched:?}"
        );
    }

    #[test]
    fn a_file_system_without_events_is_swept_and_status_says_so() {
        let (_folder, data_dir, watcher) = started();
        // With a file in the folder's place, no cookie can be made.
        fs::write(data_dir.folder.join(COOKIE_FOLDER), "").unwrap();
        for _ in 0..=MAX_MISSED_COOKIES {
            assert_eq!(watcher.catch_up(&data_dir), None);
        }
        assert!(watcher.status().contains("sends no events"));
    }

    #[test]
    fn with_no_watches_left_every_call_sweeps_and_status_says_why() {
        let (_folder, data_dir, watcher) = started();
        let error = notify::Error::new(ErrorKind::MaxFilesWatch);
        locked(&watcher.0).could_not_watch("src", &error);
        assert_eq!(watcher.catch_up(&data_dir), None);
        assert!(watcher.status().contains("max_user_watches"));
    }
}
