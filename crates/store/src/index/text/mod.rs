//! The full-text index: which files hold a term, where in them it is, and what they mention.

pub mod mentions;
pub mod passages;
pub mod terms;

use sliver_model::{FileId, Result};

use crate::{MentionCounter, PassageIndex, PassageIndexBuilder, Store, Term, database::corrupt};

/// A file's part of the full-text index, ready to be stored.
pub struct TextIndex {
    mention_tokens: String,
    /// Only a file that is ranked has these.
    ranked: Option<RankedText>,
}

struct RankedText {
    passages: Vec<u8>,
    term_tokens: String,
}

impl TextIndex {
    /// `extra_terms` find the file without being in any of its passages.
    pub fn new(
        mentions: &MentionCounter,
        passages: PassageIndexBuilder,
        extra_terms: &[Term],
    ) -> Self {
        let built = passages.build();
        let mut term_tokens = String::new();
        for &term in built.terms.iter().chain(extra_terms) {
            push_hash(&mut term_tokens, term);
            term_tokens.push(' ');
        }
        Self {
            mention_tokens: mentions.tokens(),
            ranked: Some(RankedText {
                passages: built.bytes,
                term_tokens,
            }),
        }
    }

    /// For a file that is never ranked.
    pub fn of_mentions(mentions: &MentionCounter) -> Self {
        Self {
            mention_tokens: mentions.tokens(),
            ranked: None,
        }
    }

    /// How much memory it holds.
    pub fn bytes(&self) -> usize {
        let ranked = self.ranked.as_ref();
        let ranked_bytes = ranked.map_or(0, |text| text.passages.len() + text.term_tokens.len());
        self.mention_tokens.len() + ranked_bytes
    }
}

impl Store {
    pub fn files_with_term(&self, term: Term) -> Result<Vec<FileId>> {
        let sql = "SELECT rowid FROM terms WHERE terms MATCH ?";
        let mut token = String::new();
        push_hash(&mut token, term);
        self.db.rows(sql, [token], |row| row.get(0).map(FileId))
    }

    /// Gives `None` for a file that is not ranked.
    pub fn passage_index(&self, file: FileId) -> Result<Option<PassageIndex>> {
        let sql = "SELECT data FROM passages WHERE file = ?";
        let Some(bytes) = self.db.value(sql, [file.0])? else {
            return Ok(None);
        };
        match PassageIndex::decode(bytes) {
            Some(index) => Ok(Some(index)),
            None => Err(corrupt(self.path(), "a file's passages do not decode")),
        }
    }

    pub fn put_text(&self, file: FileId, text: &TextIndex) -> Result<()> {
        let sql = "INSERT INTO mentions (rowid, tokens) VALUES (?, ?)";
        self.db.run(sql, (file.0, &text.mention_tokens))?;
        if let Some(ranked) = &text.ranked {
            let sql = "INSERT INTO terms (rowid, tokens) VALUES (?, ?)";
            self.db.run(sql, (file.0, &ranked.term_tokens))?;
            let sql = "INSERT INTO passages (file, data) VALUES (?, ?)";
            self.db.run(sql, (file.0, &ranked.passages))?;
        }
        Ok(())
    }

    pub fn remove_text(&self, file: FileId) -> Result<()> {
        for table in ["mentions", "terms", "passages"] {
            let sql = format!("DELETE FROM {table} WHERE rowid = ?");
            self.db.run(&sql, [file.0])?;
        }
        Ok(())
    }
}

/// The digits of a token. The tokenizer folds case, so there are no capitals among them.
const DIGITS: &[u8; 32] = b"0123456789abcdefghijklmnopqrstuv";
const DIGIT_BITS: u32 = DIGITS.len().ilog2();
const HASH_DIGITS: u32 = u32::BITS.div_ceil(DIGIT_BITS);

/// Spells a hash in a fixed number of digits.
fn push_hash(token: &mut String, hash: u32) {
    for place in 0..HASH_DIGITS {
        let digit = (hash >> (place * DIGIT_BITS)) as usize % DIGITS.len();
        token.push(char::from(DIGITS[digit]));
    }
}
