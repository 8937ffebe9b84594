//! Says why a search found nothing, so that the next one can be the right one.

use sliver_graph::Graph;
use sliver_model::{IndexStatus, Result};
use sliver_retrieval::{Hit, PathFilter, Pattern, Retriever};

use crate::{
    render::{
        Render, Renderer,
        hits::{by_file, tally},
    },
    wording::{counted, some_of},
};

/// Enough for a few files.
const ELSEWHERE_TOKENS: usize = 60;
const UNSEARCHED_FILES_NAMED: usize = 2;

pub enum Absence {
    /// `path` or `tests` left these out.
    Elsewhere { place: &'static str, hits: Vec<Hit> },
    /// Holds the files of text that could not be searched, each with its reason.
    Nowhere { unsearched: Vec<String> },
}

impl Absence {
    /// `unwanted` holds the hits that `tests` left out.
    pub fn explain(
        graph: &Graph,
        pattern: &Pattern,
        filter: &PathFilter,
        unwanted: Vec<Hit>,
    ) -> Result<Self> {
        if let Some(first) = unwanted.first() {
            let place = if first.is_in_test() {
                "in the tests that were skipped"
            } else {
                "outside tests"
            };
            return Ok(Self::Elsewhere {
                place,
                hits: unwanted,
            });
        }
        if filter.is_selective() {
            let everywhere = Retriever::new(graph).grep(pattern, &PathFilter::default())?;
            if !everywhere.found.is_empty() {
                return Ok(Self::Elsewhere {
                    place: "outside path",
                    hits: everywhere.found,
                });
            }
        }
        let mut unsearched = Vec::new();
        for file in graph.catalog().under("") {
            if could_hold_code(file.status) && filter.takes(&file.path) {
                unsearched.push(format!("{} ({})", file.path, file.status));
            }
        }
        Ok(Self::Nowhere { unsearched })
    }
}

fn could_hold_code(status: IndexStatus) -> bool {
    use IndexStatus::{Minified, Oversized, Unreadable};
    matches!(status, Minified | Oversized | Unreadable)
}

impl Render for Absence {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        match self {
            Self::Elsewhere { place, hits } => {
                let files = by_file(hits);
                let count = counted(files.len(), "file");
                out.writer
                    .note(&format!("No match, except {place} ({count})"));
                let tally = tally::of_files(&files, ELSEWHERE_TOKENS.min(out.writer.room()));
                if tally.files > 0 {
                    out.writer.push(&tally.text);
                }
            }
            Self::Nowhere { unsearched } => {
                out.writer
                    .note("No match. Ignored files and secrets are not searched.");
                if !unsearched.is_empty() {
                    let files = some_of(unsearched, UNSEARCHED_FILES_NAMED);
                    out.writer.note(&format!("Nor are: {files}"));
                }
            }
        }
        Ok(())
    }
}
