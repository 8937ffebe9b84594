//! Writes to the index. The caller holds the lock and a transaction.

use std::{hash::BuildHasher, sync::Arc};

use rusqlite::params;
use sliver_model::{Def, FileId, Read, Resolution, Result, SymbolId};

use crate::{File, Store, database::Sql};

/// What is stored for a fully indexed file, besides its row.
pub struct Content<'a> {
    pub defs: &'a [Def],
    pub slots: &'a [u32],
    /// The encoded facts and slots, if it has a grammar.
    pub facts: Option<&'a [u8]>,
    pub passages: &'a [u8],
    pub terms: &'a [u32],
    pub offers: &'a [i64],
}

pub(crate) fn id_range(file: FileId) -> [i64; 2] {
    [
        SymbolId::of_file(file).0,
        SymbolId::new(file, SymbolId::LAST_SLOT).0,
    ]
}

pub(crate) fn term_token(term: u32) -> String {
    format!("{term:x}")
}

impl Store {
    /// Adds or replaces a file's row. An id of 0 asks for a new one.
    pub fn put_file(&mut self, mut file: File) -> Result<FileId> {
        if file.id == 0 {
            file.id = self.catalog.id_limit().max(1) as FileId;
        }
        let File {
            id,
            path,
            language,
            coverage,
            stamp,
            hash,
            bytes,
            lines,
            problem,
            rank,
            community,
        } = &file;
        self.db.run(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, NULL) ON CONFLICT DO UPDATE SET
               language = ?3, coverage = ?4, stamp = ?5, hash = ?6, bytes = ?7, lines = ?8, problem = ?9, rank = ?10, community = ?11",
            params![id, path, *language as u8, *coverage as u8, stamp, hash, bytes, lines, problem, rank, community],
        )?;
        let id = file.id;
        Arc::make_mut(&mut self.catalog).insert(file);
        Ok(id)
    }

    pub fn put_content(&self, file: FileId, content: &Content) -> Result<()> {
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
            .sql()?;
        for (def, &slot) in content.defs.iter().zip(content.slots) {
            let Def {
                name,
                qualified,
                kind,
                parent,
                lines,
                comment_line,
                signature,
                doc,
                ..
            } = def;
            let (id, parent) = (
                SymbolId::new(file, slot).0,
                parent.map(|parent| content.slots[parent as usize]),
            );
            insert
                .execute(params![
                    id,
                    name.as_str(),
                    qualified.as_str(),
                    *kind as u8,
                    parent,
                    lines.first,
                    lines.last,
                    comment_line,
                    signature,
                    doc
                ])
                .sql()?;
        }
        if let Some(facts) = content.facts {
            self.db
                .run("INSERT INTO facts VALUES (?, ?)", (file, facts))?;
            self.mark_dirty(file)?;
        }
        self.db.run(
            "INSERT INTO passages VALUES (?, ?)",
            (file, content.passages),
        )?;
        let terms: Vec<_> = content.terms.iter().map(|&term| term_token(term)).collect();
        self.db.run(
            "INSERT INTO search (rowid, terms) VALUES (?, ?)",
            (file, terms.join(" ")),
        )?;
        content.offers.iter().try_for_each(|key| {
            self.db
                .run("INSERT OR IGNORE INTO offers VALUES (?, ?)", (key, file))
                .map(drop)
        })
    }

    /// Edges into the file stay: those that no longer hold belong to files that are resolved again.
    pub fn remove_content(&self, file: FileId, offers: &[i64]) -> Result<()> {
        self.db.run(
            "DELETE FROM symbols WHERE id BETWEEN ? AND ?",
            id_range(file),
        )?;
        self.db.run("DELETE FROM facts WHERE file = ?", [file])?;
        self.db.run("DELETE FROM passages WHERE file = ?", [file])?;
        self.db.run("DELETE FROM search WHERE rowid = ?", [file])?;
        offers.iter().try_for_each(|key| {
            self.db
                .run("DELETE FROM offers WHERE key = ? AND file = ?", (key, file))
                .map(drop)
        })
    }

    pub fn remove_file(&mut self, file: FileId) -> Result<()> {
        self.remove_resolution(file)?;
        self.db.run("DELETE FROM scip WHERE file = ?", [file])?;
        self.db.run("DELETE FROM files WHERE id = ?", [file])?;
        Arc::make_mut(&mut self.catalog).remove(file);
        Ok(())
    }

    pub fn remove_resolution(&self, file: FileId) -> Result<()> {
        self.db.run("DELETE FROM edges WHERE file = ?", [file])?;
        self.db.run(
            "DELETE FROM loose WHERE source BETWEEN ? AND ?",
            id_range(file),
        )?;
        self.db.run("DELETE FROM reads WHERE file = ?", [file])?;
        self.db.run("DELETE FROM dirty WHERE file = ?", [file])?;
        self.db
            .run("UPDATE files SET resolution = NULL WHERE id = ?", [file])
            .map(drop)
    }

    pub fn put_resolution(&self, file: FileId, resolution: &Resolution) -> Result<()> {
        let digest = xxhash_rust::xxh3::Xxh3DefaultBuilder.hash_one(resolution) as i64;
        self.db.run("DELETE FROM dirty WHERE file = ?", [file])?;
        match self
            .db
            .one::<Option<i64>>("SELECT resolution FROM files WHERE id = ?", [file])?
            .flatten()
        {
            Some(stored) if stored == digest => return Ok(()),
            Some(_) => self.remove_resolution(file)?,
            None => {}
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)")
            .sql()?;
        for edge in &resolution.edges {
            insert
                .execute((
                    file,
                    edge.from.0,
                    edge.line,
                    edge.to.0,
                    edge.kind as u8,
                    edge.confidence as u8,
                ))
                .sql()?;
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO loose VALUES (?, ?, ?, ?)")
            .sql()?;
        for loose in &resolution.loose {
            insert
                .execute((
                    loose.from.0,
                    loose.line,
                    loose.kind as u8,
                    loose.name.as_str(),
                ))
                .sql()?;
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO reads VALUES (?, ?, ?)")
            .sql()?;
        for read in &resolution.reads {
            insert.execute((file, read.key, read.names)).sql()?;
        }
        self.db
            .run(
                "UPDATE files SET resolution = ? WHERE id = ?",
                (digest, file),
            )
            .map(drop)
    }

    pub fn mark_dirty(&self, file: FileId) -> Result<()> {
        self.db
            .run(
                "INSERT OR IGNORE INTO dirty SELECT file FROM facts WHERE file = ?",
                [file],
            )
            .map(drop)
    }

    pub fn mark_readers(&self, changed: Read) -> Result<()> {
        self.db
            .run(
                "INSERT OR IGNORE INTO dirty SELECT file FROM reads WHERE key = ?1 AND names & ?2 = ?2",
                (changed.key, changed.names),
            )
            .map(drop)
    }

    /// Stores or removes a manifest, and says whether that changed anything.
    pub fn set_manifest(&self, path: &str, essence: Option<&str>) -> Result<bool> {
        let changed = match essence {
            Some(essence) => self.db.run(
                "INSERT INTO manifests VALUES (?1, ?2) ON CONFLICT DO UPDATE SET essence = ?2 WHERE essence != ?2",
                (path, essence),
            ),
            None => self.db.run("DELETE FROM manifests WHERE path = ?", [path]),
        };
        Ok(changed? > 0)
    }

    pub fn put_scip(&self, file: FileId, data: &[u8]) -> Result<()> {
        self.db
            .run("INSERT OR REPLACE INTO scip VALUES (?, ?)", (file, data))?;
        self.mark_dirty(file)
    }

    pub fn has_indexes(&self) -> Result<bool> {
        Ok(self.counter("has indexes")? > 0)
    }

    pub fn create_indexes(&self) -> Result<()> {
        self.db.execute_batch(include_str!("indexes.sql")).sql()?;
        self.add_to_counter("has indexes", 1)
    }

    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<()> {
        self.db.add_to_counter(name, amount)
    }

    /// Empties the index in place, which other processes that have it open can follow.
    pub fn clear(&mut self) -> Result<()> {
        let tables =
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'search_%'";
        for table in self.db.column::<String>(tables, [])? {
            self.db
                .execute_batch(&format!("DROP TABLE \"{table}\""))
                .sql()?;
        }
        self.catalog = Arc::default();
        self.db.execute_batch(include_str!("schema.sql")).sql()
    }
}
