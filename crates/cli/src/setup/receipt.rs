//! Keeps each file's text from before `init`, so that `uninstall` can put back one that nobody has
//! edited since.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sliver_model::{Error, Result, hash};
use sliver_workspace::DATA_FOLDER;
use tempfile::NamedTempFile;

use super::{
    SERVER,
    text_file::{TextFile, folder_of},
};

const RECEIPT_FILE: &str = "before-init.json";

pub struct Receipt {
    path: PathBuf,
    originals: BTreeMap<String, Original>,
}

/// A file as it was before `init`.
#[derive(Serialize, Deserialize)]
pub struct Original {
    /// `None` if the file did not exist.
    pub text: Option<String>,
    pub had_folder: bool,
    /// A hash of the text that `init` left.
    wrote: i64,
}

impl Receipt {
    /// One that cannot be read counts as empty. `uninstall` then edits our entries out instead.
    pub fn load(root: &Path) -> Self {
        let path = root.join(DATA_FOLDER).join(RECEIPT_FILE);
        let originals = read_originals(&path).unwrap_or_else(|error| {
            tracing::warn!("cannot read {}: {error}", path.display());
            BTreeMap::new()
        });
        Self { path, originals }
    }

    pub fn original(&self, name: &str) -> Option<&Original> {
        self.originals.get(name)
    }

    /// The original of a file whose `text` is still as `init` left it.
    pub fn restorable(&self, name: &str, text: &str) -> Option<&Original> {
        self.original(name)
            .filter(|original| original.wrote == hash(text))
    }

    /// Notes that `init` is about to give `file` the text `edited`.
    pub fn record(&mut self, name: &str, file: &TextFile, edited: &str) {
        if !file.text.contains(SERVER) {
            let original = Original {
                text: file.exists.then(|| file.text.clone()),
                had_folder: folder_of(&file.path).is_dir(),
                wrote: hash(edited),
            };
            self.originals.insert(name.to_owned(), original);
        } else if let Some(original) = self.originals.get_mut(name)
            && original.wrote == hash(&file.text)
        {
            original.wrote = hash(edited);
        }
    }

    /// Does nothing in a root that has no data folder of its own.
    pub fn save(&self) -> Result<()> {
        if !folder_of(&self.path).is_dir() {
            return Ok(());
        }
        self.write().map_err(|error| Error::file(&self.path, error))
    }

    fn write(&self) -> io::Result<()> {
        // Configurations may hold keys, and only its owner can read a temporary file.
        let temporary = NamedTempFile::new_in(folder_of(&self.path))?;
        fs::write(&temporary, serde_json::to_vec(&self.originals)?)?;
        temporary.persist(&self.path)?;
        Ok(())
    }
}

fn read_originals(path: &Path) -> io::Result<BTreeMap<String, Original>> {
    match fs::read(path) {
        Ok(bytes) => Ok(serde_json::from_slice(&bytes)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
        Err(error) => Err(error),
    }
}
