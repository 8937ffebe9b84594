//! Mentions: the occurrences of a word that are no site, definition or variable.
//!
//! A file has one token for each word that it mentions: the word's hash, followed by its count.
//! One scan of the tokens that start with a hash then gives every file with its count.

use std::fmt::Write;

use rusqlite::Row;
use rustc_hash::FxHashMap;
use sliver_model::{FileId, Result, hash};

use super::push_hash;
use crate::Store;

/// How often one file mentions a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mentions {
    pub file: FileId,
    pub count: u32,
}

/// Counts the mentions of one file.
#[derive(Default)]
pub struct MentionCounter {
    by_hash: FxHashMap<u32, u32>,
}

impl MentionCounter {
    pub fn add(&mut self, word: &str) {
        *self.by_hash.entry(hash(word) as u32).or_default() += 1;
    }

    pub(super) fn tokens(&self) -> String {
        let mut tokens = String::new();
        for (&word, &count) in &self.by_hash {
            push_hash(&mut tokens, word);
            // Most words are mentioned once, which goes without saying.
            if count > 1 {
                write!(tokens, "{count}").expect("a string takes any text");
            }
            tokens.push(' ');
        }
        tokens
    }
}

impl Store {
    /// The files that mention `name` as a whole word in the same letter case, sorted by id. Marks
    /// around the word do not count, so Ruby's `empty?` is looked for as `empty`.
    pub fn mentions(&self, name: &str) -> Result<Vec<Mentions>> {
        let word = name.trim_matches(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        let mut prefix = String::new();
        push_hash(&mut prefix, hash(word) as u32);
        // The colon is the character after the digits.
        let sql =
            "SELECT doc AS file, max(1, CAST(substr(term, length(?1) + 1) AS INTEGER)) AS count
                   FROM mention_tokens WHERE term >= ?1 AND term <= ?1 || ':'";
        let mut mentions = self.db.rows(sql, [prefix], read_mentions)?;
        mentions.sort_unstable_by_key(|mentions| mentions.file);
        Ok(mentions)
    }
}

fn read_mentions(row: &Row) -> rusqlite::Result<Mentions> {
    Ok(Mentions {
        file: FileId(row.get("file")?),
        count: row.get("count")?,
    })
}
