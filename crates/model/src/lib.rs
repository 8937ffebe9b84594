//! The vocabulary that every other crate shares: paths, ids, [`Facts`], edges and errors. No I/O.

mod cancellation;
mod edge;
mod error;
mod facts;
mod ids;
mod index_status;
mod labelled;
mod language;
mod outcome;
pub mod paths;
mod rel_path;
mod role;
pub mod route_path;
mod span;
mod symbol;
pub mod wiring;
pub mod words;

pub use cancellation::Cancellation;
pub use edge::{Confidence, Dispatch, Edge, EdgeKind};
pub use error::{Error, Result};
pub use facts::{
    AddedMember, Assignment, Attachment, Attribute, Bodies, Def, Expr, Extension, Facts, Field,
    Interface, ModulePath, Namespaces, Param, ProjectImport, Provider, Receiver, Record, Return,
    Signature, Site, Space, Visibility,
};
pub use facts::{
    OBJECT_OF_CLASS, PRIMARY_CONSTRUCTOR, Purpose, Search, TRAILING_LABEL, Undeclared,
};
pub use ids::{DefId, ExprId, FileId, NOTHING, SymbolId, UNKNOWN};
pub use index_status::IndexStatus;
use labelled::labelled;
pub use language::{Family, Language};
pub use outcome::{Dependency, NameForm, Reason, Resolution, Unresolved, UnresolvedSite};
pub use rel_path::RelPath;
pub use role::Role;
pub use span::{Lines, Span};
pub use symbol::{Kind, Symbol, without_ordinal};

/// An identifier. Nearly all fit inline, without an allocation.
pub type Name = compact_str::CompactString;

/// The hash used for contents and keys. It is stored, so it must not vary between runs or platforms.
pub fn hash(bytes: impl AsRef<[u8]>) -> i64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref()) as i64
}

/// At most `limit` characters of `text`, ending in an ellipsis if any were left out.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Without running the tokenizer: source averages a little over four bytes a token.
pub fn estimated_tokens(bytes: usize) -> usize {
    (bytes * 10).div_ceil(42)
}

/// Seconds since 1970.
pub fn now() -> i64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |age| age.as_secs() as i64)
}

/// A panic while a lock was held has already been reported, and none of the guarded values is left
/// half-changed, so a poisoned lock is taken like any other.
pub fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A regular expression that is compiled on first use. The calling crate depends on `regex`.
#[macro_export]
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}
