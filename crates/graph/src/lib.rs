//! Exact questions about the index: targets, uses, reach, deltas and renames. It returns data, never words a
//! reply, and knows no language.
//!
//! Every question is a method of [`Graph`]. The central one is [`Graph::use_list`], which accounts
//! for each whole-word occurrence of a symbol's name: as one of its [`Users`], or in the
//! [`Remainder`].

mod behaviour;
mod cache;
mod call_paths;
mod cycles;
mod declarations;
mod delta;
mod dependencies;
mod documents;
mod export;
mod fold;
mod hierarchy;
mod library;
mod linked;
mod loaded;
mod nesting;
mod project;
mod reach;
mod remainder;
mod rename;
mod routes;
mod settle;
mod site;
mod snapshot;
mod sole_definition;
mod source;
mod stubs;
mod targets;
mod test_choice;
mod unused;
mod users;
mod world;

pub use behaviour::{Behaviour, Effect, Guard};
pub use call_paths::{Hop, HopKind};
pub use cycles::{Cycle, Cycles, ImportStep};
pub use delta::{Breakage, Cause, Change, ChangeKind, Delta, Edit, Finding, Hunk, Problem};
pub use dependencies::Dependencies;
pub use export::Exported;
pub use fold::{Fold, FoldRequest};
pub use library::{LibraryDeclaration, LibraryDefinition, LibrarySymbol};
pub use loaded::Loaded;
pub use reach::{Direction, Gaps, Walk};
pub use remainder::{Caveat, LeftOut, Remainder};
pub use rename::{Obstacle, Rename};
pub use routes::{Handlers, ReachingRoutes, method_and_path};
pub use settle::{DefinitionFinder, Destination, Findings, Question, Reuse, Settled, WordAt};
pub use site::UseSite;
pub use sliver_languages::{Overview, TestCommand, TestRun, is_boilerplate, shell_word};
pub use snapshot::Graph;
pub use source::{Source, read_indexed};
pub use targets::{Refusal, Target, TypedRequest, dotted, likeliest};
pub use test_choice::{TestChoice, TestSubject};
pub use unused::{Exemption, Unused, UnusedSymbol};
pub use users::{Extent, UseList, Users};
