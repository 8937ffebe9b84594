//! The only crate that knows SQL. It keeps two databases:
//!
//! - [`Store`] is the index, a cache that can always be rebuilt from the working tree.
//! - [`State`] holds what cannot be rebuilt: the ledger, usage counts and memories.
//!
//! A failure is [`Error::Corrupt`](sliver_model::Error::Corrupt) only when the file that it names
//! is proven to be damaged, because the caller then replaces that file.

mod blob;
mod database;
mod index;
mod state;

pub use index::{
    Store,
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
pub use state::{
    State,
    counters::{Counter, ReasonCount},
    ledger::{NewReply, ReplyRow},
    memories::{Memory, MemoryTarget},
};
