//! Keeps the store equal to the workspace.
//!
//! [`Indexer::refresh`] is the way in. When it returns, the store holds every write that finished
//! before it began. A refresh has two phases:
//!
//! 1. `sync` reads the files that changed, stores their facts and their text, and marks as dirty
//!    each file that depends on something that changed.
//! 2. `resolving` turns the sites of the dirty files into edges, and `wiring` joins what the rules
//!    of frameworks found in them.

mod indexer;
mod progress;
mod recent_units;
mod resolving;
mod scip;
mod seeding;
mod slots;
pub mod statistics;
mod sweep_parts;
mod sync;
mod text;
mod wiring;
mod world;

pub use indexer::{Indexer, Refresh};
pub use progress::{Phase, Progress, ProgressReport};
pub use scip::ScipReport;
pub use sync::Changes;
pub use text::OWN_BLOCK;
