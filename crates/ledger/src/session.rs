//! Session ids, and which earlier replies an id stands for.

use serde::{Deserialize, Serialize};
use sliver_model::{Error, Result};
use sliver_store::{State, decode};

use crate::{IDLE_SECONDS, Record};

const MAX_ID_CHARS: usize = 80;

/// What the caller's id said that it holds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Parent {
    /// A bare id: all of the session so far.
    #[default]
    Everything,
    /// A numbered id: that reply and those it descends from.
    Reply(u32),
}

pub struct Session {
    pub name: String,
    pub has_expired: bool,
}

pub fn check_id(id: &str) -> Result<()> {
    match id.len() <= MAX_ID_CHARS && id.chars().all(|c| c.is_ascii_graphic()) {
        true => Ok(()),
        false => Err(Error::Usage(format!(
            "session_id must be at most {MAX_ID_CHARS} ASCII characters, without spaces"
        ))),
    }
}

impl Session {
    pub fn open(
        state: Option<&State>,
        id: Option<&str>,
        now: i64,
    ) -> Result<(Self, Parent, Vec<Record>)> {
        let used = |name: &str| {
            state
                .map(|state| state.session_used(name))
                .transpose()
                .map(Option::flatten)
        };
        let numbered = id
            .and_then(|id| id.rsplit_once('.'))
            .and_then(|(name, number)| Some((name, number.parse().ok()?)));
        let (name, parent) = match (id, numbered) {
            (_, Some((name, number))) if used(name)?.is_some() => {
                (name.to_owned(), Parent::Reply(number))
            }
            (Some(id), None) => (id.to_owned(), Parent::Everything),
            // Several forks may hold the same unknown numbered id, so each starts a session of its own.
            _ => loop {
                let name: String = std::iter::repeat_with(|| fastrand::digit(36))
                    .take(5)
                    .collect();
                if name.starts_with(char::is_alphabetic) && used(&name)?.is_none() {
                    break (name, Parent::Everything);
                }
            },
        };
        let has_expired = used(&name)?.is_some_and(|used| now - used > IDLE_SECONDS);
        let rows = state
            .filter(|_| !has_expired)
            .map(|state| state.replies(&name))
            .transpose()?
            .unwrap_or_default();
        let (mut history, mut wanted) = (Vec::new(), parent);
        for row in rows.into_iter().rev() {
            match wanted {
                Parent::Everything => history.push(decode(&row.data)?),
                Parent::Reply(number) if number == row.number => {
                    let record: Record = decode(&row.data)?;
                    wanted = record.parent;
                    history.push(record);
                }
                Parent::Reply(_) => {}
            }
        }
        history.reverse();
        Ok((Self { name, has_expired }, parent, history))
    }
}
