//! What the graph page draws, as JSON. Cards, source and blast radius come from the tools.

mod neighbourhood;
mod overview;

pub use overview::Grouping;
use serde::Serialize;
use serde_json::Value;
use sliver_graph::Graph;
use sliver_indexer::Refresh;
use sliver_model::{Error, Result};
use sliver_store::Counter;
use sliver_tools::{Snapshot, Tool, table};

use crate::Project;

/// The counts are `None` where the policy does not allow the status tool.
#[derive(Default, Serialize)]
struct Summary {
    name: Option<String>,
    revision: i64,
    files: Option<usize>,
    tokens_sent: Option<i64>,
    tokens_saved: Option<i64>,
}

impl Project {
    /// Cheap enough to poll. `revision` changes whenever the index does.
    pub fn summary_view(&self) -> Result<Value> {
        let config = self.config()?;
        self.with_snapshot(Refresh::Changed, &config, |snapshot| {
            let name = self.root().file_name();
            let mut summary = Summary {
                name: name.map(|name| name.to_string_lossy().into_owned()),
                revision: snapshot.graph.revision()?,
                ..Summary::default()
            };
            if table::INDEX_STATUS.is_allowed(&config) {
                summary.add_counts(snapshot)?;
            }
            to_json(&summary)
        })
    }

    /// The source under `path`, in groups.
    pub fn overview_view(&self, path: &str, grouping: Grouping) -> Result<Value> {
        self.view(&table::MAP, |graph| overview::draw(graph, path, grouping))
    }

    pub fn neighbourhood_view(&self, target: &str) -> Result<Value> {
        self.view(&table::GET_CONTEXT, |graph| {
            neighbourhood::draw(graph, target)
        })
    }

    /// A view shows what `tool` would, so the same policy holds.
    fn view<T: Serialize>(&self, tool: &Tool, draw: impl Fn(&Graph) -> Result<T>) -> Result<Value> {
        let config = self.config()?;
        tool.check_allowed(&config)?;
        self.with_snapshot(Refresh::Changed, &config, |snapshot| {
            to_json(&draw(&snapshot.graph)?)
        })
    }
}

impl Summary {
    fn add_counts(&mut self, snapshot: &Snapshot) -> Result<()> {
        let files = snapshot.graph.catalog().iter();
        self.files = Some(files.filter(|file| file.status.is_readable()).count());
        if let Some(state) = snapshot.state {
            self.tokens_sent = Some(state.count(Counter::TokensSent)?);
            self.tokens_saved = Some(state.count(Counter::TokensSaved)?);
        }
        Ok(())
    }
}

fn to_json(view: &impl Serialize) -> Result<Value> {
    serde_json::to_value(view).map_err(|error| Error::Unexpected(error.to_string()))
}
