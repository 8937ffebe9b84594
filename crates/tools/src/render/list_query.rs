//! The `query` of a list: words that its entries must hold, and `is:name`, which opens another part.

use sliver_model::{Error, Result, shorten};

const OPENER: &str = "is:";
const NAME_CHARS: usize = 30;

pub struct ListQuery {
    words: Vec<String>,
    /// The position of the part that it opens, among those that the list has.
    pub part: Option<usize>,
}

impl ListQuery {
    pub fn parse(query: Option<&str>, parts: &[&str]) -> Result<Self> {
        let mut words = Vec::new();
        let mut part = None;
        for word in query.unwrap_or_default().to_lowercase().split_whitespace() {
            let Some(name) = word.strip_prefix(OPENER) else {
                words.push(word.to_owned());
                continue;
            };
            part = parts.iter().position(|&known| known == name);
            if part.is_none() {
                let (name, parts) = (shorten(name, NAME_CHARS), parts.join("|"));
                return Err(Error::Usage(format!(
                    "query takes {OPENER}{parts}, not {OPENER}{name}"
                )));
            }
        }
        Ok(Self { words, part })
    }

    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }
}
