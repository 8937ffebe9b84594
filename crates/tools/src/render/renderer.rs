//! What a result is rendered with: the reply so far, the ledger, and the graph for details.

use sliver_graph::Graph;
use sliver_ledger::Conversation;
use sliver_model::Result;
use sliver_store::Memory;

use super::writer::ReplyWriter;
use crate::models::Models;

/// A tool's result.
pub trait Render {
    /// Writes as much as there is room for. This may be called several times for one reply, so it
    /// changes nothing but `out`. It asks the graph only about what it is going to show.
    fn render(&self, out: &mut Renderer) -> Result<()>;
}

pub struct Renderer<'a> {
    pub graph: &'a Graph<'a>,
    pub models: &'a Models<'a>,
    pub writer: ReplyWriter,
    pub ledger: Conversation<'a>,
    /// Empty if the policy does not allow memories.
    pub memories: Vec<Memory>,
    /// How many entries of the result's main list to skip.
    pub offset: usize,
    /// A default reply is sized to the question, but a budget that was asked for is to be used.
    pub is_budget_given: bool,
    /// False when the policy asks for a reason and none was given.
    pub may_show_source: bool,
}

impl Renderer<'_> {
    /// Runs `write` with no more than `tokens` of the room.
    pub fn within<T>(&mut self, tokens: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let kept_back = self.writer.confine(tokens);
        let result = write(self);
        self.writer.release(kept_back);
        result
    }
}
