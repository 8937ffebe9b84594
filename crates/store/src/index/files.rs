//! The rows of files and manifests. Each write to a file's row also updates the catalog.

use std::{collections::BTreeMap, sync::Arc};

use rusqlite::{Row, params};
use sliver_model::{FileId, IndexStatus, Language, RelPath, Result, Role};

use crate::{
    Catalog, File, Store,
    database::{columns, variant},
};

columns!(column {
    id,
    path,
    language,
    status,
    role,
    stamp,
    hash,
    bytes,
    lines,
    problem,
    fault,
    link,
    rank,
    community,
});

/// What reading a file tells of it. The fields are those of [`File`].
#[derive(Clone, Debug)]
pub struct FileRecord {
    pub path: RelPath,
    pub language: Language,
    pub status: IndexStatus,
    pub role: Role,
    pub stamp: i64,
    pub hash: i64,
    pub bytes: u32,
    pub lines: u32,
    pub problem: Option<String>,
    pub link: Option<RelPath>,
}

impl Store {
    pub(super) fn load_catalog(&self) -> Result<Catalog> {
        let sql = format!("SELECT {} FROM files", column::LIST);
        Ok(Catalog::new(self.db.rows(&sql, [], read_file)?))
    }

    /// Adds a file, or replaces the one at its path, which keeps its id and its statistics.
    pub fn put_file(&mut self, record: &FileRecord) -> Result<FileId> {
        let id = match self.catalog.by_path(&record.path) {
            Some(old) => old.id,
            None => self.catalog.next_id(),
        };
        let sql = "
            INSERT INTO files (id, path, language, status, role, stamp, hash, bytes, lines,
              problem, link)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
            ON CONFLICT DO UPDATE SET language = ?3, status = ?4, role = ?5, stamp = ?6, hash = ?7,
              bytes = ?8, lines = ?9, problem = ?10, link = ?11, fault = NULL";
        let values = params![
            id.0,
            record.path.as_str(),
            record.language as u8,
            record.status as u8,
            record.role as u8,
            record.stamp,
            record.hash,
            record.bytes,
            record.lines,
            record.problem,
            record.link.as_deref(),
        ];
        self.db.run(sql, values)?;
        self.reload_file(id)?;
        Ok(id)
    }

    pub fn set_stamp(&mut self, file: FileId, stamp: i64) -> Result<()> {
        let sql = "UPDATE files SET stamp = ? WHERE id = ?";
        self.db.run(sql, (stamp, file.0))?;
        self.reload_file(file)
    }

    pub fn set_statistics(
        &mut self,
        file: FileId,
        rank: f32,
        community: Option<FileId>,
    ) -> Result<()> {
        let sql = "UPDATE files SET rank = ?, community = ? WHERE id = ?";
        let community = community.map(|named_after| named_after.0);
        self.db.run(sql, (rank, community, file.0))?;
        self.reload_file(file)
    }

    /// Records or clears a failure to resolve a file. While it stands, it is the file's problem.
    pub fn set_fault(&mut self, file: FileId, fault: Option<&str>) -> Result<()> {
        let sql = "UPDATE files SET fault = ?1 WHERE id = ?2 AND fault IS NOT ?1";
        if self.db.run(sql, (fault, file.0))? > 0 {
            self.reload_file(file)?;
        }
        Ok(())
    }

    /// The caller has removed its facts and its text.
    pub fn remove_file(&mut self, file: FileId) -> Result<()> {
        self.remove_resolution(file)?;
        self.remove_scip(file)?;
        self.db.run("DELETE FROM files WHERE id = ?", [file.0])?;
        Arc::make_mut(&mut self.catalog).remove(file);
        Ok(())
    }

    fn reload_file(&mut self, id: FileId) -> Result<()> {
        let sql = format!("SELECT {} FROM files WHERE id = ?", column::LIST);
        if let Some(file) = self.db.row(&sql, [id.0], read_file)? {
            Arc::make_mut(&mut self.catalog).insert(file);
        }
        Ok(())
    }

    /// The summary of each manifest, by its path.
    pub fn manifests(&self) -> Result<BTreeMap<String, String>> {
        let read = |row: &Row| Ok((row.get("path")?, row.get("summary")?));
        let manifests = self
            .db
            .rows("SELECT path, summary FROM manifests", [], read)?;
        Ok(manifests.into_iter().collect())
    }

    /// Stores or removes a manifest's summary, and says whether that changed anything.
    pub fn set_manifest(&self, path: &str, summary: Option<&str>) -> Result<bool> {
        let Some(summary) = summary else {
            return Ok(self
                .db
                .run("DELETE FROM manifests WHERE path = ?", [path])?
                > 0);
        };
        let sql = "INSERT INTO manifests (path, summary) VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET summary = ?2 WHERE summary != ?2";
        Ok(self.db.run(sql, (path, summary))? > 0)
    }
}

fn read_file(row: &Row) -> rusqlite::Result<File> {
    let path = row.get_ref(column::path)?.as_str()?;
    let fault: Option<Box<str>> = row.get(column::fault)?;
    let community: Option<u32> = row.get(column::community)?;
    Ok(File {
        id: FileId(row.get(column::id)?),
        path: RelPath::new(path).ok_or_else(|| rusqlite::Error::InvalidPath(path.into()))?,
        language: variant(row, column::language, Language::ALL)?,
        status: variant(row, column::status, IndexStatus::ALL)?,
        role: variant(row, column::role, Role::ALL)?,
        stamp: row.get(column::stamp)?,
        hash: row.get(column::hash)?,
        bytes: row.get(column::bytes)?,
        lines: row.get(column::lines)?,
        problem: fault.or(row.get(column::problem)?),
        link: row
            .get_ref(column::link)?
            .as_str_or_null()?
            .and_then(RelPath::new),
        rank: row.get(column::rank)?,
        community: community.map(FileId),
    })
}
