//! The lines that a model wrote about symbols.

use rusqlite::Row;
use sliver_model::Result;

use crate::ModelStore;

#[derive(Clone)]
pub struct WrittenSummary {
    /// With `qualified`, where its symbol was last seen.
    pub path: String,
    pub qualified: String,
    /// Of the symbol's text.
    pub hash: i64,
    pub model: String,
    pub text: String,
}

impl ModelStore {
    pub fn summary_of(&self, hash: i64) -> Result<Option<String>> {
        self.db
            .value("SELECT text FROM summaries WHERE hash = ?", [hash])
    }

    pub fn summaries(&self) -> Result<Vec<WrittenSummary>> {
        let sql = "SELECT path, qualified, hash, model, text FROM summaries ORDER BY id";
        self.db.rows(sql, [], read_summary)
    }

    /// The caller has begun a transaction.
    pub fn add_summary(&self, summary: &WrittenSummary) -> Result<()> {
        let WrittenSummary {
            path,
            qualified,
            hash,
            model,
            text,
        } = summary;
        let sql = "INSERT INTO summaries (path, qualified, hash, model, text)
                   VALUES (?, ?, ?, ?, ?)";
        self.db.run(sql, (path, qualified, hash, model, text))?;
        let sql = "INSERT INTO summary_words (rowid, text) VALUES (?, ?)";
        self.db.run(sql, (self.db.last_inserted_id(), text))?;
        Ok(())
    }

    /// The caller has begun a transaction.
    pub fn clear_summaries(&self) -> Result<()> {
        self.db
            .run_script("DELETE FROM summaries; DELETE FROM summary_words;")
    }

    /// The summaries that have any of `words`, in any inflection, best first.
    pub fn search_summaries(&self, words: &[&str], limit: u32) -> Result<Vec<WrittenSummary>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        // In quotes, a word is never an operator of FTS5.
        let quoted = |word: &&str| format!("\"{}\"", word.replace('"', "\"\""));
        let phrases: Vec<_> = words.iter().map(quoted).collect();
        let sql = "SELECT path, qualified, hash, model, summaries.text
                   FROM summary_words JOIN summaries ON id = summary_words.rowid
                   WHERE summary_words MATCH ? ORDER BY rank LIMIT ?";
        self.db
            .rows(sql, (phrases.join(" OR "), limit), read_summary)
    }
}

fn read_summary(row: &Row) -> rusqlite::Result<WrittenSummary> {
    Ok(WrittenSummary {
        path: row.get(0)?,
        qualified: row.get(1)?,
        hash: row.get(2)?,
        model: row.get(3)?,
        text: row.get(4)?,
    })
}
