//! Reads from the index.

use std::collections::BTreeMap;

use rusqlite::{Params, Row};
use sliver_model::{
    Confidence, Dispatch, Edge, EdgeKind, FileId, Kind, Lines, NameForm, Reason, Result, Role,
    Symbol, SymbolId, Unresolved, UnresolvedSite,
};

use crate::{
    Store,
    database::variant,
    write::{id_range, term_token},
};

pub struct Totals {
    pub symbols: i64,
    pub edges: i64,
    pub compiler_edges: i64,
    pub calls: i64,
    pub unresolved_calls: i64,
}

fn edge(row: &Row) -> rusqlite::Result<Edge> {
    Ok(Edge {
        file: FileId(row.get(0)?),
        from: SymbolId(row.get(1)?),
        line: row.get(2)?,
        to: SymbolId(row.get(3)?),
        kind: variant(row, 4, EdgeKind::ALL)?,
        confidence: variant(row, 5, Confidence::ALL)?,
        dispatch: match row.get(6)? {
            0 => Dispatch::Any,
            -1 => Dispatch::Direct,
            class => Dispatch::Receiver(SymbolId(class)),
        },
    })
}

pub struct StoredFacts {
    pub slots: Vec<u8>,
    pub interface: Vec<u8>,
    pub bodies: Vec<u8>,
}

fn unresolved(row: &Row) -> rusqlite::Result<UnresolvedSite> {
    let (kind, form, argument_count, outcome): (
        EdgeKind,
        NameForm,
        Option<u8>,
        Result<Reason, &str>,
    ) = postcard::from_bytes(row.get_ref(3)?.as_blob()?)
        .map_err(|_| rusqlite::Error::InvalidQuery)?;
    Ok(UnresolvedSite {
        from: SymbolId(row.get(0)?),
        line: row.get(1)?,
        kind,
        form,
        argument_count,
        receiver: None,
        outcome: outcome.map_or_else(
            |module| Unresolved::External {
                module: module.into(),
            },
            Unresolved::Unknown,
        ),
        name: row.get_ref(2)?.as_str()?.into(),
    })
}

impl Store {
    pub fn counter(&self, name: &str) -> Result<i64> {
        self.db.counter(name)
    }

    pub fn totals(&self) -> Result<Totals> {
        let count = |sql: &str, params: &[u8]| {
            Ok(self
                .db
                .one(sql, rusqlite::params_from_iter(params))?
                .unwrap_or(0))
        };
        Ok(Totals {
            symbols: count("SELECT count(*) FROM symbols", &[])?,
            edges: count("SELECT count(*) FROM edges", &[])?,
            compiler_edges: count(
                "SELECT count(*) FROM edges WHERE confidence = ?",
                &[Confidence::Compiler as u8],
            )?,
            calls: count(
                "SELECT count(*) FROM edges WHERE kind = ?",
                &[EdgeKind::Calls as u8],
            )?,
            unresolved_calls: self
                .db
                .all("SELECT * FROM unresolved", [], unresolved)?
                .iter()
                .filter(|site| {
                    site.is_unknown()
                        && site.kind == EdgeKind::Calls
                        && site.form == NameForm::Member
                })
                .count() as i64,
        })
    }

    // What a sync needs

    pub fn dirty_files(&self) -> Result<Vec<FileId>> {
        self.db
            .all("SELECT file FROM dirty", [], |row| row.get(0).map(FileId))
    }

    pub fn facts(&self, file: FileId) -> Result<Option<StoredFacts>> {
        Ok(self
            .db
            .all(
                "SELECT slots, interface, bodies FROM facts WHERE file = ?",
                [file.0],
                |row| {
                    Ok(StoredFacts {
                        slots: row.get(0)?,
                        interface: row.get(1)?,
                        bodies: row.get(2)?,
                    })
                },
            )?
            .pop())
    }

    pub fn scip(&self, file: FileId) -> Result<Option<Vec<u8>>> {
        self.db
            .one("SELECT data FROM scip WHERE file = ?", [file.0])
    }

    pub fn providers(&self, key: i64) -> Result<Vec<FileId>> {
        self.db
            .all("SELECT file FROM offers WHERE key = ?", [key], |row| {
                row.get(0).map(FileId)
            })
    }

    pub fn manifests(&self) -> Result<BTreeMap<String, String>> {
        Ok(self
            .db
            .all("SELECT path, essence FROM manifests", [], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?
            .into_iter()
            .collect())
    }

    // Symbols

    fn symbols(&self, sql: &str, params: impl Params) -> Result<Vec<Symbol>> {
        self.db.all(sql, params, |row| {
            let id = SymbolId(row.get(0)?);
            let file = self
                .catalog
                .get(id.file())
                .ok_or(rusqlite::Error::IntegralValueOutOfRange(0, id.0))?;
            let flags: u8 = row.get(10)?;
            Ok(Symbol {
                id,
                path: file.path.clone(),
                language: file.language,
                name: row.get(1)?,
                qualified: row.get(2)?,
                kind: variant(row, 3, Kind::ALL)?,
                parent: row
                    .get::<_, Option<u32>>(4)?
                    .map(|slot| SymbolId::new(id.file(), slot)),
                lines: Lines::new(row.get(5)?, row.get(6)?),
                comment_line: row.get(7)?,
                signature: row.get(8)?,
                doc: row.get(9)?,
                role: if flags & 4 != 0 {
                    Role::Test
                } else {
                    file.role
                },
                is_test_case: flags & 1 != 0,
                is_declaration: flags & 2 != 0,
            })
        })
    }

    pub fn symbol(&self, id: SymbolId) -> Result<Option<Symbol>> {
        match id.is_file() {
            true => Ok(self.catalog.get(id.file()).map(crate::File::as_symbol)),
            false => Ok(self
                .symbols("SELECT * FROM symbols WHERE id = ?", [id.0])?
                .pop()),
        }
    }

    /// In the order of the text, an outer symbol before those inside it.
    pub fn symbols_in(&self, file: FileId) -> Result<Vec<Symbol>> {
        self.symbols(
            "SELECT * FROM symbols WHERE id BETWEEN ? AND ? ORDER BY line, end_line DESC, length(qualified), qualified",
            id_range(file),
        )
    }

    /// Those with this name in any letter case.
    pub fn symbols_named(&self, name: &str, limit: u32) -> Result<Vec<Symbol>> {
        self.symbols(
            "SELECT * FROM symbols WHERE name = ? LIMIT ?",
            (name, limit),
        )
    }

    /// Those with this name whose qualified name is, or ends in, `qualified`.
    pub fn symbols_qualified(&self, name: &str, qualified: &str) -> Result<Vec<Symbol>> {
        self.symbols(
            "SELECT * FROM symbols WHERE name = ? AND instr(lower('.' || qualified || '~'), lower('.' || ? || '~'))",
            (name, qualified),
        )
    }

    /// Distinct names that hold `part`, in any letter case.
    pub fn names_containing(&self, part: &str) -> Result<Vec<String>> {
        // A wildcard in `part` only widens the result, which the caller filters anyway.
        self.db.column(
            "SELECT name FROM names WHERE name LIKE '%' || ? || '%'",
            [part],
        )
    }

    pub fn names_of_length(&self, shortest: u32, longest: u32) -> Result<Vec<String>> {
        self.db.column(
            "SELECT name FROM names WHERE length(name) BETWEEN ? AND ?",
            [shortest, longest],
        )
    }

    // Edges

    pub fn edges_to(&self, target: SymbolId) -> Result<Vec<Edge>> {
        self.db
            .all("SELECT * FROM edges WHERE target = ?", [target.0], edge)
    }

    pub fn edges_from(&self, source: SymbolId) -> Result<Vec<Edge>> {
        self.db.all(
            "SELECT * FROM edges WHERE file = ? AND source = ?",
            (source.file().0, source.0),
            edge,
        )
    }

    pub fn edges_in(&self, file: FileId) -> Result<Vec<Edge>> {
        self.db
            .all("SELECT * FROM edges WHERE file = ?", [file.0], edge)
    }

    /// For each symbol of a file that is used at all: by how many files, and at how many sites.
    pub fn uses_in(&self, file: FileId) -> Result<Vec<(SymbolId, u32, u32)>> {
        let sql = "SELECT target, count(DISTINCT file), count(*) FROM edges WHERE target BETWEEN ? AND ? GROUP BY target";
        self.db.all(sql, id_range(file), |row| {
            Ok((SymbolId(row.get(0)?), row.get(1)?, row.get(2)?))
        })
    }

    /// How many sites use a symbol, counting no further than `limit`.
    pub fn use_count(&self, target: SymbolId, limit: u32) -> Result<u32> {
        Ok(self
            .db
            .one(
                "SELECT count(*) FROM (SELECT 1 FROM edges WHERE target = ? LIMIT ?)",
                (target.0, limit),
            )?
            .unwrap_or(0))
    }

    /// The other files that one has edges to, each with their number.
    pub fn files_used_by(&self, file: FileId) -> Result<Vec<(FileId, u32)>> {
        let mut used = self
            .db
            .all("SELECT target FROM edges WHERE file = ?", [file.0], |row| {
                Ok(SymbolId(row.get(0)?).file())
            })?;
        used.sort_unstable();
        Ok(used
            .chunk_by(|a, b| a == b)
            .filter(|run| run[0] != file)
            .map(|run| (run[0], run.len() as u32))
            .collect())
    }

    /// Each pair of different files with the number of edges from the first to the second.
    pub fn file_links(&self) -> Result<Vec<(FileId, FileId, u32)>> {
        let mut links = Vec::new();
        for file in self
            .catalog
            .iter()
            .filter(|file| file.language != sliver_model::Language::Text)
        {
            links.extend(
                self.files_used_by(file.id)?
                    .into_iter()
                    .map(|(used, edges)| (file.id, used, edges)),
            );
        }
        Ok(links)
    }

    /// The sites of this name, external calls of it in any module included.
    pub fn unresolved_named(&self, name: &str) -> Result<Vec<UnresolvedSite>> {
        self.db.all(
            "SELECT * FROM unresolved WHERE name = ?",
            [name],
            unresolved,
        )
    }

    pub fn unresolved_in(&self, file: FileId) -> Result<Vec<UnresolvedSite>> {
        self.db.all(
            "SELECT * FROM unresolved WHERE source BETWEEN ? AND ?",
            id_range(file),
            unresolved,
        )
    }

    // Full text

    pub fn files_with_term(&self, term: u32) -> Result<Vec<FileId>> {
        self.db.all(
            "SELECT rowid FROM search WHERE search MATCH ?",
            [term_token(term)],
            |row| row.get(0).map(FileId),
        )
    }

    pub fn passages(&self, file: FileId) -> Result<Option<Vec<u8>>> {
        self.db
            .one("SELECT data FROM passages WHERE file = ?", [file.0])
    }
}
