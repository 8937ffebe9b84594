//! The sites that made no edge. A file repeats its names, so they are packed by file and name.

use rusqlite::{Params, Row};
use serde::{Deserialize, Serialize};
use sliver_model::{
    EdgeKind, FileId, Name, NameForm, Reason, Result, SymbolId, Unresolved, UnresolvedSite,
};

use crate::{
    Store, blob,
    database::{columns, corrupt},
};

columns!(column { file, name, sites });

/// An [`UnresolvedSite`] without what its row says.
#[derive(Serialize, Deserialize)]
struct PackedSite {
    /// The id of its symbol less that of its file, which is a small number.
    from: i64,
    line: u32,
    kind: EdgeKind,
    form: NameForm,
    argument_count: Option<u8>,
    receiver: Option<i64>,
    outcome: PackedOutcome,
}

#[derive(Serialize, Deserialize)]
enum PackedOutcome {
    External(Name),
    Unknown(Reason),
}

struct PackedRow {
    file: FileId,
    name: Name,
    sites: Result<Vec<PackedSite>>,
}

impl Store {
    /// The sites of this name, external calls of it in any module included.
    pub fn unresolved_named(&self, name: &str) -> Result<Vec<UnresolvedSite>> {
        self.unresolved_where("name = ?", [name])
    }

    /// How many symbols have this name, and how many files have an unresolved site of it, together.
    /// Neither is counted beyond `limit`.
    pub fn rows_named(&self, name: &str, limit: u32) -> Result<u32> {
        let sql = "SELECT (SELECT count(*) FROM (SELECT 1 FROM symbols WHERE name = ?1 LIMIT ?2))
                        + (SELECT count(*) FROM (SELECT 1 FROM unresolved WHERE name = ?1 LIMIT ?2))";
        Ok(self.db.value(sql, (name, limit))?.unwrap_or(0))
    }

    /// Sorted by their symbols and lines.
    pub fn unresolved_in(&self, file: FileId) -> Result<Vec<UnresolvedSite>> {
        let mut sites = self.unresolved_where("file = ?", [file.0])?;
        sites.sort_unstable();
        Ok(sites)
    }

    pub(super) fn put_unresolved(&self, file: FileId, sites: &[UnresolvedSite]) -> Result<()> {
        let mut by_name: Vec<&UnresolvedSite> = sites.iter().collect();
        by_name.sort_by_key(|site| &site.name);
        let sql = "INSERT INTO unresolved (file, name, sites) VALUES (?, ?, ?)";
        let mut insert = self.db.prepare(sql)?;
        for run in by_name.chunk_by(|a, b| a.name == b.name) {
            let packed: Vec<_> = run.iter().map(|site| pack(site, file)).collect();
            let name = run[0].name.as_str();
            insert.run((file.0, name, blob::encode_uncompressed(&packed)))?;
        }
        Ok(())
    }

    fn unresolved_where(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<UnresolvedSite>> {
        let sql = format!("SELECT {} FROM unresolved WHERE {condition}", column::LIST);
        let mut sites = Vec::new();
        for row in self.db.rows(&sql, params, read_row)? {
            for site in row.sites.map_err(|error| corrupt(self.path(), error))? {
                sites.push(unpack(site, row.file, &row.name));
            }
        }
        Ok(sites)
    }
}

fn read_row(row: &Row) -> rusqlite::Result<PackedRow> {
    Ok(PackedRow {
        file: FileId(row.get(column::file)?),
        name: row.get_ref(column::name)?.as_str()?.into(),
        sites: blob::decode_uncompressed(row.get_ref(column::sites)?.as_blob()?),
    })
}

fn pack(site: &UnresolvedSite, file: FileId) -> PackedSite {
    PackedSite {
        from: site.from.0 - SymbolId::of_file(file).0,
        line: site.line,
        kind: site.kind,
        form: site.form,
        argument_count: site.argument_count,
        receiver: site.receiver.map(|class| class.0),
        outcome: match &site.outcome {
            Unresolved::External { module } => PackedOutcome::External(module.clone()),
            Unresolved::Unknown(reason) => PackedOutcome::Unknown(*reason),
        },
    }
}

fn unpack(site: PackedSite, file: FileId, name: &Name) -> UnresolvedSite {
    UnresolvedSite {
        from: SymbolId(SymbolId::of_file(file).0 + site.from),
        line: site.line,
        kind: site.kind,
        name: name.clone(),
        form: site.form,
        argument_count: site.argument_count,
        receiver: site.receiver.map(SymbolId),
        outcome: match site.outcome {
            PackedOutcome::External(module) => Unresolved::External { module },
            PackedOutcome::Unknown(reason) => Unresolved::Unknown(reason),
        },
    }
}
