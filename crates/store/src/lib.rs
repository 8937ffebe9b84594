//! The only crate that knows SQL. [`Store`] is the index, a cache that can always be rebuilt; [`State`] holds what
//! cannot be: the ledger, usage counts and memories.

mod catalog;
mod database;
mod read;
mod state;
mod write;

use std::{path::Path, sync::Arc};

pub use catalog::{Catalog, File};
use database::{Database, Sql};
pub use database::{decode, encode};
pub use read::{StoredFacts, Totals};
use sliver_model::Result;
pub use state::{Memory, ReplyRow, State};
pub use write::Content;

pub struct Store {
    db: Database,
    catalog: Arc<Catalog>,
    /// SQLite's count of other connections' commits when the catalog was loaded.
    catalog_version: Option<i64>,
}

impl Store {
    /// The caller holds the index's lock, so that two first openers do not race.
    pub fn open(path: &Path) -> Result<Self> {
        let db = Database::open(path)?;
        if db.one::<i64>("PRAGMA user_version", [])? != Some(1) {
            db.execute_batch(&format!(
                "BEGIN IMMEDIATE; {} PRAGMA user_version = 1; COMMIT;",
                include_str!("schema.sql")
            ))
            .sql()?;
        }
        Ok(Self {
            db,
            catalog: Arc::default(),
            catalog_version: None,
        })
    }

    /// Whether the file was deleted or replaced since it was opened.
    pub fn is_detached(&self) -> bool {
        self.db.is_detached()
    }

    /// Closes the index and deletes its files.
    pub fn destroy(store: Option<Self>, path: &Path) {
        drop(store);
        for suffix in database::SUFFIXES {
            // One that is missing is as wanted, and one that stays makes the next open fail with its own message.
            _ = std::fs::remove_file(database::with_suffix(path, suffix));
        }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Loads the catalog again if another process has written since.
    pub fn reload(&mut self) -> Result<()> {
        let version = self.db.one("PRAGMA data_version", [])?;
        if self.catalog_version != version {
            self.catalog = Arc::new(Catalog::load(&self.db)?);
            self.catalog_version = version;
        }
        Ok(())
    }

    pub fn begin_write(&self) -> Result<()> {
        self.db.execute_batch("BEGIN IMMEDIATE").sql()
    }

    /// Pins the present state, so that what other processes write next is not seen until [`Self::end`].
    pub fn begin_read(&self) -> Result<()> {
        self.db.execute_batch("BEGIN").sql()?;
        self.counter("changes").map(drop)
    }

    pub fn commit(&self) -> Result<()> {
        self.db.execute_batch("COMMIT").sql()
    }

    /// Ends any transaction without keeping it. After a failed write the catalog is ahead of the file, so it is dropped.
    pub fn end(&mut self, after_failure: bool) {
        if !self.db.is_autocommit() {
            _ = self.db.execute_batch("ROLLBACK");
        }
        if after_failure {
            self.catalog_version = None;
        }
    }

    pub fn release_memory(&self) {
        _ = self.db.release_memory();
    }

    /// Reads every page, for a caller that cannot start again once it has begun to print.
    pub fn verify(&self) -> Result<()> {
        self.db.verify()
    }
}
