//! Finds the root of a project, and refuses a folder that is too wide to be one.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use sliver_model::{Error, Result};

use crate::DATA_FOLDER;

/// The real path of the root: the given folder, or else the one above the current folder.
pub fn find_root(given: Option<&Path>) -> Result<PathBuf> {
    match given {
        Some(folder) => accept(&real_folder(folder)?, home_folder().as_deref()),
        None => find_root_above(Path::new(".")),
    }
}

/// The nearest folder at or above `start` that has `.sliver/` or `.git`, or else `start` itself.
pub fn find_root_above(start: &Path) -> Result<PathBuf> {
    let start = real_folder(start)?;
    let home = home_folder();
    for folder in start.ancestors() {
        if is_home_or_above(folder, home.as_deref()) {
            break;
        }
        if folder.join(DATA_FOLDER).is_dir() || folder.join(".git").exists() {
            return accept(folder, home.as_deref());
        }
    }
    accept(&start, home.as_deref())
}

fn real_folder(path: &Path) -> Result<PathBuf> {
    match dunce::canonicalize(path) {
        Ok(real) if real.is_dir() => Ok(real),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(Error::file(path, error))
        }
        _ => Err(Error::NotFound(format!(
            "{} is not a folder",
            path.display()
        ))),
    }
}

fn home_folder() -> Option<PathBuf> {
    dunce::canonicalize(env::home_dir()?).ok()
}

fn is_home_or_above(folder: &Path, home: Option<&Path>) -> bool {
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}

fn is_too_wide(root: &Path, home: Option<&Path>) -> bool {
    if root.parent().is_none() || Some(root) == home {
        return true;
    }
    // Some CI systems put the home folder inside the repository, which is a project all the same.
    is_home_or_above(root, home) && !root.join(".git").exists()
}

fn accept(root: &Path, home: Option<&Path>) -> Result<PathBuf> {
    if is_too_wide(root, home) {
        return Err(Error::Denied(format!(
            "{} is a home folder or above one, not a project. Run inside a project, or pass \
             --root DIR",
            root.display()
        )));
    }
    fs::read_dir(root).map_err(|error| Error::file(root, error))?;
    Ok(root.to_owned())
}

#[test]
fn a_folder_above_home_is_a_root_only_if_it_is_a_repository() {
    let folder = tempfile::tempdir().unwrap();
    let above = folder.path();
    let home = above.join("home");
    assert!(is_too_wide(&home, Some(&home)));
    assert!(is_too_wide(above, Some(&home)));
    fs::create_dir(above.join(".git")).unwrap();
    assert!(!is_too_wide(above, Some(&home)));
}
