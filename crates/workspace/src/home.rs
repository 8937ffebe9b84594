//! The root, and the folder in which its databases live.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use sliver_model::{Error, Result};

pub const FOLDER: &str = ".sliver";
/// Another version's index is left this long, in case that version is still in use.
const OLD_INDEX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// The real path of the root: the given folder, or the nearest one above the current with `.sliver/` or `.git`.
pub fn find_root(given: Option<&Path>) -> Result<PathBuf> {
    given.map_or_else(
        || find_root_above(Path::new(".")),
        |given| locate(given, false),
    )
}

pub fn find_root_above(folder: &Path) -> Result<PathBuf> {
    locate(folder, true)
}

fn locate(start: &Path, looks_above: bool) -> Result<PathBuf> {
    let real = match dunce::canonicalize(start) {
        Ok(real) if real.is_dir() => real,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Err(Error::file(&start, error));
        }
        _ => {
            return Err(Error::NotFound(format!(
                "{} is not a folder",
                start.display()
            )));
        }
    };
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let is_too_wide = |folder: &Path| {
        folder.parent().is_none() || home.as_ref().is_some_and(|home| home.starts_with(folder))
    };
    let is_marked = |folder: &&Path| folder.join(FOLDER).is_dir() || folder.join(".git").exists();
    let root = real
        .ancestors()
        .take_while(|folder| looks_above && !is_too_wide(folder))
        .find(is_marked)
        .unwrap_or(&real);
    // A home folder inside a repository, as some CI systems have, does not make that repository too wide.
    if is_too_wide(root)
        && (root.parent().is_none() || Some(root) == home.as_deref() || !root.join(".git").exists())
    {
        return Err(Error::Denied(format!(
            "{} is a home folder or above one, not a project. Run inside a project, or pass --root DIR",
            root.display()
        )));
    }
    fs::read_dir(root).map_err(|error| Error::file(&root, error))?;
    Ok(root.to_owned())
}

/// Where a root that cannot be written to keeps its databases.
fn cache_folder(root: &Path) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("contextsliver").join(format!(
        "{:016x}",
        sliver_model::hash(root.as_os_str().as_encoded_bytes())
    )))
}

/// The folders that hold databases for this root.
pub fn existing_folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    [root.join(FOLDER)]
        .into_iter()
        .chain(cache_folder(root))
        .filter(|folder| folder.is_dir())
}

/// The file that holds the ledger and the memories.
pub const STATE_FILE: &str = "state.db";

pub struct DataDir {
    pub root: PathBuf,
    pub folder: PathBuf,
}

impl DataDir {
    pub fn open(root: &Path) -> Result<Self> {
        let home = Self {
            root: root.to_owned(),
            folder: root.join(FOLDER),
        };
        let home = match (home.prepare(), cache_folder(root)) {
            (Err(error), Some(folder)) if error.is_refusal() => Self { folder, ..home },
            (outcome, _) => return outcome.map(|_| home),
        };
        home.prepare().map(|_| home)
    }

    pub fn index_path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn state_path(&self) -> PathBuf {
        self.folder.join(STATE_FILE)
    }

    /// Makes the folder if it is missing, as it may be at any time, and opens its lock file.
    fn prepare(&self) -> Result<File> {
        if !self.root.is_dir() {
            return Err(Error::NotFound(format!(
                "{} is no longer there",
                self.root.display()
            )));
        }
        let prepare = || {
            let ignore_file = self.folder.join(".gitignore");
            if fs::metadata(&ignore_file).map_or(true, |metadata| metadata.len() == 0) {
                fs::create_dir_all(&self.folder)?;
                fs::write(ignore_file, "*\n")?;
            }
            File::options()
                .create(true)
                .truncate(false)
                .write(true)
                .open(self.folder.join("lock"))
        };
        prepare().map_err(|error| Error::file(&self.folder, error))
    }

    /// Waits until no other process syncs this root. The system lets go of the lock if its holder dies.
    pub fn lock(&self) -> Result<File> {
        let file = self.prepare()?;
        file.lock()
            .map_err(|error| Error::file(&self.folder, error))?;
        Ok(file)
    }

    pub fn remove_old_indexes(&self, name: &str) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let is_other = entry
                .file_name()
                .to_str()
                .is_some_and(|other| other.starts_with("index-") && !other.starts_with(name));
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if is_other && age().is_some_and(|age| age > OLD_INDEX_AGE) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}
