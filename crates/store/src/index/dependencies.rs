//! What makes resolution incremental: the keys that each file provides and depends on, and the
//! files that are dirty, which means that they must be resolved again.

use sliver_model::{Dependency, FileId, Result};

use crate::Store;

impl Store {
    pub fn providers(&self, key: i64) -> Result<Vec<FileId>> {
        let sql = "SELECT file FROM providers WHERE key = ?";
        self.db.rows(sql, [key], |row| row.get(0).map(FileId))
    }

    pub fn is_provided(&self, key: i64) -> Result<bool> {
        let sql = "SELECT file FROM providers WHERE key = ? LIMIT 1";
        Ok(self.db.value::<u32>(sql, [key])?.is_some())
    }

    pub fn put_provided_keys(&self, file: FileId, keys: &[i64]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO providers (key, file) VALUES (?, ?)";
        for key in keys {
            self.db.run(sql, (key, file.0))?;
        }
        Ok(())
    }

    pub fn remove_provided_keys(&self, file: FileId, keys: &[i64]) -> Result<()> {
        let sql = "DELETE FROM providers WHERE key = ? AND file = ?";
        for key in keys {
            self.db.run(sql, (key, file.0))?;
        }
        Ok(())
    }

    pub(super) fn put_dependencies(&self, file: FileId, dependencies: &[Dependency]) -> Result<()> {
        let sql = "INSERT INTO dependencies (file, key, names) VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET names = names | ?3";
        let mut insert = self.db.prepare(sql)?;
        for dependency in dependencies {
            insert.run((file.0, short_key(*dependency), dependency.names))?;
        }
        Ok(())
    }

    pub fn dirty_files(&self) -> Result<Vec<FileId>> {
        let sql = "SELECT file FROM dirty";
        self.db.rows(sql, [], |row| row.get(0).map(FileId))
    }

    /// A file without facts has nothing to resolve, and is not marked.
    pub fn mark_dirty(&self, file: FileId) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO dirty SELECT file FROM facts WHERE file = ?";
        self.db.run(sql, [file.0])?;
        Ok(())
    }

    /// The files that may have looked at what has changed.
    pub fn dependents(&self, changed: Dependency) -> Result<Vec<FileId>> {
        let sql = "SELECT file FROM dependencies WHERE key = ?1 AND names & ?2 = ?2";
        let values = (short_key(changed), changed.names);
        self.db.rows(sql, values, |row| row.get(0).map(FileId))
    }

    /// Marks the files that may have looked at what has changed.
    pub fn mark_dependents(&self, changed: Dependency) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO dirty
                   SELECT file FROM dependencies WHERE key = ?1 AND names & ?2 = ?2";
        self.db.run(sql, (short_key(changed), changed.names))?;
        Ok(())
    }

    pub(super) fn clear_dirty(&self, file: FileId) -> Result<()> {
        self.db.run("DELETE FROM dirty WHERE file = ?", [file.0])?;
        Ok(())
    }
}

/// Half of the hash is stored. Two keys that then collide only cost a needless resolution.
fn short_key(dependency: Dependency) -> i32 {
    dependency.key as i32
}
