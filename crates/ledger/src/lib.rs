//! What a conversation holds, and so whether to send a thing, send its difference, or only name it.
//!
//! A session is a tree of replies. Each records the lines and cards that it rendered, with a snapshot of the files
//! that they came from. In any doubt, such as a missing snapshot or an unknown id, nothing counts as held.

mod lines;
mod rows;
mod session;

use std::rc::Rc;

pub use lines::Holding;
pub use rows::{BlockRow, RowChange, compare};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub use session::check_id;
use session::{Parent, Session};
use sliver_model::{Lines, Result};
use sliver_store::{State, decode, encode};

/// Clients drop old tool output without telling anyone, so entries expire with idle time and with distance.
const IDLE_SECONDS: i64 = 60 * 60;
const REACH_TOKENS: i64 = 100_000;
/// Sessions are kept past their entries' expiry, so that their numbering goes on.
const KEPT_SECONDS: i64 = 24 * IDLE_SECONDS;
/// How many earlier versions of one file are followed.
const MAX_VERSIONS: usize = 32;
/// A call repeats one of this many latest replies. Later than that, it is an ordinary second look.
const REPEAT_WINDOW: usize = 2;

/// What one reply rendered.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    parent: Parent,
    /// A hash of the tool and its arguments.
    call: i64,
    lines: Vec<SentLines>,
    blocks: Vec<(String, Vec<BlockRow>)>,
    /// Hashes of the files and blocks of which something was named and not sent.
    withheld: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
struct SentLines {
    path: String,
    hash: i64,
    ranges: Vec<Lines>,
}

/// One call's view of its conversation, and the record of its reply.
pub struct Conversation<'s> {
    state: Option<&'s State>,
    session: Session,
    /// The replies that this one descends from, oldest first.
    history: Vec<Record>,
    /// What the same call withheld last time. Asking again is how an agent says that it no longer has it.
    insisted: Vec<i64>,
    record: Record,
    holdings: FxHashMap<String, Holding>,
    snapshots: FxHashMap<i64, Rc<str>>,
    now: i64,
}

impl<'s> Conversation<'s> {
    /// Without a `state`, nothing is held and nothing is recorded.
    pub fn open(
        state: Option<&'s State>,
        id: Option<&str>,
        call: i64,
        is_fresh: bool,
        now: i64,
    ) -> Result<Self> {
        let (session, parent, mut history) = Session::open(state, id, now)?;
        history.retain(|_| !is_fresh);
        let insisted = history
            .iter()
            .rev()
            .take(REPEAT_WINDOW)
            .find(|record| record.call == call)
            .map(|record| record.withheld.clone())
            .unwrap_or_default();
        let record = Record {
            parent,
            call,
            ..Record::default()
        };
        Ok(Self {
            state,
            session,
            history,
            insisted,
            record,
            holdings: FxHashMap::default(),
            snapshots: FxHashMap::default(),
            now,
        })
    }

    pub fn session_name(&self) -> &str {
        &self.session.name
    }

    /// Forgets what was noted for this reply, in order to render it again.
    pub fn start_over(&mut self) {
        self.record = Record {
            parent: self.record.parent,
            call: self.record.call,
            ..Record::default()
        };
        self.holdings.clear();
        self.snapshots.clear();
    }

    /// Which lines of a file, as it is now, the conversation holds.
    pub fn holding(&mut self, path: &str, text: &str, hash: i64) -> Result<&Holding> {
        if !self.holdings.contains_key(path) {
            let sent = self
                .history
                .iter()
                .flat_map(|record| &record.lines)
                .filter(|sent| sent.path == path && !self.insisted.contains(&hash));
            let sent: Vec<_> = sent.collect();
            let versions: Vec<_> = sent.chunk_by(|a, b| a.hash == b.hash).collect();
            let mut known: Option<(String, Holding)> = None;
            for version in &versions[versions.len().saturating_sub(MAX_VERSIONS)..] {
                let stored = || {
                    self.state
                        .map(|state| state.snapshot(version[0].hash))
                        .transpose()?
                        .flatten()
                        .map(|bytes| decode(&bytes))
                        .transpose()
                };
                let then: Option<String> = if version[0].hash == hash {
                    Some(text.to_owned())
                } else {
                    stored()?
                };
                known = then.map(|then| {
                    let mut holding = known
                        .take()
                        .map_or_else(Holding::default, |(earlier, holding)| {
                            holding.carried(&earlier, &then)
                        });
                    version
                        .iter()
                        .flat_map(|sent| &sent.ranges)
                        .for_each(|&range| holding.hold(range));
                    (then, holding)
                });
            }
            self.holdings.insert(
                path.to_owned(),
                known.map_or_else(Holding::default, |(then, holding)| {
                    holding.carried(&then, text)
                }),
            );
        }
        Ok(&self.holdings[path])
    }

    pub fn note_lines(&mut self, path: &str, text: &str, hash: i64, ranges: Vec<Lines>) {
        if let Some(holding) = self.holdings.get_mut(path) {
            ranges.iter().for_each(|&range| holding.hold(range));
        }
        self.snapshots.entry(hash).or_insert_with(|| text.into());
        self.record.lines.push(SentLines {
            path: path.to_owned(),
            hash,
            ranges,
        });
    }

    /// The rows of a card or a skeleton as they were last sent. `digest` stands for the rows as they are now.
    pub fn block(&self, key: &str, digest: i64) -> Option<&[BlockRow]> {
        let earlier = self
            .history
            .iter()
            .filter(|_| !self.insisted.contains(&digest));
        let mut blocks = earlier
            .chain([&self.record])
            .flat_map(|record| &record.blocks);
        blocks
            .rfind(|(sent, _)| sent == key)
            .map(|(_, rows)| rows.as_slice())
    }

    pub fn note_block(&mut self, key: String, rows: Vec<BlockRow>) {
        self.record.blocks.push((key, rows));
    }

    /// Notes that part of a file or a block, given by its hash, was only named.
    pub fn note_withheld(&mut self, hash: i64) {
        self.record.withheld.push(hash);
    }

    /// Records the reply, and gives the id that it ends in.
    pub fn commit(&self, tokens: usize, saved: usize) -> Result<String> {
        let Some(state) = self.state else {
            return Ok(self.unrecorded_id());
        };
        let number = state.transaction(|| {
            self.snapshots.iter().try_for_each(|(&hash, text)| {
                state.keep_snapshot(hash, self.now, || encode(&&**text))
            })?;
            if self.session.has_expired {
                state.forget_replies(Some(&self.session.name))?;
            }
            state.add_to_counter("tokens sent", tokens as i64)?;
            state.add_to_counter("tokens saved", saved as i64)?;
            state.add_to_counter("replies", 1)?;
            if state.counter("replies")? % 64 == 1 {
                state.prune(self.now - KEPT_SECONDS)?;
            }
            state.add_reply(
                &self.session.name,
                &encode(&self.record),
                tokens as i64,
                REACH_TOKENS,
                self.now,
            )
        })?;
        Ok(if number == 1 {
            self.session.name.clone()
        } else {
            format!("{}.{number}", self.session.name)
        })
    }

    /// An id for a reply that is not recorded: the caller's own, which still means what it did.
    pub fn unrecorded_id(&self) -> String {
        match self.record.parent {
            Parent::Reply(number) => format!("{}.{number}", self.session.name),
            Parent::Everything => self.session.name.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\nb\nc\n";

    /// Reads `range` of `text` at time `now`, and gives the lines that were not held and the reply's id.
    fn read(
        state: &State,
        id: Option<&str>,
        text: &str,
        range: Lines,
        now: i64,
        tokens: usize,
    ) -> (Vec<u32>, String) {
        let hash = sliver_model::hash(text);
        let mut conversation =
            Conversation::open(Some(state), id, fastrand::i64(..), false, now).unwrap();
        let holding = conversation.holding("f", text, hash).unwrap();
        let new: Vec<_> = range.iter().filter(|&line| !holding.holds(line)).collect();
        conversation.note_lines("f", text, hash, Lines::runs(new.clone()));
        (new, conversation.commit(tokens, 0).unwrap())
    }

    fn state() -> (tempfile::TempDir, State) {
        let folder = tempfile::tempdir().unwrap();
        let state = State::open(&folder.path().join("state.db")).unwrap();
        (folder, state)
    }

    #[test]
    fn entries_expire_with_idle_time_and_with_distance() {
        let ((_folder, state), all) = (state(), Lines::new(1, 3));
        read(&state, Some("s"), TEXT, all, 0, 10);
        assert!(
            read(&state, Some("s"), TEXT, all, IDLE_SECONDS, 10)
                .0
                .is_empty()
        );
        assert_eq!(
            read(&state, Some("s"), TEXT, all, 2 * IDLE_SECONDS + 1, 10).0,
            [1, 2, 3]
        );
        assert!(
            read(
                &state,
                Some("s"),
                TEXT,
                all,
                2 * IDLE_SECONDS + 2,
                REACH_TOKENS as usize
            )
            .0
            .is_empty()
        );
        assert_eq!(
            read(&state, Some("s"), TEXT, all, 2 * IDLE_SECONDS + 3, 10).0,
            [1, 2, 3]
        );
    }

    #[test]
    fn an_edit_that_is_undone_is_sent_again() {
        let ((_folder, state), all) = (state(), Lines::new(1, 3));
        read(&state, Some("s"), TEXT, all, 0, 10);
        assert_eq!(read(&state, Some("s"), "a\nB\nc\n", all, 0, 10).0, [2]);
        assert_eq!(read(&state, Some("s"), TEXT, all, 0, 10).0, [2]);
    }

    #[test]
    fn a_deletion_is_still_told_after_a_read_elsewhere() {
        let (_folder, state) = state();
        read(&state, Some("s"), TEXT, Lines::new(1, 3), 0, 10);
        read(&state, Some("s"), "a\nc\nd\n", Lines::new(3, 3), 0, 10);
        assert_eq!(
            read(&state, Some("s"), "a\nc\nd\n", Lines::new(1, 3), 0, 10).0,
            [1, 2]
        );
    }

    #[test]
    fn an_id_from_before_a_reset_holds_nothing() {
        let ((_folder, state), all) = (state(), Lines::new(1, 3));
        let first = read(&state, None, TEXT, all, 0, 10).1;
        let second = read(&state, Some(&first), TEXT, all, 0, 10).1;
        state.forget_replies(None).unwrap();
        (0..3).for_each(|_| _ = read(&state, Some(&first), TEXT, all, 0, 10));
        assert_eq!(read(&state, Some(&second), TEXT, all, 0, 10).0, [1, 2, 3]);
    }
}
