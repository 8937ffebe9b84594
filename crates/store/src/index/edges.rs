//! Edges, which are the resolved sites, and counts over them.

use rusqlite::{Params, Row};
use sliver_model::{Confidence, Dispatch, Edge, EdgeKind, FileId, Result, SymbolId, wiring::Link};

use super::symbols::id_range;
use crate::{
    Store,
    database::{columns, variant},
};

columns!(column {
    file,
    source,
    line,
    target,
    kind,
    confidence,
    dispatch,
});

// No symbol has either id, and SQLite stores 0 and 1 in no bytes.
const ANY_DISPATCH: i64 = 0;
const DIRECT_DISPATCH: i64 = 1;

/// Counts leave these edges out, since the uses that follow an import are counted themselves.
const IMPORTS_NAME: u8 = EdgeKind::ImportsName as u8;
const INHERITANCE: [u8; 3] = [
    EdgeKind::Extends as u8,
    EdgeKind::Implements as u8,
    EdgeKind::Overrides as u8,
];

/// How much a symbol is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub symbol: SymbolId,
    pub files: u32,
    pub sites: u32,
}

/// The edges from one file into another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileLink {
    pub from: FileId,
    pub to: FileId,
    pub edges: u32,
}

impl Store {
    pub fn edges_to(&self, target: SymbolId) -> Result<Vec<Edge>> {
        self.edges_where("target = ?", [target.0])
    }

    pub fn edges_from(&self, source: SymbolId) -> Result<Vec<Edge>> {
        self.edges_where("file = ? AND source = ?", (source.file().0, source.0))
    }

    pub fn edges_in(&self, file: FileId) -> Result<Vec<Edge>> {
        self.edges_where("file = ?", [file.0])
    }

    /// The edges by which something extends, implements or overrides `target`.
    pub fn inheritance_to(&self, target: SymbolId) -> Result<Vec<Edge>> {
        let [extends, implements, overrides] = INHERITANCE;
        self.edges_where(
            "target = ? AND kind IN (?, ?, ?)",
            (target.0, extends, implements, overrides),
        )
    }

    /// The edges by which `source` extends, implements or overrides something.
    pub fn inheritance_from(&self, source: SymbolId) -> Result<Vec<Edge>> {
        let [extends, implements, overrides] = INHERITANCE;
        self.edges_where(
            "file = ? AND source = ? AND kind IN (?, ?, ?)",
            (source.file().0, source.0, extends, implements, overrides),
        )
    }

    /// The usage of each symbol of a file that is used at all.
    pub fn usage_in(&self, file: FileId) -> Result<Vec<Usage>> {
        let sql = "SELECT target, count(DISTINCT file) AS files, count(*) AS sites
                   FROM edges WHERE target BETWEEN ? AND ? AND kind != ? GROUP BY target";
        let [first, last] = id_range(file);
        self.db.rows(sql, (first, last, IMPORTS_NAME), |row| {
            Ok(Usage {
                symbol: SymbolId(row.get("target")?),
                files: row.get("files")?,
                sites: row.get("sites")?,
            })
        })
    }

    /// How many sites use a symbol, counting no further than `limit`.
    pub fn use_count(&self, target: SymbolId, limit: u32) -> Result<u32> {
        let sql =
            "SELECT count(*) FROM (SELECT 1 FROM edges WHERE target = ? AND kind != ? LIMIT ?)";
        Ok(self
            .db
            .value(sql, (target.0, IMPORTS_NAME, limit))?
            .unwrap_or(0))
    }

    /// The links from a file to the other files that it uses.
    pub fn links_from(&self, file: FileId) -> Result<Vec<FileLink>> {
        let sql = "SELECT target FROM edges WHERE file = ? AND kind != ?";
        let read = |row: &Row| Ok(SymbolId(row.get(0)?).file());
        let mut used = self.db.rows(sql, (file.0, IMPORTS_NAME), read)?;
        used.retain(|&other| other != file);
        used.sort_unstable();
        let links = used.chunk_by(|a, b| a == b).map(|run| FileLink {
            from: file,
            to: run[0],
            edges: run.len() as u32,
        });
        Ok(links.collect())
    }

    /// Every link between two different files.
    pub fn links(&self) -> Result<Vec<FileLink>> {
        let mut links = Vec::new();
        for file in self.catalog.iter() {
            if !file.language.is_text() {
                links.extend(self.links_from(file.id)?);
            }
        }
        Ok(links)
    }

    pub(super) fn put_edges(&self, file: FileId, edges: &[Edge]) -> Result<()> {
        let mut insert = self.db.prepare(&format!(
            "INSERT INTO edges ({}) VALUES (?, ?, ?, ?, ?, ?, ?)",
            column::LIST
        ))?;
        for edge in edges {
            let dispatch = match edge.dispatch {
                Dispatch::Any => ANY_DISPATCH,
                Dispatch::Direct => DIRECT_DISPATCH,
                Dispatch::Receiver(class) => class.0,
            };
            insert.run((
                file.0,
                edge.from.0,
                edge.line,
                edge.to.0,
                edge.kind as u8,
                edge.confidence as u8,
                dispatch,
            ))?;
        }
        Ok(())
    }

    /// Replaces the edges that rules made in a file. An edge that a site makes too stays as it is.
    pub(super) fn replace_links(&self, file: FileId, links: &[Link]) -> Result<()> {
        let sql = "DELETE FROM edges WHERE file = ? AND rule IS NOT NULL";
        self.db.run(sql, [file.0])?;
        let mut insert = self.db.prepare(&format!(
            "INSERT OR IGNORE INTO edges ({}, rule) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            column::LIST
        ))?;
        for link in links {
            insert.run((
                file.0,
                link.place.from.0,
                link.place.line,
                link.to.0,
                link.kind as u8,
                Confidence::Rule as u8,
                DIRECT_DISPATCH,
                link.rule.as_str(),
            ))?;
        }
        Ok(())
    }

    fn edges_where(&self, condition: &str, params: impl Params) -> Result<Vec<Edge>> {
        let sql = format!("SELECT {} FROM edges WHERE {condition}", column::LIST);
        self.db.rows(&sql, params, read_edge)
    }
}

fn read_edge(row: &Row) -> rusqlite::Result<Edge> {
    Ok(Edge {
        file: FileId(row.get(column::file)?),
        from: SymbolId(row.get(column::source)?),
        line: row.get(column::line)?,
        to: SymbolId(row.get(column::target)?),
        kind: variant(row, column::kind, EdgeKind::ALL)?,
        confidence: variant(row, column::confidence, Confidence::ALL)?,
        dispatch: match row.get(column::dispatch)? {
            ANY_DISPATCH => Dispatch::Any,
            DIRECT_DISPATCH => Dispatch::Direct,
            class => Dispatch::Receiver(SymbolId(class)),
        },
    })
}
