//! A reply being written, which never takes more than its budget.

use crate::{reply::Item, tokens::count_tokens};

/// The tokens that are kept for notes on what was cut, unless that is more than this part of the
/// budget.
const NOTE_TOKENS: usize = 45;
const NOTE_DIVISOR: usize = 4;
/// What stands for a note that does not fit.
const LAST_NOTE: &str = "(cut: raise budget)";
/// How many held things are named before the rest become a count.
const MAX_POINTERS: usize = 4;
/// What `already_in_context:` costs, or the count at the end of its line.
const HELD_LABEL_TOKENS: usize = 8;
const SEPARATOR_TOKENS: usize = 1;
/// No token is longer than this, so longer text cannot fit and need not be counted.
const MAX_TOKEN_BYTES: usize = 128;

#[derive(Default)]
pub struct ReplyWriter {
    text: String,
    used: usize,
    /// For content. Notes on what was cut may go on up to `budget`.
    limit: usize,
    budget: usize,
    /// What the reply shows.
    pub items: Vec<Item>,
    /// What it only names or counts, since the conversation holds it.
    pub held: Vec<Item>,
    /// The entries of `already_in_context`.
    pointers: Vec<String>,
    unnamed_held: usize,
    /// Tokens that were named and not sent.
    pub saved: usize,
    /// The path of the patch that the reply is about.
    pub patch: Option<String>,
}

impl ReplyWriter {
    pub fn new(budget: usize) -> Self {
        let for_notes = NOTE_TOKENS.min(budget / NOTE_DIVISOR);
        Self {
            limit: budget - for_notes,
            budget,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.held.is_empty()
    }

    /// The tokens that are left for content.
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    /// What some lines would cost, if they fit.
    pub fn price(&self, text: &str) -> Option<usize> {
        price_within(text, self.room())
    }

    /// Adds one line or several, if all of them fit.
    pub fn push(&mut self, text: &str) -> bool {
        self.push_within(text, self.room())
    }

    /// Like [`Self::push`], but only if `tokens` of the room are left afterwards.
    pub fn push_leaving(&mut self, text: &str, tokens: usize) -> bool {
        self.push_within(text, self.room().saturating_sub(tokens))
    }

    /// Adds a line that says what was cut or went wrong, for which room is kept.
    pub fn note(&mut self, text: &str) {
        let room = self.budget.saturating_sub(self.used);
        if !self.push_within(text, room) && !self.text.trim_end().ends_with(LAST_NOTE) {
            self.push_within(LAST_NOTE, room);
        }
    }

    fn push_within(&mut self, text: &str, room: usize) -> bool {
        let Some(cost) = price_within(text, room) else {
            return false;
        };
        self.text.push_str(text);
        self.text.push('\n');
        self.used += cost;
        true
    }

    /// Counts tokens as spent without sending them, so that what the ledger saves is not filled
    /// with something else.
    pub fn forgo(&mut self, tokens: usize) {
        self.limit = self.limit.saturating_sub(tokens);
    }

    /// Keeps all but `tokens` of the room back, until [`Self::release`] is given the result.
    pub fn confine(&mut self, tokens: usize) -> usize {
        let kept_back = self.room().saturating_sub(tokens);
        self.limit -= kept_back;
        kept_back
    }

    pub fn release(&mut self, kept_back: usize) {
        self.limit += kept_back;
    }

    /// Names `tokens` of held text under `already_in_context`, or counts it if that list is long or
    /// has no room.
    pub fn hold(&mut self, pointer: String, items: impl IntoIterator<Item = Item>, tokens: usize) {
        let cost = self.pointer_price(&pointer);
        if self.pointers.len() < MAX_POINTERS && cost <= self.room() {
            self.used += cost;
            self.pointers.push(pointer);
        } else {
            if self.unnamed_held == 0 {
                self.used += HELD_LABEL_TOKENS;
            }
            self.unnamed_held += 1;
        }
        self.held.extend(items);
        self.saved += tokens.saturating_sub(cost);
    }

    /// Like [`Self::hold`], for a pointer that says where lines have moved. That is news, so it is
    /// never only counted, and the caller must have left room for it.
    pub fn hold_moved(
        &mut self,
        pointer: String,
        items: impl IntoIterator<Item = Item>,
        tokens: usize,
    ) {
        let cost = self.pointer_price(&pointer);
        self.used += cost;
        self.pointers.push(pointer);
        self.held.extend(items);
        self.saved += tokens.saturating_sub(cost);
    }

    /// What it would cost to name `pointer` next.
    pub fn pointer_price(&self, pointer: &str) -> usize {
        if self.held.is_empty() {
            HELD_LABEL_TOKENS + count_tokens(pointer)
        } else {
            SEPARATOR_TOKENS + count_tokens(pointer)
        }
    }

    /// The reply without its last line.
    pub fn body(&self) -> String {
        let mut held = self.pointers.clone();
        if self.unnamed_held > 0 {
            held.push(format!("{} more", self.unnamed_held));
        }
        if held.is_empty() {
            return self.text.clone();
        }
        format!("{}already_in_context: {}\n", self.text, held.join(", "))
    }
}

fn price_within(text: &str, room: usize) -> Option<usize> {
    if text.len() > room.saturating_mul(MAX_TOKEN_BYTES) {
        return None;
    }
    let cost = count_tokens(&format!("{text}\n"));
    if cost <= room { Some(cost) } else { None }
}
