//! What has become of each symbol and file that the changed files had.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Kind, Symbol, paths};

use super::{Cause, Problem, earlier::EarlierSymbol};
use crate::delta::{
    compare::has_signature,
    pairing::{Pair, Placed},
    revisions::Revision,
    version::{owner_title, symbol_of},
};

pub(super) struct Fates<'v> {
    /// By the path and the qualified name that each had.
    by_old_name: BTreeMap<(&'v str, &'v str), Fate<'v>>,
    /// The causes of the files that have gone or moved, by the name under which they were imported.
    by_module_name: FxHashMap<&'v str, Cause>,
    /// The paths and qualified names of the functions that are new, or have new signatures.
    reshaped: FxHashSet<(&'v str, &'v str)>,
}

pub(super) struct Fate<'v> {
    pub old: Symbol,
    pub new: Option<&'v Symbol>,
    /// Why its old name no longer leads to it, if it does not. A member that merely went with its
    /// class has no cause of its own.
    pub cause: Option<Cause>,
    /// Whether it passed calls on to what it overrode, which then still takes them.
    pub calls_super: bool,
}

impl<'v> Fates<'v> {
    pub fn of(pairs: &[Pair<'v>]) -> Self {
        let mut fates = Self {
            by_old_name: BTreeMap::new(),
            by_module_name: FxHashMap::default(),
            reshaped: FxHashSet::default(),
        };
        let mut deleted = FxHashSet::default();
        for pair in pairs {
            if let (Some(old), None) = (pair.old, pair.new) {
                deleted.insert((old.version.symbol.path.as_str(), old.version.symbol.title()));
            }
        }
        for pair in pairs {
            if [pair.old, pair.new]
                .iter()
                .flatten()
                .all(|side| side.file.is_in_tree)
            {
                fates.add(pair, &deleted);
            }
        }
        fates
    }

    fn add(&mut self, pair: &Pair<'v>, deleted: &FxHashSet<(&str, &str)>) {
        let new = pair.new.map(|new| &new.version.symbol);
        let old_signature = pair.old.map(|old| &old.version.symbol.signature);
        if let Some(new) = new
            && has_signature(new)
            && old_signature != Some(&new.signature)
        {
            self.reshaped.insert((&new.path, &new.qualified));
        }
        let Some(placed) = pair.old else { return };
        let old = &placed.version.symbol;
        let mut cause = cause_of(placed, pair.new);
        if new.is_none() && deleted.contains(&(old.path.as_str(), owner_title(old))) {
            cause = None;
        }
        if let (Kind::File, Some(cause)) = (old.kind, &cause) {
            self.by_module_name
                .insert(paths::module_name(&old.path), cause.clone());
        }
        let fate = Fate {
            old: old.clone(),
            new,
            cause,
            calls_super: old.kind == Kind::Method && placed.version.text().contains("super"),
        };
        self.by_old_name.insert((&old.path, &old.qualified), fate);
        if old.kind == Kind::File {
            self.add_assigned_fields(placed.file);
        }
    }

    /// A field that only a method assigns is no symbol of the comparison, but others may read it.
    fn add_assigned_fields(&mut self, file: &'v Revision) {
        let (Some(old), Some(new)) = (&file.before, &file.after) else {
            return;
        };
        let compared: FxHashSet<_> = old
            .symbols
            .iter()
            .map(|old| &*old.symbol.qualified)
            .collect();
        let kept: FxHashSet<_> = new
            .facts
            .interface
            .defs
            .iter()
            .map(|def| &*def.qualified)
            .collect();
        for def in &old.facts.interface.defs {
            let name = def.qualified.as_str();
            if def.kind != Kind::Field || compared.contains(name) || kept.contains(name) {
                continue;
            }
            let field = symbol_of(def, &old.top.symbol);
            if kept.contains(owner_title(&field)) && file.new_syntax_error().is_none() {
                let fate = Fate {
                    cause: Some(Cause::new(field.title(), Problem::Deleted)),
                    old: field,
                    new: None,
                    calls_super: false,
                };
                self.by_old_name.insert((old.path(), name), fate);
            }
        }
    }

    pub fn of_symbol<'a>(&'a self, symbol: &'a EarlierSymbol) -> Option<&'a Fate<'a>> {
        let by_old_name: &BTreeMap<(&str, &str), Fate> = &self.by_old_name;
        by_old_name.get(&(symbol.unit.path.as_str(), symbol.qualified()))
    }

    pub fn cause_for_module(&self, name: &str) -> Option<&Cause> {
        self.by_module_name.get(name)
    }

    /// Whether the class that held a symbol has lost its name, which is then the thing to mend.
    pub fn has_owner_departed(&self, symbol: &EarlierSymbol) -> bool {
        let by_old_name: &BTreeMap<(&str, &str), Fate> = &self.by_old_name;
        let owner = symbol.qualified().rsplit_once('.');
        let fate =
            owner.and_then(|(owner, _)| by_old_name.get(&(symbol.unit.path.as_str(), owner)));
        fate.is_some_and(|fate| fate.cause.is_some())
    }

    /// Those that have a cause.
    pub fn departed(&self) -> impl Iterator<Item = (&Fate<'v>, &Cause)> {
        let fates = self.by_old_name.values();
        fates.filter_map(|fate| Some((fate, fate.cause.as_ref()?)))
    }

    /// Those that have a cause, and were in the file at this path.
    pub fn departed_from<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Fate<'a>> {
        let by_old_name: &BTreeMap<(&str, &str), Fate> = &self.by_old_name;
        let in_file = by_old_name.range((path, "")..).map(|(_, fate)| fate);
        in_file
            .take_while(move |fate| fate.old.path.as_str() == path)
            .filter(|fate| fate.cause.is_some())
    }

    pub fn is_reshaped(&self, symbol: &Symbol) -> bool {
        let reshaped: &FxHashSet<(&str, &str)> = &self.reshaped;
        reshaped.contains(&(symbol.path.as_str(), symbol.qualified.as_str()))
    }
}

impl Fate<'_> {
    pub fn is_renamed(&self) -> bool {
        self.new
            .is_some_and(|new| new.kind != Kind::File && new.name != self.old.name)
    }
}

/// What goes with its whole file has the file's cause, so that a move is told once.
fn cause_of(old: Placed, new: Option<Placed>) -> Option<Cause> {
    let before = &old.version.symbol;
    let Some(new) = new else {
        let subject = match old.file.after {
            Some(_) => before.title(),
            None => &before.path,
        };
        return Some(Cause::new(subject, Problem::Deleted));
    };
    let after = &new.version.symbol;
    if before.kind != Kind::File && before.name != after.name {
        let to = after.name.clone();
        return Some(Cause::new(before.title(), Problem::Renamed { to }));
    }
    if before.path == after.path || !owner_title(before).is_empty() {
        return None;
    }
    let subject = match std::ptr::eq(old.file, new.file) {
        true => &before.path,
        false => before.title(),
    };
    let to = after.path.clone();
    Some(Cause::new(subject, Problem::Moved { to }))
}
