//! What the graph page shows, as JSON. A view shows what some tool would, so that tool's policy
//! holds for it.

mod blast;
mod change;
mod neighbourhood;
mod overview;
mod routes;
mod search;
mod shapes;
mod source;
mod symbol;

pub use overview::Grouping;
use serde::Serialize;
use serde_json::{Value, json};
use shapes::Lister;
use sliver_indexer::Refresh;
use sliver_model::{Error, Result};
use sliver_store::Counter;
use sliver_tools::{DeltaReport, Snapshot, Tool, table};
use sliver_workspace::{
    CONFIG_FILE,
    git::{Diff, Range},
};

use crate::{Project, policy};

const LIST_LIMIT: usize = 100;
const SEARCH_LIMIT: usize = 12;
const SOURCE_LIMIT: usize = 2000;

/// What every view takes.
#[derive(Clone, Copy, Default)]
pub struct ViewOptions<'a> {
    /// The most entries in each list. It is at least 1.
    pub limit: Option<usize>,
    /// Why source is needed, where the policy asks.
    pub reason: Option<&'a str>,
}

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

    /// How far a sync has come. It waits for nothing, so it tells a busy server from a frozen one.
    pub fn progress_view(&self) -> Value {
        let report = self.progress().report();
        let (done, total) = report.map_or((0, 0), |report| (report.done, report.total));
        json!({ "done": done, "total": total })
    }

    /// The source under `path`, in groups.
    pub fn overview_view(
        &self,
        path: &str,
        grouping: Grouping,
        options: ViewOptions,
    ) -> Result<Value> {
        self.view(&table::MAP, |snapshot| {
            overview::draw(&snapshot.graph, path, grouping, options.limit)
        })
    }

    pub fn symbol_view(&self, id: &str) -> Result<Value> {
        self.view(&table::GET_CONTEXT, |snapshot| symbol::draw(snapshot, id))
    }

    pub fn neighbourhood_view(&self, target: &str, options: ViewOptions) -> Result<Value> {
        self.view(&table::GET_CONTEXT, |snapshot| {
            neighbourhood::draw(&snapshot.graph, target, options.limit)
        })
    }

    pub fn source_view(&self, id: &str, line: Option<u32>, options: ViewOptions) -> Result<Value> {
        self.view(&table::READ, |snapshot| {
            if !lister(snapshot, options)?.may_show_source {
                return Err(Error::Denied(format!(
                    "source needs a reason (require_reason in {CONFIG_FILE})"
                )));
            }
            let symbol = symbol::by_id(&snapshot.graph, id)?;
            let limit = options.limit.unwrap_or(SOURCE_LIMIT);
            source::draw(&snapshot.graph, &symbol, line, limit)
        })
    }

    pub fn blast_view(&self, id: &str, options: ViewOptions) -> Result<Value> {
        self.view(&table::BLAST_RADIUS, |snapshot| {
            blast::draw(
                &lister(snapshot, options)?,
                &symbol::by_id(&snapshot.graph, id)?,
            )
        })
    }

    pub fn search_view(&self, query: &str, options: ViewOptions) -> Result<Value> {
        self.view(&table::SEARCH_SYMBOLS, |snapshot| {
            search::draw(
                &snapshot.graph,
                query,
                options.limit.unwrap_or(SEARCH_LIMIT),
            )
        })
    }

    pub fn routes_view(&self, query: &str, options: ViewOptions) -> Result<Value> {
        self.view(&table::MAP, |snapshot| {
            routes::draw(&lister(snapshot, options)?, query)
        })
    }

    /// The working tree against `base`, which is as cs_delta takes it.
    pub fn change_view(&self, base: Option<&str>, options: ViewOptions) -> Result<Value> {
        table::DELTA.check_allowed(&self.config()?)?;
        // git is asked before the index is locked.
        let diff = Diff::read(self.root(), Range::parse(base, None)?)?;
        self.view(&table::DELTA, |snapshot| {
            let report = DeltaReport::new(&snapshot.graph, &diff)?;
            change::draw(&lister(snapshot, options)?, &report)
        })
    }

    fn view<T: Serialize>(
        &self,
        tool: &Tool,
        draw: impl Fn(&Snapshot) -> Result<T>,
    ) -> Result<Value> {
        let config = self.config()?;
        tool.check_allowed(&config)?;
        self.with_snapshot(Refresh::Changed, &config, |snapshot| {
            to_json(&draw(snapshot)?)
        })
    }
}

/// Counts the reason, if the policy asks for one and source is shown for it.
fn lister<'a>(snapshot: &'a Snapshot, options: ViewOptions) -> Result<Lister<'a>> {
    let may_show_source = policy::withholds_source(snapshot.config, options.reason).is_none();
    if let (Some(state), Some(reason)) = (snapshot.state, options.reason)
        && may_show_source
        && snapshot.config.require_reason
    {
        state.count_reason(reason)?;
    }
    Ok(Lister {
        graph: &snapshot.graph,
        limit: options.limit.unwrap_or(LIST_LIMIT),
        may_show_source,
    })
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
