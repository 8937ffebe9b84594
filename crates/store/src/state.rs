//! `state.db`: what cannot be rebuilt. It is migrated, and never dropped or overwritten.

use std::path::{Path, PathBuf};

use sliver_model::{Error, Result};

use crate::database::{Database, SUFFIXES, Sql, with_suffix};

/// Each entry takes the database from one version to the next. Released entries never change.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE sessions (name TEXT PRIMARY KEY, replies INTEGER NOT NULL, tokens INTEGER NOT NULL, used INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX sessions_by_use ON sessions (used);
    CREATE TABLE replies (
      session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
      number INTEGER NOT NULL, tokens_before INTEGER NOT NULL, data BLOB NOT NULL,
      UNIQUE (session, number)
    );
    CREATE TABLE snapshots (hash INTEGER NOT NULL UNIQUE, used INTEGER NOT NULL, text BLOB NOT NULL);
    CREATE INDEX snapshots_by_use ON snapshots (used);
    CREATE TABLE memories (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, created INTEGER NOT NULL);
    CREATE TABLE memory_targets (
      memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE, target TEXT NOT NULL, hash INTEGER NOT NULL,
      PRIMARY KEY (memory, target)
    ) WITHOUT ROWID;
"];

const MAX_SESSIONS: u32 = 2000;
const MAX_SNAPSHOTS: u32 = 2000;
const MAX_REPLIES: u32 = 400;

pub struct State {
    db: Database,
}

pub struct ReplyRow {
    pub number: u32,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub id: i64,
    pub text: String,
    pub created: i64,
    /// Each target's id, with a hash of its code when the note was made.
    pub targets: Vec<(String, i64)>,
}

impl State {
    pub fn open(path: &Path) -> Result<Self> {
        let state = Self {
            db: Database::open(path)?,
        };
        let version = || Ok(state.db.one::<u32>("PRAGMA user_version", [])?.unwrap_or(0) as usize);
        if version()? < MIGRATIONS.len() {
            state.transaction(|| {
                let pending = MIGRATIONS.get(version()?..).unwrap_or_default().concat();
                state
                    .db
                    .execute_batch(&format!(
                        "{pending} PRAGMA user_version = {}",
                        MIGRATIONS.len()
                    ))
                    .sql()
            })?;
        }
        if version()? > MIGRATIONS.len() {
            return Err(Error::Usage(format!(
                "{} was written by a newer ContextSliver; upgrade to use it",
                path.display()
            )));
        }
        Ok(state)
    }

    /// Renames a damaged database, so that a person can still recover its notes.
    pub fn set_aside(path: &Path) -> Result<PathBuf> {
        let mut free = (1..)
            .map(|number| with_suffix(path, &format!(".damaged-{number}")))
            .filter(|name| !name.exists());
        let aside = free.next().expect("some number is free");
        for suffix in SUFFIXES
            .into_iter()
            .filter(|suffix| with_suffix(path, suffix).exists())
        {
            std::fs::rename(with_suffix(path, suffix), with_suffix(&aside, suffix))
                .map_err(|error| Error::file(&path, error))?;
        }
        Ok(aside)
    }

    pub fn first_set_aside(path: &Path) -> PathBuf {
        with_suffix(path, ".damaged-1")
    }

    pub fn is_detached(&self) -> bool {
        self.db.is_detached()
    }

    pub fn verify(&self) -> Result<()> {
        self.db.verify()
    }

    pub fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = rusqlite::Transaction::new_unchecked(
            &self.db,
            rusqlite::TransactionBehavior::Immediate,
        )
        .sql()?;
        let result = work()?;
        transaction.commit().sql()?;
        Ok(result)
    }

    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<()> {
        self.db.add_to_counter(name, amount)
    }

    pub fn counter(&self, name: &str) -> Result<i64> {
        self.db.counter(name)
    }

    /// The counters whose names start with `prefix`, largest first.
    pub fn counters(&self, prefix: &str) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT substr(name, length(?1) + 1), value FROM counters WHERE substr(name, 1, length(?1)) = ?1 ORDER BY value DESC, name";
        self.db
            .all(sql, [prefix], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    // The ledger

    /// When a session was last used, if it exists.
    pub fn session_used(&self, session: &str) -> Result<Option<i64>> {
        self.db
            .one("SELECT used FROM sessions WHERE name = ?", [session])
    }

    pub fn replies(&self, session: &str) -> Result<Vec<ReplyRow>> {
        self.db.all(
            "SELECT number, data FROM replies WHERE session = ? ORDER BY number",
            [session],
            |row| {
                Ok(ReplyRow {
                    number: row.get(0)?,
                    data: row.get(1)?,
                })
            },
        )
    }

    /// Records a reply and gives its number. Replies more than `reach` tokens back are dropped.
    pub fn add_reply(
        &self,
        session: &str,
        data: &[u8],
        tokens: i64,
        reach: i64,
        now: i64,
    ) -> Result<u32> {
        let sql = "INSERT INTO sessions VALUES (?1, 1, ?2, ?3) ON CONFLICT DO UPDATE SET replies = replies + 1, tokens = tokens + ?2, used = ?3 RETURNING replies, tokens";
        let (number, total): (u32, i64) = self.db.all(sql, (session, tokens, now), |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?[0];
        self.db.run(
            "INSERT INTO replies VALUES (?, ?, ?, ?)",
            (session, number, total - tokens, data),
        )?;
        self.db.run(
            "DELETE FROM replies WHERE session = ? AND (tokens_before < ? OR number <= ?)",
            (session, total - reach, number.saturating_sub(MAX_REPLIES)),
        )?;
        Ok(number)
    }

    /// Sessions keep their count of replies, so that an old numbered id can never mean a new reply.
    pub fn forget_replies(&self, session: Option<&str>) -> Result<()> {
        match session {
            Some(session) => self
                .db
                .run("DELETE FROM replies WHERE session = ?", [session])
                .map(drop),
            None => self
                .db
                .execute_batch("DELETE FROM replies; DELETE FROM snapshots")
                .sql(),
        }
    }

    pub fn snapshot(&self, hash: i64) -> Result<Option<Vec<u8>>> {
        self.db
            .one("SELECT text FROM snapshots WHERE hash = ?", [hash])
    }

    pub fn keep_snapshot(&self, hash: i64, now: i64, text: impl FnOnce() -> Vec<u8>) -> Result<()> {
        // Touching a row rewrites its text, so its time is only roughly kept.
        match self
            .db
            .one::<i64>("SELECT used FROM snapshots WHERE hash = ?", [hash])?
        {
            Some(used) if now - used < 600 => Ok(()),
            _ => self
                .db
                .run(
                    "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)",
                    (hash, now, text()),
                )
                .map(drop),
        }
    }

    /// Drops what was last used before `oldest`, and the oldest of whatever there is too much of.
    pub fn prune(&self, oldest: i64) -> Result<()> {
        self.db
            .run("DELETE FROM sessions WHERE used < ?", [oldest])?;
        self.db.run(
            "DELETE FROM sessions WHERE name IN (SELECT name FROM sessions ORDER BY used DESC LIMIT -1 OFFSET ?)",
            [MAX_SESSIONS],
        )?;
        self.db
            .run("DELETE FROM snapshots WHERE used < ?", [oldest])?;
        self.db
            .run(
                "DELETE FROM snapshots WHERE rowid <= (SELECT max(rowid) FROM snapshots) - ?",
                [MAX_SNAPSHOTS],
            )
            .map(drop)
    }

    // Memories

    /// Gives its id. The same words on the same targets are one memory, however often they are added.
    pub fn add_memory(&self, memory: &Memory) -> Result<i64> {
        let ids = |memory: &Memory| {
            memory
                .targets
                .iter()
                .map(|(id, _)| id.clone())
                .collect::<std::collections::BTreeSet<_>>()
        };
        if let Some(same) = self
            .memories()?
            .iter()
            .find(|other| other.text == memory.text && ids(other) == ids(memory))
        {
            let confirm = |(target, hash): &(String, i64)| {
                self.db
                    .run(
                        "UPDATE memory_targets SET hash = ? WHERE memory = ? AND target = ?",
                        (hash, same.id, target),
                    )
                    .map(drop)
            };
            return memory
                .targets
                .iter()
                .try_for_each(confirm)
                .map(|()| same.id);
        }
        self.db.run(
            "INSERT INTO memories (text, created) VALUES (?, ?)",
            (&memory.text, memory.created),
        )?;
        let id = self.db.last_insert_rowid();
        for (target, hash) in &memory.targets {
            self.db.run(
                "INSERT OR IGNORE INTO memory_targets VALUES (?, ?, ?)",
                (id, target, hash),
            )?;
        }
        Ok(id)
    }

    pub fn memories(&self) -> Result<Vec<Memory>> {
        let read = |row: &rusqlite::Row| {
            Ok(Memory {
                id: row.get(0)?,
                text: row.get(1)?,
                created: row.get(2)?,
                targets: Vec::new(),
            })
        };
        let mut memories = self.db.all(
            "SELECT id, text, created FROM memories ORDER BY id",
            [],
            read,
        )?;
        for memory in &mut memories {
            memory.targets = self.db.all(
                "SELECT target, hash FROM memory_targets WHERE memory = ?",
                [memory.id],
                |row| Ok((row.get(0)?, row.get(1)?)),
            )?;
        }
        Ok(memories)
    }

    pub fn forget_memory(&self, id: i64) -> Result<bool> {
        Ok(self.db.run("DELETE FROM memories WHERE id = ?", [id])? > 0)
    }
}
