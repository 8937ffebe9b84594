//! Keeps the store equal to the workspace.
//!
//! [`Indexer::refresh`] is the way in. When it returns, the store holds every write that finished
//! before it began. A refresh has two phases:
//!
//! 1. `sync` reads the files that changed, stores their facts and their text, and marks as dirty
//!    each file that depends on something that changed.
//! 2. `resolving` turns the sites of the dirty files into edges.

mod indexer;
mod progress;
mod resolving;
mod scip;
mod slots;
pub mod statistics;
mod sync;
mod text;
mod world;

pub use indexer::{Indexer, Refresh};
pub use progress::{Phase, Progress, ProgressReport};
pub use scip::ScipReport;
pub use sync::Changes;
pub use text::OWN_BLOCK;

pub mod passages {
    pub use sliver_store::{Passage, Posting, Term, as_name, terms_of};

    pub use crate::OWN_BLOCK;

    pub struct Passages<'a>(&'a sliver_store::PassageIndex);

    impl<'a> Passages<'a> {
        #[deprecated(note = "use Store::passage_index")]
        pub fn read(index: &'a sliver_store::PassageIndex) -> Option<Self> {
            Some(Self(index))
        }

        pub fn iter(&self) -> impl ExactSizeIterator<Item = sliver_store::Passage> {
            self.0.passages().iter().copied()
        }

        pub fn postings(&self, term: Term) -> impl Iterator<Item = sliver_store::Posting> {
            self.0.postings(term)
        }
    }
}
