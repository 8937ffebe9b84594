//! Wrappers for callers that have not yet moved to the typed methods.

use sliver_model::{FileId, Result, SymbolId};

use crate::{NewReply, PassageIndex, State, Store};

impl Store {
    #[deprecated(note = "use count(IndexCounter)")]
    pub fn counter(&self, name: &str) -> Result<i64> {
        self.db.counter(name)
    }

    #[deprecated(note = "use usage_in")]
    pub fn uses_in(&self, file: FileId) -> Result<Vec<(SymbolId, u32, u32)>> {
        let usage = self.usage_in(file)?.into_iter();
        Ok(usage.map(|it| (it.symbol, it.files, it.sites)).collect())
    }

    #[deprecated(note = "use links_from")]
    pub fn files_used_by(&self, file: FileId) -> Result<Vec<(FileId, u32)>> {
        let links = self.links_from(file)?.into_iter();
        Ok(links.map(|link| (link.to, link.edges)).collect())
    }

    #[deprecated(note = "use links")]
    pub fn file_links(&self) -> Result<Vec<(FileId, FileId, u32)>> {
        let links = self.links()?.into_iter();
        Ok(links.map(|link| (link.from, link.to, link.edges)).collect())
    }

    #[deprecated(note = "use passage_index")]
    pub fn passages(&self, file: FileId) -> Result<Option<PassageIndex>> {
        self.passage_index(file)
    }
}

impl State {
    #[deprecated(note = "use increase(Counter) or count_reason")]
    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<()> {
        self.db.add_to_counter(name, amount)
    }

    #[deprecated(note = "use count(Counter)")]
    pub fn counter(&self, name: &str) -> Result<i64> {
        self.db.counter(name)
    }

    #[deprecated(note = "use reasons")]
    pub fn counters(&self, _prefix: &str) -> Result<Vec<(String, i64)>> {
        let reasons = self.reasons()?.into_iter();
        Ok(reasons.map(|it| (it.reason, it.count)).collect())
    }

    #[deprecated(note = "use record_reply")]
    pub fn add_reply(
        &self,
        session: &str,
        data: &[u8],
        tokens: i64,
        reach: i64,
        now: i64,
    ) -> Result<u32> {
        self.record_reply(&NewReply {
            session,
            data,
            tokens,
            reach,
            now,
        })
    }

    #[deprecated(note = "use forget_session or forget_all_replies")]
    pub fn forget_replies(&self, session: Option<&str>) -> Result<()> {
        match session {
            Some(session) => self.forget_session(session),
            None => self.forget_all_replies(),
        }
    }
}
