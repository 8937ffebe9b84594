//! The numbers that the index keeps about itself.

use sliver_model::Result;

use crate::Store;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IndexCounter {
    /// Files that were added, changed or removed. It serves as the index's revision.
    Changes,
    /// What `Changes` was when the statistics were last computed.
    ChangesWhenRanked,
    /// Syncs that began to write since the last one that finished.
    UnfinishedSyncs,
    /// Files whose routers or provided keys have changed since all wiring was last joined.
    ChangedOffers,
    IndexesCreated,
    /// How many damaged indexes the process that built this one had thrown away.
    Rebuilds,
}

impl IndexCounter {
    fn name(self) -> &'static str {
        match self {
            Self::Changes => "changes",
            Self::ChangesWhenRanked => "changes when ranked",
            Self::UnfinishedSyncs => "unfinished syncs",
            Self::ChangedOffers => "changed offers",
            Self::IndexesCreated => "indexes created",
            Self::Rebuilds => "rebuilds",
        }
    }
}

impl Store {
    pub fn count(&self, counter: IndexCounter) -> Result<i64> {
        self.db.counter(counter.name())
    }

    pub fn increase(&self, counter: IndexCounter, amount: i64) -> Result<()> {
        self.db.add_to_counter(counter.name(), amount)
    }

    pub fn set_count(&self, counter: IndexCounter, value: i64) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO counters (name, value) VALUES (?, ?)";
        self.db.run(sql, (counter.name(), value))?;
        Ok(())
    }
}
