//! Writes to the index. The caller holds the lock and a transaction.

use std::{hash::BuildHasher, sync::Arc};

use rusqlite::params;
use sliver_model::{Def, Dependency, Dispatch, FileId, Resolution, Result, SymbolId, Unresolved};

use crate::{File, Store, database::Sql};

/// What is stored for a fully indexed file, besides its row.
pub struct Content<'a> {
    pub defs: &'a [Def],
    pub slots: &'a [u32],
    /// The encoded facts and slots, if it has a grammar.
    pub facts: Option<&'a crate::StoredFacts>,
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
        if file.id == FileId(0) {
            file.id = FileId(self.catalog.id_limit().max(1) as u32);
        }
        let File {
            id,
            path,
            language,
            status,
            stamp,
            hash,
            bytes,
            lines,
            problem,
            rank,
            community,
            role,
        } = &file;
        self.db.run(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, NULL) ON CONFLICT DO UPDATE SET
               language = ?3, status = ?4, stamp = ?5, hash = ?6, bytes = ?7, lines = ?8, problem = ?9, rank = ?10, community = ?11, role = ?12",
            params![id.0, path.as_str(), *language as u8, *status as u8, stamp, hash, bytes, lines, problem, rank, community.map(|id| id.0), *role as u8],
        )?;
        let id = file.id;
        Arc::make_mut(&mut self.catalog).insert(file);
        Ok(id)
    }

    pub fn put_content(&self, file: FileId, content: &Content) -> Result<()> {
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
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
                parent.map(|parent| content.slots[parent.index()]),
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
                    doc,
                    u8::from(def.is_test)
                        | u8::from(def.is_declaration) << 1
                        | u8::from(
                            std::iter::successors(Some(def), |def| def
                                .parent
                                .map(|parent| &content.defs[parent.index()]))
                            .take(64)
                            .any(|def| def.is_test)
                        ) << 2
                ])
                .sql()?;
        }
        if let Some(facts) = content.facts {
            self.db.run(
                "INSERT INTO facts VALUES (?, ?, ?, ?)",
                (file.0, &facts.slots, &facts.interface, &facts.bodies),
            )?;
            self.mark_dirty(file)?;
        }
        self.db.run(
            "INSERT INTO passages VALUES (?, ?)",
            (file.0, content.passages),
        )?;
        let terms: Vec<_> = content.terms.iter().map(|&term| term_token(term)).collect();
        self.db.run(
            "INSERT INTO search (rowid, terms) VALUES (?, ?)",
            (file.0, terms.join(" ")),
        )?;
        content.offers.iter().try_for_each(|key| {
            self.db
                .run("INSERT OR IGNORE INTO offers VALUES (?, ?)", (key, file.0))
                .map(drop)
        })
    }

    /// Edges into the file stay: those that no longer hold belong to files that are resolved again.
    pub fn remove_content(&self, file: FileId, offers: &[i64]) -> Result<()> {
        self.db.run(
            "DELETE FROM symbols WHERE id BETWEEN ? AND ?",
            id_range(file),
        )?;
        self.db.run("DELETE FROM facts WHERE file = ?", [file.0])?;
        self.db
            .run("DELETE FROM passages WHERE file = ?", [file.0])?;
        self.db
            .run("DELETE FROM search WHERE rowid = ?", [file.0])?;
        offers.iter().try_for_each(|key| {
            self.db
                .run(
                    "DELETE FROM offers WHERE key = ? AND file = ?",
                    (key, file.0),
                )
                .map(drop)
        })
    }

    pub fn remove_file(&mut self, file: FileId) -> Result<()> {
        self.remove_resolution(file)?;
        self.db.run("DELETE FROM scip WHERE file = ?", [file.0])?;
        self.db.run("DELETE FROM files WHERE id = ?", [file.0])?;
        Arc::make_mut(&mut self.catalog).remove(file);
        Ok(())
    }

    pub fn remove_resolution(&self, file: FileId) -> Result<()> {
        self.db.run("DELETE FROM edges WHERE file = ?", [file.0])?;
        self.db.run(
            "DELETE FROM unresolved WHERE source BETWEEN ? AND ?",
            id_range(file),
        )?;
        self.db.run("DELETE FROM reads WHERE file = ?", [file.0])?;
        self.db.run("DELETE FROM dirty WHERE file = ?", [file.0])?;
        self.db
            .run("UPDATE files SET resolution = NULL WHERE id = ?", [file.0])
            .map(drop)
    }

    pub fn put_resolution(&self, file: FileId, resolution: &Resolution) -> Result<()> {
        let digest = xxhash_rust::xxh3::Xxh3DefaultBuilder.hash_one(resolution) as i64;
        self.db.run("DELETE FROM dirty WHERE file = ?", [file.0])?;
        match self
            .db
            .one::<Option<i64>>("SELECT resolution FROM files WHERE id = ?", [file.0])?
            .flatten()
        {
            Some(stored) if stored == digest => return Ok(()),
            Some(_) => self.remove_resolution(file)?,
            None => {}
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?)")
            .sql()?;
        for edge in &resolution.edges {
            insert
                .execute((
                    file.0,
                    edge.from.0,
                    edge.line,
                    edge.to.0,
                    edge.kind as u8,
                    edge.confidence as u8,
                    match edge.dispatch {
                        Dispatch::Any => 0,
                        Dispatch::Direct => -1,
                        Dispatch::Receiver(class) => class.0,
                    },
                ))
                .sql()?;
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT OR IGNORE INTO unresolved VALUES (?, ?, ?, ?)")
            .sql()?;
        for site in &resolution.unresolved {
            let outcome = match &site.outcome {
                Unresolved::Unknown(reason) => Ok(reason),
                Unresolved::External { module } => Err(module),
            };
            let details =
                postcard::to_stdvec(&(site.kind, site.form, site.argument_count, outcome))
                    .expect("plain data always encodes");
            insert
                .execute((site.from.0, site.line, site.name.as_str(), details))
                .sql()?;
        }
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO reads VALUES (?, ?, ?)")
            .sql()?;
        for read in &resolution.dependencies {
            insert.execute((file.0, read.key, read.names)).sql()?;
        }
        self.db
            .run(
                "UPDATE files SET resolution = ? WHERE id = ?",
                (digest, file.0),
            )
            .map(drop)
    }

    pub fn mark_dirty(&self, file: FileId) -> Result<()> {
        self.db
            .run(
                "INSERT OR IGNORE INTO dirty SELECT file FROM facts WHERE file = ?",
                [file.0],
            )
            .map(drop)
    }

    pub fn mark_readers(&self, changed: Dependency) -> Result<()> {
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
            .run("INSERT OR REPLACE INTO scip VALUES (?, ?)", (file.0, data))?;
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
