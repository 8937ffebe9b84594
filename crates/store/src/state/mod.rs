//! `state.db`: what cannot be rebuilt. It is migrated, and never dropped or overwritten.

pub mod counters;
pub mod ledger;
pub mod memories;
mod migrations;

use std::{
    fs,
    path::{Path, PathBuf},
};

use sliver_model::{Error, Result};

use crate::database::{Database, SUFFIXES, with_suffix};

const TABLES: &[&str] = &[
    "counters",
    "sessions",
    "replies",
    "snapshots",
    "memories",
    "memory_targets",
];

pub struct State {
    db: Database,
}

impl State {
    pub fn open(path: &Path) -> Result<Self> {
        let db = Database::open(path, TABLES)?;
        migrations::migrate(&db)?;
        Ok(Self { db })
    }

    /// Renames a damaged database, so that a person can still recover its notes.
    pub fn set_aside(path: &Path) -> Result<PathBuf> {
        let mut number = 1;
        while aside_path(path, number).exists() {
            number += 1;
        }
        let aside = aside_path(path, number);
        for suffix in SUFFIXES {
            let file = with_suffix(path, suffix);
            if file.exists() {
                fs::rename(&file, with_suffix(&aside, suffix))
                    .map_err(|error| Error::file(&file, error))?;
            }
        }
        Ok(aside)
    }

    /// Where the first damaged database is kept, if there was one.
    pub fn first_set_aside(path: &Path) -> PathBuf {
        aside_path(path, 1)
    }

    /// Whether the file was deleted or replaced since it was opened.
    pub fn is_detached(&self) -> bool {
        self.db.is_detached()
    }

    /// Reads every page.
    pub fn verify(&self) -> Result<()> {
        self.db.verify()
    }

    /// Keeps what `work` wrote only if it succeeds.
    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.db.transaction(work)
    }
}

fn aside_path(path: &Path, number: u32) -> PathBuf {
    with_suffix(path, &format!(".damaged-{number}"))
}
