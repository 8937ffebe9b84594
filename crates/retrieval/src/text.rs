//! Finds a literal in every readable file, or the template that a pasted message came from.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use sliver_model::{FileId, IndexStatus, Result, paths, shorten};

use crate::Retriever;
use sliver_graph::read_indexed;

const SHOWN_CHARS: usize = 140;
const MAX_HITS_PER_FILE: usize = 2000;

pub struct TextHit {
    pub file: FileId,
    pub line: u32,
    /// The line, or the part of a long one around the match.
    pub text: String,
    score: usize,
}

/// A message, as the runs of words that a template may share with it.
pub(crate) struct Message {
    words: Vec<String>,
    /// Matches any two neighbouring words.
    pub pairs: Regex,
}

impl Message {
    pub fn new(text: &str) -> Option<Self> {
        let words: Vec<_> = split_words(text).take(60).collect();
        let pairs: Vec<_> = words
            .windows(2)
            .filter(|pair| pair[0].len() + pair[1].len() > 6)
            .map(|pair| format!("{} {}", pair[0], pair[1]))
            .collect();
        let pairs = (words.len() > 2 && !pairs.is_empty()).then(|| {
            RegexBuilder::new(&pairs.join("|"))
                .case_insensitive(true)
                .build()
                .ok()
        })??;
        Some(Self { words, pairs })
    }

    /// How many letters of the message a line has in runs of two words or more, if that is enough to be its source.
    pub fn likeness(&self, line: &str) -> Option<usize> {
        let own: Vec<_> = split_words(line).take(200).collect();
        let has_pair = |at: usize| {
            self.words
                .get(at..at + 2)
                .is_some_and(|pair| own.windows(2).any(|own| own == pair))
        };
        let shared: Vec<_> = (0..self.words.len())
            .filter(|&at| has_pair(at) || at > 0 && has_pair(at - 1))
            .map(|at| self.words[at].len())
            .collect();
        let (letters, total) = (
            shared.iter().sum::<usize>(),
            self.words.iter().map(String::len).sum::<usize>(),
        );
        (letters >= 10 && (letters * 5 >= total * 2 || shared.len() >= 6)).then_some(letters)
    }
}

fn split_words(text: &str) -> impl Iterator<Item = String> {
    sliver_model::words::identifiers(text).map(str::to_lowercase)
}

impl Retriever<'_> {
    /// The hits under `folder`, source first, and whether they are templates and not the text itself.
    pub fn find_text(&self, query: &str, folder: &str) -> Result<(Vec<TextHit>, bool)> {
        let query = query
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
            .unwrap_or_default();
        let Ok(literal) = RegexBuilder::new(&regex::escape(query))
            .case_insensitive(true)
            .build()
        else {
            return Ok((Vec::new(), false));
        };
        let mut hits = self.scan(&literal, folder, &|line| {
            Some(usize::from(line.contains(query)))
        })?;
        let message = Message::new(query).filter(|_| hits.is_empty());
        if let Some(message) = &message {
            hits = self.scan(&message.pairs, folder, &|line| message.likeness(line))?;
        }
        // Other letter cases, and looser likenesses, count only when there is nothing better.
        let best = hits.iter().map(|hit| hit.score).max().unwrap_or(0);
        hits.retain(|hit| hit.score * 10 >= best * 9);
        Ok((hits, message.is_some()))
    }

    fn scan(
        &self,
        pattern: &Regex,
        folder: &str,
        score: &(dyn Fn(&str) -> Option<usize> + Sync),
    ) -> Result<Vec<TextHit>> {
        let mut files: Vec<_> = self
            .catalog()
            .under(folder)
            .filter(|file| file.status.is_readable())
            .collect();
        files.sort_by_cached_key(|file| {
            (
                file.status == IndexStatus::Bulk,
                paths::role(&file.path),
                file.language.family() == sliver_model::Family::Prose,
            )
        });
        let workspace = self.workspace;
        let in_file = |pattern: &mut Regex, file: &&sliver_store::File| {
            let text = read_indexed(workspace, file)?;
            let lines = pattern
                .is_match(&text)
                .then(|| text.lines().zip(1..))
                .into_iter()
                .flatten();
            let hits = lines.filter_map(|(text, line)| {
                let at = pattern.find(text)?.start();
                let from = if text.trim().len() > SHOWN_CHARS {
                    text.floor_char_boundary(at.saturating_sub(40))
                } else {
                    0
                };
                Some(TextHit {
                    file: file.id,
                    line,
                    score: score(text)?,
                    text: shorten(text[from..].trim(), SHOWN_CHARS),
                })
            });
            Ok(hits.take(MAX_HITS_PER_FILE).collect::<Vec<_>>())
        };
        let hits: Result<Vec<_>> = sliver_workspace::in_parallel(|| {
            files
                .par_iter()
                .map_with(pattern.clone(), in_file)
                .collect()
        });
        Ok(hits?.into_iter().flatten().collect())
    }
}
