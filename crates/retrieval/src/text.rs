//! Finds a literal in every readable file, or the template that a pasted message came from.

use sliver_model::Result;

use crate::{Boundary, Hits, PathFilter, Pattern, Retriever, message::Message, scan::Scan};

/// Other letter cases and looser templates count only when there is nothing better: a hit needs
/// this share of the best score.
const MIN_SCORE_PERCENT: usize = 90;

pub struct TextHits {
    pub hits: Hits,
    /// Whether the text itself was not found, and the hits are templates that could produce it.
    pub are_templates: bool,
}

impl Retriever<'_> {
    /// Searches for the first line of `query` that is not blank.
    pub fn search_text(&self, query: &str, filter: &PathFilter) -> Result<TextHits> {
        let query = first_line(query);
        let mut scan = self.scan(&in_any_case(&regex::escape(query))?, filter)?;
        keep_best(&mut scan, |line| Some(usize::from(line.contains(query))));
        let mut are_templates = false;
        if scan.files.is_empty()
            && let Some(message) = Message::new(query)
        {
            scan = self.scan(&in_any_case(message.pairs.as_str())?, filter)?;
            keep_best(&mut scan, |line| message.similarity(line));
            are_templates = !scan.files.is_empty();
        }
        Ok(TextHits {
            hits: self.rank_hits(scan)?,
            are_templates,
        })
    }

    /// Like [`Self::search_text`], but only for whole words that are spelt exactly so.
    pub fn search_exact_text(&self, query: &str, filter: &PathFilter) -> Result<Hits> {
        let expression = format!("(?-i){}", regex::escape(first_line(query)));
        self.grep(&Pattern::new(&[expression], Boundary::Word)?, filter)
    }
}

fn first_line(query: &str) -> &str {
    query.trim().lines().next().unwrap_or_default().trim_end()
}

fn in_any_case(expression: &str) -> Result<Pattern> {
    Pattern::new(&[format!("(?i){expression}")], Boundary::Anywhere)
}

/// `score` says how good a line is, if it is a hit at all.
fn keep_best(scan: &mut Scan, score: impl Fn(&str) -> Option<usize>) {
    let lines = scan.files.iter().flat_map(|matches| &matches.lines);
    let best = lines.filter_map(|line| score(&line.text)).max();
    let is_good = |score: usize| score * 100 >= best.unwrap_or(0) * MIN_SCORE_PERCENT;
    for matches in &mut scan.files {
        matches
            .lines
            .retain(|line| score(&line.text).is_some_and(is_good));
    }
    scan.files.retain(|matches| !matches.lines.is_empty());
}
