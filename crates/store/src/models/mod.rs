//! `models.db`: what the optional models have made, which costs time or money to make again.

pub mod summaries;
pub mod vectors;

use std::path::Path;

use sliver_model::{Error, Result};

use crate::database::Database;

const SCHEMA: &str = include_str!("schema.sql");
const VERSION: u32 = 1;
const TABLES: &[&str] = &["files", "places", "vectors", "summaries", "summary_words"];

pub struct ModelStore {
    db: Database,
}

impl ModelStore {
    /// Makes the file if it is missing.
    pub fn open(path: &Path) -> Result<Self> {
        let db = Database::open(path, TABLES)?;
        db.load_vector_functions()?;
        match db.value("PRAGMA user_version", [])?.unwrap_or(0) {
            0 => db.transaction(|| db.run_script(SCHEMA))?,
            VERSION => {}
            _ => {
                return Err(Error::Usage(format!(
                    "{} was written by a newer ContextSliver; upgrade to use it",
                    path.display()
                )));
            }
        }
        Ok(Self { db })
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
