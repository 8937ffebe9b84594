//! The index. Each module adds the reads and writes of its tables to [`Store`].
//!
//! Whoever writes holds the index's lock, and has called [`Store::begin_write`].

mod aliases;
pub mod catalog;
pub mod counters;
mod dependencies;
pub mod edges;
pub mod facts;
pub mod files;
pub mod resolutions;
pub mod scip;
pub mod symbols;
pub mod text;
mod unresolved;
pub mod wiring;

use std::{
    cell::Cell,
    fs, io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use sliver_model::{Error, Result};

use crate::{
    Catalog, IndexCounter,
    database::{Database, SUFFIXES, with_suffix},
};

const SCHEMA: &str = include_str!("schema.sql");
const INDEXES: &str = include_str!("indexes.sql");
/// A checkpoint waits for the disk twice. It is left to [`Store::checkpoint`] until the log is this
/// many times as large as the index, within limits of 4 and 64 MiB.
const LOG_FACTOR: i64 = 4;
const MIN_LOG_PAGES: i64 = 1000;
const MAX_LOG_PAGES: i64 = 16_000;
const TABLES: &[&str] = &[
    "counters",
    "files",
    "manifests",
    "facts",
    "scip",
    "symbols",
    "names",
    "resolutions",
    "edges",
    "unresolved",
    "wiring",
    "dependencies",
    "providers",
    "dirty",
    "passages",
    "mention_tokens",
    "mentions",
    "terms",
];

pub struct Store {
    db: Database,
    catalog: Arc<Catalog>,
    /// SQLite's count of other connections' commits when the catalog was loaded.
    catalog_version: Option<i64>,
    generation: Cell<Generation>,
}

/// Stands for one state of one index. What was read under it holds for as long as it is current.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation(u64);

impl Generation {
    fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

impl Store {
    /// The catalog is empty until [`Self::reload`].
    pub fn open(path: &Path) -> Result<Self> {
        let db = Database::open(path, TABLES)?;
        if is_blank(&db)? {
            create_tables(&db)?;
        }
        db.verify_tables()?;
        Ok(Self {
            db,
            catalog: Arc::default(),
            catalog_version: None,
            generation: Cell::new(Generation::next()),
        })
    }

    /// Deletes the files of an index, which the caller has closed.
    pub fn delete(path: &Path) -> Result<()> {
        for suffix in SUFFIXES {
            let file = with_suffix(path, suffix);
            if let Err(error) = fs::remove_file(&file)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(Error::file(file, error));
            }
        }
        Ok(())
    }

    /// Copies one state of it, while others may go on writing.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        self.db.copy_to(path)
    }

    /// Empties the index in place, which other processes that have it open can follow.
    pub fn clear(&mut self) -> Result<()> {
        for table in TABLES {
            self.db.run_script(&format!("DROP TABLE {table}"))?;
        }
        self.catalog = Arc::default();
        self.db.run_script(SCHEMA)
    }

    pub fn path(&self) -> &Path {
        self.db.path()
    }

    /// Whether the file was deleted or replaced since it was opened.
    pub fn is_detached(&self) -> bool {
        self.db.is_detached()
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// It changes with each write of this process, and with a [`Self::reload`] that finds another's.
    pub fn generation(&self) -> Generation {
        self.generation.get()
    }

    /// Loads the catalog again if another process has written since.
    pub fn reload(&mut self) -> Result<()> {
        let version = self.db.value("PRAGMA data_version", [])?;
        if self.catalog_version != version {
            self.generation.set(Generation::next());
            self.catalog = Arc::new(self.load_catalog()?);
            self.catalog_version = version;
        }
        Ok(())
    }

    pub fn begin_write(&self) -> Result<()> {
        self.generation.set(Generation::next());
        self.limit_log()?;
        self.db.run_script("BEGIN IMMEDIATE")
    }

    fn limit_log(&self) -> Result<()> {
        let pages: i64 = self.db.value("PRAGMA page_count", [])?.unwrap_or(0);
        let limit = (pages * LOG_FACTOR).clamp(MIN_LOG_PAGES, MAX_LOG_PAGES);
        self.db
            .run_script(&format!("PRAGMA wal_autocheckpoint = {limit}"))
    }

    pub fn commit(&self) -> Result<()> {
        self.db.run_script("COMMIT")
    }

    /// Moves the write-ahead log into the database, as far as no reader needs it.
    pub fn checkpoint(&self) -> Result<()> {
        self.db.run_script("PRAGMA wal_checkpoint(PASSIVE)")
    }

    /// Pins the present state, so that what other processes write next is not seen until
    /// [`Self::end_read`].
    pub fn begin_read(&self) -> Result<()> {
        self.db.run_script("BEGIN")?;
        // SQLite takes its snapshot at the first read.
        self.count(IndexCounter::Changes)?;
        Ok(())
    }

    pub fn end_read(&self) {
        self.roll_back();
    }

    /// Undoes a write that failed. The catalog is then ahead of the file, so it is loaded again.
    pub fn abandon_write(&mut self) {
        self.roll_back();
        self.catalog_version = None;
    }

    fn roll_back(&self) {
        if self.db.is_in_transaction()
            && let Err(error) = self.db.run_script("ROLLBACK")
        {
            tracing::warn!(%error, "a transaction could not be ended");
        }
    }

    /// Whether the first load has been followed by [`Self::create_indexes`].
    pub fn has_indexes(&self) -> Result<bool> {
        Ok(self.count(IndexCounter::IndexesCreated)? > 0)
    }

    pub fn create_indexes(&self) -> Result<()> {
        self.db.run_script(INDEXES)?;
        self.increase(IndexCounter::IndexesCreated, 1)
    }

    pub fn release_memory(&self) -> Result<()> {
        self.db.release_memory()
    }

    /// Reads every page, for a caller that cannot start again once it has begun to print.
    pub fn verify(&self) -> Result<()> {
        self.db.verify()
    }
}

fn is_blank(db: &Database) -> Result<bool> {
    let any: Option<String> = db.value("SELECT name FROM sqlite_schema", [])?;
    Ok(any.is_none())
}

fn create_tables(db: &Database) -> Result<()> {
    db.transaction(|| {
        // Another process may have created them while this one waited.
        if is_blank(db)? {
            db.run_script(SCHEMA)?;
        }
        Ok(())
    })
}
