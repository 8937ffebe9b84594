//! The only crate that knows SQL. It keeps three databases:
//!
//! - [`Store`] is the index, a cache that can always be rebuilt from the working tree.
//! - [`State`] holds what cannot be rebuilt: the ledger, usage counts and memories.
//! - [`ModelStore`] holds vectors and summaries, and exists only where a model was turned on.
//!
//! A failure is [`Error::Corrupt`](sliver_model::Error::Corrupt) only when the file that it names
//! is proven to be damaged, because the caller then replaces that file.

mod blob;
mod database;
mod index;
mod models;
mod state;
mod vector_functions;

pub use index::{
    Generation, Store,
    catalog::{Catalog, File},
    counters::IndexCounter,
    edges::{FileLink, Usage},
    facts::{EncodedFacts, StoredFacts},
    files::FileRecord,
    resolutions::Totals,
    scip::{ScipDocument, ScipSite, ScipTarget},
    symbols::Member,
    text::{
        TextIndex,
        mentions::{MentionCounter, Mentions},
        passages::{Passage, PassageIndex, PassageIndexBuilder, Posting},
        terms::{Term, as_name, terms_of},
    },
    wiring::{StoredWiring, UnknownRoutes},
};
pub use models::{
    ModelStore,
    summaries::WrittenSummary,
    vectors::{Coverage, Neighbour, Place},
};
pub use state::{
    State,
    counters::{Counter, ReasonCount},
    ledger::{NewReply, ReplyRow},
    memories::{Memory, MemoryTarget},
};
