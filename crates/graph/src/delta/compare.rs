//! Says how each pair of symbols has changed, and leaves out what another change already says.

use rustc_hash::FxHashSet;
use sliver_model::{IndexStatus, Kind, Symbol};

use super::{
    Change, ChangeKind, Edit,
    edits::Renames,
    pairing::{Pair, Placed},
    version::owner_title,
};

pub(super) fn changes(pairs: &[Pair]) -> Vec<Change> {
    let mut renames = Renames::of(pairs);
    let mut found = Vec::new();
    for pair in pairs {
        let followed_before = renames.lines_following(pair);
        let change = match (pair.old, pair.new) {
            (Some(old), Some(new)) => difference(old, new, &mut renames),
            (Some(old), None) => Some(change(ChangeKind::Deleted, old, Edit::default())),
            (None, Some(new)) => Some(change(ChangeKind::Added, new, Edit::adding(new.version))),
            (None, None) => None,
        };
        let own_lines = renames.lines_following(pair) - followed_before;
        found.extend(change.map(|change| (change, pair, own_lines)));
    }
    let mut changes = Vec::new();
    for (mut change, pair, own_lines) in found {
        if matches!(
            change.kind,
            ChangeKind::Renamed { .. } | ChangeKind::Moved { .. }
        ) {
            change.lines_following = renames.take_lines_following(pair).saturating_sub(own_lines);
        }
        changes.push(change);
    }
    fold(&mut changes);
    changes
}

fn difference(old: Placed, new: Placed, renames: &mut Renames) -> Option<Change> {
    let (before, after) = (&old.version.symbol, &new.version.symbol);
    let edit = Edit::between(old.version, new.version, renames);
    let has_moved = match after.kind {
        Kind::File => before.path != after.path,
        // What is in a moved file or class goes along with it.
        _ => !std::ptr::eq(old.file, new.file) && owner_title(after).is_empty(),
    };
    let kind = if has_moved {
        ChangeKind::Moved {
            from: before.path.clone(),
        }
    } else if before.name != after.name && !matches!(after.kind, Kind::File | Kind::Constructor) {
        ChangeKind::Renamed {
            from: before.title().to_owned(),
        }
    } else if has_signature(after) && renames.differ_otherwise(&before.signature, &after.signature)
    {
        ChangeKind::Signature {
            before: before.signature.clone(),
            after: after.signature.clone(),
        }
    } else if edit.is_empty() {
        return None;
    } else if after.kind == Kind::File {
        difference_at_top_level(new)
    } else {
        ChangeKind::Body
    };
    Some(change(kind, new, edit))
}

/// A variable's signature holds its value, which is its body.
pub(super) fn has_signature(symbol: &Symbol) -> bool {
    symbol.kind.is_class_like() || symbol.kind.is_callable()
}

fn difference_at_top_level(placed: Placed) -> ChangeKind {
    let (Some(old), Some(new)) = (&placed.file.before, &placed.file.after) else {
        return ChangeKind::Body;
    };
    if new.status != IndexStatus::Full || new.top.symbol.language.is_prose() {
        return ChangeKind::Body;
    }
    match old.exports.changes(&new.exports) {
        Some(lost) => ChangeKind::Exports { lost },
        None => ChangeKind::TopLevel,
    }
}

fn change(kind: ChangeKind, placed: Placed, edit: Edit) -> Change {
    let file = placed.file;
    Change {
        kind,
        symbol: placed.version.symbol.clone(),
        is_current: false,
        is_in_tree: file.is_in_tree,
        is_with_file: file.before.is_none() || file.after.is_none(),
        is_hand_written: file.latest().status == IndexStatus::Full,
        edit,
        lines_following: 0,
    }
}

/// Drops the members of something that came or went as a whole, and such a file in favour of its
/// symbols.
fn fold(changes: &mut Vec<Change>) {
    let mut wholes = FxHashSet::default();
    let mut files_with_symbols = FxHashSet::default();
    let key = |change: &Change, title: &str| {
        (
            change.kind.order(),
            change.symbol.path.clone(),
            title.to_owned(),
        )
    };
    for change in changes.iter() {
        if change.kind.covers_contents() && !change.symbol.id.is_file() {
            wholes.insert(key(change, change.symbol.title()));
            files_with_symbols.insert(change.symbol.path.clone());
        }
    }
    changes.retain(|change| {
        let symbol = &change.symbol;
        if !change.kind.covers_contents() {
            true
        } else if symbol.id.is_file() {
            !files_with_symbols.contains(&symbol.path)
        } else {
            !wholes.contains(&key(change, owner_title(symbol)))
        }
    });
}
