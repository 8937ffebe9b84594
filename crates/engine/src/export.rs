//! `export`: the graph as JSON Lines.

use std::io::Write;

use serde::Serialize;
use sliver_graph::Exported;
use sliver_indexer::Refresh;
use sliver_model::{Error, Result};

use crate::Project;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    File {
        path: &'a str,
        language: &'a str,
    },
    Symbol {
        id: String,
        path: &'a str,
        name: &'a str,
        kind: &'a str,
        line: u32,
        end_line: u32,
    },
    Edge {
        kind: &'a str,
        from: &'a str,
        to: &'a str,
        path: &'a str,
        line: u32,
        confidence: f64,
    },
}

impl Project {
    pub fn export(&self, out: &mut dyn Write) -> Result<()> {
        self.with_snapshot(Refresh::Swept, &self.config()?, |snapshot| {
            snapshot.graph.store.verify()?;
            let printed = snapshot.graph.export(&mut |record| {
                let line = match record {
                    Exported::File(file) => Line::File {
                        path: &file.path,
                        language: file.language.label(),
                    },
                    Exported::Symbol(symbol) => Line::Symbol {
                        id: symbol.public_id(),
                        path: &symbol.path,
                        name: &symbol.name,
                        kind: symbol.kind.label(),
                        line: symbol.lines.first,
                        end_line: symbol.lines.last,
                    },
                    Exported::Edge {
                        kind,
                        from,
                        to,
                        path,
                        line,
                        confidence,
                    } => Line::Edge {
                        kind: kind.label(),
                        from,
                        to,
                        path,
                        line,
                        confidence: confidence.label().parse().unwrap_or_default(),
                    },
                };
                serde_json::to_writer(&mut *out, &line)
                    .map_err(Into::into)
                    .and_then(|()| out.write_all(b"\n"))
                    .map_err(|error| Error::stream("output", error))
            });
            // Starting again would print the first lines twice.
            printed.map_err(|error| {
                if let Error::Corrupt { detail: why, .. } = error {
                    Error::Failed(format!(
                        "the index is damaged ({why}); run `contextsliver reindex --force`"
                    ))
                } else {
                    error
                }
            })
        })
    }
}
