//! `export`: the graph as JSON Lines.

use std::io::{self, Write};

use serde::Serialize;
use sliver_graph::Exported;
use sliver_indexer::Refresh;
use sliver_model::{Error, Result};

use crate::root::Root;

pub fn export(root: &Root, out: &mut dyn Write) -> Result<()> {
    root.with_snapshot(Refresh::Swept, &root.config()?, |snapshot| {
        // Damage that is found here is healed before anything is printed.
        snapshot.graph.verify()?;
        let printed = snapshot.graph.export(&mut |record| {
            write_line(out, &Line::of(record)).map_err(|error| Error::stream("output", error))
        });
        match printed {
            // Starting again would print the first lines twice.
            Err(Error::Corrupt { detail, .. }) => Err(Error::Failed(format!(
                "the index is damaged ({detail}); run `contextsliver reindex --force`"
            ))),
            outcome => outcome,
        }
    })
}

fn write_line(out: &mut dyn Write, line: &Line) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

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
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<&'a str>,
    },
}

impl<'a> Line<'a> {
    fn of(record: Exported<'a>) -> Self {
        match record {
            Exported::File(file) => Self::File {
                path: &file.path,
                language: file.language.label(),
            },
            Exported::Symbol(symbol) => Self::Symbol {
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
                rule,
            } => Self::Edge {
                kind: kind.label(),
                from,
                to,
                path,
                line,
                confidence: confidence.label().parse().unwrap_or_default(),
                rule,
            },
        }
    }
}
