//! Learns which paths changed without looking at them all.
//!
//! Events arrive late, so a call writes a cookie file and waits for its event: by then, every earlier write has been
//! reported. Whenever that cannot be relied on, the answer is "look at everything".

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use notify::{
    Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use sliver_model::{locked, paths};

use crate::{
    home::{DataDir, FOLDER},
    walk::{Touched, steers_its_folder},
};

const COOKIE_WAIT: Duration = Duration::from_secs(1);
const MAX_MISSED_COOKIES: u32 = 3;
/// With more paths than this waiting, a sweep is no slower.
const MAX_TOUCHED: usize = 10_000;
/// Linux watches folder by folder, which lets ignored ones be left out. The other systems watch a tree at once.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");
/// On macOS a cookie can overtake earlier writes, so the latest paths are looked at again.
const RECHECKED_PATHS: usize = if cfg!(target_os = "macos") { 64 } else { 0 };

#[derive(Default)]
struct Inbox {
    touched: Touched,
    has_overflowed: bool,
    cookie: PathBuf,
    has_seen_cookie: bool,
}

struct Active {
    watcher: RecommendedWatcher,
    root: PathBuf,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
    watched: Touched,
    recent: Vec<String>,
    missed_cookies: u32,
}

enum Mode {
    Off,
    Unstarted,
    Active(Active),
    Failed(String),
}

pub struct Watcher(Mutex<Mode>);

impl Inbox {
    fn receive(&mut self, root: &Path, event: notify::Result<Event>) {
        let Some(event) = event
            .ok()
            .filter(|event| !event.need_rescan() && self.touched.len() < MAX_TOUCHED)
        else {
            self.has_overflowed = true;
            return;
        };
        for path in &event.paths {
            self.has_seen_cookie |= *path == self.cookie;
            let Ok(relative) = path.strip_prefix(root) else {
                continue;
            };
            let relative = relative
                .iter()
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/");
            if paths::below(&relative, FOLDER).is_none() && !relative.starts_with(".git/") {
                let steers = steers_its_folder(paths::file_name(&relative)) && relative != ".git";
                self.touched.insert(if steers {
                    paths::parent(&relative).to_owned()
                } else {
                    relative
                });
            }
        }
    }
}

impl Active {
    fn start(root: &Path) -> notify::Result<Self> {
        let inbox = Arc::new((Mutex::new(Inbox::default()), Condvar::new()));
        let (shared, watched_root) = (inbox.clone(), root.to_owned());
        let receive = move |event| {
            locked(&shared.0).receive(&watched_root, event);
            shared.1.notify_all();
        };
        // By default reading a file is an event too, and the indexer would wake itself.
        let mut watcher = RecommendedWatcher::new(
            receive,
            Config::default()
                .with_event_kinds(EventKindMask::CORE)
                .with_follow_symlinks(false),
        )?;
        if !WATCHES_EACH_FOLDER {
            watcher.watch(root, RecursiveMode::Recursive)?;
        }
        Ok(Self {
            watcher,
            root: root.to_owned(),
            inbox,
            watched: Touched::new(),
            recent: Vec::new(),
            missed_cookies: 0,
        })
    }

    /// Whether a cookie made now was seen in time.
    fn await_cookie(&mut self, home: &DataDir) -> bool {
        static COOKIES: AtomicU64 = AtomicU64::new(0);
        let jar = home.folder.join("cookies");
        let cookie = jar.join(format!(
            "{}-{}",
            std::process::id(),
            COOKIES.fetch_add(1, Ordering::Relaxed)
        ));
        let is_covered = !WATCHES_EACH_FOLDER && jar.starts_with(&self.root);
        // The folder may have been deleted and made again, and watching one twice does no harm.
        if fs::create_dir_all(&jar).is_err()
            || !is_covered
                && self
                    .watcher
                    .watch(&jar, RecursiveMode::NonRecursive)
                    .is_err()
        {
            return false;
        }
        let (inbox, arrived) = &*self.inbox;
        let mut waiting = locked(inbox);
        (waiting.cookie, waiting.has_seen_cookie) = (cookie.clone(), false);
        let is_seen = fs::File::create(&cookie).is_ok()
            && arrived
                .wait_timeout_while(waiting, COOKIE_WAIT, |inbox| {
                    !inbox.has_seen_cookie && !inbox.has_overflowed
                })
                .is_ok_and(|(_, wait)| !wait.timed_out());
        _ = fs::remove_file(cookie);
        is_seen
    }

    fn catch_up(&mut self, home: &DataDir) -> Option<Touched> {
        let is_current = self.await_cookie(home);
        self.missed_cookies = if is_current {
            0
        } else {
            self.missed_cookies + 1
        };
        let Inbox {
            mut touched,
            has_overflowed,
            ..
        } = std::mem::take(&mut *locked(&self.inbox.0));
        if has_overflowed || !is_current {
            self.watched.clear();
            return None;
        }
        // A folder that was touched may be a new one under an old name.
        for path in &touched {
            let inside = self
                .watched
                .range(path.clone()..)
                .take_while(|folder| folder.starts_with(path.as_str()));
            inside
                .cloned()
                .collect::<Vec<_>>()
                .iter()
                .for_each(|folder| _ = self.watched.remove(folder));
        }
        self.recent
            .splice(..0, touched.iter().take(RECHECKED_PATHS).cloned());
        self.recent.truncate(RECHECKED_PATHS);
        touched.extend(self.recent.iter().cloned());
        Some(touched)
    }
}

impl Watcher {
    pub fn new(is_wanted: bool) -> Self {
        Self(Mutex::new(if is_wanted {
            Mode::Unstarted
        } else {
            Mode::Off
        }))
    }

    pub fn status(&self) -> String {
        match &*locked(&self.0) {
            Mode::Off | Mode::Unstarted => "off; every call checks all files".to_owned(),
            Mode::Active(_) => "on".to_owned(),
            Mode::Failed(why) => format!("failed ({why}); every call checks all files instead"),
        }
    }

    /// The paths that changed since the last call, or `None` if anything may have.
    pub fn catch_up(&self, home: &DataDir) -> Option<Touched> {
        let mut mode = locked(&self.0);
        match &mut *mode {
            Mode::Unstarted => {
                *mode = Active::start(&home.root)
                    .map_or_else(|error| Mode::Failed(error.to_string()), Mode::Active)
            }
            Mode::Active(active) if active.missed_cookies == MAX_MISSED_COOKIES => {
                *mode = Mode::Failed("this file system sends no events".to_owned())
            }
            Mode::Active(active) => return active.catch_up(home),
            Mode::Off | Mode::Failed(_) => {}
        }
        None
    }

    /// Makes sure that changes in a folder are reported from now on.
    pub fn watch(&self, folder: &str) {
        let mut mode = locked(&self.0);
        if let Mode::Active(active) = &mut *mode
            && WATCHES_EACH_FOLDER
            && active.watched.insert(folder.to_owned())
        {
            let path = if folder.is_empty() {
                active.root.clone()
            } else {
                active.root.join(folder)
            };
            if let Err(error) = active.watcher.watch(&path, RecursiveMode::NonRecursive) {
                mode.could_not_watch(folder, &error.kind);
            }
        }
    }
}

impl Mode {
    fn could_not_watch(&mut self, folder: &str, why: &ErrorKind) {
        match (why, self) {
            (ErrorKind::MaxFilesWatch, mode) => {
                *mode =
                    Self::Failed("no watches left: raise fs.inotify.max_user_watches".to_owned())
            }
            // It is gone or unreadable, and its parent reports when that changes.
            (_, Self::Active(active)) => _ = active.watched.remove(folder),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use notify::{EventKind, event::Flag};

    use super::*;

    #[test]
    fn an_overflow_asks_for_a_sweep_and_watching_then_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let home = DataDir::open(&dunce::canonicalize(folder.path()).unwrap()).unwrap();
        let watcher = Watcher::new(true);
        assert_eq!(watcher.catch_up(&home), None);
        watcher.watch("");
        if let Mode::Active(active) = &*locked(&watcher.0) {
            locked(&active.inbox.0).receive(
                &home.root,
                Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)),
            );
        }
        assert_eq!(watcher.catch_up(&home), None);
        fs::write(home.root.join("a.ts"), "").unwrap();
        assert!(watcher.catch_up(&home).unwrap().contains("a.ts"));
    }

    #[test]
    fn a_file_system_without_events_is_swept_and_status_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let home = DataDir::open(folder.path()).unwrap();
        fs::write(
            home.folder.join("cookies"),
            "a file, so that no cookie can be made",
        )
        .unwrap();
        let watcher = Watcher::new(true);
        (0..=MAX_MISSED_COOKIES + 1).for_each(|_| assert_eq!(watcher.catch_up(&home), None));
        assert!(watcher.status().contains("every call checks all files"));
    }

    #[test]
    fn with_no_watches_left_every_call_sweeps_and_status_says_why() {
        let folder = tempfile::tempdir().unwrap();
        let (home, watcher) = (DataDir::open(folder.path()).unwrap(), Watcher::new(true));
        watcher.catch_up(&home);
        locked(&watcher.0).could_not_watch("src", &ErrorKind::MaxFilesWatch);
        assert_eq!(watcher.catch_up(&home), None);
        assert!(watcher.status().contains("max_user_watches"));
    }
}
