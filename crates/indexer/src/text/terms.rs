//! Finds the terms of a text. Stemming is slow and identifiers recur, so each worker remembers
//! the terms of those that it has seen.

use std::{cell::RefCell, ops::Range};

use rustc_hash::FxHashMap;
use sliver_model::{Name, words};
use sliver_store::{Term, terms_of};

/// A few megabytes for each worker.
const MAX_CACHED_IDENTIFIERS: usize = 50_000;
/// In bytes. A shorter identifier says nothing, and a longer one is data.
const IDENTIFIER_LENGTHS: Range<usize> = 2..80;

thread_local! {
    static CACHE: RefCell<FxHashMap<Name, Box<[Term]>>> = RefCell::default();
}

pub fn for_each_term(text: &str, mut visit: impl FnMut(Term)) {
    CACHE.with_borrow_mut(|cache| {
        if cache.len() > MAX_CACHED_IDENTIFIERS {
            cache.clear();
        }
        for identifier in words::identifiers(text) {
            if !IDENTIFIER_LENGTHS.contains(&identifier.len()) {
                continue;
            }
            let terms = match cache.get(identifier) {
                Some(terms) => terms,
                None => cache
                    .entry(identifier.into())
                    .or_insert(terms_of(identifier).into()),
            };
            for &term in terms {
                visit(term);
            }
        }
    });
}

/// Empties this thread's cache.
pub fn forget_identifiers() {
    CACHE.take();
}
