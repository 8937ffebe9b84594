//! What a tool has to work with while it runs.

use sliver_graph::{Graph, Settled};
use sliver_indexer::Changes;
use sliver_language_server::Inquiry;
use sliver_model::Result;
use sliver_retrieval::PathFilter;
use sliver_store::State;
use sliver_workspace::Config;

use crate::{
    incidents::Incidents,
    models::{Advice, Models, QuestionVector},
};

/// The state of the project when the call began.
pub struct Snapshot<'a> {
    pub graph: Graph<'a>,
    pub models: Models<'a>,
    pub config: &'a Config,
    pub language_servers: Inquiry<'a>,
    /// `None` if `state.db` cannot be opened. A warning then says why.
    pub state: Option<&'a State>,
    /// The database that has the notes, which is `state` where there is no git.
    pub notes: Option<&'a State>,
    /// The files that were skipped for this call, since they would not hold still.
    pub changing: Vec<String>,
    /// What the sync before this call did.
    pub changes: Changes,
    /// How often the index was found damaged and built again.
    pub rebuilds: i64,
    pub watcher: String,
    /// What the person should know, such as a damaged `state.db`. The status shows these.
    pub warnings: Vec<String>,
    pub incidents: &'a Incidents,
}

/// A snapshot, with the common arguments that bear on what a tool looks for.
pub struct Context<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub graph: &'a Graph<'a>,
    /// `None` unless the call has a question and search by meaning is on.
    pub question_vector: Option<&'a QuestionVector>,
    pub offset: usize,
    /// False when the policy asks for a reason and none was given.
    pub may_show_source: bool,
    /// Whether the call has a `root`.
    pub is_root_named: bool,
}

impl Context<'_> {
    /// What the optional models make of the call's question. It is nothing where none is on.
    pub(crate) fn advice(&self, question: &str, filter: Option<&PathFilter>) -> Result<Advice> {
        let models = &self.snapshot.models;
        models.advise(self.graph, question, self.question_vector, filter)
    }

    /// The reply tells the agent of a language server's failure, and the status tells the person.
    pub fn report_failure_of(&self, settled: &Settled) {
        if let Some(failure) = &settled.failure {
            self.snapshot.incidents.report(failure.clone());
        }
    }
}
