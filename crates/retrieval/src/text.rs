//! Finds a literal in every readable file, or the template that a pasted message came from.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use sliver_graph::read_indexed;
use sliver_model::{Error, FileId, IndexStatus, RelPath, Result, shorten};
use sliver_store::File;

use crate::{Retriever, message::Message};

/// How much is shown of a long line, and how many bytes of that come before the match.
const SHOWN_CHARS: usize = 140;
const LEAD_BYTES: usize = 40;
/// Other letter cases and looser templates count only when there is nothing better: a hit needs
/// this share of the best score.
const MIN_SCORE_PERCENT: usize = 90;

#[derive(Default)]
pub struct TextHits {
    /// Product code first, then by path and line.
    pub hits: Vec<TextHit>,
    /// Whether the text itself was not found, and the hits are templates that could produce it.
    pub are_templates: bool,
    /// The files that were not searched, because they changed after they were indexed.
    pub skipped: Vec<RelPath>,
}

pub struct TextHit {
    pub file: FileId,
    pub line: u32,
    /// The line, or the part of a long one around the match.
    pub text: String,
    score: usize,
}

/// What a line has to match.
#[derive(Clone, Copy)]
enum Wanted<'w> {
    Literal(&'w str),
    Template(&'w Message),
}

impl Retriever<'_> {
    /// Searches the files under `folder` for the first line of `query` that is not blank.
    pub fn search_text(&self, query: &str, folder: &str) -> Result<TextHits> {
        let query = query.trim().lines().next().unwrap_or_default().trim_end();
        let literal = RegexBuilder::new(&regex::escape(query))
            .case_insensitive(true)
            .build()
            .map_err(|_| Error::Usage("query is too long to search for".to_owned()))?;
        let files = self.files_to_search(folder);
        let mut found = self.scan(&files, &literal, Wanted::Literal(query))?;
        if found.hits.is_empty()
            && let Some(message) = Message::new(query)
        {
            let templates = self.scan(&files, &message.pairs, Wanted::Template(&message))?;
            found.are_templates = !templates.hits.is_empty();
            found.hits = templates.hits;
            found.skipped.extend(templates.skipped);
        }
        let best = found.hits.iter().map(|hit| hit.score).max().unwrap_or(0);
        found
            .hits
            .retain(|hit| hit.score * 100 >= best * MIN_SCORE_PERCENT);
        found.skipped.sort();
        found.skipped.dedup();
        Ok(found)
    }

    fn files_to_search(&self, folder: &str) -> Vec<&File> {
        let under_folder = self.graph.catalog().under(folder);
        let mut files: Vec<_> = under_folder
            .filter(|file| file.status.is_readable())
            .collect();
        files.sort_by_key(|file| {
            let is_bulk = file.status == IndexStatus::Bulk;
            let is_prose = file.language.is_prose();
            (is_bulk, file.role, is_prose)
        });
        files
    }

    fn scan(&self, files: &[&File], pattern: &Regex, wanted: Wanted) -> Result<TextHits> {
        let workspace = self.graph.workspace;
        let scan_file = |pattern: &mut Regex, file: &&File| {
            let text = read_indexed(workspace, file)?;
            Ok(hits_in(file.id, &text, pattern, wanted))
        };
        // Threads that share one `Regex` contend for its scratch space, so each has a copy.
        let outcomes: Vec<Result<_>> = sliver_workspace::in_parallel(|| {
            files
                .par_iter()
                .map_with(pattern.clone(), scan_file)
                .collect()
        });
        let mut found = TextHits::default();
        for outcome in outcomes {
            match outcome {
                Ok(hits) => found.hits.extend(hits),
                // A log that grows all the time would fail every retry too.
                Err(Error::Stale(path)) => found.skipped.push(path),
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    }
}

fn hits_in(file: FileId, text: &str, pattern: &Regex, wanted: Wanted) -> Vec<TextHit> {
    let mut hits = Vec::new();
    if !pattern.is_match(text) {
        return hits;
    }
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(found) = pattern.find(line)
            && let Some(score) = wanted.score(line)
        {
            hits.push(TextHit {
                file,
                line: number,
                text: excerpt(line, found.start()),
                score,
            });
        }
    }
    hits
}

impl Wanted<'_> {
    /// How good a line is that the pattern matches, if it is a hit at all.
    fn score(self, line: &str) -> Option<usize> {
        match self {
            Self::Literal(text) => {
                let has_same_case = line.contains(text);
                Some(usize::from(has_same_case))
            }
            Self::Template(message) => message.similarity(line),
        }
    }
}

fn excerpt(line: &str, match_start: usize) -> String {
    let mut start = 0;
    if line.trim().len() > SHOWN_CHARS {
        start = line.floor_char_boundary(match_start.saturating_sub(LEAD_BYTES));
    }
    shorten(line[start..].trim(), SHOWN_CHARS)
}
