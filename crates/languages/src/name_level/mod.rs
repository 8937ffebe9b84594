//! The languages without types, and what they share with documents.
//!
//! A `tags.scm` describes those whose names a scope settles. The others have a small extractor.

mod conventions;
#[cfg(feature = "dart")]
pub mod dart;
#[cfg(feature = "elixir")]
pub mod elixir;
#[cfg(feature = "graphql")]
pub mod graphql;
#[cfg(feature = "lua")]
pub mod lua;
mod modules;
#[cfg(feature = "objc")]
pub mod objc;
#[cfg(feature = "proto")]
pub mod proto;
mod semantics;
pub mod shared_names;
pub mod sql;
#[cfg(feature = "terraform")]
pub mod terraform;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &NameLevel,
    modules: &NameLevel,
    conventions: &NameLevel,
};

pub struct NameLevel;
