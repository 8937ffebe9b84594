//! A reply being written, which never takes more than its budget.

use crate::{reply::Item, tokens::count_tokens};

/// How many held things are named before the rest become a count.
const NAMED_HELD: usize = 4;
/// No token is longer than this, so longer text cannot fit and need not be counted.
const MAX_TOKEN_BYTES: usize = 128;

#[derive(Default)]
pub struct ReplyWriter {
    text: String,
    used: usize,
    /// For content. Notes on what was cut may go on up to `hard_limit`.
    limit: usize,
    hard_limit: usize,
    pub items: Vec<Item>,
    pub held: Vec<Item>,
    pointers: Vec<String>,
    unnamed_held: usize,
    /// Tokens that were named and not sent.
    pub saved: usize,
}

impl ReplyWriter {
    pub fn new(budget: usize) -> Self {
        Self {
            limit: budget - (budget / 4).min(45),
            hard_limit: budget,
            ..Self::default()
        }
    }

    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    /// What some lines would cost, if they fit.
    pub fn price(&self, text: &str) -> Option<usize> {
        (text.len() <= self.room() * MAX_TOKEN_BYTES)
            .then(|| count_tokens(&format!("{text}\n")))
            .filter(|&cost| cost <= self.room())
    }

    /// Adds one line or several, if all of them fit.
    pub fn push(&mut self, text: &str) -> bool {
        self.price(text)
            .map(|cost| self.push_priced(text, cost))
            .is_some()
    }

    pub fn push_priced(&mut self, text: &str, cost: usize) {
        self.text.extend([text, "\n"]);
        self.used += cost;
    }

    /// Adds a line that says what was cut or went wrong, for which room is kept.
    pub fn note(&mut self, text: &str) {
        let limit = std::mem::replace(&mut self.limit, self.hard_limit);
        if !self.push(text) && !self.text.ends_with("budget)\n") {
            self.push("(cut: raise budget)");
        }
        self.limit = limit;
    }

    /// Counts tokens as spent without sending them, so that what the ledger saves is not filled with something else.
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

    /// Names something under `already_in_context`.
    pub fn hold(&mut self, pointer: String, items: impl IntoIterator<Item = Item>, bytes: usize) {
        let cost = count_tokens(&pointer) + if self.held.is_empty() { 8 } else { 1 };
        if self.pointers.len() < NAMED_HELD && cost <= self.room() {
            self.used += cost;
            self.pointers.push(pointer);
        } else {
            self.used += if self.unnamed_held == 0 { 8 } else { 0 };
            self.unnamed_held += 1;
        }
        self.held.extend(items);
        self.saved += sliver_model::estimated_tokens(bytes).saturating_sub(cost);
    }

    /// All but the last line.
    pub fn body(&self) -> String {
        let more = (self.unnamed_held > 0).then(|| format!("{} more", self.unnamed_held));
        let held: Vec<_> = self.pointers.iter().cloned().chain(more).collect();
        if held.is_empty() {
            self.text.clone()
        } else {
            format!("{}already_in_context: {}\n", self.text, held.join(", "))
        }
    }
}
