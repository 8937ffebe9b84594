//! A map that is filled as it is read.

use std::{cell::RefCell, hash::Hash};

use rustc_hash::FxHashMap;
use sliver_model::Result;

/// Values that are cheap to clone, each loaded when it is first asked for.
pub(crate) struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get_or_load(&self, key: K, load: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(known) = self.0.borrow().get(&key) {
            return Ok(known.clone());
        }
        let value = load()?;
        self.0.borrow_mut().insert(key, value.clone());
        Ok(value)
    }

    /// The sum of `size` over its values.
    pub fn total(&self, size: impl Fn(&V) -> usize) -> usize {
        self.0.borrow().values().map(size).sum()
    }
}
