//! What `reindex` and `doctor` report about a root.

use sliver_indexer::{Changes, Indexer, Refresh};
use sliver_model::Result;
use sliver_tools::Contents;

use crate::root::Root;

/// What a sync did, and what the index holds after it.
pub struct Summary {
    pub changes: Changes,
    pub text: String,
}

pub struct Health {
    /// The number of files in each language.
    pub contents: String,
    /// Its status if it reported a write in time, and what is wrong if not.
    pub watcher: Result<String, String>,
    pub warnings: Vec<String>,
}

pub fn reindex(root: &Root, refresh: Refresh) -> Result<Summary> {
    root.with_snapshot(refresh, &root.config()?, |snapshot| {
        Ok(Summary {
            changes: snapshot.changes.clone(),
            text: Contents::of(&snapshot.graph).lines().join("\n"),
        })
    })
}

pub fn examine(root: &Root) -> Result<Health> {
    let mut warnings = Vec::new();
    let contents = root.with_snapshot(Refresh::Swept, &root.config()?, |snapshot| {
        snapshot.graph.verify()?;
        if let Some(state) = snapshot.state {
            state.verify()?;
        }
        warnings.clone_from(&snapshot.warnings);
        Ok(Contents::of(&snapshot.graph).headline())
    })?;
    Ok(Health {
        contents,
        watcher: root.with_indexer(Indexer::try_watcher),
        warnings,
    })
}
