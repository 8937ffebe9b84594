//! What the two databases share: opening, errors, and the encoding of blobs.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, types::FromSql};
use serde::{Serialize, de::DeserializeOwned};
use sliver_model::{Error, Result};

/// The files that make up a database.
pub const SUFFIXES: [&str; 3] = ["-wal", "-shm", ""];

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub struct Database {
    connection: Connection,
    path: PathBuf,
    inode: Option<u64>,
}

/// Windows cannot delete an open database, so there it is enough that the file exists.
fn inode(path: &Path) -> Option<u64> {
    let metadata = std::fs::metadata(path).ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(not(unix))]
    return Some(u64::from(metadata.is_file()));
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path).sql()?;
        connection.busy_timeout(Duration::from_secs(30)).sql()?;
        connection.set_prepared_statement_cache_capacity(64);
        let settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304; PRAGMA cache_size = -4096;";
        // Switching to WAL does not wait for other connections, as every other statement does.
        let is_busy = |outcome: &rusqlite::Result<()>| {
            outcome
                .as_ref()
                .is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
        };
        let mut outcome = connection.execute_batch(settings);
        for _ in 0..200 {
            if !is_busy(&outcome) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
            outcome = connection.execute_batch(settings);
        }
        outcome.sql()?;
        Ok(Self {
            connection,
            path: path.to_owned(),
            inode: inode(path),
        })
    }

    pub fn is_detached(&self) -> bool {
        inode(&self.path) != self.inode
    }

    pub fn verify(&self) -> Result<()> {
        let verdict: String = self.one("PRAGMA quick_check(1)", [])?.unwrap_or_default();
        if verdict == "ok" {
            Ok(())
        } else {
            Err(Error::Corrupt {
                path: self.path.clone(),
                detail: verdict,
            })
        }
    }

    pub fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.prepare_cached(sql)
            .and_then(|mut statement| statement.execute(params))
            .sql()
    }

    pub fn one<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.prepare_cached(sql)
            .and_then(|mut statement| statement.query_row(params, |row| row.get(0)).optional())
            .sql()
    }

    pub fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(params, read)?.collect())
            .sql()
    }

    pub fn column<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| row.get(0))
    }

    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<()> {
        self.run(
            "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2",
            (name, amount),
        )
        .map(drop)
    }

    pub fn counter(&self, name: &str) -> Result<i64> {
        Ok(self
            .one("SELECT value FROM counters WHERE name = ?", [name])?
            .unwrap_or(0))
    }
}

impl std::ops::Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// An enum stored as its position.
pub fn variant<T: Copy>(row: &Row, column: usize, all: &[T]) -> rusqlite::Result<T> {
    let position: i64 = row.get(column)?;
    all.get(position as usize)
        .copied()
        .ok_or(rusqlite::Error::IntegralValueOutOfRange(column, position))
}

pub trait Sql<T> {
    fn sql(self) -> Result<T>;
}

impl<T> Sql<T> for rusqlite::Result<T> {
    fn sql(self) -> Result<T> {
        self.map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::PermissionDenied | ErrorCode::ReadOnly) => {
                Error::Denied(format!("cannot write to .sliver: {error}"))
            }
            Some(
                ErrorCode::DiskFull
                | ErrorCode::SystemIoFailure
                | ErrorCode::CannotOpen
                | ErrorCode::DatabaseBusy
                | ErrorCode::OutOfMemory,
            ) => Error::Failed(format!(
                "cannot use the database in .sliver: {error}. Is the disk full?"
            )),
            // Every statement is fixed, so a missing table or a value of the wrong type means that the file is not ours.
            _ => Error::Corrupt {
                path: PathBuf::new(),
                detail: error.to_string(),
            },
        })
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    lz4_flex::compress_prepend_size(&postcard::to_stdvec(value).expect("plain data always encodes"))
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |error: &dyn std::fmt::Display| Error::Corrupt {
        path: PathBuf::new(),
        detail: error.to_string(),
    };
    let (size, body) =
        lz4_flex::block::uncompressed_size(bytes).map_err(|error| damaged(&error))?;
    // No more than the format can expand to, so that a damaged size cannot ask for gigabytes.
    let plain =
        lz4_flex::decompress(body, size.min(body.len() * 255)).map_err(|error| damaged(&error))?;
    postcard::from_bytes(&plain).map_err(|error| damaged(&error))
}
