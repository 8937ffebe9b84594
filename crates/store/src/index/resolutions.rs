//! Stores all that resolving a file gave, and counts it.

use std::hash::BuildHasher;

use rusqlite::Row;
use sliver_model::{
    Confidence, EdgeKind, FileId, NameForm, Resolution, Result, UnresolvedSite, wiring::Wiring,
};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use crate::Store;

/// How much the index holds.
#[derive(Debug, Default, PartialEq)]
pub struct Totals {
    pub symbols: i64,
    /// Without those to imported names, as in the export.
    pub edges: i64,
    pub compiler_edges: i64,
    pub calls: i64,
    /// Calls of a member whose meaning is unknown.
    pub unresolved_calls: i64,
}

impl Store {
    /// Replaces a file's resolution, and clears its dirty mark.
    pub fn put_resolution(&self, file: FileId, resolution: &Resolution) -> Result<()> {
        self.clear_dirty(file)?;
        let digest = Xxh3DefaultBuilder.hash_one(resolution) as i64;
        let sql = "SELECT digest FROM resolutions WHERE file = ?";
        match self.db.value::<i64>(sql, [file.0])? {
            Some(stored) if stored == digest => return Ok(()),
            Some(_) => self.remove_outcomes(file)?,
            None => {}
        }
        self.put_wiring(file, &resolution.wiring)?;
        self.put_edges(file, &resolution.edges)?;
        self.put_unresolved(file, &resolution.unresolved)?;
        self.put_dependencies(file, &resolution.dependencies)?;

        let sites = resolution.unresolved.iter();
        let unknown_calls = sites.filter(|site| is_unknown_member_call(site)).count();
        let sql = "INSERT INTO resolutions (file, digest, unknown_calls) VALUES (?, ?, ?)";
        self.db.run(sql, (file.0, digest, unknown_calls as i64))?;
        Ok(())
    }

    pub fn remove_resolution(&self, file: FileId) -> Result<()> {
        self.remove_outcomes(file)?;
        self.put_wiring(file, &Wiring::default())?;
        self.clear_dirty(file)
    }

    fn remove_outcomes(&self, file: FileId) -> Result<()> {
        for table in ["edges", "unresolved", "dependencies", "resolutions"] {
            let sql = format!("DELETE FROM {table} WHERE file = ?");
            self.db.run(&sql, [file.0])?;
        }
        Ok(())
    }

    pub fn totals(&self) -> Result<Totals> {
        let sql = "
            SELECT (SELECT count(*) FROM symbols) AS symbols,
              count(*) AS edges,
              count(*) FILTER (WHERE confidence = ?) AS compiler_edges,
              count(*) FILTER (WHERE kind = ?) AS calls,
              (SELECT coalesce(sum(unknown_calls), 0) FROM resolutions) AS unresolved_calls
            FROM edges WHERE kind != ?";
        let params = [
            Confidence::Compiler as u8,
            EdgeKind::Calls as u8,
            EdgeKind::ImportsName as u8,
        ];
        Ok(self.db.row(sql, params, read_totals)?.unwrap_or_default())
    }
}

fn is_unknown_member_call(site: &UnresolvedSite) -> bool {
    site.is_unknown() && site.kind == EdgeKind::Calls && site.form == NameForm::Member
}

fn read_totals(row: &Row) -> rusqlite::Result<Totals> {
    Ok(Totals {
        symbols: row.get("symbols")?,
        edges: row.get("edges")?,
        compiler_edges: row.get("compiler_edges")?,
        calls: row.get("calls")?,
        unresolved_calls: row.get("unresolved_calls")?,
    })
}
