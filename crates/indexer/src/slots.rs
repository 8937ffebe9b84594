//! Gives each definition a slot, which is its symbol's number within its file.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::Def;
use sliver_resolve::Unit;

/// A definition keeps the slot that it had, so that edges into it stay valid. New ones take the
/// lowest free slots, from 1, since slot 0 is the file itself.
pub fn assign_slots(defs: &[Def], old: Option<&Unit>) -> Vec<u32> {
    let mut old_slots = FxHashMap::default();
    if let Some(old) = old {
        for (def, &slot) in old.interface.defs.iter().zip(&old.slots) {
            old_slots.insert(&def.qualified, slot);
        }
    }
    let kept: Vec<Option<u32>> = defs
        .iter()
        .map(|def| old_slots.remove(&def.qualified))
        .collect();
    let taken: FxHashSet<u32> = kept.iter().flatten().copied().collect();
    let mut free = (1..).filter(|slot| !taken.contains(slot));
    let mut slots = Vec::with_capacity(defs.len());
    for slot in kept {
        slots.extend(slot.or_else(|| free.next()));
    }
    slots
}
