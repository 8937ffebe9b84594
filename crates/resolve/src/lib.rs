//! Gives every site of a file its outcome. It names no language, and does no I/O.
//!
//! One evaluator serves every language, which contributes its [`Semantics`] and a
//! [`ModuleFinder`]. The evaluator sees other files through [`World`] alone, and logs every key
//! that it reads. [`changed_keys`] says which keys an edit touches, so the files to resolve again
//! are exactly those that read one.

mod barrel;
mod dependencies;
mod digests;
mod eval;
pub mod global_key;
mod interfaces;
mod library;
mod modules;
mod rules;
mod semantics;
mod sites;
mod unit;
mod wiring;
mod world;

pub use barrel::Barrels;
pub use dependencies::{ProvidedName, changed_keys, library_key, path_key, provided_keys};
pub use eval::{REDEFINITION, StubFiles, linked_names};
pub use library::Library;
pub use modules::{ImplicitImport, Module, ModuleFinder, Modules, Package, Probe};
pub use rules::{
    Arguments, CallSite, Decoration, NamedString, Rule, Scan, imported_libraries, is_within,
};
pub use semantics::{
    Conformance, GlobalName, LibraryMembers, MethodChoice, Semantics, Side, SpecialMember,
};
pub use sites::{
    CallFit, Conversion, Outcome, Reading, Readings, Target, conversions, outcomes, read, resolve,
    unresolved_after_fault,
};
pub use unit::{DefRef, ExprRef, Unit};
pub use wiring::{Join, WiredFile};
pub use world::World;
