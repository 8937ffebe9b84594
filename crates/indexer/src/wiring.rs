//! Joins the wiring of the files that were resolved, and of all others if what they see has changed.

use rustc_hash::FxHashSet;
use sliver_model::{Result, Role};
use sliver_resolve::{Join, WiredFile};
use sliver_store::{IndexCounter, Store};

/// Runs inside the caller's transaction.
pub fn join_pending(store: &Store) -> Result<()> {
    let offers_changed = store.count(IndexCounter::ChangedOffers)? > 0;
    let mut loaded = store.pending_wiring()?;
    if offers_changed || loaded.iter().any(|one| !one.wiring.is_self_contained()) {
        loaded = store.all_wiring()?;
    }
    let mut stale = FxHashSet::default();
    let mut files = Vec::new();
    for stored in loaded {
        let Some(file) = store.catalog().get(stored.file) else {
            continue;
        };
        if stored.is_pending || offers_changed {
            stale.insert(file.id);
        }
        files.push(WiredFile {
            id: file.id,
            path: file.path.clone(),
            is_test: matches!(file.role, Role::Test | Role::Fixture),
            wiring: stored.wiring,
        });
    }
    let join = Join::new(&mut files);
    for (position, file) in join.files().iter().enumerate() {
        if stale.contains(&file.id) {
            store.put_joined_wiring(file.id, &join.joined(position))?;
        }
    }
    if offers_changed {
        store.set_count(IndexCounter::ChangedOffers, 0)?;
    }
    Ok(())
}
