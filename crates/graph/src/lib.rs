//! Exact questions about the index: targets, uses, reach and deltas. It returns data and never
//! words a reply.
#![allow(deprecated)]

mod behaviour;
mod delta;
mod deprecated;
mod export;
mod neighbours;
mod reach;
mod snapshot;
mod source;
mod target;
mod test_cases;

pub use behaviour::{Behaviour, Effect, Guard};
pub use delta::{Change, ChangeKind};
pub use deprecated::is_test;
pub use export::Exported;
pub use neighbours::{Site, Users};
pub use reach::{Direction, Hop};
pub use snapshot::{FileLink, Graph};
pub use source::{Source, read_indexed};
pub use target::{Target, dotted};
