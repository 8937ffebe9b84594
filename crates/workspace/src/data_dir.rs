//! The folder in which a root's databases live, and the lock that its processes share.

use std::{
    fs::{self, DirEntry, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use sliver_model::{Error, Result};

use crate::mounts::shared_file_system;

pub const DATA_FOLDER: &str = ".sliver";
/// The file that holds the ledger and the memories.
pub const STATE_FILE: &str = "state.db";
/// The file that holds what the optional models made.
const MODELS_FILE: &str = "models.db";
const LOCK_FILE: &str = "lock";
/// Another version's index is left this long, in case that version is still in use.
const OLD_INDEX_AGE: Duration = Duration::from_secs(24 * 60 * 60);
/// Far longer than the first index of a very large tree takes, so the holder is probably stopped.
const MAX_LOCK_WAIT: Duration = Duration::from_secs(15 * 60);

/// `.sliver/` in the root, or a folder in the user's cache if the root is read-only or remote.
pub struct DataDir {
    pub root: PathBuf,
    pub folder: PathBuf,
}

impl DataDir {
    /// Makes the folder if it is missing.
    pub fn open(root: &Path) -> Result<Self> {
        let own = root.join(DATA_FOLDER);
        // SQLite's write-ahead log needs a local file system. What is there already stays.
        if shared_file_system(root).is_some()
            && !own.join(STATE_FILE).exists()
            && let Some(folder) = cache_folder(root)
            && let Ok(data_dir) = Self::create(root, folder)
        {
            return Ok(data_dir);
        }
        let error = match Self::create(root, own) {
            Ok(data_dir) => return Ok(data_dir),
            Err(error) => error,
        };
        match cache_folder(root) {
            Some(folder) if error.is_refusal() => {
                tracing::debug!("{error}; using {} instead", folder.display());
                Self::create(root, folder)
            }
            _ => Err(error),
        }
    }

    fn create(root: &Path, folder: PathBuf) -> Result<Self> {
        let root = root.to_owned();
        let data_dir = Self { root, folder };
        data_dir.open_lock_file()?;
        Ok(data_dir)
    }

    pub fn index_path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn state_path(&self) -> PathBuf {
        self.folder.join(STATE_FILE)
    }

    pub fn models_path(&self) -> PathBuf {
        self.folder.join(MODELS_FILE)
    }

    /// Waits until no other process syncs this root. The lock is held until the file is dropped,
    /// or its holder dies.
    pub fn lock(&self) -> Result<File> {
        self.lock_within(MAX_LOCK_WAIT)
    }

    fn lock_within(&self, limit: Duration) -> Result<File> {
        let path = self.folder.join(LOCK_FILE);
        let file = self.open_lock_file()?;
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(Error::file(path, error)),
            Err(TryLockError::WouldBlock) => tracing::debug!("waiting for {}", path.display()),
        }
        // The system's wait has no time limit, so a thread does it. If the lock comes after we
        // have given up, the send fails and drops it.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(file.lock().map(|()| file)).is_ok());
        match receiver.recv_timeout(limit) {
            Ok(locked) => locked.map_err(|error| Error::file(path, error)),
            Err(_) => Err(Error::Failed(format!(
                "another process has held {} for {} minutes; resume it or end it, then try again",
                path.display(),
                limit.as_secs() / 60
            ))),
        }
    }

    /// Also makes the folder again, since it may be deleted at any time.
    fn open_lock_file(&self) -> Result<File> {
        if !self.root.is_dir() {
            let root = self.root.display();
            return Err(Error::NotFound(format!("{root} is no longer there")));
        }
        let failed = |error| Error::file(&self.folder, error);
        create_ignored_folder(&self.folder).map_err(failed)?;
        File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(self.folder.join(LOCK_FILE))
            .map_err(failed)
    }

    /// Deletes the indexes of other versions than that of the file `current`, once they lie unused.
    pub fn remove_old_indexes(&self, current: &str) {
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) => {
                tracing::warn!("cannot list {}: {error}", self.folder.display());
                return;
            }
        };
        for entry in entries.flatten() {
            if is_old_index(&entry, current)
                && let Err(error) = fs::remove_file(entry.path())
            {
                tracing::warn!("cannot remove {}: {error}", entry.path().display());
            }
        }
    }
}

/// The folders that hold databases for this root. Makes none.
pub fn data_folders(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let candidates = [Some(root.join(DATA_FOLDER)), cache_folder(root)];
    candidates
        .into_iter()
        .flatten()
        .filter(|folder| folder.is_dir())
}

/// Where a root that cannot be written to keeps its databases.
fn cache_folder(root: &Path) -> Option<PathBuf> {
    let hash = sliver_model::hash(root.as_os_str().as_encoded_bytes());
    let caches = dirs::cache_dir()?.join("contextsliver");
    Some(caches.join(format!("{hash:016x}")))
}

/// Makes a folder that keeps itself out of git.
fn create_ignored_folder(folder: &Path) -> io::Result<()> {
    let ignore_file = folder.join(".gitignore");
    if fs::metadata(&ignore_file).is_ok_and(|metadata| metadata.len() > 0) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(ignore_file, "*\n")
}

fn is_old_index(entry: &DirEntry, current: &str) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    if !name.starts_with("index-") || name.starts_with(current) {
        return false;
    }
    let Ok(modified) = entry.metadata().and_then(|metadata| metadata.modified()) else {
        return false;
    };
    modified.elapsed().is_ok_and(|age| age > OLD_INDEX_AGE)
}

#[test]
fn a_wait_for_the_lock_ends_and_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let data_dir = DataDir::open(folder.path()).unwrap();
    let held = data_dir.lock().unwrap();
    let error = data_dir.lock_within(Duration::ZERO).unwrap_err();
    assert!(error.to_string().contains("another process"), "{error}");
    drop(held);
    assert!(data_dir.lock().is_ok(), "the wait that ended keeps no lock");
}
