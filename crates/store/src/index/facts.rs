//! The facts of each file that has a grammar.
//!
//! Encoding and decoding are steps of their own, so that workers can do them without the store.

use std::path::PathBuf;

use rusqlite::Row;
use serde::de::DeserializeOwned;
use sliver_model::{Bodies, Facts, FileId, Interface, Result};

use crate::{Store, blob, database::corrupt};

/// Facts that are ready to be stored.
pub struct EncodedFacts {
    interface: Vec<u8>,
    bodies: Vec<u8>,
}

impl EncodedFacts {
    pub fn new(facts: &Facts) -> Self {
        Self {
            interface: blob::encode(&facts.interface),
            bodies: blob::encode(&facts.bodies),
        }
    }
}

/// Facts that were read and are not yet decoded. A part that was not read, or that the file does
/// not have, decodes as empty.
#[derive(Default, PartialEq)]
pub struct StoredFacts {
    /// The database to blame if they do not decode.
    database: PathBuf,
    slots: Option<Vec<u8>>,
    interface: Option<Vec<u8>>,
    bodies: Option<Vec<u8>>,
}

impl StoredFacts {
    /// The slot of each definition's symbol.
    pub fn slots(&self) -> Result<Vec<u32>> {
        self.decode(self.slots.as_deref())
    }

    pub fn interface(&self) -> Result<Interface> {
        self.decode(self.interface.as_deref())
    }

    pub fn bodies(&self) -> Result<Bodies> {
        self.decode(self.bodies.as_deref())
    }

    /// Their size as they are stored.
    pub fn bytes(&self) -> usize {
        let parts = [&self.slots, &self.interface, &self.bodies];
        parts.into_iter().flatten().map(Vec::len).sum()
    }

    fn decode<T: DeserializeOwned + Default>(&self, part: Option<&[u8]>) -> Result<T> {
        match part {
            Some(bytes) => blob::decode(bytes).map_err(|error| corrupt(&self.database, error)),
            None => Ok(T::default()),
        }
    }
}

impl Store {
    /// What a file defines and exports. It is empty for a file without a grammar.
    pub fn interface(&self, file: FileId) -> Result<Interface> {
        self.facts_without_bodies(file)?.interface()
    }

    pub fn facts(&self, file: FileId) -> Result<StoredFacts> {
        let sql = "SELECT slots, interface, bodies FROM facts WHERE file = ?";
        self.read_facts(sql, file)
    }

    pub fn facts_without_bodies(&self, file: FileId) -> Result<StoredFacts> {
        let sql = "SELECT slots, interface, NULL AS bodies FROM facts WHERE file = ?";
        self.read_facts(sql, file)
    }

    fn read_facts(&self, sql: &str, file: FileId) -> Result<StoredFacts> {
        let read = |row: &Row| {
            Ok(StoredFacts {
                database: self.path().to_owned(),
                slots: row.get("slots")?,
                interface: row.get("interface")?,
                bodies: row.get("bodies")?,
            })
        };
        Ok(self.db.row(sql, [file.0], read)?.unwrap_or_default())
    }

    /// Stores a file's facts, and marks it to be resolved.
    pub fn put_facts(&self, file: FileId, facts: &EncodedFacts, slots: &[u32]) -> Result<()> {
        let sql = "INSERT INTO facts (file, slots, interface, bodies) VALUES (?, ?, ?, ?)";
        let slots = blob::encode(&slots);
        self.db
            .run(sql, (file.0, slots, &facts.interface, &facts.bodies))?;
        self.mark_dirty(file)
    }

    pub fn remove_facts(&self, file: FileId) -> Result<()> {
        self.db.run("DELETE FROM facts WHERE file = ?", [file.0])?;
        Ok(())
    }
}
