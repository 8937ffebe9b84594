//! A running watch of one root: its folders, and the cookies that prove it to be up to date.

use std::{
    fs,
    path::{Path, PathBuf},
    process,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::inbox::Inbox;
use crate::{DataDir, Touched};

pub const COOKIE_FOLDER: &str = "cookies";
pub const MAX_MISSED_COOKIES: u32 = 3;
const COOKIE_WAIT: Duration = Duration::from_secs(1);
/// Linux watches folder by folder, which lets ignored ones be left out. The other systems watch a
/// tree at once.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");
/// On macOS a cookie can overtake earlier writes, so the latest paths are looked at again.
const RECHECKED_PATHS: usize = if cfg!(target_os = "macos") { 64 } else { 0 };

pub struct Subscription {
    pub inbox: Arc<Inbox>,
    watcher: RecommendedWatcher,
    root: PathBuf,
    watched_folders: Touched,
    /// The latest paths to be touched, newest first.
    recent: Vec<String>,
    /// How many cookies in a row were not seen.
    missed_cookies: u32,
}

impl Subscription {
    pub fn start(root: &Path) -> notify::Result<Self> {
        let inbox = Arc::new(Inbox::new(root));
        let receiver = Arc::clone(&inbox);
        // By default reading a file is an event too, and the indexer would wake itself.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(move |event| receiver.receive(event), config)?;
        if !WATCHES_EACH_FOLDER {
            watcher.watch(root, RecursiveMode::Recursive)?;
        }
        Ok(Self {
            inbox,
            watcher,
            root: root.to_owned(),
            watched_folders: Touched::new(),
            recent: Vec::new(),
            missed_cookies: 0,
        })
    }

    pub fn receives_no_events(&self) -> bool {
        self.missed_cookies >= MAX_MISSED_COOKIES
    }

    pub fn watch(&mut self, folder: &str) -> notify::Result<()> {
        if !WATCHES_EACH_FOLDER || self.watched_folders.contains(folder) {
            return Ok(());
        }
        let path = if folder.is_empty() {
            self.root.clone()
        } else {
            self.root.join(folder)
        };
        self.watcher.watch(&path, RecursiveMode::NonRecursive)?;
        self.watched_folders.insert(folder.to_owned());
        Ok(())
    }

    /// The paths that changed since the last call, or `None` if anything may have.
    pub fn catch_up(&mut self, data_dir: &DataDir) -> Option<Touched> {
        match self.exchange_cookie(&data_dir.folder.join(COOKIE_FOLDER)) {
            Ok(()) => self.missed_cookies = 0,
            Err(error) => {
                tracing::debug!("the watcher of {} is behind: {error}", self.root.display());
                self.missed_cookies += 1;
            }
        }
        let mut touched = match self.inbox.take() {
            Some(touched) if self.missed_cookies == 0 => touched,
            _ => {
                self.watched_folders.clear();
                return None;
            }
        };
        // A folder that was touched may be a new one under an old name.
        for path in &touched {
            self.forget_folders_from(path);
        }
        let latest = touched.iter().take(RECHECKED_PATHS).cloned();
        self.recent.splice(..0, latest);
        self.recent.truncate(RECHECKED_PATHS);
        touched.extend(self.recent.iter().cloned());
        Some(touched)
    }

    /// Makes a file in `folder`, and waits for its event.
    fn exchange_cookie(&mut self, folder: &Path) -> notify::Result<()> {
        static COOKIES: AtomicU64 = AtomicU64::new(0);
        // The folder may have been deleted and made again, and watching one twice does no harm.
        fs::create_dir_all(folder)?;
        if WATCHES_EACH_FOLDER || !folder.starts_with(&self.root) {
            self.watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        let number = COOKIES.fetch_add(1, Ordering::Relaxed);
        let cookie = folder.join(format!("{}-{number}", process::id()));
        self.inbox.expect_cookie(&cookie);
        fs::File::create(&cookie)?;
        let is_seen = self.inbox.await_cookie(COOKIE_WAIT);
        if let Err(error) = fs::remove_file(&cookie) {
            tracing::debug!("cannot remove {}: {error}", cookie.display());
        }
        if !is_seen {
            return Err(notify::Error::generic("no event came for a cookie"));
        }
        Ok(())
    }

    /// Forgets that the folders whose paths start with `prefix` are watched.
    fn forget_folders_from(&mut self, prefix: &str) {
        let later = self.watched_folders.range(prefix.to_owned()..);
        let inside = later.take_while(|folder| folder.starts_with(prefix));
        for folder in inside.cloned().collect::<Vec<_>>() {
            self.watched_folders.remove(&folder);
        }
    }
}
