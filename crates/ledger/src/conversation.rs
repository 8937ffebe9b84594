//! One call's view of its conversation, and the record of its reply.

use rustc_hash::FxHashMap;
use sliver_model::Result;
use sliver_store::{Counter, NewReply, State};

use crate::{
    BlockRow, FileVersion, HeldLines, Told,
    record::{self, Record, SentBlock, SentLines},
    replay::replay,
    session::{IDLE_SECONDS, Session},
};

/// Clients drop old tool output without telling anyone, so a reply expires after this many tokens.
const REACH_TOKENS: i64 = 100_000;
/// Sessions are kept past their replies' expiry, so that their numbering goes on.
const KEPT_SECONDS: i64 = 24 * IDLE_SECONDS;
/// Old sessions and snapshots are dropped once in this many replies.
const PRUNE_INTERVAL: i64 = 64;
/// What `state.db` may hold, besides the reply that is being recorded.
const MAX_STATE_BYTES: i64 = 64 << 20;
/// A call repeats one of this many latest replies. Later than that, it is an ordinary second look.
const REPEAT_WINDOW: usize = 2;

pub struct Conversation<'s> {
    state: Option<&'s State>,
    session: Session,
    /// The replies that this one descends from, oldest first.
    history: Vec<Record>,
    /// What the same call withheld last time. Asking again is how an agent says that it has lost it.
    asked_again: Vec<i64>,
    record: Record,
    held_by_path: FxHashMap<String, HeldLines>,
    /// The text of each file that this reply tells of, by its hash.
    snapshots: FxHashMap<i64, String>,
    now: i64,
}

/// What the ledger needs to know of a call.
pub struct Request<'a> {
    pub session_id: Option<&'a str>,
    /// A hash of the tool and its arguments.
    pub call: i64,
    /// Whether the caller wants everything sent, held or not.
    pub is_fresh: bool,
    /// Seconds since 1970.
    pub now: i64,
}

impl<'s> Conversation<'s> {
    /// Without a `state`, nothing is held and nothing is recorded.
    pub fn resume(state: Option<&'s State>, request: &Request) -> Result<Self> {
        let mut session = Session::find(state, request.session_id, request.now)?;
        let mut history = session.load_history(state)?;
        if request.is_fresh {
            history.clear();
        }
        Ok(Self {
            state,
            asked_again: withheld_by_same_call(&history, request.call),
            record: Record::new(session.parent, request.call),
            session,
            history,
            held_by_path: FxHashMap::default(),
            snapshots: FxHashMap::default(),
            now: request.now,
        })
    }

    pub fn session_name(&self) -> &str {
        &self.session.name
    }

    /// Forgets what was noted for this reply, in order to render it again.
    pub fn start_over(&mut self) {
        self.record = Record::new(self.record.parent, self.record.call);
        self.held_by_path.clear();
        self.snapshots.clear();
    }

    /// Which lines of a file the conversation holds, those of this reply included.
    pub fn held_lines(&mut self, file: FileVersion) -> Result<&HeldLines> {
        if !self.held_by_path.contains_key(file.path) {
            let mut sent = Vec::new();
            if !self.asked_again.contains(&file.hash) {
                sent.extend(self.history.iter().flat_map(|record| &record.lines));
            }
            sent.extend(&self.record.lines);
            sent.retain(|lines| lines.path == file.path);
            let held = replay(self.state, &sent, file)?;
            self.held_by_path.insert(file.path.to_owned(), held);
        }
        Ok(&self.held_by_path[file.path])
    }

    pub fn note_lines(&mut self, file: FileVersion, told: Told) {
        if told.sent.is_empty() && told.renumbered.is_empty() {
            return;
        }
        if let Some(held) = self.held_by_path.get_mut(file.path) {
            held.apply(&told);
        }
        self.snapshots
            .entry(file.hash)
            .or_insert_with(|| file.text.to_owned());
        self.record.lines.push(SentLines {
            path: file.path.to_owned(),
            hash: file.hash,
            told,
        });
    }

    /// The rows of a block as they were last sent. `digest` is a hash of its current rows.
    pub fn block(&self, key: &str, digest: i64) -> Option<&[BlockRow]> {
        if let Some(rows) = self.record.block(key) {
            return Some(rows);
        }
        if self.asked_again.contains(&digest) {
            return None;
        }
        self.history
            .iter()
            .rev()
            .find_map(|record| record.block(key))
    }

    pub fn note_block(&mut self, key: String, rows: Vec<BlockRow>) {
        self.record.blocks.push(SentBlock { key, rows });
    }

    /// Notes that part of a file or a block, given by its hash, was only named.
    pub fn note_withheld(&mut self, hash: i64) {
        self.record.withheld.push(hash);
    }

    /// Records the reply, with the tokens that it cost and saved, and gives the id that it ends in.
    pub fn commit(&self, tokens: usize, saved: usize) -> Result<String> {
        let Some(state) = self.state else {
            return Ok(self.unrecorded_id());
        };
        let number = state.transaction(|| self.write(state, tokens as i64, saved as i64))?;
        if number == 1 {
            state.compact_if_over(MAX_STATE_BYTES)?;
        }
        Ok(self.session.reply_id(number))
    }

    /// An id for a reply that is not recorded. It stands for what the caller's own id did.
    pub fn unrecorded_id(&self) -> String {
        self.session.parent_id()
    }

    /// Gives the reply's number.
    fn write(&self, state: &State, tokens: i64, saved: i64) -> Result<u32> {
        for (&hash, text) in &self.snapshots {
            state.keep_snapshot(hash, self.now, || record::encode_snapshot(text))?;
        }
        if self.session.has_expired {
            state.forget_session(&self.session.name)?;
        }
        state.increase(Counter::TokensSent, tokens)?;
        state.increase(Counter::TokensSaved, saved)?;
        state.increase(Counter::Replies, 1)?;
        if state.count(Counter::Replies)? % PRUNE_INTERVAL == 1 {
            state.prune(self.now - KEPT_SECONDS)?;
        }
        state.shrink_to(MAX_STATE_BYTES)?;
        state.record_reply(&NewReply {
            session: &self.session.name,
            data: &self.record.encode(),
            tokens,
            reach: REACH_TOKENS,
            now: self.now,
        })
    }
}

fn withheld_by_same_call(history: &[Record], call: i64) -> Vec<i64> {
    let mut latest = history.iter().rev().take(REPEAT_WINDOW);
    match latest.find(|record| record.call == call) {
        Some(record) => record.withheld.clone(),
        None => Vec::new(),
    }
}
