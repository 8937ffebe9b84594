//! Prints the ranker's candidates and their features for each task, for the fitter to read.
//!
//! Each line of the input is a JSON object with a `task` and the `root` of its project. It is
//! printed again with `features`, `ownFeatures` and `candidates`. See `docs/ranking.md`.

use std::{error::Error, io, path::Path, sync::Arc};

use serde_json::{Value, json};
use sliver_graph::Graph;
use sliver_indexer::{Indexer, Refresh};
use sliver_retrieval::{Measurements, Retriever};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Values are rounded to this many parts of a unit, which halves the dump.
const PRECISION: f64 = 1000.0;

fn main() -> Result<()> {
    let mut tasks = Vec::new();
    for line in io::stdin().lines() {
        tasks.push(serde_json::from_str::<Value>(&line?)?);
    }
    for of_one_root in tasks.chunk_by_mut(|a, b| a["root"] == b["root"]) {
        let root = text(&of_one_root[0], "root")?.to_owned();
        dump(Path::new(&root), of_one_root).map_err(|error| format!("{root}: {error}"))?;
    }
    Ok(())
}

fn dump(root: &Path, tasks: &mut [Value]) -> Result<()> {
    let mut indexer = Indexer::open(root, false, Arc::default())?;
    indexer.refresh(Refresh::Swept, |_| Ok(()))?;
    let graph = Graph::new(indexer.pinned()?, indexer.workspace());
    for task in tasks {
        let measured = Retriever::new(&graph).measure_passages(text(task, "task")?, &[])?;
        let mut row = task.take();
        row["features"] = measured.features.iter().map(|column| column.name).collect();
        row["ownFeatures"] = measured.own_features.into();
        row["candidates"] = candidates(&measured).into();
        println!("{row}");
    }
    Ok(())
}

fn candidates(measured: &Measurements) -> Vec<Value> {
    let mut candidates = Vec::new();
    for (index, passage) in measured.passages.iter().enumerate() {
        let values = measured.features.iter().map(|column| column.values[index]);
        candidates.push(json!({
            "path": passage.symbol.path.as_str(),
            "first": passage.lines.first,
            "last": passage.lines.last,
            "values": values.map(rounded).collect::<Vec<_>>(),
        }));
    }
    candidates
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * PRECISION).round() / PRECISION
}

fn text<'t>(task: &'t Value, field: &str) -> Result<&'t str> {
    let missing = || format!("a task has no {field}").into();
    task[field].as_str().ok_or_else(missing)
}
