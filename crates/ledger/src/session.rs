//! Session ids, and which earlier replies an id stands for.

use sliver_model::{Error, Result};
use sliver_store::State;

use crate::record::{self, Parent, Record};

/// Clients drop old tool output without telling anyone, so a session expires when it is idle.
pub const IDLE_SECONDS: i64 = 60 * 60;
const MAX_ID_CHARS: usize = 80;
/// Enough to make a clash rare, and few enough to cost three or four tokens in each reply.
const NEW_ID_CHARS: usize = 5;
/// The reply that ends in the bare id.
const FIRST_REPLY: u32 = 1;

pub struct Session {
    pub name: String,
    /// What the caller's id stands for.
    pub parent: Parent,
    pub has_expired: bool,
}

struct Reply {
    number: u32,
    record: Record,
}

impl Session {
    /// The session that `id` names, or a new one.
    pub fn find(state: Option<&State>, id: Option<&str>, now: i64) -> Result<Self> {
        let Some(id) = id else {
            return Self::start(state);
        };
        let (name, parent) = parse_id(id);
        let last_used = last_used(state, name)?;
        // Several forks may hold the same unknown numbered id, so each starts a session of its own.
        if last_used.is_none() && parent != Parent::Everything {
            return Self::start(state);
        }
        Ok(Self {
            name: name.to_owned(),
            parent,
            has_expired: last_used.is_some_and(|used| now - used > IDLE_SECONDS),
        })
    }

    fn start(state: Option<&State>) -> Result<Self> {
        let mut name = new_session_id();
        while last_used(state, &name)?.is_some() {
            name = new_session_id();
        }
        Ok(Self {
            name,
            parent: Parent::Everything,
            has_expired: false,
        })
    }

    /// The replies that the caller holds, oldest first. A bare id that proves to be a rewind is
    /// narrowed to the first reply.
    pub fn load_history(&mut self, state: Option<&State>) -> Result<Vec<Record>> {
        let Some(state) = state else {
            return Ok(Vec::new());
        };
        if self.has_expired {
            return Ok(Vec::new());
        }
        let replies = self.readable_replies(state)?;
        if self.parent == Parent::Everything && has_gone_by_number(&replies) {
            self.parent = Parent::Reply(FIRST_REPLY);
        }
        Ok(ancestry(replies, self.parent))
    }

    /// The replies after the last unreadable one, which may have replaced anything sent before it.
    fn readable_replies(&self, state: &State) -> Result<Vec<Reply>> {
        let mut replies = Vec::new();
        for row in record::or_nothing(state.replies(&self.name))? {
            let number = row.number;
            match Record::decode(&row.data) {
                Ok(record) => replies.push(Reply { number, record }),
                Err(error) => {
                    tracing::warn!("reply {}.{number} is taken as not held: {error}", self.name);
                    replies.clear();
                }
            }
        }
        Ok(replies)
    }

    pub fn reply_id(&self, number: u32) -> String {
        if number == FIRST_REPLY {
            self.name.clone()
        } else {
            format!("{}.{number}", self.name)
        }
    }

    pub fn parent_id(&self) -> String {
        match self.parent {
            Parent::Everything => self.name.clone(),
            Parent::Reply(number) => format!("{}.{number}", self.name),
        }
    }
}

pub fn check_id(id: &str) -> Result<()> {
    if id.len() <= MAX_ID_CHARS && id.chars().all(|c| c.is_ascii_graphic()) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "session_id must be at most {MAX_ID_CHARS} ASCII characters, without spaces"
    )))
}

/// A random bare id. It starts with a letter, so that no client takes it for a number.
pub fn new_session_id() -> String {
    let mut id = String::from(fastrand::lowercase());
    while id.len() < NEW_ID_CHARS {
        id.push(fastrand::digit(36));
    }
    id
}

/// Splits `k3f9.7` into the session's name and the reply.
fn parse_id(id: &str) -> (&str, Parent) {
    if let Some((name, number)) = id.rsplit_once('.')
        && let Ok(number) = number.parse()
    {
        return (name, Parent::Reply(number));
    }
    (id, Parent::Everything)
}

fn last_used(state: Option<&State>, name: &str) -> Result<Option<i64>> {
    match state {
        Some(state) => record::or_nothing(state.session_used(name)),
        None => Ok(None),
    }
}

/// A caller who has passed a numbered id passes the latest one, so the bare id is the latest only
/// after a rewind to the first reply.
fn has_gone_by_number(replies: &[Reply]) -> bool {
    replies
        .iter()
        .any(|reply| reply.record.parent != Parent::Everything)
}

/// The records that `parent` stands for, oldest first.
fn ancestry(mut replies: Vec<Reply>, mut parent: Parent) -> Vec<Record> {
    let mut records = Vec::new();
    while let Some(reply) = replies.pop() {
        if parent != Parent::Everything && parent != Parent::Reply(reply.number) {
            continue;
        }
        parent = reply.record.parent;
        // Rows of version 1 do not mark a rewind, and neither does a call that raced with another.
        if parent == Parent::Everything && has_gone_by_number(&replies) {
            parent = Parent::Reply(FIRST_REPLY);
        }
        records.push(reply.record);
    }
    records.reverse();
    records
}
