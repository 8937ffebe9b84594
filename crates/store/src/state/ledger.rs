//! The ledger's rows: sessions, their replies, and snapshots of the texts that were sent. What the
//! blobs mean is the ledger's business.

use rusqlite::Row;
use sliver_model::Result;

use crate::State;

const MAX_SESSIONS: u32 = 2000;
const MAX_SNAPSHOTS: u32 = 2000;
const MAX_REPLIES: u32 = 400;
/// Touching a snapshot rewrites its text, so its time of use is only kept to within this.
const SNAPSHOT_TOUCH_SECONDS: i64 = 600;

pub struct ReplyRow {
    pub number: u32,
    pub data: Vec<u8>,
}

pub struct NewReply<'a> {
    pub session: &'a str,
    pub data: &'a [u8],
    pub tokens: i64,
    /// The session's replies that lie more than this many tokens back are dropped.
    pub reach: i64,
    pub now: i64,
}

#[derive(Default)]
struct SessionTotals {
    replies: u32,
    tokens: i64,
}

impl State {
    /// When a session was last used, if it exists.
    pub fn session_used(&self, session: &str) -> Result<Option<i64>> {
        let sql = "SELECT used FROM sessions WHERE name = ?";
        self.db.value(sql, [session])
    }

    /// The oldest first.
    pub fn replies(&self, session: &str) -> Result<Vec<ReplyRow>> {
        let sql = "SELECT number, data FROM replies WHERE session = ? ORDER BY number";
        self.db.rows(sql, [session], |row| {
            // A value of another type is passed on as empty, for the ledger to find unreadable.
            let data = row.get_ref("data")?.as_bytes().unwrap_or_default();
            Ok(ReplyRow {
                number: row.get("number")?,
                data: data.to_vec(),
            })
        })
    }

    /// Gives the reply's number in its session, counted from 1.
    pub fn record_reply(&self, reply: &NewReply) -> Result<u32> {
        let totals = self.add_to_session(reply)?;
        let number = totals.replies;

        let sql = "INSERT INTO replies (session, number, tokens_before, data) VALUES (?, ?, ?, ?)";
        let tokens_before = totals.tokens - reply.tokens;
        self.db
            .run(sql, (reply.session, number, tokens_before, reply.data))?;

        let sql = "DELETE FROM replies WHERE session = ? AND (tokens_before < ? OR number <= ?)";
        let horizon = totals.tokens - reply.reach;
        let last_dropped = number.saturating_sub(MAX_REPLIES);
        self.db.run(sql, (reply.session, horizon, last_dropped))?;
        Ok(number)
    }

    fn add_to_session(&self, reply: &NewReply) -> Result<SessionTotals> {
        let sql = "INSERT INTO sessions (name, replies, tokens, used) VALUES (?1, 1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET replies = replies + 1, tokens = tokens + ?2, used = ?3
                   RETURNING replies, tokens";
        let read = |row: &Row| {
            Ok(SessionTotals {
                replies: row.get("replies")?,
                tokens: row.get("tokens")?,
            })
        };
        let params = (reply.session, reply.tokens, reply.now);
        Ok(self.db.rows(sql, params, read)?.pop().unwrap_or_default())
    }

    /// The session keeps its count of replies, so that an old numbered id never means a new reply.
    pub fn forget_session(&self, session: &str) -> Result<()> {
        let sql = "DELETE FROM replies WHERE session = ?";
        self.db.run(sql, [session])?;
        Ok(())
    }

    /// As [`Self::forget_session`], for every session.
    pub fn forget_all_replies(&self) -> Result<()> {
        self.db
            .run_script("DELETE FROM replies; DELETE FROM snapshots")
    }

    pub fn snapshot(&self, hash: i64) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT CAST(text AS BLOB) FROM snapshots WHERE hash = ?";
        self.db.value(sql, [hash])
    }

    /// Calls `text` only if the snapshot has to be written.
    pub fn keep_snapshot(&self, hash: i64, now: i64, text: impl FnOnce() -> Vec<u8>) -> Result<()> {
        let sql = "SELECT used FROM snapshots WHERE hash = ?";
        if let Some(used) = self.db.value::<i64>(sql, [hash])?
            && now - used < SNAPSHOT_TOUCH_SECONDS
        {
            return Ok(());
        }
        let sql = "INSERT OR REPLACE INTO snapshots (hash, used, text) VALUES (?, ?, ?)";
        self.db.run(sql, (hash, now, text()))?;
        Ok(())
    }

    /// Drops the oldest snapshots, and then the oldest replies, until the database holds no more
    /// than `limit` bytes. What they stood for is then sent again.
    pub fn shrink_to(&self, limit: i64) -> Result<()> {
        for table in ["snapshots", "replies"] {
            let sql = format!("DELETE FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table})");
            while self.used_bytes()? > limit && self.db.run(&sql, [])? > 0 {}
        }
        Ok(())
    }

    /// Gives back the free space of a file that is far over `limit`, as one of 0.1.0 can be.
    pub fn compact_if_over(&self, limit: i64) -> Result<()> {
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        if self.db.value::<i64>(sql, [])?.unwrap_or(0) > 2 * limit && self.used_bytes()? <= limit {
            self.db.run_script("VACUUM")?;
        }
        Ok(())
    }

    fn used_bytes(&self) -> Result<i64> {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.db.value(sql, [])?.unwrap_or(0))
    }

    /// Drops what was last used before `oldest`, and the oldest of whatever there is too much of.
    pub fn prune(&self, oldest: i64) -> Result<()> {
        let sql = "DELETE FROM sessions WHERE used < ?
                   OR name IN (SELECT name FROM sessions ORDER BY used DESC LIMIT -1 OFFSET ?)";
        self.db.run(sql, (oldest, MAX_SESSIONS))?;
        let sql = "DELETE FROM snapshots WHERE used < ?
                   OR rowid <= (SELECT max(rowid) FROM snapshots) - ?";
        self.db.run(sql, (oldest, MAX_SNAPSHOTS))?;
        Ok(())
    }
}

#[test]
fn the_oldest_snapshots_make_room_and_the_file_shrinks() {
    const LIMIT: i64 = 400_000;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.db");
    let state = State::open(&path).unwrap();
    for hash in 0..30 {
        state.keep_snapshot(hash, 0, || vec![0; 100_000]).unwrap();
    }
    state.shrink_to(LIMIT).unwrap();
    state.compact_if_over(LIMIT).unwrap();
    assert!(state.snapshot(0).unwrap().is_none() && state.snapshot(29).unwrap().is_some());
    drop(state);
    assert!(path.metadata().unwrap().len() <= LIMIT as u64);
}
