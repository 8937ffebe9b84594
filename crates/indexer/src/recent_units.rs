//! Keeps the interfaces that small syncs have decoded, since the next edit mostly reads the same.
//!
//! Nothing here is ever invalidated: a unit is reused only if the index still has the very bytes
//! that it was decoded from.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use sliver_model::{FileId, Result, locked};
use sliver_resolve::Unit;
use sliver_store::{File, StoredFacts};

use crate::world::decode_unit;

/// As they are stored. Decoded, they take more.
const MAX_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct RecentUnits(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    by_file: FxHashMap<FileId, (StoredFacts, Arc<Unit>)>,
    /// Of all that was added since it was last emptied.
    bytes: usize,
}

impl RecentUnits {
    pub fn decode(&self, file: &File, stored: StoredFacts) -> Result<Arc<Unit>> {
        if let Some((kept, unit)) = locked(&self.0).by_file.get(&file.id)
            && (kept, &unit.path, unit.language) == (&stored, &file.path, file.language)
        {
            return Ok(unit.clone());
        }
        let unit = Arc::new(decode_unit(file, &stored)?);
        let mut kept = locked(&self.0);
        if kept.bytes > MAX_BYTES {
            *kept = Kept::default();
        }
        kept.bytes += stored.bytes();
        kept.by_file.insert(file.id, (stored, unit.clone()));
        Ok(unit)
    }
}
