//! Inexact questions: symbols by part of a name, text, and the code that a task is about.
//!
//! | Question | Method of [`Retriever`] | Module |
//! |---|---|---|
//! | Which symbols are called something like this? | `find_symbols`, `nearest` | `names` |
//! | Which lines match this pattern? | `grep` | `hits` |
//! | Where is this text, or the template of this message? | `search_text` | `text` |
//! | Which code does this task need? | `rank_passages`, `matching_files` | `ranking` |
//! | Which code does a model take this to mean? | `leads_by_meaning`, `described_symbols` | `leads` |

mod embedded;
mod hits;
mod leads;
mod message;
mod names;
mod path_filter;
mod pattern;
mod ranking;
mod scan;
mod text;

use embedded::embedded_version;
pub use hits::{Hit, Hits, Rank};
pub use leads::{DescribedSymbol, Lead};
pub use names::{SymbolFilter, SymbolHits};
pub use path_filter::PathFilter;
pub use pattern::{Boundary, MatchedLine, Pattern};
pub use ranking::{Column, Measurements, Ranked, RankedFile, TaskTarget};
use sliver_graph::Graph;
use sliver_store::Store;
pub use text::TextHits;

/// Searches one state of the index.
pub struct Retriever<'a> {
    graph: &'a Graph<'a>,
    store: &'a Store,
}

impl<'a> Retriever<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self {
            graph,
            store: graph.search_index(),
        }
    }
}
