//! Pairs the symbols of two revisions, and says how each has changed.

use rustc_hash::FxHashMap;
use sliver_model::Kind;

use super::{Change, ChangeKind, version::Version};

pub(super) fn compare(before: Vec<Version>, after: Vec<Version>) -> Vec<Change> {
    let mut gone = FxHashMap::default();
    for old in before {
        gone.insert(old.symbol.public_id(), old);
    }
    let mut changes = Vec::new();
    let mut added = Vec::new();
    for new in after {
        let Some(old) = gone.remove(&new.symbol.public_id()) else {
            added.push(new);
            continue;
        };
        if let Some(kind) = difference(&old, &new) {
            changes.push(change(kind, new));
        }
    }

    // A symbol has moved if one with the same name and text is gone from another file.
    let identity = |version: &Version| (version.symbol.qualified.clone(), version.own_text);
    let mut movable: FxHashMap<_, _> = gone
        .iter()
        .map(|(id, old)| (identity(old), id.clone()))
        .collect();
    for new in added {
        let old = movable
            .remove(&identity(&new))
            .and_then(|id| gone.remove(&id));
        let kind = match old {
            Some(old) => ChangeKind::Moved {
                from: old.symbol.path,
            },
            None => ChangeKind::Added,
        };
        changes.push(change(kind, new));
    }
    for old in gone.into_values() {
        changes.push(change(ChangeKind::Deleted, old));
    }
    changes
}

fn difference(old: &Version, new: &Version) -> Option<ChangeKind> {
    // A variable's signature holds its value, which is its body.
    let kind = new.symbol.kind;
    if kind.is_class_like() || kind.is_callable() || kind == Kind::Type {
        let displayed = [&old.symbol.signature, &new.symbol.signature];
        let whole = [&old.whole_signature, &new.whole_signature];
        for [before, after] in [displayed, whole] {
            if before != after {
                return Some(ChangeKind::Signature {
                    before: before.clone(),
                    after: after.clone(),
                });
            }
        }
    }
    if let Some(lost) = old.exports.changes(&new.exports) {
        return Some(ChangeKind::Exports { lost });
    }
    if old.own_text == new.own_text {
        return None;
    }
    if kind == Kind::File && !new.symbol.language.is_prose() {
        return Some(ChangeKind::TopLevel);
    }
    Some(ChangeKind::Body)
}

fn change(kind: ChangeKind, version: Version) -> Change {
    Change {
        kind,
        symbol: version.symbol,
        is_current: false,
        bytes: version.bytes,
        uses: None,
    }
}
