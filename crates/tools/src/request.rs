//! One call of one tool, with its arguments checked.

use std::{
    cell::{OnceCell, RefCell},
    path::Path,
};

use serde_json::{Map, Value};
use sliver_indexer::Refresh;
use sliver_model::Result;

use crate::{
    args::{self, CommonArgs, params_of},
    definition::{AnyOutput, Job, Tool},
    models::QuestionVector,
    snapshot::Context,
};

pub struct Request {
    pub tool: &'static Tool,
    pub common: CommonArgs,
    /// The names that were given and that the tool does not take.
    pub(crate) ignored: Vec<String>,
    /// The same for two calls that ask the same.
    pub(crate) identity: String,
    job: Job,
    pub(crate) question_vector: OnceCell<QuestionVector>,
    /// What a tool that writes gave, so that a call which starts again does not write again.
    written: RefCell<Option<AnyOutput>>,
}

impl Request {
    pub fn new(tool: &'static Tool, given: &Value) -> Result<Self> {
        let mut params = (tool.arguments.params)();
        params.extend(params_of::<CommonArgs>());
        let checked = args::check(&params, given)?;
        Ok(Self {
            tool,
            common: CommonArgs::from_checked(&checked.values)?,
            ignored: checked.ignored,
            identity: identity(tool, &checked.values),
            job: (tool.arguments.parse)(&checked.values)?,
            question_vector: OnceCell::new(),
            written: RefCell::default(),
        })
    }

    /// How the index must be brought up to date before this runs.
    pub fn refresh(&self) -> Refresh {
        self.job.refresh
    }

    /// Does the part of the work that needs no index. A failure is kept for the reply.
    pub fn prepare(&self, root: &Path) {
        (self.job.prepare)(root);
    }

    /// Has `embed` turn the call's question into a vector, if it has one.
    pub fn embed_question(&self, embed: impl FnOnce(&str) -> QuestionVector) {
        if let Some(question) = &self.job.question {
            self.question_vector.get_or_init(|| embed(question));
        }
    }

    pub(crate) fn run(&self, context: &Context) -> Result<AnyOutput> {
        if let Some(output) = &*self.written.borrow() {
            return Ok(output.clone());
        }
        let output = (self.job.run)(context)?;
        if !self.tool.is_read_only() {
            self.written.replace(Some(output.clone()));
        }
        Ok(output)
    }

    /// Lets the next [`Self::run`] write again.
    pub(crate) fn forget_write(&self) {
        self.written.take();
    }
}

fn identity(tool: &Tool, values: &Map<String, Value>) -> String {
    let mut identity = format!("{} ", tool.name);
    for (name, value) in values {
        // The session id moves on with every reply.
        if name != "session_id" {
            identity += &format!("{name}={value}");
        }
    }
    identity
}
