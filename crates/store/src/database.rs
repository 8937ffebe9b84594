//! What the databases share: opening, running statements, and telling damage from other
//! failures.

use std::{
    ffi::c_int,
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use rusqlite::{
    CachedStatement, Connection, ErrorCode, OptionalExtension, Params, Row, Transaction,
    TransactionBehavior, backup::Backup, config::DbConfig, types::FromSql,
};
use sliver_model::{Cancellation, Error, Result};

/// The suffixes of the files that make up a database.
pub const SUFFIXES: [&str; 3] = ["-wal", "-shm", ""];

const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 4194304;
    PRAGMA cache_size = -4096;";
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// More than the statements that either database has, so that none is compiled twice.
const CACHED_STATEMENTS: usize = 96;
/// Switching to WAL does not wait for other connections, as every other statement does.
const WAL_RETRIES: usize = 200;
const WAL_RETRY_PAUSE: Duration = Duration::from_millis(10);

pub struct Database {
    connection: Connection,
    path: PathBuf,
    inode: Option<u64>,
    /// The tables without which the file is not this database.
    tables: &'static [&'static str],
}

/// A compiled statement, for running many times in a row.
pub struct Statement<'db> {
    statement: CachedStatement<'db>,
    db: &'db Database,
}

impl Database {
    pub fn open(path: &Path, tables: &'static [&'static str]) -> Result<Self> {
        let connection = Connection::open(path).map_err(|error| classify(path, &error))?;
        configure(&connection).map_err(|error| classify(path, &error))?;
        Ok(Self {
            connection,
            path: path.to_owned(),
            inode: inode(path),
            tables,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file was deleted or replaced since it was opened.
    pub fn is_detached(&self) -> bool {
        inode(&self.path) != self.inode
    }

    pub fn load_vector_functions(&self) -> Result<()> {
        self.checked(crate::vector_functions::load(&self.connection))
    }

    /// Runs statements that have no parameters.
    pub fn run_script(&self, sql: &str) -> Result<()> {
        self.checked(self.connection.execute_batch(sql))
    }

    pub fn prepare(&self, sql: &str) -> Result<Statement<'_>> {
        Cancellation::check_current()?;
        Ok(Statement {
            statement: self.checked(self.connection.prepare_cached(sql))?,
            db: self,
        })
    }

    /// Gives the number of rows that changed.
    pub fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.prepare(sql)?.run(params)
    }

    /// The first column of the first row.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.row(sql, params, |row| row.get(0))
    }

    /// The first column of every row.
    pub fn values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0))
    }

    pub fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let outcome = self.prepare(sql)?.statement.query_row(params, read);
        self.checked(outcome.optional())
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut prepared = self.prepare(sql)?;
        let rows = self.checked(prepared.statement.query_map(params, read))?;
        self.checked(rows.collect())
    }

    /// Keeps what `work` wrote only if it succeeds.
    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let begun = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate);
        let transaction = self.checked(begun)?;
        let result = work()?;
        self.checked(transaction.commit())?;
        Ok(result)
    }

    pub fn is_in_transaction(&self) -> bool {
        !self.connection.is_autocommit()
    }

    pub fn last_inserted_id(&self) -> i64 {
        self.connection.last_insert_rowid()
    }

    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let failed = |error| classify(path, &error);
        let mut copy = Connection::open(path).map_err(failed)?;
        let backup = Backup::new(&self.connection, &mut copy).map_err(failed)?;
        // In one step, since a write by another process would make it start again.
        let all_pages = c_int::MAX;
        self.checked(backup.run_to_completion(all_pages, WAL_RETRY_PAUSE, None))
    }

    pub fn release_memory(&self) -> Result<()> {
        self.checked(self.connection.release_memory())
    }

    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<()> {
        let sql = "INSERT INTO counters (name, value) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET value = value + ?2";
        self.run(sql, (name, amount))?;
        Ok(())
    }

    pub fn counter(&self, name: &str) -> Result<i64> {
        let value = self.value("SELECT value FROM counters WHERE name = ?", [name])?;
        Ok(value.unwrap_or(0))
    }

    /// Fails if the file is some other database. It reads only the schema.
    pub fn verify_tables(&self) -> Result<()> {
        let sql = "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = ?";
        for table in self.tables {
            if self.unexamined_value::<i64>(sql, [table])? == 0 {
                return Err(corrupt(&self.path, format!("it has no table {table}")));
            }
        }
        Ok(())
    }

    /// Reads every page.
    pub fn verify(&self) -> Result<()> {
        self.verify_tables()?;
        let verdict: String = self.unexamined_value("PRAGMA quick_check(1)", [])?;
        if verdict != "ok" {
            return Err(corrupt(&self.path, verdict));
        }
        Ok(())
    }

    /// For the checks themselves, whose failures must not start another check.
    fn unexamined_value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        let outcome = self.connection.query_row(sql, params, |row| row.get(0));
        outcome.map_err(|error| classify(&self.path, &error))
    }

    /// A missing table or a value of the wrong type may come from damage or from a fault of ours,
    /// so the file is examined to tell which.
    fn checked<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        let error = match outcome {
            Ok(value) => return Ok(value),
            Err(error) => classify(&self.path, &error),
        };
        if matches!(error, Error::Unexpected(_)) {
            self.verify()?;
        }
        Err(error)
    }
}

impl Statement<'_> {
    /// Gives the number of rows that changed.
    pub fn run(&mut self, params: impl Params) -> Result<usize> {
        self.db.checked(self.statement.execute(params))
    }
}

fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Without this, a statement with `LIMIT ?` is compiled again each time that it is run.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    for _ in 0..WAL_RETRIES {
        match connection.execute_batch(SETTINGS) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                thread::sleep(WAL_RETRY_PAUSE);
            }
            outcome => return outcome,
        }
    }
    connection.execute_batch(SETTINGS)
}

fn classify(path: &Path, error: &rusqlite::Error) -> Error {
    let unusable = |detail| Error::Database {
        path: path.to_owned(),
        detail,
    };
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => corrupt(path, error),
        Some(ErrorCode::PermissionDenied | ErrorCode::ReadOnly) => {
            Error::Denied(format!("cannot write to {}: {error}", path.display()))
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => {
            unusable(format!("{error}. Is the disk full?"))
        }
        Some(
            ErrorCode::DatabaseBusy
            | ErrorCode::DatabaseLocked
            | ErrorCode::FileLockingProtocolFailed
            | ErrorCode::OutOfMemory,
        ) => unusable(error.to_string()),
        _ => Error::Unexpected(format!("{}: {error}", path.display())),
    }
}

pub fn corrupt(path: &Path, detail: impl Display) -> Error {
    Error::Corrupt {
        path: path.to_owned(),
        detail: detail.to_string(),
    }
}

/// Reads an enum that is stored as its position in `all`.
pub fn variant<T: Copy>(row: &Row, column: usize, all: &[T]) -> rusqlite::Result<T> {
    let position: i64 = row.get(column)?;
    match all.get(position as usize) {
        Some(variant) => Ok(*variant),
        None => Err(rusqlite::Error::IntegralValueOutOfRange(column, position)),
    }
}

/// Declares the columns that a query selects: `LIST` for its SQL, and each column's position under
/// its name. rusqlite can look a name up itself, but does so again for each row.
macro_rules! columns {
    ($module:ident { $first:ident $(, $rest:ident)* $(,)? }) => {
        #[allow(non_upper_case_globals, non_camel_case_types)]
        mod $module {
            enum Position { $first $(, $rest)* }
            pub const LIST: &str = concat!(stringify!($first) $(, ", ", stringify!($rest))*);
            pub const $first: usize = Position::$first as usize;
            $(pub const $rest: usize = Position::$rest as usize;)*
        }
    };
}
pub(crate) use columns;

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Windows cannot delete an open database, so there it is enough that the file exists.
fn inode(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(not(unix))]
    return Some(u64::from(metadata.is_file()));
}
