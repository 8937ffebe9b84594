//! Inexact questions: symbols by part of a name, text, and the code that a task is about.

mod rank;
mod rerank;
mod search;
mod task;
mod text;
mod weights;
mod wording;

pub use rank::Ranked;
use sliver_graph::Graph;
pub use text::TextHit;

pub struct Retriever<'a> {
    graph: &'a Graph<'a>,
}

impl<'a> Retriever<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self { graph }
    }
}

impl<'a> std::ops::Deref for Retriever<'a> {
    type Target = Graph<'a>;

    fn deref(&self) -> &Graph<'a> {
        self.graph
    }
}
