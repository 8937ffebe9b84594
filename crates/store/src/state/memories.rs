//! Memories: notes that are tied to symbols.

use std::collections::BTreeSet;

use rusqlite::Row;
use sliver_model::Result;

use crate::State;

#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    pub id: i64,
    pub text: String,
    pub created: i64,
    pub targets: Vec<MemoryTarget>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MemoryTarget {
    /// A symbol's public id.
    pub id: String,
    /// Of its code when the note was made.
    pub hash: i64,
}

impl Memory {
    fn target_ids(&self) -> BTreeSet<&str> {
        self.targets
            .iter()
            .map(|target| target.id.as_str())
            .collect()
    }
}

impl State {
    /// The oldest first.
    pub fn memories(&self) -> Result<Vec<Memory>> {
        let sql = "SELECT id, text, created FROM memories ORDER BY id";
        let mut memories = self.db.rows(sql, [], read_memory)?;
        let sql = "SELECT target, hash FROM memory_targets WHERE memory = ?";
        for memory in &mut memories {
            memory.targets = self.db.rows(sql, [memory.id], read_target)?;
        }
        Ok(memories)
    }

    /// Gives the id that it is kept under. The same words on the same targets are one memory, and
    /// adding them again confirms them for the targets' present code.
    pub fn add_memory(&self, memory: &Memory) -> Result<i64> {
        let id = match self.find_same_memory(memory)? {
            Some(id) => id,
            None => {
                let sql = "INSERT INTO memories (text, created) VALUES (?, ?)";
                self.db.run(sql, (&memory.text, memory.created))?;
                self.db.last_inserted_id()
            }
        };
        self.put_targets(id, memory)?;
        Ok(id)
    }

    /// Adds a memory of another database, under its own id if that is free.
    pub fn adopt_memory(&self, memory: &Memory) -> Result<()> {
        if self.find_same_memory(memory)?.is_some() {
            return Ok(());
        }
        let sql = "INSERT INTO memories (id, text, created)
                   VALUES ((SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM memories)), ?2, ?3)";
        self.db
            .run(sql, (memory.id, &memory.text, memory.created))?;
        self.put_targets(self.db.last_inserted_id(), memory)
    }

    fn put_targets(&self, id: i64, memory: &Memory) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO memory_targets (memory, target, hash) VALUES (?, ?, ?)";
        for MemoryTarget { id: target, hash } in &memory.targets {
            self.db.run(sql, (id, target, hash))?;
        }
        Ok(())
    }

    fn find_same_memory(&self, memory: &Memory) -> Result<Option<i64>> {
        for other in self.memories()? {
            if other.text == memory.text && other.target_ids() == memory.target_ids() {
                return Ok(Some(other.id));
            }
        }
        Ok(None)
    }

    /// Says whether there was such a memory.
    pub fn forget_memory(&self, id: i64) -> Result<bool> {
        Ok(self.db.run("DELETE FROM memories WHERE id = ?", [id])? > 0)
    }
}

fn read_memory(row: &Row) -> rusqlite::Result<Memory> {
    Ok(Memory {
        id: row.get("id")?,
        text: row.get("text")?,
        created: row.get("created")?,
        targets: Vec::new(),
    })
}

fn read_target(row: &Row) -> rusqlite::Result<MemoryTarget> {
    Ok(MemoryTarget {
        id: row.get("target")?,
        hash: row.get("hash")?,
    })
}
